"""The operation `past_results`: each finished race as it stands on the record."""

from typing import Any

from events.formula_de.league import RaceClassified
from events.formula_de.terms import race_label
from ledger.core.history import History
from ledger.formula_de.spreadsheets.logged_races import LoggedRaces
from projections.core.plays import Play
from projections.formula_de.state.model import State


def past_results(history: History[State]) -> list[dict[str, Any]]:
    """Returns each finished race, the latest first, with the drivers' names of today."""
    logged = LoggedRaces(history)
    plays = [history.play(history.ref(action)) for action in logged.state.endings.values()]
    return [_result(play, logged) for play in reversed(plays) if play.first(RaceClassified)]


def _result(play: Play, logged: LoggedRaces) -> dict[str, Any]:
    race = play.all(RaceClassified)[0]
    circuit, _ = logged.venue(race.season, race.race)
    xp_spent = logged.xp_entered(play)
    order = [
        {
            "place": placing.place,
            "driver": logged.name_today(placing.driver),
            "finished": placing.finished,
            "xp_spent": xp_spent.get(logged.driver_key(placing), 0),
        }
        for placing in race.placings
    ]
    starters = [row["driver"] for row in order]
    return {
        "race": race_label(race.season, race.race),
        "season": race.season,
        "number": race.race,
        "circuit": circuit,
        "npcs": race.starters - len(order),
        "order": order,
        "absent": [name for name in logged.state.drivers if name not in starters],
    }
