"""The forms in which a player can have a gazette: as text, as a page, or as part of a site."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Generic

from ledger.audit.kept_text import GazetteText, as_seen, letters_of
from ledger.core.history import History
from ledger.core.play_ref import PlayRef
from ledger.files.text import mended
from projections.core.fold import S
from projections.core.report import Report
from projections.core.sentences import in_words
from projections.core.wording import Wording
from projections.render.page_words import texts_of

# Every text gazette has a ruled line at its title.
RULED_LINE = re.compile("={5,}")
# Room for a site's menu, links and table of contents.
_MOST_SIGNPOST_LETTERS = 1000
# Room for the link that follows the notice on a superseded gazette.
_MOST_LINK_LETTERS = 40


class GazetteForms(Generic[S]):
    """One gazette in one language, as text and as a page.

    Garbled letters are mended here, since that is also done when a player's file is read.
    """

    def __init__(self, history: History[S], ref: PlayRef, lang: str) -> None:
        self._history = history
        self.ref = ref
        self._lang = lang

    @cached_property
    def report(self) -> Report:
        return self._history.gazette(self.ref, self._lang)

    @property
    def commitment(self) -> str:
        return str(self.report.data["proof"]["commitment"])

    @cached_property
    def text(self) -> GazetteText:
        text = mended(self.report.text)
        ruled_line = RULED_LINE.search(text)
        return GazetteText(text, heading=ruled_line[0] if ruled_line else "")

    @cached_property
    def pages(self) -> list[GazetteText]:
        """Returns the words on the gazette's page in today's form, and in each earlier one."""
        paper = self._history.paper(self.ref, self._lang)
        heading = mended(paper.title)
        return [GazetteText(mended(words), heading) for words in texts_of(paper)]

    def all(self) -> Iterator[GazetteText]:
        """Yields every form of the gazette. The pages come last, to be made only if needed."""
        yield self.text
        yield from self.pages


def without_site_additions(history: History[S], words: str, signposts: str) -> str:
    """Returns the words of a page without what a site puts around a gazette.

    `signposts` are the words of the page's menu and footer. If there are suspiciously many, they
    are put before the result, so that they are examined too.
    """
    wordings = [history.wording(lang) for lang in history.wording("en").languages]
    text = as_seen(words)
    for say in wordings:
        text = _superseded_notice(say).sub("", text)
    signposts = as_seen(signposts)
    if _are_too_long(signposts, history, wordings):
        return f"{signposts}\n{text}"
    return text


def _superseded_notice(say: Wording) -> re.Pattern[str]:
    """Returns a pattern for the line by which a site points to a gazette's later edition."""
    notice = re.escape(say("explain.superseded", edition="0")).replace("0", "[0-9]+")
    return re.compile(rf"(?m)^[^\S\n]*{notice}.{{,{_MOST_LINK_LETTERS}}}$")


def _are_too_long(signposts: str, history: History[S], wordings: list[Wording]) -> bool:
    """Tells whether a page's menu and footer have more letters than a site needs.

    The log's announcements are not counted, since a site may show them there.
    """
    letters = letters_of(signposts)
    if len(letters) <= _MOST_SIGNPOST_LETTERS:
        return False
    notices = [in_words(event, say) for event in history.all_announcements() for say in wordings]
    for notice in sorted(notices, key=len, reverse=True):
        letters = letters.replace(letters_of(as_seen(notice)), "")
    return len(letters) > _MOST_SIGNPOST_LETTERS
