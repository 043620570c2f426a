"""The figures that decided an event and are not in it, for `explain.figures.*`."""

from collections.abc import Iterable, Sequence

from events.base import Event
from events.formula_de import league, race
from projections.core.wording import Wording
from projections.formula_de.standings import tie_in_words
from projections.formula_de.state.model import State
from projections.tabletop.explanation import Fields


def figures(event: Event, state: State, earlier: Sequence[Event], say: Wording) -> Fields:
    """Returns the figures that decided an event, or an empty dict if it needs none."""
    return _of_cars(event, state, say) | _of_moves(event, state) | _of_league(event, state, say)


def figures_of_version_2(
    event: Event, state: State, earlier: Sequence[Event], say: Wording
) -> Fields:
    """Returns an event's figures under rules version 2.

    They differ from version 1 only for a car that lines up by rank: its driver's newest rank
    counts.
    """
    fields = figures(event, state, earlier, say)
    if isinstance(event, race.CarLinedUp) and event.reason == "rank":
        return fields | {"rank": state.drivers[event.car].newest_rank}
    return fields


def _of_cars(event: Event, state: State, say: Wording) -> Fields:
    """Returns the figures of lining up, building, wrecks and pit stops."""
    cars = state.race.cars
    turn = state.race.turn
    match event:
        case race.CarLinedUp():
            return _of_grid_position(event, state) | {"extras": _extras(event.deals, state, say)}
        case race.CarBuilt():
            extras = _extras(cars[event.car].deals, state, say)
            return {"case": "sponsored", "extras": extras} if extras else {}
        case race.CarEliminated():
            wear = cars[event.car].wear
            case = event.by if event.by in ("stops", "blocked") else "worn"
            return {"case": case, "brakes": wear["brakes"], "tyres": wear["tyres"]}
        case race.WreckWorkedOn():
            return {"owed": cars[event.car].debt}
        case race.PitReached() if turn:
            return {
                "spaces": turn.spaces,
                "distance": turn.spaces - event.points,
                "bonus": event.banked - cars[event.car].banked,
            }
        case race.PitRolled():
            return {"bonus": event.banked - cars[event.car].banked}
    return {}


def _of_grid_position(event: race.CarLinedUp, state: State) -> Fields:
    """Returns the rank or the scores that gave a car its position on the grid."""
    driver = state.drivers.get(event.car)
    if driver is None or event.reason == "npc":
        return {"case": "npc"}
    if event.reason != "standings":
        first_known_rank = driver.last_season or driver.rank or driver.last_place
        return {"case": event.reason, "rank": first_known_rank}
    if standing := state.season.standing_of(event.car):
        return {"case": "standings", "rank": standing.rank, "net": standing.net}
    # The driver has no standing, since he joined late. In each race so far, he scores one place
    # behind the last car.
    return {"case": "late", "scores": [starters + 1 for starters in state.season.starters]}


def _extras(sponsors: Iterable[str], state: State, say: Wording) -> list[str]:
    """Words the wear points that these sponsors add to a car."""
    extras = []
    for sponsor in sponsors:
        for part, points in state.sponsors[sponsor].extra.items():
            extras.append(say("explain.extra", sponsor=sponsor, part=part, points=points))
    return extras


def _of_moves(event: Event, state: State) -> Fields:
    """Returns the figures of the weather, and of what happens to a car as it moves."""
    cars = state.race.cars
    sky = state.race.sky
    wet = state.race.wet
    match event:
        case race.WeatherChecked():
            return {"rain": _band(state.race.rain), "sun": _band(state.race.sun), "was": sky}
        case race.GearRolled() if event.skid:
            return {"case": "skid", "tyres": cars[event.car].tyres}
        case race.MoveExtended(by="skid"):
            return {"case": "skid", "tyres": cars[event.car].tyres}
        case race.MoveExtended(by="slipstream"):
            gear_ahead = cars[event.other].gear
            return {"case": "slipstream", "gear": cars[event.car].gear, "others": gear_ahead}
        case race.WearPaid():
            car = cars[event.car]
            return {"case": event.purpose, "gear": car.gear, "tyres": car.tyres, "wet": wet}
        case race.CheckRolled():
            # The stops are worked out from the check's limit, since a reroll does not type them
            # again.
            limit_without_stops = 2 if wet else 1
            stops = event.limit - limit_without_stops
            return {"case": event.check, "sky": sky, "wet": wet, "stops": stops}
    return {}


def _band(faces: tuple[int, ...]) -> str:
    """Writes a range of the weather die's faces, like `1-4`."""
    lowest, highest = faces
    return f"{lowest}-{highest}"


def _of_league(event: Event, state: State, say: Wording) -> Fields:
    """Returns the figures of scores, XP, standings and sponsors."""
    season = state.season
    match event:
        case league.PointsScored(status="dns"):
            return {"case": "absent", "starters": season.starters[season.races.index(event.race)]}
        case league.PointsScored():
            return {"case": "placed"}
        case league.XpDecayed():
            return {"had": event.xp + event.amount}
        case league.StandingSet():
            scores = season.scores_by_race(event.driver)
            points = [score.points for score in scores.values()]
            dropped = [scores[number].points for number in event.discarded]
            return {"points": points, "dropped": dropped, "tie": tie_in_words(event, say)}
        case league.OfferRolled():
            return {"place": season.scores[event.driver][-1].points}
        case league.OfferMade(champions=True):
            return {"case": "champion"}
        case league.DealShortened():
            driver = state.drivers[event.driver]
            case = "absent" if driver.missed else "started"
            return {"case": case, "had": driver.deals[event.sponsor], "missed": driver.missed}
        case league.PrizeAwarded():
            return {"starts": season.starts(event.driver)}
        case league.SeasonEnded():
            return {"run": len(season.starters)}
    return {}
