"""The race on the table or, between races, the last result and the sponsors."""

from collections.abc import Callable

from events.codec import plain
from events.formula_de.league import OfferMade, RaceClassified
from events.formula_de.terms import PARTS, Placing, race_label
from projections.core.wording import Wording
from projections.formula_de.finishing_order import finishing_order
from projections.formula_de.state.model import Car, Driver, Race, State
from projections.render.document import Prose, present, section, text
from projections.tabletop.view import Row, View, listing

# Returns the place of each car that a result shows, with its driver's placing or None.
ShownCars = Callable[[RaceClassified], list[tuple[int, Placing | None]]]


def scene_up_to_version_2(state: State, say: Wording) -> View:
    """Shows what `scene` does, but only one of the drivers who share a place, as was released."""
    return scene(state, say, _one_car_in_each_place)


def _one_car_in_each_place(race: RaceClassified) -> list[tuple[int, Placing | None]]:
    by_place = {placing.place: placing for placing in race.placings}
    return [(place, by_place.get(place)) for place in range(1, race.starters + 1)]


def scene(state: State, say: Wording, shown_cars: ShownCars = finishing_order) -> View:
    """Shows the race that is on the table or, between races, the last result and the offers."""
    drivers = _driver_rows(state)
    league_data = {"next_race": state.next_match, "drivers": drivers}
    if state.playing:
        race = _race(state, say)
        return race._replace(data=league_data | {"race": race.data})
    result = last_result(state, say, shown_cars)
    open_offers = offers(state, say)
    roster = None if result.blocks else section(say("view.drivers"), listing(drivers, say))
    blocks = present(roster, *result.blocks, *open_offers.blocks)
    hint = say("view.hint.race" if state.drivers else "view.hint.join", match=state.next_match)
    data = league_data | {"race": None} | result.data | open_offers.data
    return View(data, blocks, hint, advice=say("view.hint.import"))


def _driver_rows(state: State) -> list[Row]:
    """Returns a row for each member, and for each who has left but has raced this season."""
    return [
        {"driver": name, "xp": driver.xp, "deals": deal_labels(driver)}
        for name, driver in state.drivers.items()
        if not driver.left or state.season.starts(name)
    ]


def deal_labels(driver: Driver) -> list[str]:
    """Returns each of a driver's sponsors, with the races left in brackets."""
    return [f"{sponsor} ({races})" for sponsor, races in driver.deals.items()]


def last_result(state: State, say: Wording, shown_cars: ShownCars = finishing_order) -> View:
    """Shows the season's last race, place by place. A place without a driver was an NPC's."""
    race = state.season.last_race
    if race is None:
        return View({"result": []}, [])
    drivers = {row["driver"]: row for row in _driver_rows(state)}
    rows: list[Row] = []
    for place, placing in shown_cars(race):
        if placing:
            status = "finished" if placing.finished else "dnf"
            rows.append({"place": place, "status": status, **drivers[placing.driver]})
        else:
            rows.append({"place": place, "driver": "NPC", "status": None, "xp": None, "deals": []})
    title = say("view.result", match=race_label(race.season, race.race))
    table = listing(rows, say, "place", "driver", "status", "xp", "deals")
    return View({"result": rows}, present(section(title, table)))


def offers(state: State, say: Wording) -> View:
    """Shows the sponsors' offers that the drivers can still take."""
    rows = []
    for name, driver in state.drivers.items():
        for offer in driver.offers:
            rows.append(
                {
                    "driver": name,
                    "sponsor": offer.sponsor,
                    "prices": plain(offer.prices),
                    "may_swap": offer.may_swap,
                    "terms": _terms(offer, state, say),
                }
            )
    note = Prose(text(say("view.offers_lapse")), "note") if rows else None
    table = listing(rows, say, "driver", "sponsor", "terms")
    return View({"offers": rows}, present(section(say("view.offers"), table, note)))


def _terms(offer: OfferMade, state: State, say: Wording) -> str:
    """Words what an offer brings and what it costs."""
    sponsor = state.sponsors[offer.sponsor]
    return say(
        "view.terms",
        category=sponsor.category,
        benefit=sponsor.benefit,
        prices=[say("term.Price", races=price.races, xp=price.xp) for price in offer.prices],
        swap=say("view.may_swap") if offer.may_swap else "",
    )


def _race(state: State, say: Wording) -> View:
    """Shows the race that is on the table: its round, its weather and each car."""
    race = state.race
    rows = []
    cars_as_data = []
    for car in race.cars.values():
        row = _car_row(car, state, say)
        rows.append(row)
        cars_as_data.append({**row, "status": car.status, "debt": car.debt, "banked": car.banked})
    title = say(
        "view.race", match=state.match, round=race.round, weather=weather_in_words(race, say)
    )
    data = {
        "round": race.round,
        "sky": race.sky,
        "wet": race.wet,
        "locked": race.locked,
        "cars": cars_as_data,
        "to_move": [car.name for car in race.to_move],
    }
    return View(data, present(section(title, listing(rows, say))), _hint(race, say))


def _car_row(car: Car, state: State, say: Wording) -> Row:
    return {
        "car": car.name,
        "lap": car.lap,
        "gear": car.gear if car.gear else None,
        "sort": None if car.npc else car.tyres,
        **{part: car.wear.get(part) for part in PARTS},
        "xp": None if car.npc else state.drivers[car.name].xp,
        "note": note_on(car, state.race, say),
    }


def weather_in_words(race: Race, say: Wording) -> list[str]:
    """Returns the words for the sky and the track, or an empty list before the weather is set."""
    if not race.rain:
        return []
    words = [say(f"term.sky.{race.sky}"), say("view.wet" if race.wet else "view.dry")]
    if race.locked:
        words.append(say("view.locked"))
    return words


def note_on(car: Car, race: Race, say: Wording) -> str:
    """Returns a note on a car, such as that it is in the pit, or "" if it is simply racing."""
    if car.status != "racing":
        situation: str = car.status
    elif car.in_pit_lane:
        situation = "lane"
    elif car.started and not car.gear:
        situation = "spun"
    else:
        return ""
    repair_points = car.banked
    if race.turn and race.turn.car == car.name:
        repair_points += race.turn.points
    return say(f"view.car.{situation}", points=repair_points, debt=car.debt, place=car.place)


def _hint(race: Race, say: Wording) -> str:
    """Says what to type next in a race."""
    if not race.round:
        return say("view.hint.start" if race.rain else "view.hint.build")
    if race.to_move:
        return say("view.hint.move", cars=[car.name for car in race.to_move])
    if not race.running:
        return say("view.hint.end")
    return say("view.hint.weather" if race.track.weather_due else "view.hint.round")
