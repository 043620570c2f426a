"""The site of a table game: how things stand, and a report of every match."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Generic

from events.common import Amended
from projections.core.editions import Edition, SiteContents
from projections.core.notices import notice_of
from projections.core.proof_blocks import check_it_yourself
from projections.core.rules_page import rule_numbers, rules_page
from projections.core.sentences import in_words
from projections.core.wording import Wording
from projections.render.contents import contents_of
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
    text_file,
)
from projections.render.markdown import rule_blocks
from projections.tabletop import rulebook
from projections.tabletop.archive import match_path, reported_actions
from projections.tabletop.state import T

_LATEST = 3


class TableSite(Generic[T]):
    """`reports` has the last action of each match that has ended or is being played."""

    def __init__(self, contents: SiteContents[T], say: Wording) -> None:
        self.state = contents.now
        self.announced = contents.announced
        self.seal = contents.seal
        self.say = say
        self.in_force = {edition.round: edition for edition in contents.editions}
        _, self.play, _ = contents.editions[-1].load()
        self.reports = {
            match: self.in_force[label] for match, label in reported_actions(self.state).items()
        }
        self.running = self.state.match if self.state.playing else None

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
            notice_of(self.announced, say),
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
            yield SiteFile(match_path(match), partial(self._report, edition), edition.key)
            yield SiteFile(match_path(match, "txt"), partial(self._plain, edition), edition.key)

    def _report(self, edition: Edition[T]) -> Page:
        page = edition.paper()
        if contents := contents_of(page, self.say("paper.contents")):
            page.blocks.insert(0, contents)
        return page

    def _plain(self, edition: Edition[T]) -> bytes:
        return text_file(edition.gazette().text)
