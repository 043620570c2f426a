"""The operation `race_night`: what can be chosen between races, with the line for each choice."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from events.formula_de.actions import EnterResult, Sign, Swap
from events.formula_de.league import OfferMade, RaceClassified
from events.formula_de.terms import NPC
from events.names import name_key, registered
from ledger.core.history import History
from ledger.formula_de.grid import grid_rows
from ledger.formula_de.result_line import as_words, write_result
from ledger.formula_de.rules.members import is_npc_name
from ledger.formula_de.rules.sponsors import held_in_category
from ledger.formula_de.rules.typed_result import report_of
from ledger.tabletop.grammar import clean
from ledger.tabletop.league import NightSoFar
from ledger.tabletop.names import is_valid_name, tidy_name
from projections.core.wording import Wording
from projections.formula_de.finishing_order import finishing_order
from projections.formula_de.race_summary import last_race_label
from projections.formula_de.scene import deal_labels
from projections.formula_de.state.model import Driver, State

_MOST_XP_OFFERED = 200
_AFTER_A_RACE = (RaceClassified, Sign, Swap)


def race_night(history: History[State], night: NightSoFar, say: Wording) -> dict[str, Any]:
    """Returns the members, the grid, the order so far and the offers, as plain data.

    It leaves out whatever `night` says of drivers who are no members or have not come.
    """
    state = history.open_state()
    version = history.game.version(history.open_version())
    members = sorted(state.members, key=name_key)
    came = [name for name in members if name in night.came]
    as_ticked = [name for name in dict.fromkeys(night.came) if name in came]
    grid = grid_rows(version, state, came) if came else []
    result = _result_so_far(night, came)
    unplaced = [name for name in came if name not in result.starters]
    last_play = history.play(history.last)
    is_complete = bool(came) and not unplaced
    return {
        "race": state.next_match,
        "playing": state.playing,
        "last_race": last_race_label(state),
        "is_after_a_race": any(isinstance(event, _AFTER_A_RACE) for event in last_play.events),
        "members": members,
        "roster": [_roster_row(name, state.drivers[name]) for name in members],
        "former_members": [name for name in state.drivers if name not in members],
        "came": came,
        "grid": [row | {"why": say(f"term.reason.{row['reason']}")} for row in grid],
        "race_line": " ".join(["race", *as_words(as_ticked, state.drivers)]) if came else "",
        "xp_choices": {name: _xp_choices(state, name) for name in came},
        "circuits": _known_circuits(state),
        "circuit_is_valid": _is_typeable(night.circuit) or not night.circuit,
        "order": list(_order(state, result, unplaced)) if came else [],
        "unplaced": unplaced,
        "can_tie": _can_tie(result.out),
        "result_line": write_result(result, state.drivers) if is_complete else "",
        "offers": [
            _offer(state, offer) for name in members for offer in state.drivers[name].offers
        ],
    }


def newcomer(state: State, typed_name: str, say: Wording) -> dict[str, str]:
    """Returns the name that a driver will have, and the line that adds him if he is no member."""
    name = state.name_today(tidy_name(typed_name))
    if not _is_typeable(name):
        what = say("view.column.driver")
        raise say.refusal("illegal.not_a_name", what=what, word=typed_name)
    if is_npc_name(name):
        raise say.refusal("illegal.name_taken", name=name)
    if registered(name, state.members):
        return {"driver": name, "line": ""}
    has_a_keyword = "xp" in name.lower().split() or ";" in name
    return {"driver": name, "line": f'join "{name}"' if has_a_keyword else f"join {name}"}


def _roster_row(name: str, driver: Driver) -> dict[str, Any]:
    return {"driver": name, "xp": driver.xp, "deals": deal_labels(driver)}


def _is_typeable(name: str) -> bool:
    """Tells whether a name is valid, as it will be read in a line."""
    return is_valid_name(name) and is_valid_name(clean(name))


def _result_so_far(night: NightSoFar, came: list[str]) -> EnterResult:
    cars = tuple(car for car in night.finished if car in (NPC, *came))
    out = tuple(car for car in night.out if car in (NPC, *came))
    spent = {name: night.spent[name] for name in came if night.spent.get(name)}
    return EnterResult(
        cars,
        out,
        tied=night.tied and _can_tie(out),
        driver=tuple(spent),
        xp=tuple(spent.values()),
        circuit=night.circuit if _is_typeable(night.circuit) else "",
    )


def _can_tie(out: tuple[str, ...]) -> bool:
    return len([car for car in out if car != NPC]) > 1


def _order(state: State, result: EnterResult, unplaced: list[str]) -> Iterator[dict[str, Any]]:
    """Yields each place of the race. Those of the drivers who are yet to be placed are `open`."""
    report = report_of(state, replace(result, cars=(*result.cars, *unplaced)))
    starters = len(report.placings) + report.npcs
    race = RaceClassified(report.season, report.race, starters, report.placings, rule="")
    for place, placing in finishing_order(race):
        if placing is None:
            yield {"place": place, "car": NPC, "status": "npc"}
        elif placing.driver in unplaced:
            yield {"place": place, "car": "", "status": "open"}
        else:
            status = "finished" if placing.finished else "dnf"
            yield {"place": place, "car": placing.driver, "status": status}


def _xp_choices(state: State, name: str) -> list[int]:
    """Returns each sum that a driver can have spent on rolls and turns (FD20)."""
    prices = (state.rules.reroll_xp, state.rules.redo_xp)
    sums = [0]
    for xp in range(1, min(state.drivers[name].xp, _MOST_XP_OFFERED) + 1):
        if any(xp - price in sums for price in prices):
            sums.append(xp)
    return sums


def _known_circuits(state: State) -> list[str]:
    raced = [venue.circuit for venue in state.venues.values() if venue.circuit]
    return sorted({*state.circuits, *raced}, key=name_key)


def _offer(state: State, offer: OfferMade) -> dict[str, Any]:
    """Returns an open offer, with the lines that sign it at each price, and that swap it."""
    sponsor = state.sponsors[offer.sponsor]
    xp = state.drivers[offer.driver].xp
    held = held_in_category(state, offer.driver, offer.sponsor)
    [driver_word] = as_words([offer.driver], state.drivers)
    [sponsor_word] = as_words([offer.sponsor], state.sponsors)
    prices = [
        {
            "races": price.races,
            "xp": price.xp,
            "can_pay": price.xp <= xp,
            "line": f"sign {driver_word} {sponsor_word} {price.races}",
        }
        for price in offer.prices
    ]
    return {
        "driver": offer.driver,
        "xp": xp,
        "sponsor": offer.sponsor,
        "category": sponsor.category,
        "benefit": sponsor.benefit,
        "champions": offer.champions,
        "replaces": held if held != offer.sponsor else None,
        "prices": prices,
        "swap_line": f"swap {driver_word} {sponsor_word}" if offer.may_swap else "",
    }
