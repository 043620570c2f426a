"""Every car of a finished race, with the NPCs in the places that no driver has."""

from events.formula_de.league import RaceClassified
from events.formula_de.terms import Placing


def finishing_order(race: RaceClassified) -> list[tuple[int, Placing | None]]:
    """Returns each car's place, with its driver's placing or, for an NPC, None.

    Drivers who share a place (FD23) use up the places behind it, so no NPC stands there.
    """
    free_places = list(range(1, race.starters + 1))
    cars: list[tuple[int, Placing | None]] = []
    for placing in race.placings:
        place = placing.place or race.starters
        free_places.remove(next((free for free in free_places if free >= place), free_places[-1]))
        cars.append((place, placing))
    cars += [(place, None) for place in free_places]
    return sorted(cars, key=lambda car: car[0])
