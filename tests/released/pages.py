"""The words of the gazettes' pages, with which `verify --against` compares a kept page."""

import hashlib

from projections.render.page_words import passages_of
from tests.freeze import thaw
from tests.histories import history_of
from tests.paths import FROZEN


def words(scratch):
    """Yields a hash of the words on each frozen gazette's page. White space does not count."""
    for frozen in FROZEN.iterdir():
        history = history_of(thaw(frozen.name, scratch / frozen.name))
        for path in frozen.glob("gazettes/*.txt"):
            label, edition, lang = path.stem.replace("-", "/").split(".")
            page = history.paper(history.ref(label, int(edition)), lang)
            text = "".join("".join(passage.split()) for passage in passages_of(page))
            yield f"{frozen.name} {path.stem} {hashlib.sha256(text.encode()).hexdigest()[:12]}"
