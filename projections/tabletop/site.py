"""The site of a table game: how things stand, and a report of every match."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Generic

from events.common import Amended
from projections.core.changes.amendments import changes_path
from projections.core.editions import Edition, SiteContents
from projections.core.fold import Fold
from projections.core.notices import notice_of
from projections.core.proof_blocks import check_it_yourself
from projections.core.rules_page import rule_numbers, rules_page
from projections.core.wording import Wording
from projections.render.contents import contents_of
from projections.render.document import (
    RULES_PATH,
    Aside,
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
from projections.replay.page import replay_path
from projections.tabletop import rulebook
from projections.tabletop.archive import last_actions, match_path, reported_actions
from projections.tabletop.corrected_matches import CorrectedMatches
from projections.tabletop.former_addresses import former_addresses
from projections.tabletop.replay_pages import MatchEditions, ReplayPages
from projections.tabletop.report_editions import correction_in_words, mark_as_corrected, report_path
from projections.tabletop.staging import Staging
from projections.tabletop.state import T

_MATCHES_ON_THE_FRONT_PAGE = 3


class TableSite(Generic[T]):
    """The pages that every table game has. A game with more pages makes a subclass."""

    def __init__(
        self,
        contents: SiteContents[T],
        say: Wording,
        fold: Fold[T],
        staging: type[Staging[T]] | None,
    ) -> None:
        self._fold = fold
        self._staging = staging
        self.state = contents.now
        self.say = say
        self.editions_by_round = {edition.round: edition for edition in contents.editions}
        self._announced = contents.announced
        self._seal = contents.seal
        _, self._last_play, _ = contents.editions[-1].load()
        self.corrected = CorrectedMatches(contents)
        self._amendments = contents.amendments
        self._editions = contents.editions
        self._contents = contents
        # Each match, with the edition of its last action.
        self._editions_by_match = {
            match: self.editions_by_round[label]
            for match, label in last_actions(self.state).items()
        }
        self._abandoned = self._editions_by_match.keys() - reported_actions(self.state).keys()
        self._running_match = self.state.match if self.state.playing else None

    def site(
        self,
        front_blocks: Sequence[Block],
        more_files: Sequence[SiteFile] = (),
        more_menu: Sequence[Span] = (),
    ) -> Site:
        """Returns the whole site, with these blocks on its front page."""
        say = self.say
        rules = rule_blocks(rulebook.markdown(say))
        files = [
            SiteFile("index.html", partial(self._front_page, front_blocks)),
            SiteFile("gazettes.html", self._archive_page, self._seal),
            SiteFile(RULES_PATH, partial(self._rules_page, rules)),
            *self._report_files(),
            *self._replay_files(rule_numbers(rules)),
            *more_files,
        ]
        paths = {file.path for file in files}
        for path in dict.fromkeys(self.former_addresses()):
            if path not in paths:
                make = self._gone_text if path.endswith(".txt") else self._gone_page
                files.append(SiteFile(path, make, key="gone"))
        menu = [
            Span(say("view.home"), "index.html"),
            Span(say("view.matches"), "gazettes.html"),
            *more_menu,
            Span(say("paper.rules.title"), RULES_PATH),
        ]
        return Site(self.state.name, menu, files, rule_numbers(rules))

    def former_addresses(self) -> Iterator[str]:
        """Yields the addresses that may once have been published. A game may add its own."""
        return former_addresses(self._contents)

    def _gone_page(self) -> Page:
        say = self.say
        link = Span(say("view.matches"), "gazettes.html")
        return self.page(
            say("paper.gone.title"), Prose(text(say("paper.gone.why"))), Prose([link], "buttons")
        )

    def _gone_text(self) -> bytes:
        return text_file(f"{self.say('paper.gone.why')}\n")

    def winners(self, ended: T) -> Text:
        """Returns who won a match, given the state at its end."""
        return joined(score.name for score in ended.result if score.rank == 1)

    def subtitle(self, match: str) -> Span | None:
        """Returns what a list of matches shows beside this one's name. A game may override it."""
        return None

    def match_table(self, matches: Iterable[str]) -> TableBlock | None:
        """Returns a table of these matches, each with links to its report and its replay."""
        say = self.say
        rows = []
        for match in matches:
            link = Span(say("view.match", match=match), match_path(match))
            if match == self._running_match:
                outcome = text(Span(say("paper.running"), style="faint"))
            elif match in self._abandoned:
                outcome = text(Span(say("paper.abandoned"), style="faint"))
            else:
                _, _, ended = self._editions_by_match[match].load()
                outcome = self.winners(ended)
            watch = self._link_to_replay(match, "replay.match.watch_this")
            title = text(link, self.subtitle(match), self._link_to_changes(match))
            rows.append((title, watch, outcome))
        header = [say("paper.match"), say("replay.match.column"), say("paper.winner")]
        return table("lll", header, rows)

    def page(self, title: str, *blocks: Block | None) -> Page:
        return Page(title, text(self.say("paper.game")), present(*blocks))

    def _front_page(self, front_blocks: Sequence[Block]) -> Page:
        say = self.say
        latest_matches = islice(reversed(self._editions_by_match), _MATCHES_ON_THE_FRONT_PAGE)
        results = [*front_blocks, section(say("paper.latest"), self.match_table(latest_matches))]
        offer = self._offer_to_watch()
        # A match that is still being played has no result to give away.
        if offer and not self._running_match:
            results = [section(say("replay.match.show_result"), *results, folded=True)]
        return self.page(
            self.state.name,
            offer,
            self._correction_notice(),
            notice_of(self._announced, say),
            self._link_to_running_match(),
            *results,
            check_it_yourself(self._seal, say),
        )

    def _link_to_replay(self, match: str, key: str) -> Span | None:
        return Span(self.say(key), replay_path(match)) if self._staging else None

    def _link_to_changes(self, match: str) -> Span | None:
        if match not in self.corrected.changes:
            return None
        return Span(self.say("changes.link"), changes_path(match), style="line")

    def _offer_to_watch(self) -> Block | None:
        """Returns a button that leads to the replay of the latest match, if there is one."""
        matches = [match for match in self._editions_by_match if match not in self._abandoned]
        if not matches:
            return None
        link = self._link_to_replay(matches[-1], "replay.match.watch")
        return Prose(text(link), "buttons") if link else None

    def _correction_notice(self) -> Block | None:
        """Returns a notice if the latest action was played again for a correction."""
        say = self.say
        note = self._last_play.first(Amended)
        if not note:
            return None
        matches = self.corrected.corrected_by(self._amendments[-1])
        reason = say("changes.reason", reason=note.reason)
        link = Span(say("changes.see"), changes_path(matches[0]))
        return Prose(text(correction_in_words(matches, say), " ", reason, "\n", link), "notice")

    def _link_to_running_match(self) -> Block | None:
        match = self._running_match
        if not match:
            return None
        link = Span(self.say("paper.follow", match=match), match_path(match))
        return Prose(text(link), "buttons")

    def _archive_page(self) -> Page:
        return self.page(
            self.say("view.matches"), self.match_table(reversed(self._editions_by_match))
        )

    def _rules_page(self, blocks: list[Block]) -> Page:
        """Returns the page of the rules.

        On a site that is not in English, a note says whether they are translated or in English
        only.
        """
        say = self.say
        lang = rulebook.language_of(say)
        if say.lang == rulebook.LANGUAGE:
            note = ""
        elif lang == say.lang:
            note = say("paper.rules.translated")
        else:
            note = say("paper.rules.english_only")
        body = Section([], blocks, lang=lang)
        return rules_page(say("paper.game"), self.state.rules, note, [body], say)

    def _report_files(self) -> Iterator[SiteFile]:
        """Yields every edition of each match's report, as a page and as plain text."""
        matches_by_round = {last.round: match for match, last in self._editions_by_match.items()}
        for edition in self._editions:
            if match := matches_by_round.get(edition.round):
                key = f"{edition.key} {edition.editions}"
                make_page = partial(self._report_page, match, edition)
                make_text = partial(self._report_text, edition)
                yield SiteFile(report_path(match, edition), make_page, key)
                yield SiteFile(report_path(match, edition, "txt"), make_text, key)

    def _replay_files(self, explained_rules: frozenset[str]) -> Iterable[SiteFile]:
        if not self._staging:
            return []
        matches = {
            match: MatchEditions(self.editions_by_round[self.state.openings[match]], last)
            for match, last in self._editions_by_match.items()
        }
        return ReplayPages(self._staging, self._fold, explained_rules).files(matches)

    def _report_page(self, match: str, edition: Edition[T]) -> Page:
        """Returns a match's report with a link to its replay and, if it is long, its contents."""
        page = edition.paper()
        watch = self._link_to_replay(match, "replay.match.watch")
        # The replay shows the edition in force.
        if watch and edition.number == edition.editions:
            page.dateline = joined([page.dateline, watch], " · ")
        if contents := contents_of(page, self.say("paper.contents")):
            page.blocks.insert(0, contents)
        if match in self._abandoned:
            page.blocks.insert(0, Aside([text(self.say("paper.was_abandoned"))]))
        if changes := self.corrected.changes.get(match):
            causes = self.corrected.corrected_by(changes[0].amendment)
            mark_as_corrected(page, match, edition, causes, self.say)
        return page

    def _report_text(self, edition: Edition[T]) -> bytes:
        return text_file(edition.gazette().text)
