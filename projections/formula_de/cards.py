"""A card for each car of a race: its wear, its gear and its place."""

from events.formula_de.league import RaceClassified
from events.formula_de.terms import PARTS, Placing, race_label
from projections.core.wording import Wording
from projections.formula_de.scene import note_on, weather_in_words
from projections.formula_de.state.model import Car, State
from projections.replay.cards import Card, CardLabels, Look

_LOOKS: dict[str, Look] = {"wrecked": "wrecked", "retired": "retired", "finished": "finished"}


def card_labels(state: State, say: Wording) -> CardLabels:
    """Returns what the gauges and figures are called. A bare result has no wear and no gears."""
    of_driver = {"xp": say("view.column.xp"), "rank": say("replay.card.rank")}
    if not state.race.cars:
        return CardLabels({}, of_driver)
    gauges: dict[str, str] = {part: say(f"term.wear.{part}").capitalize() for part in PARTS}
    of_car = {key: say(f"replay.card.{key}") for key in ("gear", "lap", "sort")}
    return CardLabels(gauges, of_car | of_driver)


def result_of(state: State) -> RaceClassified | None:
    """Returns the result of the race that is or was last on the table, if it has one."""
    result = state.season.last_race
    if result and race_label(result.season, result.race) == state.match:
        return result
    return None


def cards_of(state: State, say: Wording) -> dict[str, Card]:
    """Returns the card of each car that has lined up or has a result, by its name."""
    cards = {name: _card(car, state, say) for name, car in state.race.cars.items()}
    if result := result_of(state):
        for placing in result.placings:
            card = placed(cards.get(placing.driver), placing, say)
            standing = state.season.standing_of(placing.driver)
            card.figures["xp"] = state.drivers[placing.driver].xp
            card.figures["rank"] = standing.rank if standing else None
            cards[placing.driver] = card
    return cards


def placed(card: Card | None, placing: Placing, say: Wording) -> Card:
    """Returns a driver's card with his result. A race that was only reported has no card before."""
    card = card if card else Card()
    if placing.finished:
        look: Look = "finished"
    else:
        look = "wrecked" if card.look == "wrecked" else "retired"
    note = say("term.status.finished" if placing.finished else "term.status.dnf")
    return Card(look, placing.place, card.gauges, dict(card.figures), card.lines, note)


def headline_of(state: State, say: Wording) -> str:
    """Returns the race's circuit and its weather, as far as they are known."""
    venue = state.venues.get(state.match)
    circuit = [venue.circuit] if venue and venue.circuit else []
    return ", ".join([*circuit, *weather_in_words(state.race, say)])


def _card(car: Car, state: State, say: Wording) -> Card:
    figures: dict[str, int | str | None] = {"gear": car.gear if car.gear else "-", "lap": car.lap}
    if not car.npc:
        figures["sort"] = say(f"term.sort.{car.tyres}")
        figures["xp"] = state.drivers[car.name].xp
    return Card(
        look=_LOOKS.get(car.status, ""),
        place=car.place,
        gauges={part: (left, car.built[part]) for part, left in car.wear.items()},
        figures=figures,
        note=note_on(car, state.race, say),
    )
