"""The site's page for each race that was corrected, or worked out again after a correction."""

from collections.abc import Iterator, Sequence
from functools import partial

from events.common import Amended
from projections.core.changes.amendments import changes_path, page_blocks
from projections.core.changes.marks import Sides
from projections.core.editions import EditionPair
from projections.core.wording import Wording
from projections.formula_de.changes.comparison import Comparison
from projections.formula_de.changes.lines import PlayPair, changed_input, changed_outcomes
from projections.formula_de.state.model import State
from projections.render.document import (
    Block,
    Page,
    Prose,
    Section,
    SiteFile,
    Span,
    joined,
    present,
    section,
    text,
)
from projections.replay.page import replay_path
from projections.tabletop.archive import match_path
from projections.tabletop.corrected_matches import CorrectedMatches, MatchChange, is_corrected
from projections.tabletop.report_editions import correction_in_words, report_path


class ChangesPages:
    """Makes a page of changes for each race that an amendment has reached."""

    def __init__(self, league_name: str, corrected: CorrectedMatches[State], say: Wording) -> None:
        self._league_name = league_name
        self._corrected = corrected
        self._say = say

    def files(self) -> Iterator[SiteFile]:
        """Yields the pages. Each changes with its race's report, and when a race begins."""
        for race in self._corrected.changes:
            key = f"{self._corrected.reports[race].key} {self._corrected.key}"
            yield SiteFile(changes_path(race), partial(self._page, race), key)

    def _page(self, race: str) -> Page:
        say = self._say
        changes = self._corrected.changes[race]
        sections = [
            self._section(race, change, number=len(changes) - index)
            for index, change in enumerate(changes)
        ]
        links = [
            Span(say("replay.match.watch"), replay_path(race)),
            Span(say("changes.read_report"), match_path(race)),
        ]
        return Page(
            say("changes.title", name=say("view.match", match=race)),
            text(f"{say('paper.game')} · {self._league_name}"),
            page_blocks(sections, say),
            joined(links, " · "),
        )

    def _section(self, race: str, change: MatchChange[State], number: int) -> Section:
        """Shows what one amendment changed in one race. It is the race's `number`th."""
        say = self._say
        last_pair = change.during[-1]
        # An amendment during a race has replaced only a report of the race so far.
        has_both_reports = last_pair.new.round == self._corrected.reports[race].round
        if has_both_reports:
            sides = Sides(
                *(say("changes.edition", edition=edition.number) for edition in last_pair)
            )
        else:
            sides = Sides(say("changes.before"), say("changes.after"))
        plays = _plays_of(change.during)
        corrected_plays = [pair for pair in plays if is_corrected(pair.new)]
        comparison = Comparison(plays, _states_after(last_pair), sides, say)
        outcomes = changed_outcomes(plays, sides, say)
        blocks = present(
            self._notice(race, change, has_both_reports=has_both_reports),
            self._buttons(race, change, has_both_reports=has_both_reports),
            section(
                say("changes.input"), *(changed_input(pair, sides, say) for pair in corrected_plays)
            ),
            section(say("changes.gains", race=race), *comparison.gains()),
            self._gains_in_all(change) if corrected_plays else None,
            section(say("changes.outcomes"), outcomes or Prose(text(say("changes.same_report")))),
            section(
                say("changes.afterwards"),
                changed_outcomes(_plays_of(change.afterwards), sides, say),
            ),
            section(say("changes.side_by_side"), *comparison.tables()),
        )
        return Section(text(say("changes.heading", number=number)), blocks, change.amendment.anchor)

    def _notice(self, race: str, change: MatchChange[State], *, has_both_reports: bool) -> Prose:
        """Says why the race was worked out again."""
        say = self._say
        causes = self._corrected.corrected_by(change.amendment)
        sentences = [correction_in_words(causes, say)]
        if race not in causes:
            sentences.append(say("changes.so_worked_out_again"))
        if not has_both_reports:
            sentences.append(say("changes.while_running"))
        [note] = change.during[0].new.play().all(Amended)
        reason = Span(say("changes.reason", reason=note.reason), style="strong")
        return Prose(text(reason, "\n", " ".join(sentences)), "notice")

    def _buttons(
        self, race: str, change: MatchChange[State], *, has_both_reports: bool
    ) -> Prose | None:
        """Links to the other races that the amendment corrected, and to both reports."""
        say = self._say
        links = []
        for cause in self._corrected.corrected_by(change.amendment):
            if cause != race:
                address = f"{changes_path(cause)}#{change.amendment.anchor}"
                links.append(Span(say("changes.cause", race=cause), address))
        if has_both_reports:
            for edition in change.during[-1]:
                title = say("changes.report", edition=edition.number)
                links.append(Span(title, report_path(race, edition)))
        return Prose(links, "buttons") if links else None

    def _gains_in_all(self, change: MatchChange[State]) -> Block | None:
        """Shows what `amend` reported, or returns None if it played only this race again."""
        say = self._say
        pairs = change.amendment.pairs
        if len(pairs) == len(change.during):
            return None
        old_state, new_state = _states_after(pairs[-1])
        sides = Sides(say("changes.before"), say("changes.after"))
        comparison = Comparison(_plays_of(pairs), (old_state, new_state), sides, say)
        return section(say("changes.gains_in_all", race=new_state.match), *comparison.gains())


def _plays_of(pairs: Sequence[EditionPair[State]]) -> list[PlayPair]:
    return [PlayPair(pair.old.play(), pair.new.play()) for pair in pairs]


def _states_after(pair: EditionPair[State]) -> tuple[State, State]:
    _, _, old_state = pair.old.load()
    _, _, new_state = pair.new.load()
    return old_state, new_state
