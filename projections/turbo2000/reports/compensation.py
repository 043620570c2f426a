"""The game master's sheet that takes one state to another, as far as T41 can."""

from collections import Counter
from collections.abc import Iterator, Mapping

from events.names import name_key
from events.turbo2000.house_rules import MAX_AMOUNT, MAX_QUANTITY
from events.turbo2000.terms import KINDS, Championship
from projections.core.sentences import setting
from projections.turbo2000.reports.sheet_text import counted
from projections.turbo2000.state import Driver, State, Team

# A table's name, and its keys.
Table = tuple[str, Mapping[str, object]]


def drafted_tables(old: State, new: State, reason: str) -> Iterator[list[str]]:
    """Each holds `if_possible`: the open round may take away what it is about."""
    for name, keys in (*_for_teams(old, new), *_for_drivers(old, new)):
        settings = {**keys, "if_possible": True, "reason": reason}
        yield [f"[[{name}]]", *(f"{key} = {setting(value)}" for key, value in settings.items())]


def _points_due(old: State, new: State, championship: Championship, name: str) -> int:
    """None in a year's last round, whose corrections come after the final ranks."""
    was, now = (state.points[championship].get(name, 0) for state in (old, new))
    return 0 if old.year_ends else now - was


def _for_teams(old: State, new: State) -> Iterator[Table]:
    for name in sorted(old.eternal.keys() & new.eternal.keys(), key=name_key):
        keys: dict[str, object] = {"eternal": new.eternal[name] - old.eternal[name]}
        sums = []
        if (was := old.teams.get(name)) and (now := new.teams.get(name)):
            sums = _instalments(now.cash - was.cash, MAX_AMOUNT)
            points = {kind: _points_due(old, new, kind, name) for kind in KINDS}
            keys = {
                "money": sums.pop() if sums else 0,
                "give": _counted(Counter(now.stock) - Counter(was.stock)),
                "take": _counted(Counter(was.stock) - Counter(now.stock)),
                "points": {kind: due for kind, due in points.items() if due},
                **keys,
                "development": _development_due(was, now),
            }
        if due := {key: value for key, value in keys.items() if value}:
            yield "correction", {"team": name} | due
        yield from (("correction", {"team": name, "money": money}) for money in sums)


def _instalments(total: int, most: int) -> list[int]:
    sign = 1 if total > 0 else -1
    return [sign * min(most, abs(total) - done) for done in range(0, abs(total), most)]


def _counted(parts: Counter[str]) -> list[str]:
    return [
        counted(n, part) for part, own in parts.items() for n in _instalments(own, MAX_QUANTITY)
    ]


def _development_due(was: Team, now: Team) -> dict[str, object]:
    return {
        kind: {"level": due.level, "digits": due.digits} if due else {"level": 0}
        for kind in KINDS
        if (due := now.development.get(kind)) != was.development.get(kind)
    }


def _for_drivers(old: State, new: State) -> Iterator[Table]:
    """A driver who has left cannot come back, and free ones that the dice brought in stay."""
    for name in sorted(old.drivers.keys() | new.drivers.keys(), key=name_key):
        was, now = old.drivers.get(name), new.drivers.get(name)
        if now and not was:
            if name_key(name) in old.driver_names or not now.contracts:
                continue
            yield "new_driver", {"name": name, "rating": now.rating}
            was = Driver(name, now.rating)
        if was:
            gone = name_key(name) in new.driver_names
            now = now or Driver(name, 0 if gone else was.rating)
            keys = {"rating": now.rating} if now.rating != was.rating else {}
            if now.rating and (points := _points_due(old, new, "F", name)):
                keys["points"] = points
            yield from [("driver_correction", {"name": name, **keys})] * bool(keys)
            yield from _for_contracts(was, now, old)


def _for_contracts(was: Driver, now: Driver, old: State) -> Iterator[Table]:
    for year in sorted(was.contracts.keys() | now.contracts.keys()):
        signed, due = was.contracts.get(year), now.contracts.get(year)
        terms = {"driver": was.name, "year": year}
        if due and due != signed and due.team in old.teams:
            yield "contract", terms | {"team": due.team, "salary": due.salary}
        elif signed and due != signed:
            yield "dissolve", terms
