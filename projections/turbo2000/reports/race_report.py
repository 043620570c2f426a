"""A race, car by car, in the rulebook's notation: `MM 22(4): WMM 11(2), 44(1)`."""

from typing import Literal

from msgspec import Struct

from events.turbo2000 import race
from events.turbo2000.house_rules import Mishap
from events.turbo2000.terms import QUALIFYING, Championship
from projections.core.plays import Play
from projections.core.wording import Wording
from projections.render import layout

_FIRST_SECTION = 1
# The name of such a mishap says by itself why the car is out.
_SELF_EXPLAINING_MISHAPS = (
    "Reifenschaden",
    "Motorschaden",
    "Wagenschaden",
    "Totalschaden",
    "Unfall",
)


class Stage(Struct):
    """How a car fared in qualifying, or in one section of the race.

    `reached` is its points in qualifying, and its distance in a section.
    """

    section: int
    # An M for each point of rating that the engine lost, and a W for each that the chassis lost.
    wear: str = ""
    mishap: Mishap | None = None
    reached: int | None = None
    position: int | None = None


class CarReport(Struct):
    """A car's entry, and how its race went. `broken` has what failed, if it retired."""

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
    """Reports how each car fared, in the order of the result."""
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
            _note_event(car, event)
    for car in cars.values():
        car.notation = " ".join(notation(car, say))
    return sorted(cars.values(), key=_result_order)


def _stage(car: CarReport, section: int) -> Stage:
    """Returns a car's stage for that section, and adds it if the car has only just got there."""
    if len(car.stages) <= section:
        car.stages.append(Stage(section))
    return car.stages[section]


def _note_event(car: CarReport, event: object) -> None:
    """Adds to a car's report what one event of the race says about that car.

    Wear is noted as one letter for each point lost: M for the engine, and W for the chassis.
    """
    match event:
        case race.EngineWorn():
            section = QUALIFYING if event.stage == "qualifying" else _FIRST_SECTION
            _stage(car, section).wear += "M" * event.loss
        case race.ChassisWorn():
            _stage(car, _FIRST_SECTION).wear += "W" * event.loss
        case race.RiskChecked():
            _stage(car, event.section).mishap = event.effect
        case race.CarQualified() | race.CarNotQualified():
            car.stages[QUALIFYING].reached = event.points
            car.stages[QUALIFYING].position = event.position
            car.grid = event.position if isinstance(event, race.CarQualified) else None
        case race.SectionCompleted():
            car.stages[-1].reached = event.distance
            car.stages[-1].position = event.position
        case race.CarRetired():
            car.status = "retired"
            car.broken = event.broken
        case race.CarFinished():
            car.status = "finished"
            car.place = event.place
            car.distance = event.distance


def _result_order(car: CarReport) -> tuple[int, int]:
    """Returns the key that sorts cars into the order of the result.

    Finishers come first, by place. Then come the cars that retired, starting with those that got
    furthest. The cars that did not qualify come last.
    """
    if car.status == "retired":
        return 1, -len(car.stages)
    if car.place:
        return 0, car.place
    return 2, car.stages[QUALIFYING].position or 0


def notation(car: CarReport, say: Wording) -> list[str]:
    """Writes a car's race in the rulebook's notation, like `MM 22(4): WMM 11(2), 44(1)`.

    Each stage is a piece of its own, so that a line can break between them.
    """
    pieces = []
    for stage in car.stages:
        words = [stage.wear, stage.mishap, _stage_outcome(car, stage, say)]
        piece = " ".join(word for word in words if word)
        if stage is not car.stages[-1]:
            piece += ":" if stage.section == QUALIFYING else ","
        pieces.append(piece)
    return pieces


def _stage_outcome(car: CarReport, stage: Stage, say: Wording) -> str:
    """Says how far a car got in a stage and in which position, like `44(1)`, or that it is out."""
    has_retired_here = stage.position is None
    if has_retired_here:
        if stage.mishap in _SELF_EXPLAINING_MISHAPS:
            return say("gazette.race.out", broken=car.broken)
        return say("gazette.race.retired", broken=car.broken)
    outcome = f"{stage.reached}({stage.position})"
    if car.status == "not qualified":
        return f"{outcome} {say('gazette.race.not_qualified')}"
    return outcome


def figures_in_words(car: CarReport, say: Wording) -> str:
    """Words a car's boost, daring, risk and performance."""
    return say(
        "gazette.race.figures",
        boost=car.boost,
        daring=car.daring,
        risk=car.risk,
        performance=car.performance,
    )


def race_lines(cars: list[CarReport], say: Wording) -> list[str]:
    """Lays out a race's result as text: each car's parts and race, then the notation's key."""
    if not cars:
        return [f"  {say('gazette.race.no_entries')}"]
    lines = []
    for car in cars:
        parts = layout.commas([car.chassis, car.engine, car.tyres, f"{car.driver}-F{car.rating}"])
        figures = figures_in_words(car, say)
        lines += layout.fill([f"{car.team}:", *parts], f"{car.place or 'x':>3}. ")
        lines += layout.fill([*notation(car, say), f"[{figures}]"], "     ")
    return [*lines, "", *layout.wrap(notation_key(cars, say), "  ")]


def notation_key(cars: list[CarReport], say: Wording) -> str:
    """Explains the notation, and the name of each mishap that happened in this race."""
    mishaps = {stage.mishap for car in cars for stage in car.stages}
    # Those in capitals, like "MMM", are wear, which the general key explains.
    names = sorted(mishap for mishap in mishaps if mishap and not mishap.isupper())
    meanings = [f"{name}: {say(f'term.mishap.{name}')}." for name in names]
    return " ".join([say("gazette.race.key"), *meanings])
