"""A race, car by car, in the rulebook's notation: `MM 22(4): WMM 11(2), 44(1)`."""

from typing import Literal

from msgspec import Struct

from events.turbo2000 import race
from events.turbo2000.house_rules import Mishap
from events.turbo2000.terms import QUALIFYING, Championship
from projections.core.plays import Play
from projections.core.wording import Wording
from projections.render import layout


class Stage(Struct):
    """Qualifying or a section. `reached` is points in the one, and distance in the other."""

    section: int
    wear: str = ""
    mishap: Mishap | None = None
    reached: int | None = None
    position: int | None = None


class CarReport(Struct):
    driver: str
    rating: int
    team: str
    chassis: str
    engine: str
    tyres: str
    boost: int
    daring: int
    risk: int
    performance: int
    stages: list[Stage]
    status: Literal["finished", "retired", "not qualified"] = "not qualified"
    grid: int | None = None
    place: int | None = None
    distance: int | None = None
    broken: tuple[Championship, ...] = ()
    notation: str = ""


def car_reports(play: Play, say: Wording) -> list[CarReport]:
    """Finishers by place, then those who retired, the latest first, then the rest."""
    cars: dict[str, CarReport] = {}
    for event in play.events:
        if type(event) is race.EntryAccepted:
            cars[event.driver] = CarReport(
                driver=event.driver,
                rating=event.driver_rating,
                team=event.team,
                chassis=event.chassis,
                engine=event.engine,
                tyres=event.tyres,
                boost=event.boost,
                daring=event.daring,
                risk=event.risk,
                performance=event.performance,
                stages=[],
            )
        elif car := cars.get(getattr(event, "driver", "")):
            _follow(car, event)
    for car in cars.values():
        car.notation = " ".join(notation(car, say))
    return sorted(cars.values(), key=_order)


def _stage(car: CarReport, section: int) -> Stage:
    if len(car.stages) <= section:
        car.stages.append(Stage(section))
    return car.stages[section]


def _follow(car: CarReport, event: object) -> None:
    match event:
        case race.EngineWorn():
            _stage(car, QUALIFYING if event.stage == "qualifying" else 1).wear += "M" * event.loss
        case race.ChassisWorn():
            _stage(car, 1).wear += "W" * event.loss
        case race.RiskChecked():
            _stage(car, event.section).mishap = event.effect
        case race.CarQualified() | race.CarNotQualified():
            car.stages[0].reached, car.stages[0].position = event.points, event.position
            car.grid = event.position if isinstance(event, race.CarQualified) else None
        case race.SectionCompleted():
            car.stages[-1].reached, car.stages[-1].position = event.distance, event.position
        case race.CarRetired():
            car.status, car.broken = "retired", event.broken
        case race.CarFinished():
            car.status, car.place, car.distance = "finished", event.place, event.distance


def _order(car: CarReport) -> tuple[int, int]:
    if car.status == "retired":
        return 1, -len(car.stages)
    return (0, car.place) if car.place else (2, car.stages[0].position or 0)


def notation(car: CarReport, say: Wording) -> list[str]:
    """A piece for each stage, so that a line can break between them."""
    pieces = []
    for stage in car.stages:
        if stage.position is None:
            # Motorschaden, Unfall and their like have said why already.
            told = stage.mishap and stage.mishap.endswith(("schaden", "Unfall"))
            outcome = say("gazette.race.out" if told else "gazette.race.retired", broken=car.broken)
        elif car.status == "not qualified":
            outcome = f"{stage.reached}({stage.position}) {say('gazette.race.not_qualified')}"
        else:
            outcome = f"{stage.reached}({stage.position})"
        end = "" if stage is car.stages[-1] else ":" if stage.section == QUALIFYING else ","
        pieces.append(" ".join(filter(None, (stage.wear, stage.mishap, outcome))) + end)
    return pieces


def race_lines(cars: list[CarReport], say: Wording) -> list[str]:
    if not cars:
        return [f"  {say('gazette.race.no_entries')}"]
    lines = []
    for car in cars:
        parts = layout.commas([car.chassis, car.engine, car.tyres, f"{car.driver}-F{car.rating}"])
        figures = say(
            "gazette.race.figures",
            boost=car.boost,
            daring=car.daring,
            risk=car.risk,
            performance=car.performance,
        )
        lines += layout.fill([f"{car.team}:", *parts], f"{car.place or 'x':>3}. ")
        lines += layout.fill([*notation(car, say), f"[{figures}]"], "     ")
    return [*lines, "", *layout.wrap(notation_key(cars, say), "  ")]


def notation_key(cars: list[CarReport], say: Wording) -> str:
    seen = {stage.mishap for car in cars for stage in car.stages}
    words = sorted(mishap for mishap in seen if mishap and not mishap.isupper())
    meanings = (f"{word}: {say(f'term.mishap.{word}')}." for word in words)
    return " ".join([say("gazette.race.key"), *meanings])
