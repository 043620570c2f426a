"""Turns two plays of a round into blocks that show how they differ. It needs no site."""

from typing import NamedTuple

from events.names import name_key
from projections.core.changes.marks import Sides, differing_first, mark_styles, side_by_side
from projections.core.corrections import input_changes
from projections.core.plays import Play
from projections.render.document import Block, Prose, Span, Text, present, section, text
from projections.turbo2000.pages.changes.gains import Data, gain_of, gains
from projections.turbo2000.pages.changes.inputs import changed_input
from projections.turbo2000.pages.names import Names
from projections.turbo2000.reports.difference import Difference, refits_in
from projections.turbo2000.reports.race_report import car_reports
from projections.turbo2000.reports.standings import PRINTED_ORDER, Rank, Standings, standings_of
from projections.turbo2000.state import State


class PlayedRound(NamedTuple):
    """A play with the states around it, in the order in which `History.load` gives them."""

    before: State
    play: Play
    after: State


class RoundComparison:
    """Compares two plays of one round. Each public method gives one part of a page.

    Without a site, use `Names` that are not `linked`.
    """

    def __init__(self, old: PlayedRound, new: PlayedRound, sides: Sides, names: Names) -> None:
        self._old = old
        self._new = new
        self._sides = sides
        self._names = names
        self._say = names.say

    def blocks(self) -> list[Block]:
        """Returns the whole comparison, with the styles of its marks."""
        return present(mark_styles(), self.input_section(), self.gains_section(), self.tables())

    def input_section(self) -> Block | None:
        """Shows the changed input, or returns None if both plays had the same."""
        lines = changed_input(self._old.play, self._new.play, self._sides, self._names)
        return section(self._say("changes.input"), *lines)

    def gains_section(self) -> Block | None:
        """Shows who has gained and lost what by the end of this round."""
        say = self._say
        difference = Difference(say, only_new_refits=True)
        difference.add_round(self._old.play, self._new.play)
        after = difference.report(self._old.after, self._new.after).data
        before = Difference(say).report(self._old.before, self._new.before).data
        has_started_otherwise = any(before.values())
        note = None
        if has_started_otherwise:
            is_changed = self._has_own_changes(before, after)
            note = Prose(text(say("changes.carried_over" if is_changed else "changes.unchanged")))
        label = self._new.play.round
        title = say("changes.gains", round=label)
        return section(title, note, *gains(after, label, self._sides, self._names))

    def _has_own_changes(self, before: Data, after: Data) -> bool:
        """Tells whether the round adds anything to the difference that it has started with."""
        if input_changes(self._old.play.events, self._new.play.events, self._say):
            return True
        if any(after[key] for key in ("places", "points", "newly_rejected", "no_longer_rejected")):
            return True
        if refits_in(self._old.play, self._say) != refits_in(self._new.play, self._say):
            return True
        return any(_gains_in(before[key]) != _gains_in(after[key]) for key in ("money", "parts"))

    def tables(self) -> Block | None:
        """Shows the result, the cash and the standings of both plays side by side."""
        say = self._say
        old = self._old
        new = self._new
        old_standings = standings_of(old.after)
        new_standings = standings_of(new.after)
        teams = sorted(old.after.teams.keys() | new.after.teams.keys(), key=name_key)
        lists = [
            (say("paper.result"), self._result(old.play), self._result(new.play)),
            (say("paper.column.cash"), self._cash(old.after, teams), self._cash(new.after, teams)),
        ]
        for kind in PRINTED_ORDER:
            old_ranks = self._ranks(old_standings.championships[kind])
            new_ranks = self._ranks(new_standings.championships[kind])
            lists.append((say("changes.championship", kind=kind), old_ranks, new_ranks))
        eternal_title = say("gazette.standings.eternal")
        lists.append((eternal_title, self._eternal(old_standings), self._eternal(new_standings)))
        sections = [
            side_by_side(title, old_rows, new_rows, self._sides, say)
            for title, old_rows, new_rows in lists
        ]
        return section(say("changes.side_by_side"), *differing_first(sections))

    def _result(self, play: Play) -> list[Text]:
        rows = []
        for car in car_reports(play, self._say):
            driver = Span(car.driver, colour=self._names.colours.get(car.team, ""))
            if car.place:
                rows.append(text(f"{car.place}. ", driver, Span(car.team, style="line")))
            else:
                status = self._say(f"amend.status.{car.status}")
                rows.append(text(driver, Span(f"{car.team}, {status}", style="line")))
        return rows

    def _cash(self, state: State, teams: list[str]) -> list[Text]:
        """Returns a row for each of these teams. One that this state lacks gets a dash."""
        rows = []
        for team in teams:
            if team in state.teams:
                cash = self._names.amount(state.teams[team].cash)
                rows.append(text(self._named(team, team), " ", cash))
            else:
                rows.append(text("\N{EN DASH}"))
        return rows

    def _ranks(self, ranks: list[Rank]) -> list[Text]:
        return [
            self._ranked(row.rank, self._named(row.name, row.team), row.points) for row in ranks
        ]

    def _eternal(self, standings: Standings) -> list[Text]:
        return [
            self._ranked(row.rank, self._named(row.team, row.team), row.points)
            for row in standings.eternal
        ]

    def _ranked(self, rank: int, name: Span, points: int) -> Text:
        return text(f"{rank}. ", name, f" ({self._say.number(points)})")

    def _named(self, name: str, team: str | None) -> Span:
        return Span(name, colour=self._names.colours.get(team or "", ""))


def _gains_in(changes: list[Data]) -> dict[tuple[str, str], int]:
    return {(change["name"], change["detail"]): gain_of(change) for change in changes}
