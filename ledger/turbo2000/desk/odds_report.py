"""`pitbook odds`: each entry's chances, and a table over boost and daring to choose from."""

from dataclasses import asdict
from itertools import groupby
from typing import Any

from events.codec import plain
from events.turbo2000.race import EntryAccepted
from events.turbo2000.terms import split_part
from ledger.turbo2000.desk.trial_entries import TrialEntries
from ledger.turbo2000.rules.entries import performance_points, risk_number
from ledger.turbo2000.rules.odds import chance_of_finishing, odds_of
from projections.core.report import Report
from projections.core.wording import Wording
from projections.render import layout
from projections.turbo2000.state import State

# What the report repeats of an entry.
_ENTRY_FIELDS = (
    "team", "driver", "chassis", "engine", "tyres", "boost", "daring", "performance", "risk"
)  # fmt: skip
# A smaller chance than this is only the rounding error of one that is zero.
_ROUNDING_ERROR = 1e-12
# A smaller chance than this would be printed as 0.0 %.
_SMALLEST_PRINTED = 0.0005


def odds_report(trial: TrialEntries, state: State, say: Wording) -> Report:
    """Returns the chances of each car in a trial. The report fails if any car could not enter."""
    cars = [_car_data(entry, state) for entry in trial.entries]
    text = "\n\n".join(_car_text(car, state, say) for car in cars)
    return Report(text, plain(cars), not trial.problems, tuple(trial.problems))


def _car_data(entry: EntryAccepted, state: State) -> dict[str, Any]:
    """Returns an entry with its odds, and what each other boost and daring would give."""
    rules = state.rules
    ratings = (
        split_part(entry.chassis).rating,
        split_part(entry.engine).rating,
        split_part(entry.tyres).rating,
        entry.driver_rating,
    )
    choices = []
    for daring in range(1, rules.max_daring + 1):
        for boost in range(1, rules.max_boost + 1):
            risk = risk_number(*ratings, boost, daring)
            choices.append(
                {
                    "boost": boost,
                    "daring": daring,
                    "performance": performance_points(rules, *ratings, boost, daring),
                    "risk": risk,
                    "finishing": chance_of_finishing(rules, state.race, ratings, boost, risk),
                }
            )
    entered = {name: getattr(entry, name) for name in _ENTRY_FIELDS}
    odds = odds_of(rules, state.race, ratings, entry.boost, entry.risk)
    return entered | asdict(odds) | {"choices": choices}


def _percent(chance: float, say: Wording) -> str:
    """Words a chance as a percentage. A tiny one is "< 0.1 %", so that it does not look like 0."""
    if _ROUNDING_ERROR < chance < _SMALLEST_PRINTED:
        return f"< {say.decimal(0.1, 1)} %"
    return f"{say.decimal(100 * chance, 1)} %"


def _car_text(car: dict[str, Any], state: State, say: Wording) -> str:
    """Lays out one car's chances of finishing, mishaps and wear. `car` is from `_car_data`."""
    heading = layout.wrap(say("odds.title", round=state.open_round, name=state.race.name, **car))
    outcomes = [(say("odds.finishing"), _percent(car["finishing"], say))]
    for section, chance in car["retiring"].items():
        key = "odds.retiring" if section else "odds.retiring_early"
        outcomes.append((say(key, n=section), _percent(chance, say)))
    mishaps = [("", say("odds.per_check"), say("odds.in_race"))]
    mishaps += [
        (mishap, _percent(chance, say), _percent(car["mishap_in_race"][mishap], say))
        for mishap, chance in car["mishap_per_check"].items()
    ]
    wear = [
        (say(f"term.kind.{kind}"), say.decimal(loss, 2))
        for kind, loss in car["expected_wear"].items()
    ]
    return layout.page(
        [*heading, "=" * len(heading[0]), *layout.wrap(say("odds.car", **car))],
        layout.table(outcomes, "<>"),
        layout.section(say("odds.mishaps"), layout.table(mishaps, "<>>")),
        layout.section(say("odds.wear"), layout.table(wear, "<>")),
        layout.section(say("odds.choices"), _choice_lines(car, state.rules.max_boost)),
    )


def _choice_lines(car: dict[str, Any], max_boost: int) -> list[str]:
    """Returns a table with a column for each boost (d), and two rows for each daring (e).

    The first row has the points, with a star at the car's own choice. The second has the chances
    of finishing, rounded down.
    """
    rows = [["", *(f"d {boost} " for boost in range(1, max_boost + 1))]]
    for daring, choices in groupby(car["choices"], lambda choice: choice["daring"]):
        points = [f"e {daring}"]
        chances = [""]
        for choice in choices:
            is_chosen = choice["boost"] == car["boost"] and daring == car["daring"]
            mark = "*" if is_chosen else " "
            points.append(f"{choice['performance']}{mark}")
            chances.append(f"{int(100 * choice['finishing'])}%")
        rows += [points, chances]
    return layout.table(rows, "<" + ">" * max_boost)
