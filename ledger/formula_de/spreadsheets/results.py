"""A race as a spreadsheet gives it, and what must hold of it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from events.formula_de.actions import RaceReported
from events.formula_de.terms import MAX_CARS, Placing, Status
from events.names import name_key
from ledger.files.faults import Place, UnreadableError
from ledger.files.spreadsheet import Row, UnsavedFormula
from ledger.formula_de.rules.members import is_npc_name
from ledger.formula_de.spreadsheets.findings import Finding, shortened


class Entry(NamedTuple):
    """One car in one race."""

    where: Place
    driver: str
    status: Status
    place: int | None = None
    xp_spent: int = 0
    # In a cell like `12 DNF`, the number may be the points that the club gave, and not a place.
    place_may_be_points: bool = False
    # A correction leaves the drivers whom it does not name as they are on the record.
    is_from_the_record: bool = False

    @property
    def started(self) -> bool:
        return self.status != "dns"

    @property
    def finished(self) -> bool:
        return self.status == "finished"


class Total(NamedTuple):
    """A sum that a wide table gives for one driver."""

    where: Place
    driver: str
    # gross, net, xp, or total, which could be either of the first two.
    kind: str
    heading: str
    cell: str
    season: int | None


@dataclass
class RaceResult:
    """One race of the file. `season`, `race` and `npcs` are None if the file does not say."""

    where: Place
    season: int | None
    race: int | None
    circuit: str = ""
    date: str = ""
    # In a wide table: which of its columns of races this is, from 1, and that column's heading.
    column: int | None = None
    heading: str = ""
    npcs: int | None = None
    # NPCs are among them if the file lists them.
    entries: list[Entry] = field(default_factory=list)

    @property
    def drivers(self) -> list[Entry]:
        """The entries without those of NPCs."""
        return [entry for entry in self.entries if not is_npc_name(entry.driver)]

    @property
    def is_unnamed(self) -> bool:
        """Whether nothing says which race this is. It may get its number from the log later."""
        return not (self.race or self.circuit or self.date or self.column)

    def fill_in_venue(self, circuit: str, date: str) -> None:
        """Sets the circuit and the date, unless they are known already."""
        if not self.circuit:
            self.circuit = circuit
        if not self.date:
            self.date = date

    def count_starting_drivers(self) -> int:
        return len([entry for entry in self.drivers if entry.started])

    def count_npcs(self, least_cars: int) -> int:
        """Returns how many NPCs raced.

        If the file gives no number, it is as many as the file lists or as are needed to make
        `least_cars` cars (FD7), whichever is more.
        """
        if self.npcs is not None:
            return self.npcs
        drivers = self.count_starting_drivers()
        listed_npcs = len([entry for entry in self.entries if entry.started]) - drivers
        return max(listed_npcs, least_cars - drivers)

    def report(self, season: int, least_cars: int) -> RaceReported:
        """Returns the action that puts this race on the record."""
        npcs = self.count_npcs(least_cars)
        entries = _with_final_places(self.entries, cars=self.count_starting_drivers() + npcs)
        placings = [
            Placing(entry.driver, entry.place, entry.finished, entry.xp_spent)
            for entry in entries
            if not is_npc_name(entry.driver)
        ]
        placings.sort(key=lambda placing: placing.place or MAX_CARS)
        return RaceReported(season, self.race or 0, npcs, tuple(placings), self.circuit, self.date)

    def fault(self, reason: str, /, **details: object) -> Finding:
        """Returns a fault of the race as a whole."""
        return Finding(self.where, reason, column=self.heading, **details)

    def faults(self, least_cars: int) -> Iterator[Finding]:
        """Yields a fault for each thing that is impossible in this result.

        That is a race without drivers or with too many cars, a driver or a place that comes twice,
        a place beyond the last car, and a non-finisher ahead of a finisher.
        """
        drivers = self.count_starting_drivers()
        npcs = self.count_npcs(least_cars)
        cars = drivers + npcs
        if drivers == 0 or cars > MAX_CARS:
            yield self.fault("impossible_field", race=self.race, limit=MAX_CARS)
            return
        entries = _with_final_places(self.entries, cars)
        holders: dict[int, Entry] = {}
        names_seen = set()
        for entry in entries:
            holder = holders.get(entry.place) if entry.place else None
            if name_key(entry.driver) in names_seen and not is_npc_name(entry.driver):
                yield self._fault_of(entry, "driver_twice")
            elif holder and (holder.finished or entry.finished):
                yield self._fault_of(entry, "place_twice", holder=holder.driver)
            elif entry.place and entry.place > cars:
                yield self._place_beyond_the_field(entry, drivers, npcs)
            elif entry.place:
                holders[entry.place] = entry
            names_seen.add(name_key(entry.driver))
        last_finisher = max((place for place in holders if holders[place].finished), default=0)
        for entry in entries:
            if entry.status == "dnf" and entry.place and entry.place < last_finisher:
                finisher = holders[last_finisher].driver
                yield self._fault_of(entry, "ahead_of_a_finisher", finisher=finisher)

    def _place_beyond_the_field(self, entry: Entry, drivers: int, npcs: int) -> Finding:
        """Returns the fault of an entry whose place is higher than the number of cars."""
        # One place behind the last is what a driver scores who did not start.
        may_be_absent = entry.place == drivers + npcs + 1
        return self._fault_of(
            entry,
            "place_beyond_the_field",
            drivers=drivers,
            npcs=npcs,
            npcs_go_in="column" if self.column is None else "row",
            perhaps_absent=entry.driver if may_be_absent else "",
        )

    def _fault_of(self, entry: Entry, reason: str, /, **details: object) -> Finding:
        details |= {"driver": entry.driver, "place": entry.place, "race": self.race}
        # An entry from the log has no row in the file, so the fault is placed at its race.
        if entry.is_from_the_record:
            return self.fault(reason, kept_driver=entry.driver, **details)
        return Finding(entry.where, reason, **details)


def _with_final_places(entries: list[Entry], cars: int) -> list[Entry]:
    """Returns the entries, with a place for each car that started and has none.

    These cars are non-finishers. The last free places are theirs, and they all share the best of
    those (FD23). Any free places before that belong to NPCs, which count as finishers.
    """
    last_finisher = max((entry.place or 0 for entry in entries if entry.finished), default=0)
    typed_places = [entry.place for entry in entries]

    def has_a_place(entry: Entry) -> bool:
        if not entry.started or not entry.place:
            return False
        if not entry.place_may_be_points:
            return True
        # The number in a cell like `12 DNF` counts as a place only if it is possible as one.
        return last_finisher < entry.place <= cars and typed_places.count(entry.place) == 1

    taken_places = {entry.place for entry in entries if has_a_place(entry)}
    free_places = [place for place in range(1, cars + 1) if place not in taken_places]
    sharers = len([entry for entry in entries if entry.started and not has_a_place(entry)])
    shared_place = free_places[-sharers] if 0 < sharers <= len(free_places) else cars
    placed_entries = []
    for entry in entries:
        if has_a_place(entry):
            placed_entries.append(entry)
        elif entry.started:
            placed_entries.append(entry._replace(place=shared_place))
        else:
            placed_entries.append(entry._replace(place=None))
    return placed_entries


class Column(NamedTuple):
    """What a column is read as. Its `meaning` is empty if it is ignored."""

    where: Place
    heading: str
    meaning: str
    # In a wide table, the race whose results it holds.
    race: RaceResult | None = None


@dataclass
class Reading:
    """All that has been read from a file. The `notes` say what was ignored."""

    results: list[RaceResult] = field(default_factory=list)
    totals: list[Total] = field(default_factory=list)
    notes: list[Finding] = field(default_factory=list)
    faults: list[Finding] = field(default_factory=list)
    columns: list[Column] = field(default_factory=list)

    def add_columns(self, columns: list[Column]) -> None:
        """Adds the columns of one table, and a note that names those which are ignored."""
        self.columns += columns
        if ignored := [shortened(column.heading) for column in columns if not column.meaning]:
            self.notes.append(Finding(columns[0].where, "ignored_columns", headings=ignored))

    @contextmanager
    def collecting_faults(self, where: Place) -> Iterator[None]:
        """Catches the error of a faulty cell inside the `with`, and adds it to `faults`."""
        try:
            yield
        except UnreadableError as error:
            self.faults.append(Finding(where, error.reason, **error.details))


def unsaved_formulas_in(row: Row) -> list[Finding]:
    """Returns a fault for each formula in the row that has no stored value."""
    return [
        Finding(row.where, "unsaved_formula", cell=cell.cell_name)
        for cell in row.cells
        if isinstance(cell, UnsavedFormula)
    ]
