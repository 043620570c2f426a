"""The site of a table game: how things stand, and a report of every match."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Generic

from projections.core.editions import Edition
from projections.core.proof_blocks import check_it_yourself
from projections.core.wording import Wording
from projections.render.document import (
    Block,
    Page,
    Site,
    SiteFile,
    Span,
    items,
    present,
    section,
    text,
)
from projections.tabletop.state import T


def match_path(match: str, suffix: str = "html") -> str:
    return f"gazettes/{match.replace('/', '-')}.{suffix}"


class TableSite(Generic[T]):
    """`endings` has the action in which each match ended."""

    def __init__(self, editions: Sequence[Edition[T]], seal: str, say: Wording) -> None:
        self.seal, self.say = seal, say
        self.in_force = {edition.round: edition for edition in editions}
        self.state = editions[-1].load()[2]
        self.endings = {match: self.in_force[label] for match, label in self.state.endings.items()}

    def site(self, front: Sequence[Block], *more: tuple[Span | None, SiteFile]) -> Site:
        """Each further file comes with its entry in the menu, if it has one."""
        say = self.say
        links = (Span(say("view.match", match=m), match_path(m)) for m in reversed(self.endings))
        index = partial(self.page, self.state.name, *front, check_it_yourself(self.seal, say))
        archive = section(say("view.matches"), items(links))
        files = [
            SiteFile("index.html", index),
            SiteFile("gazettes.html", partial(self.page, say("view.matches"), archive)),
            *self._gazettes(),
            *(file for _, file in more),
        ]
        menu = [Span(say("view.home"), "index.html"), Span(say("view.matches"), "gazettes.html")]
        return Site(self.state.name, [*menu, *(link for link, _ in more if link)], files)

    def page(self, title: str, *blocks: Block | None) -> Page:
        return Page(title, text(self.say("paper.game")), present(*blocks))

    def _gazettes(self) -> Iterator[SiteFile]:
        for match, edition in self.endings.items():
            yield SiteFile(match_path(match), edition.paper, edition.key)
            yield SiteFile(match_path(match, "txt"), partial(self._plain, edition), edition.key)

    def _plain(self, edition: Edition[T]) -> bytes:
        return edition.gazette().text.encode()
