"""Today's standings as they are, beside those that another entry would have led to."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct

from events.turbo2000.orders import EntryOrder
from events.turbo2000.race import EntryAccepted
from events.turbo2000.refit import LineRefitted
from projections.core.plays import Play
from projections.core.wording import Wording
from projections.turbo2000.pages.what_if.comparison import Pair, parts_and_drivers
from projections.turbo2000.reports.standings import (
    PRINTED_ORDER,
    Rank,
    Standings,
    standings_of,
    standings_title,
)
from projections.turbo2000.state import State


class RankPair(Struct):
    """Somebody's rank as it is, and as it would be. He has none where he has no points."""

    name: str
    team: str | None
    real: Rank | None
    what_if: Rank | None


class RankTable(Struct):
    title: str
    rows: list[RankPair]


class YearTables(Struct):
    """The championships of one year."""

    title: str
    championships: list[RankTable]


class LaterRounds:
    """Follows the rounds after the race that is changed, and counts what becomes of entries."""

    def __init__(self, after_race: State, say: Wording) -> None:
        self._say = say
        self._state = after_race
        # These are the latest standings of the year in which the race was run.
        self._own_year = standings_of(after_race)
        self._rounds = 0
        self._refitted = 0
        self._lost = 0

    def add(self, real: Play, what_if: Play, after: State) -> None:
        """Counts one more round, as it was played and as it would have been."""
        self._state = after
        if not self._own_year.final:
            self._own_year = standings_of(after)
        self._rounds += 1
        self._refitted += len(_refitted_drivers(what_if) - _refitted_drivers(real))
        self._lost += len(_entered_cars(real) - _entered_cars(what_if))

    def compared(self, real_state_after: Callable[[str], State], team: str) -> dict[str, Any]:
        """Returns both sets of standings, what the team has, and the counts in sentences.

        If the race was in an earlier year, that year's final standings come before today's.
        """
        say = self._say
        what_if = self._state
        real = real_state_after(what_if.last_round)
        real_standings = standings_of(real)
        what_if_standings = standings_of(what_if)
        years = [_year_tables(real_standings, what_if_standings, say)]
        if self._own_year.year != what_if_standings.year:
            real_own_year = standings_of(real_state_after(self._own_year.round))
            years.insert(0, _year_tables(real_own_year, self._own_year, say))
        eternal = _rank_table(
            say("gazette.standings.eternal"),
            _eternal_ranks(real_standings),
            _eternal_ranks(what_if_standings),
        )
        cash = None
        if team in real.teams and team in what_if.teams:
            cash = Pair(
                say("what_if.row.cash_now"), real.teams[team].cash, what_if.teams[team].cash
            )
        return {
            "round": real.last_round,
            "summary": self._summary(real.last_round),
            "refitted": self._refitted,
            "lost": self._lost,
            "cash": cash,
            "parts_and_drivers": parts_and_drivers(real, what_if, team, say),
            "eternal": eternal,
            "years": years,
        }

    def _summary(self, last_round: str) -> list[str]:
        say = self._say
        if not self._rounds:
            return [say("what_if.later.none", round=last_round)]
        sentences = [say("what_if.later.rounds", count=self._rounds, round=last_round)]
        if self._refitted:
            sentences.append(say("what_if.later.refitted", count=self._refitted))
        if self._lost:
            sentences.append(say("what_if.later.lost", count=self._lost))
        if not self._refitted and not self._lost:
            sentences.append(say("what_if.later.all_fit"))
        return sentences


def _year_tables(real: Standings, what_if: Standings, say: Wording) -> YearTables:
    championships = [
        _rank_table(
            say(f"gazette.standings.{kind}"), real.championships[kind], what_if.championships[kind]
        )
        for kind in PRINTED_ORDER
    ]
    return YearTables(standings_title(real, say), championships)


def _entered_cars(play: Play) -> set[tuple[str, str]]:
    """Returns the team and the driver of each car that was let into the race."""
    return {(entry.team, entry.driver) for entry in play.all(EntryAccepted)}


def _refitted_drivers(play: Play) -> set[str]:
    orders = [play.origin(refit) for refit in play.all(LineRefitted)]
    return {order.driver for order in orders if isinstance(order, EntryOrder)}


def _eternal_ranks(standings: Standings) -> list[Rank]:
    return [Rank(row.rank, row.team, row.team, row.points) for row in standings.eternal]


def _rank_table(title: str, real: list[Rank], what_if: list[Rank]) -> RankTable:
    """Pairs the ranks by name, in the order in which they would stand."""
    real_by_name = {rank.name: rank for rank in real}
    rows = [
        RankPair(rank.name, rank.team, real_by_name.pop(rank.name, None), rank) for rank in what_if
    ]
    rows += [RankPair(rank.name, rank.team, rank, None) for rank in real_by_name.values()]
    return RankTable(title, rows)
