"""A race as a spreadsheet gives it, and what must hold of it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from events.errors import PitbookError, Remedy
from events.formula_de.actions import RaceReported
from events.formula_de.terms import MAX_CARS, Placing, Status
from events.names import name_key
from ledger.formula_de.rules.members import is_npc_name

_MAX_FAULTS = 20


class Line(NamedTuple):
    """One driver in one race. `where` is its place in the file.

    A `guessed` place of a non-finisher may be the points that the club gave him.
    """

    where: str
    driver: str
    status: Status
    place: int | None = None
    xp_spent: int = 0
    guessed: bool = False

    @property
    def started(self) -> bool:
        return self.status != "dns"


class Total(NamedTuple):
    """`sort` is gross, net, xp, or a total that could be either of the first two."""

    where: str
    driver: str
    sort: str
    heading: str
    value: str
    season: int | None


@dataclass
class Result:
    """`season` and `race` are None if the file does not say. `column` counts a table's races."""

    where: str
    season: int | None
    race: int | None
    circuit: str = ""
    date: str = ""
    column: int | None = None
    npcs: int | None = None
    # NPCs are among them if the file lists them.
    lines: list[Line] = field(default_factory=list)

    @property
    def drivers(self) -> list[Line]:
        return [line for line in self.lines if not is_npc_name(line.driver)]

    def count_npcs(self, least_cars: int) -> int:
        """FD7: unless the file says otherwise, they filled the field."""
        humans = sum(line.started for line in self.drivers)
        listed = sum(line.started for line in self.lines) - humans
        return max(listed, least_cars - humans) if self.npcs is None else self.npcs

    def _cars(self, least_cars: int) -> int:
        return sum(line.started for line in self.drivers) + self.count_npcs(least_cars)

    def _placed(self, least_cars: int) -> list[Line]:
        """FD23: non-finishers without a place share the first that is left. NPCs finish."""
        cars, typed = self._cars(least_cars), [line.place for line in self.lines]
        last_home = max(
            (own.place or 0 for own in self.lines if own.status == "finished"), default=0
        )

        def is_place(line: Line) -> bool:
            fits = line.place and last_home < line.place <= cars and typed.count(line.place) == 1
            return bool(line.place and (fits or not line.guessed))

        placed = [line for line in self.lines if line.started and is_place(line)]
        free = sorted(set(range(1, cars + 1)) - {line.place or 0 for line in placed})
        sharing = sum(line.started for line in self.lines) - len(placed)
        shared = free[-sharing] if 0 < sharing <= len(free) else cars
        return [
            line if line in placed else line._replace(place=shared if line.started else None)
            for line in self.lines
        ]

    def report(self, season: int, least_cars: int) -> RaceReported:
        placings = (
            Placing(line.driver, line.place, line.status == "finished", line.xp_spent)
            for line in self._placed(least_cars)
            if not is_npc_name(line.driver)
        )
        in_order = tuple(sorted(placings, key=lambda own: own.place or MAX_CARS))
        npcs = self.count_npcs(least_cars)
        return RaceReported(season, self.race or 0, npcs, in_order, self.circuit, self.date)

    def faults(self, least_cars: int) -> Iterator[str]:
        race, by_place, seen = f"race {self.race}", dict[int, Line](), set[str]()
        cars, npcs = self._cars(least_cars), self.count_npcs(least_cars)
        if cars == npcs or cars > MAX_CARS:
            yield f"{self.where}: {race} needs a driver who started, and at most {MAX_CARS} cars."
            return
        for line in (lines := self._placed(least_cars)):
            where, name, holder = line.where, line.driver, by_place.get(line.place or 0)
            if name_key(name) in seen and not is_npc_name(name):
                yield f"{where}: {name} is in {race} twice."
            elif holder and "finished" in (holder.status, line.status):
                both = f"{holder.driver} and {name}"
                yield f"{where}: place {line.place} of {race} goes to both {both}."
            elif line.place and line.place > cars:
                dns = f" If {name} did not start, write DNS." * (line.place == cars + 1)
                yield (
                    f"{where}: {name} has place {line.place}, but {race} has {cars - npcs} drivers "
                    f"and {npcs} NPCs. Add the missing row, or give the NPCs in a "
                    f"{'column' if self.column is None else 'row'} `npcs`.{dns}"
                )
            elif line.place:
                by_place[line.place] = line
            seen.add(name_key(name))
        last_home = max((n for n, own in by_place.items() if own.status == "finished"), default=0)
        for line in lines:
            if line.place and line.place < last_home and line.status == "dnf":
                behind = f"belongs behind {by_place[last_home].driver}"
                yield f"{line.where}: {line.driver} did not finish, so {behind} (FD23)."


def refuse(faults: list[str], remedy: Remedy | None = None) -> None:
    if faults:
        more = [f"... and {len(faults) - _MAX_FAULTS} more."] * (len(faults) > _MAX_FAULTS)
        error = PitbookError("\n".join([*faults[:_MAX_FAULTS], *more, "Nothing was stored."]))
        raise error.remedied_by(remedy) if remedy else error


@dataclass
class Reading:
    """All that a file says. `notes` are about what was ignored."""

    results: list[Result] = field(default_factory=list)
    totals: list[Total] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
