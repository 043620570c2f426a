"""A race on the page: its story, its chart, the grid and the result."""

from collections import Counter
from collections.abc import Iterator

from events.turbo2000.race import CarOvertook
from events.turbo2000.terms import Race
from projections.core.plays import Play
from projections.core.wording import Wording
from projections.render.charts import Chart, Line
from projections.render.document import (
    Figure,
    Items,
    Prose,
    Span,
    TableBlock,
    Text,
    joined,
    table,
    text,
)
from projections.turbo2000.pages.names import Names, car_anchor
from projections.turbo2000.reports.issue import Issue
from projections.turbo2000.reports.race_report import CarReport
from projections.turbo2000.wording.races import race_rows

_MOST_RETIREMENTS_NAMED = 3


def cars_of(issue: Issue) -> list[CarReport]:
    return issue.race.cars if issue.race else []


def headline(issue: Issue, say: Wording) -> str:
    cars, name = cars_of(issue), issue.race.name if issue.race else ""
    if not cars or not cars[0].place:
        return say("story.no_finisher" if cars else "story.no_race")
    winner, grid = cars[0], cars[0].grid or 1
    close = len(cars) > 1 and cars[1].distance == winner.distance
    key = "close" if close else "pole" if grid == 1 else "charge" if grid > 4 else "plain"
    return say(
        f"story.headline.{key}", driver=winner.driver, team=winner.team, grid=grid, name=name
    )


def story(issue: Issue, play: Play, say: Wording) -> str:
    cars = cars_of(issue)
    if not cars:
        return " ".join([say("story.nobody_entered"), *_the_title(issue, say)])
    return " ".join([*_the_front(cars, say), *_the_field(cars, play, say), *_the_title(issue, say)])


def track_features(track: Race, say: Wording) -> Prose | None:
    feature = say("gazette.next.feature")
    features = [" ".join(words) for label, words in race_rows(track, say) if label == feature]
    words = say("paper.track", features=". ".join(own.rstrip(".") for own in features))
    return Prose([Span(words, added=True)]) if features else None


def _how_he_won(winner: CarReport, say: Wording) -> str:
    behind = [stage.section for stage in winner.stages if stage.position != 1]
    who = {"driver": winner.driver, "team": winner.team, "grid": winner.grid}
    if not behind:
        return say("story.lights_to_flag", **who)
    key = "story.regained" if winner.grid == 1 else "story.took_lead"
    return say(key, section=behind[-1] + 1, **who)


def _the_front(cars: list[CarReport], say: Wording) -> Iterator[str]:
    finishers = [car for car in cars if car.place]
    if not finishers:
        yield say("story.nobody_finished" if cars[1:] else "story.lone_car_out", count=len(cars))
        return
    winner, *chasers = finishers
    yield _how_he_won(winner, say)
    if chasers:
        gap = (winner.distance or 0) - (chasers[0].distance or 0)
        third = chasers[1].driver if len(chasers) > 1 else None
        yield say(
            "story.gap" if gap else "story.level", second=chasers[0].driver, gap=gap, third=third
        )
    pole = next(car for car in cars if car.grid == 1)
    if pole.place and pole.place > 3:
        yield say("story.pole_faded", driver=pole.driver, place=pole.place)


def _the_field(cars: list[CarReport], play: Play, say: Wording) -> Iterator[str]:
    passes = Counter(event.driver for event in play.all(CarOvertook))
    gains = [
        (car.grid - car.place, car) for car in cars if car.grid and car.place and car.place > 1
    ]
    gain, climber = max(gains, key=lambda pair: pair[0], default=(0, cars[0]))
    if gain >= 3:
        facts = {"grid": climber.grid, "place": climber.place, "passes": passes[climber.driver]}
        yield say("story.climber", driver=climber.driver, **facts)
    if retired := [car for car in cars if car.status == "retired"]:
        yield from _the_retirements(retired, len(cars), say)


def _the_retirements(retired: list[CarReport], field: int, say: Wording) -> Iterator[str]:
    # The story is of whoever lay best when he stopped.
    car = min(retired, key=lambda car: (car.stages[-2].position or 0) if car.grid else field)
    last = car.stages[-1]
    led = last.section > 0 and car.stages[-2].position == 1
    cause = "crash" if last.mishap in ("Unfall", "Totalschaden") else car.broken[0]
    key = "story.out_of_lead" if led else "story.out" if last.section else "story.out_early"
    yield say(key, driver=car.driver, cause=cause, section=last.section)
    others = [other.driver for other in retired if other is not car]
    if 0 < len(others) <= _MOST_RETIREMENTS_NAMED:
        yield say("story.also_out", drivers=_listed(others, say), count=len(others))
    elif others:
        yield say("story.more_out", count=len(others))


def _listed(names: list[str], say: Wording) -> str:
    return say("story.and", first=names[:-1], last=names[-1]) if len(names) > 1 else names[0]


def _the_title(issue: Issue, say: Wording) -> Iterator[str]:
    standings = issue.standings
    if leaders := [row for row in standings.championships["F"] if row.rank == 1]:
        key = ("champion" if standings.final else "leader") + ("s" if len(leaders) > 1 else "")
        names = _listed([row.name for row in leaders], say)
        yield say(f"story.{key}", drivers=names, points=leaders[0].points, year=standings.year)


def _line_of(car: CarReport, names: Names) -> Line:
    points = [(float(s.section), float(s.position)) for s in car.stages if s.position]
    if car.status == "retired":
        points.append((points[-1][0] + 0.55, points[-1][1]))
    mishaps = [float(stage.section) for stage in car.stages if stage.mishap]
    return Line(car.driver, names.colours[car.team], points, mishaps, not car.place)


def position_chart(issue: Issue, names: Names) -> Figure | None:
    starters, say = [car for car in cars_of(issue) if car.grid], names.say
    if not starters:
        return None
    lines = [_line_of(car, names) for car in starters]
    sections = max(len(car.stages) for car in starters)
    ticks = [(float(n), str(n) if n else say("paper.column.grid")) for n in range(sections)]
    courses = (
        f"{car.driver}: "
        + ", ".join(str(stage.position or say("gazette.race.out")) for stage in car.stages)
        for car in starters
    )
    alt = f"{say('paper.chart.positions_alt')} {'; '.join(courses)}."
    return Figure(
        Chart(lines, ticks, places=True), say("paper.chart.positions"), alt, say("paper.pick_line")
    )


def starting_grid(issue: Issue, names: Names) -> Items | None:
    starters = sorted((car for car in cars_of(issue) if car.grid), key=lambda car: car.grid or 0)
    slots = [
        text(
            Span(f"{car.grid}  ", style="strong"),
            names.driver(car.driver, car.team),
            Span(f"  {car.stages[0].reached}", style="faint"),
        )
        for car in starters
    ]
    return Items(slots, "grid") if slots else None


def outcome(car: CarReport, why: str, say: Wording) -> Span:
    label = str(car.place) if car.place else say(f"paper.status.{car.status}")
    return Span(label, f"{why}#{car_anchor(car.driver)}", style="strong" if car.place else "faint")


def car_parts(car: CarReport) -> Text:
    return joined(Span(part, style="whole") for part in (car.chassis, car.engine, car.tyres))


def result_table(issue: Issue, names: Names, why: str) -> TableBlock | None:
    say = names.say

    def figures(car: CarReport) -> str:
        tuning = {"boost": car.boost, "daring": car.daring, "risk": car.risk}
        return say("gazette.race.figures", performance=car.performance, **tuning)

    return table(
        "rlrLL",
        names.header("place", "driver", "grid", "car", "course"),
        (
            (
                outcome(car, why, say),
                text(names.driver(car.driver, car.team), Span(car.team, style="line")),
                car.grid,
                text(car_parts(car), Span(f"F{car.rating}, {figures(car)}", style="line")),
                Span(car.notation, f"{why}#{car_anchor(car.driver)}", style="code"),
            )
            for car in cars_of(issue)
        ),
    )
