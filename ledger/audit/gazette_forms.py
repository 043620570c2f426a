"""The forms in which a player can have a gazette: as text, as a page, or as part of a site."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import dropwhile
from typing import Generic

from ledger.audit.kept_text import Printed, has_all, squeezed, visible
from ledger.core.history import History, PlayRef
from ledger.files.text import mended
from projections.core.fold import S
from projections.core.report import Report
from projections.core.sentences import in_words
from projections.render.document import Page
from projections.render.page_words import Passage, passages_of

# Room for a site's menu, links and contents, or for a letter's greeting.
MOST_SIGNPOST_LETTERS = 1000


class GazetteForms(Generic[S]):
    """A gazette in one language. Garbled letters are logged as they came, but mended in a file."""

    def __init__(self, history: History[S], ref: PlayRef, lang: str) -> None:
        self._history, self.ref, self._lang = history, ref, lang

    @cached_property
    def gazette(self) -> Report:
        return self._history.gazette(self.ref, self._lang)

    @cached_property
    def text(self) -> Printed:
        return Printed(mended(self.gazette.text))

    @cached_property
    def _paper(self) -> Page:
        return self._history.paper(self.ref, self._lang)

    @cached_property
    def passages(self) -> list[Passage]:
        return list(passages_of(self._paper))

    @cached_property
    def pages(self) -> list[Printed]:
        """As it is printed today, and as the first release printed it."""
        return [
            Printed(mended("\n".join(passage.text for passage in passages)))
            for passages in (passages_of(self._paper, additions=True), self.passages)
        ]

    @property
    def commitment(self) -> str:
        return str(self.gazette.data["proof"]["commitment"])

    def has_piece(self, text: str) -> bool:
        letters = squeezed(text)
        return any(letters in form.letters for form in self.forms())

    def could_be_copied_as(self, text: str) -> bool:
        """Whether a browser could have given that text for the page, or for its lower part.

        Such a text lacks what was folded, and has the charts' labels.
        """
        prose = [own.text for own in self.passages if own.always_shown]
        if not has_all(text, [self._paper.title]):
            prose = list(dropwhile(lambda passage: not has_all(text, [passage]), prose))
        return has_all(text, prose)

    def forms(self) -> Iterator[Printed]:
        yield self.text
        yield from self.pages


def gazette_on_page(history: History[S], words: str, signposts: str) -> str:
    """Takes away what a site puts around a gazette, unless that is too much to be its own."""
    wordings = [history.wording(lang) for lang in history.wording("en").languages]
    notices = "|".join(
        re.escape(say("explain.superseded", edition="0")) for say in wordings
    ).replace("0", "[0-9]+")
    shown = re.sub(rf"(?m)^[^\S\n]*(?:{notices}).{{,40}}$", "", visible(words))
    around = squeezed(visible(signposts))
    if len(around) > MOST_SIGNPOST_LETTERS:
        announced = [in_words(own, say) for own in history.all_announcements() for say in wordings]
        for notice in sorted(announced, key=len, reverse=True):
            around = around.replace(squeezed(visible(notice)), "")
    if len(around) > MOST_SIGNPOST_LETTERS:
        return f"{visible(signposts)}\n{shown}"
    return shown
