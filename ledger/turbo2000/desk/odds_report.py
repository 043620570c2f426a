"""`pitbook odds`: each entry's chances, and a table over boost and daring to choose from."""

from dataclasses import asdict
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


def odds_report(trial: TrialEntries, state: State, say: Wording) -> Report:
    cars = [_figures(entry, state) for entry in trial.entries]
    text = "\n\n".join(_text(car, state, say) for car in cars)
    return Report(text, plain(cars), not trial.problems, tuple(trial.problems))


def _figures(entry: EntryAccepted, state: State) -> dict[str, Any]:
    rules, race = state.rules, state.race
    chassis, engine, tyres = (
        split_part(p).rating for p in (entry.chassis, entry.engine, entry.tyres)
    )
    ratings = (chassis, engine, tyres, entry.driver_rating)
    choices = [
        {
            "boost": boost,
            "daring": daring,
            "performance": performance_points(rules, *ratings, boost, daring),
            "risk": (risk := risk_number(*ratings, boost, daring)),
            "finishing": chance_of_finishing(rules, race, ratings, boost, risk),
        }
        for daring in range(1, rules.max_daring + 1)
        for boost in range(1, rules.max_boost + 1)
    ]
    named = (
        "team",
        "driver",
        "chassis",
        "engine",
        "tyres",
        "boost",
        "daring",
        "performance",
        "risk",
    )
    odds = odds_of(rules, race, ratings, entry.boost, entry.risk)
    return {name: getattr(entry, name) for name in named} | asdict(odds) | {"choices": choices}


def _percent(chance: float, say: Wording) -> str:
    tiny = 1e-12 < chance < 0.0005
    return f"< {say.decimal(0.1, 1)} %" if tiny else f"{say.decimal(100 * chance, 1)} %"


def _text(car: dict[str, Any], state: State, say: Wording) -> str:
    heading = layout.wrap(say("odds.title", round=state.open_round, name=state.race.name, **car))
    outcomes = [(say("odds.finishing"), _percent(car["finishing"], say))]
    outcomes += [
        (
            say("odds.retiring" if section else "odds.retiring_early", n=section),
            _percent(chance, say),
        )
        for section, chance in car["retiring"].items()
    ]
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


def _choice_lines(car: dict[str, Any], boosts: int) -> list[str]:
    """For each daring, a row of points, and under it the chances of finishing, rounded down."""
    rows = [["", *(f"d {boost} " for boost in range(1, boosts + 1))]]
    for start in range(0, len(car["choices"]), boosts):
        row = car["choices"][start : start + boosts]
        chosen = [(c["boost"], c["daring"]) == (car["boost"], car["daring"]) for c in row]
        points = (
            f"{c['performance']}{'*' if own else ' '}" for c, own in zip(row, chosen, strict=True)
        )
        rows.append([f"e {row[0]['daring']}", *points])
        rows.append(["", *(f"{int(100 * choice['finishing'])}%" for choice in row)])
    return layout.table(rows, "<" + ">" * boosts)
