"""The figures that decided an event and are not in it, for `explain.figures.*`."""

from collections.abc import Iterable, Sequence

from events.base import Event
from events.formula_de import league, race
from projections.core.wording import Wording
from projections.formula_de.standings import tie_in_words
from projections.formula_de.state.model import State
from projections.tabletop.explanation import Fields


def figures(event: Event, state: State, earlier: Sequence[Event], say: Wording) -> Fields:
    return _of_cars(event, state, say) or _of_moves(event, state) or _of_league(event, state, say)


def figures_of_version_2(
    event: Event, state: State, earlier: Sequence[Event], say: Wording
) -> Fields:
    fields = figures(event, state, earlier, say)
    if isinstance(event, race.CarLinedUp) and event.reason == "rank":
        return fields | {"rank": state.drivers[event.car].newest_rank}
    return fields


def _of_cars(event: Event, state: State, say: Wording) -> Fields:
    cars, turn = state.race.cars, state.race.turn
    match event:
        case race.CarLinedUp():
            return _claim(event, state) | {"extras": _extras(event.deals, state, say)}
        case race.CarBuilt() if extras := _extras(cars[event.car].deals, state, say):
            return {"case": "sponsored", "extras": extras}
        case race.CarEliminated():
            wear = cars[event.car].wear
            case = event.by if event.by in ("stops", "blocked") else "worn"
            return {"case": case, "brakes": wear["brakes"], "tyres": wear["tyres"]}
        case race.WreckWorkedOn():
            return {"owed": cars[event.car].debt}
        case race.PitReached() if turn:
            moved = {"spaces": turn.spaces, "distance": turn.spaces - event.points}
            return moved | {"bonus": event.banked - cars[event.car].banked}
        case race.PitRolled():
            return {"bonus": event.banked - cars[event.car].banked}
    return {}


def _claim(event: race.CarLinedUp, state: State) -> Fields:
    if not (driver := state.drivers.get(event.car)) or event.reason == "npc":
        return {"case": "npc"}
    if event.reason != "standings":
        return {
            "case": event.reason,
            "rank": driver.last_season or driver.rank or driver.last_place,
        }
    if row := next((row for row in state.season.standings if row.driver == event.car), None):
        return {"case": "standings", "rank": row.rank, "net": row.net}
    return {"case": "late", "scores": [starters + 1 for starters in state.season.starters]}


def _extras(deals: Iterable[str], state: State, say: Wording) -> list[str]:
    return [
        say("explain.extra", sponsor=name, part=part, points=points)
        for name in deals
        for part, points in state.sponsors[name].extra.items()
    ]


def _of_moves(event: Event, state: State) -> Fields:
    now = state.race
    match event:
        case race.WeatherChecked():
            rain, sun = (f"{low}-{high}" for low, high in (now.rain, now.sun))
            return {"rain": rain, "sun": sun, "was": now.sky}
        case race.GearRolled() if event.skid:
            return {"case": "skid", "tyres": now.cars[event.car].tyres}
        case race.MoveExtended(by="skid"):
            return {"case": "skid", "tyres": now.cars[event.car].tyres}
        case race.MoveExtended(by="slipstream"):
            gear, others = now.cars[event.car].gear, now.cars[event.other].gear
            return {"case": "slipstream", "gear": gear, "others": others}
        case race.WearPaid():
            car = now.cars[event.car]
            return {"case": event.purpose, "gear": car.gear, "tyres": car.tyres, "wet": now.wet}
        case race.CheckRolled():
            # A reroll does not repeat the stops that were typed, so they come from the limit.
            stops = event.limit - 1 - now.wet
            return {"case": event.check, "sky": now.sky, "wet": now.wet, "stops": stops}
    return {}


def _of_league(event: Event, state: State, say: Wording) -> Fields:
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
