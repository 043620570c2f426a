"""A race on the page: its story, its chart, the grid and the result."""

from collections import Counter
from collections.abc import Iterator

from events.turbo2000.race import CarOvertook
from events.turbo2000.terms import QUALIFYING, Race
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
from projections.turbo2000.pages.names import Names, car_link
from projections.turbo2000.reports.issue import Issue
from projections.turbo2000.reports.race_report import CarReport, figures_in_words
from projections.turbo2000.wording.races import feature_in_one_line

PODIUM_PLACES = 3
_MOST_RETIREMENTS_NAMED = 3
# A winner who started behind these places has charged through the field.
_FRONT_OF_GRID = 4
_LEAST_GAIN_WORTH_TELLING = 3
# In the chart, a retired car's line ends this far into the section that it did not finish.
_RETIREMENT_STUB = 0.55


def cars_of(issue: Issue) -> list[CarReport]:
    """Returns the cars of an issue's race in the order of the result. The opening has none."""
    return issue.race.cars if issue.race else []


def headline(issue: Issue, say: Wording) -> str:
    """Words the headline of a race, which depends on how it was won."""
    if issue.race is None or not issue.race.cars:
        return say("story.no_race")
    winner, *others = issue.race.cars
    if not winner.place:
        return say("story.no_finisher")
    grid = winner.grid or 1
    if others and others[0].distance == winner.distance:
        # The winner and the second car covered the same distance.
        key = "story.headline.close"
    elif grid == 1:
        key = "story.headline.pole"
    elif grid > _FRONT_OF_GRID:
        key = "story.headline.charge"
    else:
        key = "story.headline.plain"
    return say(key, driver=winner.driver, team=winner.team, grid=grid, name=issue.race.name)


def story(issue: Issue, play: Play, say: Wording) -> str:
    """Tells a race in one paragraph, which ends with who leads the championship."""
    cars = cars_of(issue)
    if cars:
        sentences = [
            *_tell_the_front(cars, say),
            *_tell_best_climber(cars, play, say),
            *_tell_retirements(cars, say),
        ]
    else:
        sentences = [say("story.nobody_entered")]
    return " ".join([*sentences, *_tell_championship(issue, say)])


def track_features(track: Race, say: Wording) -> Prose | None:
    """Describes what is special about the track, if anything is."""
    if not track.features:
        return None
    descriptions = [feature_in_one_line(feature, say) for feature in track.features]
    # Gazettes of the first release lack this paragraph. `added` tells the audit so.
    return Prose([Span(say("paper.track", features=". ".join(descriptions)), added=True)])


def _how_he_won(winner: CarReport, say: Wording) -> str:
    """Says whether the winner led all the way, or in which section he took the lead for good."""
    sections_behind = [stage.section for stage in winner.stages if stage.position != 1]
    fields = {"driver": winner.driver, "team": winner.team, "grid": winner.grid}
    if not sections_behind:
        return say("story.lights_to_flag", **fields)
    key = "story.regained" if winner.grid == 1 else "story.took_lead"
    return say(key, section=sections_behind[-1] + 1, **fields)


def _tell_the_front(cars: list[CarReport], say: Wording) -> Iterator[str]:
    """Tells who won, who came next, and whether the car on pole missed the podium."""
    finishers = [car for car in cars if car.place]
    if not finishers:
        key = "story.nobody_finished" if len(cars) > 1 else "story.lone_car_out"
        yield say(key, count=len(cars))
        return
    winner, *chasers = finishers
    yield _how_he_won(winner, say)
    if chasers:
        gap = (winner.distance or 0) - (chasers[0].distance or 0)
        third = chasers[1].driver if len(chasers) > 1 else None
        yield say(
            "story.gap" if gap else "story.level", second=chasers[0].driver, gap=gap, third=third
        )
    pole_car = next(car for car in cars if car.grid == 1)
    if pole_car.place and pole_car.place > PODIUM_PLACES:
        yield say("story.pole_faded", driver=pole_car.driver, place=pole_car.place)


def _tell_best_climber(cars: list[CarReport], play: Play, say: Wording) -> Iterator[str]:
    """Tells which finisher other than the winner gained most places, if he gained enough."""
    chasers = [car for car in cars if car.place and car.place > 1]
    climber = max(chasers, key=places_gained, default=None)
    if climber and places_gained(climber) >= _LEAST_GAIN_WORTH_TELLING:
        passes = Counter(overtaking.driver for overtaking in play.all(CarOvertook))
        yield say(
            "story.climber",
            driver=climber.driver,
            grid=climber.grid,
            place=climber.place,
            passes=passes[climber.driver],
        )


def places_gained(car: CarReport) -> int:
    """Counts the places between a car's start and its finish. It is 0 if it did not finish."""
    return car.grid - car.place if car.grid and car.place else 0


def _tell_retirements(cars: list[CarReport], say: Wording) -> Iterator[str]:
    """Tells why the best-placed car that retired did so, and who else retired."""
    retired = [car for car in cars if car.status == "retired"]
    if not retired:
        return

    def last_position(car: CarReport) -> int:
        # A car that broke in qualifying counts as the last of the field.
        if not car.grid:
            return len(cars)
        # It retired in its last stage, so the stage before that has its last position.
        return car.stages[-2].position or 0

    best_car = min(retired, key=last_position)
    final_stage = best_car.stages[-1]
    if final_stage.section == QUALIFYING:
        key = "story.out_early"
    elif last_position(best_car) == 1:
        key = "story.out_of_lead"
    else:
        key = "story.out"
    has_crashed = final_stage.mishap in ("Unfall", "Totalschaden")
    cause = "crash" if has_crashed else best_car.broken[0]
    yield say(key, driver=best_car.driver, cause=cause, section=final_stage.section)

    others = [car.driver for car in retired if car is not best_car]
    if len(others) > _MOST_RETIREMENTS_NAMED:
        yield say("story.more_out", count=len(others))
    elif others:
        yield say("story.also_out", drivers=_joined_with_and(others, say), count=len(others))


def _joined_with_and(names: list[str], say: Wording) -> str:
    return say("story.and", first=names[:-1], last=names[-1]) if len(names) > 1 else names[0]


def _tell_championship(issue: Issue, say: Wording) -> Iterator[str]:
    """Tells who leads the drivers' championship, or has won it."""
    standings = issue.standings
    leaders = [row for row in standings.championships["F"] if row.rank == 1]
    if not leaders:
        return
    is_shared = len(leaders) > 1
    if standings.final:
        key = "story.champions" if is_shared else "story.champion"
    else:
        key = "story.leaders" if is_shared else "story.leader"
    drivers = _joined_with_and([row.name for row in leaders], say)
    yield say(key, drivers=drivers, points=leaders[0].points, year=standings.year)


def _position_line(car: CarReport, names: Names) -> Line:
    """Returns a car's line in the chart: its position after each stage, and its mishaps.

    The line of a car that retired ends part of the way into the section that it did not finish.
    """
    points = [
        (float(stage.section), float(stage.position)) for stage in car.stages if stage.position
    ]
    if car.status == "retired":
        last_section, last_position = points[-1]
        points.append((last_section + _RETIREMENT_STUB, last_position))
    mishaps = [float(stage.section) for stage in car.stages if stage.mishap]
    return Line(car.driver, names.colours[car.team], points, mishaps, breaks_off=not car.place)


def position_chart(issue: Issue, names: Names) -> Figure | None:
    """Draws each starter's position, from the grid to the last section."""
    say = names.say
    starters = [car for car in cars_of(issue) if car.grid]
    if not starters:
        return None
    lines = [_position_line(car, names) for car in starters]
    stage_count = max(len(car.stages) for car in starters)
    ticks = [(float(QUALIFYING), say("paper.column.grid"))]
    ticks += [(float(section), str(section)) for section in range(1, stage_count)]
    descriptions = []
    for car in starters:
        positions = [str(stage.position or say("gazette.race.out")) for stage in car.stages]
        descriptions.append(f"{car.driver}: {', '.join(positions)}")
    alt = f"{say('paper.chart.positions_alt')} {'; '.join(descriptions)}."
    chart = Chart(lines, ticks, places=True)
    return Figure(chart, say("paper.chart.positions"), alt, say("paper.pick_line"))


def starting_grid(issue: Issue, names: Names) -> Items | None:
    """Lists the starters in the order of the grid, each with his qualifying points."""
    starters = sorted((car for car in cars_of(issue) if car.grid), key=lambda car: car.grid or 0)
    slots = [
        text(
            Span(f"{car.grid}  ", style="strong"),
            names.driver(car.driver, car.team),
            Span(f"  {car.stages[QUALIFYING].reached}", style="faint"),
        )
        for car in starters
    ]
    return Items(slots, "grid") if slots else None


def place_link(car: CarReport, round_label: str, say: Wording) -> Span:
    """Shows a car's place in that round, or why it has none, with a link to its explanation."""
    explanation = car_link(round_label, car.driver)
    if car.place:
        return Span(str(car.place), explanation, style="strong")
    return Span(say(f"paper.status.{car.status}"), explanation, style="faint")


def car_parts(car: CarReport) -> Text:
    return joined(Span(part, style="whole") for part in (car.chassis, car.engine, car.tyres))


def result_table(issue: Issue, names: Names) -> TableBlock | None:
    """Lists every car that was entered: its place, driver, grid place, parts and race."""
    say = names.say
    rows = []
    for car in cars_of(issue):
        place = place_link(car, issue.round, say)
        driver = text(names.driver(car.driver, car.team), Span(car.team, style="line"))
        figures = Span(f"F{car.rating}, {figures_in_words(car, say)}", style="line")
        notation = Span(car.notation, car_link(issue.round, car.driver), style="code")
        rows.append((place, driver, car.grid, text(car_parts(car), figures), notation))
    return table("rlrLL", names.header("place", "driver", "grid", "car", "course"), rows)
