"""The race on the table or, between races, the last result and the sponsors."""

from events.codec import plain
from events.formula_de.terms import PARTS, race_label
from projections.core.wording import Wording
from projections.formula_de.state.model import Car, State
from projections.render.document import Prose, present, section, text
from projections.tabletop.view import Row, View, listing


def scene(state: State, say: Wording) -> View:
    league = {"next_race": state.next_match, "drivers": _drivers(state)}
    if state.playing:
        race = _race(state, say)
        return race._replace(data=league | {"race": race.data})
    result, offered = _result(state, say), offers(state, say)
    hint = say("view.hint.race" if state.drivers else "view.hint.join", match=state.next_match)
    roster = None if result.blocks else section(say("view.drivers"), listing(_drivers(state), say))
    blocks = present(roster, *result.blocks, *offered.blocks)
    return View(league | {"race": None} | result.data | offered.data, blocks, hint)


def _drivers(state: State) -> list[Row]:
    return [
        {"driver": name, "xp": own.xp, "deals": [f"{s} ({n})" for s, n in own.deals.items()]}
        for name, own in state.drivers.items()
        if not own.left or state.season.starts(name)
    ]


def _result(state: State, say: Wording) -> View:
    if not (race := state.season.last_race):
        return View({"result": []}, [])
    drivers = {row["driver"]: row for row in _drivers(state)}
    by_place = {
        own.place: {"status": "finished" if own.finished else "dnf", **drivers[own.driver]}
        for own in race.placings
    }
    npc: Row = {"driver": "NPC", "status": None, "xp": None, "deals": []}
    rows = [{"place": n, **by_place.get(n, npc)} for n in range(1, race.starters + 1)]
    title = say("view.result", match=race_label(race.season, race.race))
    shown = listing(rows, say, "place", "driver", "status", "xp", "deals")
    return View({"result": rows}, present(section(title, shown)))


def offers(state: State, say: Wording) -> View:
    rows = [
        {
            "driver": name,
            "sponsor": offer.sponsor,
            "prices": plain(offer.prices),
            "may_swap": offer.may_swap,
            "terms": say(
                "view.terms",
                category=state.sponsors[offer.sponsor].category,
                benefit=state.sponsors[offer.sponsor].benefit,
                prices=[say("term.Price", races=p.races, xp=p.xp) for p in offer.prices],
                swap=offer.may_swap and say("view.may_swap"),
            ),
        }
        for name, driver in state.drivers.items()
        for offer in driver.offers
    ]
    note = Prose(text(say("view.offers_lapse")), "note") if rows else None
    shown = listing(rows, say, "driver", "sponsor", "terms")
    return View({"offers": rows}, present(section(say("view.offers"), shown, note)))


def _race(state: State, say: Wording) -> View:
    race = state.race
    rows = [
        {"car": car.name, "lap": car.lap, "gear": car.gear or None}
        | {"sort": None if car.npc else car.tyres}
        | {part: car.wear.get(part) for part in PARTS}
        | {"xp": None if car.npc else state.drivers[car.name].xp, "note": _note(state, car, say)}
        for car in race.cars.values()
    ]
    weather = {"sky": race.sky, "wet": race.wet, "locked": race.locked}
    flags = [f"view.{key}" for key in ("wet" if race.wet else "dry", "locked" * race.locked) if key]
    sky = [say(f"term.sky.{race.sky}"), *map(say, flags)] if race.rain else []
    title = say("view.race", match=state.match, round=race.round, weather=sky)
    cars = [
        row | {"status": car.status, "debt": car.debt, "banked": car.banked}
        for row, car in zip(rows, race.cars.values(), strict=True)
    ]
    data = {"round": race.round, **weather, "cars": cars, "to_move": [c.name for c in race.to_move]}
    return View(data, present(section(title, listing(rows, say))), _hint(state, say))


def _note(state: State, car: Car, say: Wording) -> str:
    turn = state.race.turn
    points = car.banked + (turn.points if turn and turn.car == car.name else 0)
    status: str = car.status
    if status == "racing":
        status = "lane" if car.in_pit_lane else "spun" if car.started and not car.gear else ""
    return status and say(f"view.car.{status}", points=points, debt=car.debt, place=car.place)


def _hint(state: State, say: Wording) -> str:
    race = state.race
    if not race.round:
        return say("view.hint.start" if race.rain else "view.hint.build")
    if race.to_move:
        return say("view.hint.move", cars=[car.name for car in race.to_move])
    if not race.running:
        return say("view.hint.end")
    return say("view.hint.weather" if race.track.weather_due else "view.hint.round")
