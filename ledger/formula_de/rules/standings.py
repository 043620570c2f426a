"""FD24 and FD25: discards, and the order of the table."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from events.formula_de.league import StandingSet, Tie
from events.formula_de.terms import MAX_CARS
from events.names import name_key
from projections.formula_de.state.model import Score, State


class Merit(NamedTuple):
    """What orders the table. Lower is better, field by field, so places and XP are negative."""

    net: int
    places: tuple[int, ...]
    gross: int
    discard: int
    xp: int


def scores_of(state: State, name: str) -> list[Score]:
    """Returns a driver's scores. One who joined late has a DNS for each race before (FD7)."""
    scores = state.season.scores.get(name, [])
    starters = state.season.starters
    return [*scores, *(Score(count + 1, "dns") for count in starters[len(scores) :])]


def _discarded(state: State, scores: list[Score]) -> tuple[int, ...]:
    count = min(state.rules.discards, max(0, len(scores) - state.rules.first_discard + 1))
    by_race = zip((score.points for score in scores), state.season.races, strict=True)
    return tuple(sorted(race for _, race in sorted(by_race, reverse=True)[:count]))


def merit_of(state: State, name: str, xp: int) -> Merit:
    scores = scores_of(state, name)
    dropped = [scores[state.season.races.index(n)].points for n in _discarded(state, scores)]
    places = Counter(score.points for score in scores if score.status != "dns")
    gross = sum(s.points for s in scores)
    countback = (-places[n + 1] for n in range(MAX_CARS))
    return Merit(gross - sum(dropped), tuple(countback), gross, min(dropped, default=0), -xp)


def _tie(merit: Merit, ahead: Merit, other: str) -> Tie:
    for place, (mine, theirs) in enumerate(zip(merit.places, ahead.places, strict=True), 1):
        if mine != theirs:
            return Tie(other, "places", -mine, -theirs, place)
    if merit.gross != ahead.gross:
        return Tie(other, "gross", merit.gross, ahead.gross)
    if merit.discard != ahead.discard:
        return Tie(other, "discard", merit.discard, ahead.discard)
    return Tie(other, "shared" if merit == ahead else "xp", -merit.xp, -ahead.xp)


def table(state: State, names: Iterable[str]) -> Iterator[StandingSet]:
    merits = {name: merit_of(state, name, state.drivers[name].xp) for name in names}
    season = state.season.number
    race = state.season.latest
    rank = 0
    above = ""
    for position, name in enumerate(sorted(merits, key=lambda n: (merits[n], name_key(n))), 1):
        merit = merits[name]
        tie = (
            _tie(merit, merits[above], above) if above and merits[above].net == merit.net else None
        )
        rank = rank if tie and tie.by == "shared" else position
        above = name
        discarded = _discarded(state, scores_of(state, name))
        rule = "FD25" if tie else "FD24"
        yield StandingSet(
            name, season, race, rank, merit.net, merit.gross, -merit.xp, discarded, tie, rule=rule
        )
