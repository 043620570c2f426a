"""The site of a table game: how things stand, and a report of every match."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Generic

from events.common import Amended
from projections.core.editions import Edition
from projections.core.proof_blocks import check_it_yourself
from projections.core.rules_page import rule_numbers, rules_page
from projections.core.sentences import in_words
from projections.core.wording import Wording
from projections.render.document import (
    RULES_PATH,
    Block,
    Page,
    Prose,
    Section,
    Site,
    SiteFile,
    Span,
    TableBlock,
    Text,
    joined,
    present,
    section,
    table,
    text,
)
from projections.render.markdown import rule_blocks
from projections.tabletop import rulebook
from projections.tabletop.state import T

_LATEST = 3


def match_path(match: str, suffix: str = "html") -> str:
    return f"gazettes/{match.replace('/', '-')}.{suffix}"


class TableSite(Generic[T]):
    """`reports` has the last action of each match that has ended or is being played."""

    def __init__(self, editions: Sequence[Edition[T]], now: T, seal: str, say: Wording) -> None:
        self.seal, self.say = seal, say
        self.in_force = {edition.round: edition for edition in editions}
        self.play, self.state = editions[-1].load()[1], now
        self.reports = {match: self.in_force[label] for match, label in self.state.endings.items()}
        self.running = self.state.match if self.state.playing else None
        if self.running:
            self.reports[self.running] = editions[-1]

    def site(self, front: Sequence[Block], *more: tuple[Span | None, SiteFile]) -> Site:
        """Each further file comes with its entry in the menu, if it has one."""
        say, path = self.say, rulebook.source(self.say)
        rules = rule_blocks(path.read_text(encoding="utf-8")) if path else []
        files = [
            SiteFile("index.html", partial(self._front_page, front)),
            SiteFile("gazettes.html", self._archive, self.seal),
            SiteFile(RULES_PATH, partial(self._rules, rules)),
            *self._gazettes(),
            *(file for _, file in more),
        ]
        menu = [
            Span(say("view.home"), "index.html"),
            Span(say("view.matches"), "gazettes.html"),
            *(link for link, _ in more if link),
            Span(say("paper.rules.title"), RULES_PATH),
        ]
        return Site(self.state.name, menu, files, rule_numbers(rules))

    def winners(self, ended: T) -> Text:
        return joined(score.name for score in ended.result if score.rank == 1)

    def about(self, match: str) -> Span | None:
        """What a list says of it, beside its name."""
        return None

    def matches(self, labels: Iterable[str]) -> TableBlock | None:
        say = self.say
        rows = (
            (
                text(Span(say("view.match", match=match), match_path(match)), self.about(match)),
                Span(say("paper.running"), style="faint")
                if match == self.running
                else self.winners(self.reports[match].load()[2]),
            )
            for match in labels
        )
        return table("ll", [say("paper.match"), say("paper.winner")], rows)

    def _front_page(self, front: Sequence[Block]) -> Page:
        say, note = self.say, self.play.first(Amended)
        follow = self.running and Span(
            say("paper.follow", match=self.running), match_path(self.running)
        )
        return self.page(
            self.state.name,
            Prose(text(say("paper.corrected", text=in_words(note, say))), "notice")
            if note
            else None,
            Prose(text(follow), "buttons") if follow else None,
            *front,
            section(say("paper.latest"), self.matches(islice(reversed(self.reports), _LATEST))),
            check_it_yourself(self.seal, say),
        )

    def _archive(self) -> Page:
        return self.page(self.say("view.matches"), self.matches(reversed(self.reports)))

    def _rules(self, blocks: list[Block]) -> Page:
        say = self.say
        lang = rulebook.language_of(say)
        key = "paper.rules.translated" if lang == say.lang else "paper.rules.english_only"
        note, body = say(key) * (say.lang != rulebook.LANGUAGE), Section([], blocks, lang=lang)
        return rules_page(say("paper.game"), self.state.rules, note, [body], say)

    def page(self, title: str, *blocks: Block | None) -> Page:
        return Page(title, text(self.say("paper.game")), present(*blocks))

    def _gazettes(self) -> Iterator[SiteFile]:
        for match, edition in self.reports.items():
            shows, plain = (edition.round, edition.number), partial(self._plain, edition)
            yield SiteFile(match_path(match), edition.paper, edition.key, shows)
            yield SiteFile(match_path(match, "txt"), plain, edition.key, shows)

    def _plain(self, edition: Edition[T]) -> bytes:
        return edition.gazette().text.encode()
