"""The game master's sheet that takes one state to another, as far as T41 can."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from events.names import name_key
from events.turbo2000.house_rules import MAX_AMOUNT, MAX_QUANTITY
from events.turbo2000.terms import KINDS, Championship
from projections.core.sentences import as_toml
from projections.turbo2000.reports.sheet_text import counted
from projections.turbo2000.state import Driver, State, Team


class Table(NamedTuple):
    """A TOML table of the game master's sheet, such as one `[[correction]]`."""

    name: str
    keys: Mapping[str, object]


def drafted_tables(old: State, new: State, reason: str) -> Iterator[list[str]]:
    """Yields the lines of each TOML table that is needed to turn the old state into the new one.

    Every table says `if_possible`, since the open round may take away what it is about.
    """
    for table in (*_team_tables(old, new), *_driver_tables(old, new)):
        keys = {**table.keys, "if_possible": True, "reason": reason}
        lines = [f"{key} = {as_toml(value)}" for key, value in keys.items()]
        yield [f"[[{table.name}]]", *lines]


def _points_due(old: State, new: State, championship: Championship, name: str) -> int:
    """Returns the points that a driver or team is to gain, or as a negative number, to lose.

    Nothing is due in a year's last round, whose corrections come after the final ranks.
    """
    if old.year_ends:
        return 0
    return new.points[championship].get(name, 0) - old.points[championship].get(name, 0)


def _team_tables(old: State, new: State) -> Iterator[Table]:
    """Yields each team's correction, and further ones for money that doesn't fit into one."""
    for name in sorted(old.eternal.keys() & new.eternal.keys(), key=name_key):
        eternal_due = new.eternal[name] - old.eternal[name]
        if name in old.teams and name in new.teams:
            yield from _playing_team_tables(old, new, name, eternal_due)
        elif eternal_due:
            yield Table("correction", {"team": name, "eternal": eternal_due})


def _playing_team_tables(old: State, new: State, name: str, eternal_due: int) -> Iterator[Table]:
    """Yields the corrections for a team that is still playing in both states."""
    old_team = old.teams[name]
    new_team = new.teams[name]
    payments = _instalments(new_team.cash - old_team.cash, MAX_AMOUNT)
    points = {kind: _points_due(old, new, kind, name) for kind in KINDS}
    differences = {
        "money": payments.pop() if payments else 0,
        "give": _part_list(Counter(new_team.stock) - Counter(old_team.stock)),
        "take": _part_list(Counter(old_team.stock) - Counter(new_team.stock)),
        "points": {kind: due for kind, due in points.items() if due},
        "eternal": eternal_due,
        "development": _development_due(old_team, new_team),
    }
    corrections = {key: value for key, value in differences.items() if value}
    if corrections:
        yield Table("correction", {"team": name, **corrections})
    for money in payments:
        yield Table("correction", {"team": name, "money": money})


def _instalments(total: int, limit: int) -> list[int]:
    """Splits a total into amounts that keep to a limit: -25 with a limit of 10 is -10, -10, -5."""
    sign = 1 if total > 0 else -1
    size = abs(total)
    return [sign * min(limit, size - paid) for paid in range(0, size, limit)]


def _part_list(parts: Counter[str]) -> list[str]:
    """Lists parts as a sheet does, like "3 Ford-W10". A quantity that is too large is split."""
    entries = []
    for part, total in parts.items():
        entries += [counted(quantity, part) for quantity in _instalments(total, MAX_QUANTITY)]
    return entries


def _development_due(old_team: Team, new_team: Team) -> dict[str, object]:
    """Returns the new level and digits for each kind of part whose development differs."""
    due: dict[str, object] = {}
    for kind in KINDS:
        development = new_team.development.get(kind)
        if development == old_team.development.get(kind):
            continue
        if development:
            due[kind] = {"level": development.level, "digits": development.digits}
        else:
            due[kind] = {"level": 0}
    return due


def _driver_tables(old: State, new: State) -> Iterator[Table]:
    """Yields the tables that bring in drivers, and correct their ratings, points and contracts."""
    for name in sorted(old.drivers.keys() | new.drivers.keys(), key=name_key):
        new_driver = new.drivers.get(name) or _stand_in(old.drivers[name], new)
        old_driver = old.drivers.get(name)
        if old_driver is None:
            # A driver who has left cannot come back, and one without a contract is not missed.
            has_left = name_key(name) in old.driver_names
            if has_left or not new_driver.contracts:
                continue
            yield Table("new_driver", {"name": name, "rating": new_driver.rating})
            old_driver = Driver(name, new_driver.rating)

        corrections = {}
        if new_driver.rating != old_driver.rating:
            corrections["rating"] = new_driver.rating
        points = _points_due(old, new, "F", name)
        if points and new_driver.rating:
            corrections["points"] = points
        if corrections:
            yield Table("driver_correction", {"name": name, **corrections})
        yield from _contract_tables(old_driver, new_driver, old)


def _stand_in(driver: Driver, new: State) -> Driver:
    """Returns what is to become of a driver whom the new state lacks.

    If he has left there, a rating of 0 makes him leave. If he never arrived there, he stays on
    without a contract.
    """
    has_left = name_key(driver.name) in new.driver_names
    return Driver(driver.name, 0 if has_left else driver.rating)


def _contract_tables(old_driver: Driver, new_driver: Driver, old: State) -> Iterator[Table]:
    """Yields a table that signs or dissolves a contract, for each year in which they differ."""
    for year in sorted(old_driver.contracts.keys() | new_driver.contracts.keys()):
        old_contract = old_driver.contracts.get(year)
        new_contract = new_driver.contracts.get(year)
        if new_contract == old_contract:
            continue
        terms = {"driver": old_driver.name, "year": year}
        if new_contract and new_contract.team in old.teams:
            yield Table(
                "contract", terms | {"team": new_contract.team, "salary": new_contract.salary}
            )
        elif old_contract:
            yield Table("dissolve", terms)
