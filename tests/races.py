"""Races for tests of replays: a field of any size, and what a frame says about it."""

from collections import Counter
from random import Random

from tests.club import KIT, driver, race, table, team

_POINTS_OF_A_CAR = 100


def field_of(teams, sections, *, cars_each=1, stock=KIT, **track):
    """Returns a setup's tables for a race and its teams, and each driver with his team."""
    tables = race(sections, **track)
    drivers = []
    for number in range(teams):
        team_name = f"Team{chr(ord('a') + number // 26)}{chr(ord('a') + number % 26)}"
        tables += team(team_name, stock=list(stock) * cars_each)
        for seat in "xyz"[:cars_each]:
            name = f"Pilot{team_name[-2:]}{seat}"
            tables += driver(name, 10, team_name)
            drivers.append((name, team_name))
    return tables, drivers


def entry_sheet(name, team_name, points, *, parts=KIT, boost=1, daring=1):
    """Returns an entry sheet for a race with any number of sections."""
    chassis, engine, tyres = parts
    lines = ["RENNMELDEBLATT", f"RENNSTALL: {team_name}", f"W: {chassis}"]
    lines += [f"M: {engine} +d {boost}", f"R: {tyres}", f"F: {name} +e {daring}"]
    lines.append(f"QUALIFIKATION: {points[0]}")
    lines += [f"RENNABSCHNITT {section}: {spent}" for section, spent in enumerate(points[1:], 1)]
    return "\n".join([*lines, ""])


def cars_in(frame, replay):
    """Returns a frame's cars by their drivers' names."""
    return {actor.name: frame[str(index)] for index, actor in enumerate(replay.actors)}


def running_order(frame, replay):
    """Returns the drivers that are in the race, from the first to the last."""
    cars = cars_in(frame, replay)
    racing = [name for name, car in cars.items() if car["status"] in ("running", "finished")]
    return sorted(racing, key=lambda name: cars[name]["rank"])


def play_race(pitbook, teams, sections, *, cars_each=1):
    """Starts a campaign, and plays a race with a lot of passing. Returns the drivers and teams."""
    track = {"grid": teams * cars_each, "overtaking": [1, 1, 2, 2, 3, 3]}
    tables, drivers = field_of(teams, sections, cars_each=cars_each, **track)
    pitbook.init(table("[rules]", max_sections=sections) + tables)
    rng = Random(1)
    sheets = []
    for name, team_name in drivers:
        shares = Counter(rng.choices(range(sections + 1), k=_POINTS_OF_A_CAR))
        sheets.append(entry_sheet(name, team_name, [shares[n] for n in range(sections + 1)]))
    pitbook.play(*sheets)
    return drivers
