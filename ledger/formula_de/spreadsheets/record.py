"""A spreadsheet's races, held against those on the record."""

from collections.abc import Iterator, Sequence
from functools import cache

from msgspec.structs import replace

from events.base import Event
from events.common import DieRolled, TableDiceGiven
from events.errors import PitbookError
from events.formula_de.actions import EndRace, RaceReported
from events.formula_de.league import RaceClassified
from events.formula_de.terms import Placing, Status, race_label
from events.names import name_key, plain_key
from ledger.core.amendable import Correction
from ledger.core.game import RoundInputs
from ledger.core.history import History
from ledger.files.faults import RefusalError
from ledger.formula_de.spreadsheets.reading import read_results
from ledger.formula_de.spreadsheets.results import Line, Result, refuse
from ledger.tabletop.names import look_alike
from projections.core.plays import Play
from projections.formula_de.state.model import State


class Record:
    """All names here are those of today, though a race was logged under the names of its day."""

    def __init__(self, history: History[State]) -> None:
        self.history, self.state = history, history.open_state()
        self.logged = cache(self._read_logged)
        self.today, self.least_cars = cache(self.state.name_today), cache(self._least_cars)

    def _read_logged(self, season: int, race: int | None) -> Play | None:
        action = self.state.endings.get(race_label(season, race or 0))
        return self.history.play(self.history.ref(action)) if action else None

    def _least_cars(self, season: int) -> int:
        """By the house rules of that season."""
        action = self.state.season_endings.get(season)
        return (self.history.state(action) if action else self.state).rules.least_cars

    def holds(self, report: RaceReported, play: Play) -> bool:
        """Whether that play has this very result. A race run here has counted its own XP."""

        def places(placings: Sequence[Placing]) -> set[object]:
            return {(self._key(own), own.place, own.finished) for own in placings if own.place}

        def spent(placings: Sequence[Placing]) -> set[object]:
            return {(self._key(own), own.xp_spent) for own in placings if own.xp_spent}

        logged = play.all(RaceClassified)[0]
        npcs = logged.starters - len(logged.placings)
        if (places(report.placings), report.npcs) != (places(logged.placings), npcs):
            return False
        earlier = None if play.first(EndRace) else play.first(RaceReported)
        return not earlier or spent(earlier.placings) == spent(report.placings)

    def _key(self, placing: Placing) -> str:
        return name_key(self.today(placing.driver))

    def moves(self, report: RaceReported) -> bool:
        """Whether it gives another circuit or date than the record."""
        venue = self.state.venues.get(race_label(report.season, report.race))
        given = ((report.circuit, venue and venue.circuit), (report.date, venue and venue.date))
        return any(new and new != old for new, old in given)

    def take_in(self, results: list[Result], season: int) -> None:
        """Gives the drivers today's names, and numbers to the races that have none."""
        for result in results:
            result.lines = [line._replace(driver=self.today(line.driver)) for line in result.lines]
        for own_season in {result.season or season for result in results}:
            self._number([r for r in results if (r.season or season) == own_season], own_season)
        results.sort(key=lambda result: (result.season or 0, result.race or 0))

    def _number(self, results: list[Result], season: int) -> None:
        """A table's columns count from the first race, unless all its circuits are new."""
        run = [n for n in range(1, 100) if race_label(season, n) in self.state.endings]
        left = [*run]
        known = {id(own): self._same_race(own, season, left) for own in results if not own.race}
        has_venues = any(race_label(season, n) in self.state.venues for n in run)
        follows = has_venues and not any(known.values())
        given = [own.race for own in results if own.race]
        last, column = max([*run, *given], default=0), 0
        for result in results:
            if result.race:
                continue
            if result.column and not column and not follows:
                last = 0
            if not (number := known[id(result)]):
                number = last + (result.column - column if result.column else 1)
                while race_label(season, number) in self.state.cancelled:
                    number += 1
            result.race, column = number, result.column or 0
            last = number if result.column else max(last, number)

    def _same_race(self, result: Result, season: int, run: list[int]) -> int | None:
        """By its venue or, where the record has none, by its result."""
        for number in run:
            venue, old = (
                self.state.venues.get(race_label(season, number)),
                self.logged(season, number),
            )
            pairs = (
                zip((result.circuit, result.date), (venue.circuit, venue.date), strict=True)
                if venue
                else ()
            )
            alike = [plain_key(new) == plain_key(was) for new, was in pairs if new and was]
            report = result.report(season, self.least_cars(season))
            if all(alike) and old and (alike or self.holds(report, old)):
                run.remove(number)
                return number
        return None

    def complete(self, result: Result, old: Play) -> list[str]:
        """A correction need not repeat the drivers whom it leaves alone. Returns its faults."""
        logged, named = old.all(RaceClassified)[0], {name_key(own.driver) for own in result.lines}
        earlier = None if old.first(EndRace) else old.first(RaceReported)
        spent = {self._key(own): own.xp_spent for own in earlier.placings} if earlier else {}
        taken = {line.place: line for line in result.lines if line.place and not line.guessed}
        faults = []
        kept = [own for own in logged.placings if self._key(own) not in named]
        for own in kept:
            name = self.today(own.driver)
            if (rival := taken.get(own.place or 0)) and (
                own.finished or rival.status == "finished"
            ):
                faults.append(
                    f"{rival.where}: {name} has place {own.place} of race {result.race}, and is "
                    f"not in this file. Give {name} a row, with DNS to take that result out. If "
                    f'{rival.driver} is the same driver: pitbook act rename "{name}" '
                    f'"{rival.driver}"'
                )
            status: Status = "finished" if own.finished else "dnf"
            where = f"{result.where} (with {name} as on the record)"
            result.lines.append(Line(where, name, status, own.place, spent.get(self._key(own), 0)))
        if kept and result.npcs is None:
            cars, humans = logged.starters, sum(line.started for line in result.drivers)
            filled = max(0, self.least_cars(logged.season) - humans)
            had = cars - len(logged.placings)
            was_filled = had == max(0, self.least_cars(logged.season) - len(logged.placings))
            result.npcs = filled if was_filled else had
        return faults

    def inputs_with(self, report: RaceReported, old: Play) -> list[Event]:
        """What was typed stays, and each driver keeps the dice that he rolled by hand."""
        given, earlier = old.all(TableDiceGiven), old.first(RaceReported)
        if self.holds(report, old) and not self.moves(report):
            return [*old.all(EndRace), *old.all(RaceReported), *given]
        by_hand: dict[str, tuple[int, ...]] = {}
        for die in old.all(DieRolled):
            if die.source == "table":
                by_hand[die.stream] = (*by_hand.get(die.stream, ()), die.face - die.lowest)
        given = given or [TableDiceGiven(stream, faces) for stream, faces in by_hand.items()]
        venue = self.state.venues.get(race_label(report.season, report.race))
        report = replace(
            report,
            placings=self._as_named_in(old, report.placings),
            circuit=report.circuit or (venue.circuit if venue else ""),
            date=report.date or (venue.date if venue else ""),
            settled=bool(earlier and earlier.settled),
        )
        return [*old.all(EndRace), report, *given]

    def _as_named_in(self, old: Play, placings: Sequence[Placing]) -> tuple[Placing, ...]:
        """One who joined later gets his first name, so that his renaming finds him."""
        names = {
            name: own.former_names[0]
            for name, own in self.state.drivers.items()
            if own.former_names
        }
        if names:
            names |= {self.today(name): name for name in self.history.state(old.round).drivers}
        return tuple(replace(own, driver=names.get(own.driver, own.driver)) for own in placings)

    def near_misses(self, results: Sequence[Result]) -> list[str]:
        """Two names in one race, or in one table's rows, are two drivers."""
        fields = [{name_key(line.driver) for line in result.drivers} for result in results]
        fields = [set().union(*fields)] if results[0].column else fields
        known = {name_key(name): name for name in self.state.drivers}

        def rivals(key: str, name: str) -> Iterator[str]:
            met = set().union(*(names for names in fields if key in names))
            return (other for k, other in known.items() if k not in met and look_alike(name, other))

        faults = []
        for line in (line for result in results for line in result.drivers):
            if (key := name_key(name := line.driver)) not in known:
                if other := next(rivals(key, name), None):
                    rename = f'; if {other} is misspelt: `pitbook act rename "{other}" "{name}"`'
                    faults.append(
                        f"{line.where}: {name} is new, and looks like {other}. Mend the name or, "
                        f'if these are two drivers, run: `pitbook act join "{name}"`'
                        + rename
                        * (other in self.state.drivers)
                    )
                known[key] = name
        return faults


def corrected(
    history: History[State], old: Play, before: State, correction: Correction
) -> RoundInputs:
    """For `amend`, which takes one race from a file that may hold more."""
    if not (logged := old.first(RaceClassified)):
        raise PitbookError(
            f"Action {old.round} ends no race. `amend` corrects a result, named by its race; "
            "`act late` adds a report to a car's last turn, and `act undo` takes back an action."
        )
    if (
        len(correction.submissions) != 1
        or correction.without
        or correction.master
        or correction.dice
    ):
        raise PitbookError(
            "A league's race is amended with one CSV or XLSX file, as `import` takes it."
        ).remedied_by("result_only")
    if isinstance(submission := correction.submissions[0], RefusalError):
        raise submission
    record, file, least_cars = Record(history), submission.file, before.rules.least_cars
    results = read_results(file).results
    if len(results) == 1:
        results[0].race = results[0].race or logged.race
    record.take_in(results, logged.season)
    for result in results:
        if (result.season or logged.season, result.race) == (logged.season, logged.race):
            refuse(record.near_misses([result]))
            refuse(record.complete(result, old) or [*result.faults(least_cars)])
            inputs = record.inputs_with(result.report(logged.season, least_cars), old)
            # The amendment itself carries these over.
            return RoundInputs([event for event in inputs if event not in old.all(TableDiceGiven)])
    raise PitbookError(f"{file.name} has no rows for race {logged.race} of season {logged.season}.")
