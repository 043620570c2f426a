"""Drafts the game master's corrections (T41) that make up for a mistake in a past round.

Throughout, `old` is the campaign's real state, and `new` is the state that it would have without
the mistake.
"""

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


def needed_tables(old: State, new: State, reason: str) -> Iterator[Table]:
    """Yields each table that is needed to turn the old state into the new one.

    Every table sets `if_possible`. The open round may take away a part or a driver that the table
    names, and that must not stop the round.
    """
    for table in (*_team_tables(old, new), *_driver_tables(old, new)):
        yield Table(table.name, {**table.keys, "if_possible": True, "reason": reason})


def drafted_tables(old: State, new: State, reason: str) -> Iterator[list[str]]:
    """Yields the lines of each needed table, as TOML."""
    for table in needed_tables(old, new, reason):
        lines = [f"{key} = {as_toml(value)}" for key, value in table.keys.items()]
        yield [f"[[{table.name}]]", *lines]


def _points_due(old: State, new: State, championship: Championship, name: str) -> int:
    """Returns how many more points a driver or team has in the new state than in the old.

    It is 0 if the open round ends a year, since points cannot be corrected in such a round.
    """
    if old.year_ends:
        return 0
    return new.points[championship].get(name, 0) - old.points[championship].get(name, 0)


def _team_tables(old: State, new: State) -> Iterator[Table]:
    """Yields the corrections that take each team from the old state to the new one.

    For a team that has withdrawn in either state, only its eternal points are corrected.
    """
    for name in sorted(old.eternal.keys() & new.eternal.keys(), key=name_key):
        eternal_due = new.eternal[name] - old.eternal[name]
        if name in old.teams and name in new.teams:
            yield from _playing_team_tables(old, new, name, eternal_due)
        elif eternal_due:
            yield Table("correction", {"team": name, "eternal": eternal_due})


def _playing_team_tables(old: State, new: State, name: str, eternal_due: int) -> Iterator[Table]:
    """Yields the corrections for a team that is still playing in both states.

    The first has all that differs. One correction can move only `MAX_AMOUNT` of money, so a larger
    sum is paid in further ones.
    """
    old_team = old.teams[name]
    new_team = new.teams[name]
    instalments = _instalments(new_team.cash - old_team.cash, MAX_AMOUNT)
    points = {kind: _points_due(old, new, kind, name) for kind in KINDS}
    differences = {
        "money": instalments.pop() if instalments else 0,
        "give": _part_list(Counter(new_team.stock) - Counter(old_team.stock)),
        "take": _part_list(Counter(old_team.stock) - Counter(new_team.stock)),
        "points": {kind: due for kind, due in points.items() if due},
        "eternal": eternal_due,
        "development": _development_due(old_team, new_team),
    }
    corrections = {key: value for key, value in differences.items() if value}
    if corrections:
        yield Table("correction", {"team": name, **corrections})
    for money in instalments:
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
    """Returns, for each kind of part whose development differs, the level and digits to set.

    Level 0 removes a development that the team should not have.
    """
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
            # Only the new state has this driver. He is brought in if a team has signed him there,
            # unless he has left the old state: a name cannot be used again.
            has_left = name_key(name) in old.driver_names
            if has_left or not new_driver.contracts:
                continue
            yield Table("new_driver", {"name": name, "rating": new_driver.rating})
            old_driver = Driver(name, new_driver.rating)

        corrections = {}
        if new_driver.rating != old_driver.rating:
            corrections["rating"] = new_driver.rating
        points = _points_due(old, new, "F", name)
        is_staying = new_driver.rating != 0
        if points and is_staying:
            corrections["points"] = points
        if corrections:
            yield Table("driver_correction", {"name": name, **corrections})
        yield from _contract_tables(old_driver, new_driver, old)


def _stand_in(driver: Driver, new: State) -> Driver:
    """Returns a target to correct a driver towards, when only the old state has him.

    If he has left the game in the new state, the target has a rating of 0, which makes him leave.
    If he never arrived there, he keeps his rating. In both cases he has no contracts.
    """
    has_left = name_key(driver.name) in new.driver_names
    return Driver(driver.name, 0 if has_left else driver.rating)


def _contract_tables(old_driver: Driver, new_driver: Driver, old: State) -> Iterator[Table]:
    """Yields a table for each year in which a driver's old and new contracts differ.

    It signs the new contract if that contract's team is playing. Otherwise it dissolves the old
    contract, if there is one.
    """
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
