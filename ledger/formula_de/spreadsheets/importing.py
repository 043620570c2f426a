"""The operation `import`, which stores all of a spreadsheet's races or none."""

from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from msgspec.structs import replace

from events.errors import IllegalActionError
from events.formula_de.actions import RaceReported
from events.formula_de.terms import race_label
from ledger.audit.amend import Amendment
from ledger.core.amendable import AmendableGame
from ledger.core.writer import Writer
from ledger.files.given import GivenFile
from ledger.files.spreadsheet import UnsavedFormula
from ledger.files.text import stated_reason
from ledger.formula_de.spreadsheets import matching, totals
from ledger.formula_de.spreadsheets.findings import Finding, IllegalRace, refusal_for, shortened
from ledger.formula_de.spreadsheets.logged_races import LoggedRaces
from ledger.formula_de.spreadsheets.reading import read_results
from ledger.formula_de.spreadsheets.record import complete_and_check, corrected_inputs
from ledger.formula_de.spreadsheets.results import RaceResult
from ledger.formula_de.verbs import GRAMMAR
from ledger.tabletop.batch import ActionBatch
from projections.core.advised import Advised
from projections.core.plays import Play
from projections.core.report import Report
from projections.core.wording import Wording
from projections.formula_de.scene import offers
from projections.formula_de.standings import standings
from projections.formula_de.state.model import State
from projections.render import layout
from projections.render.document import Drawing, items, present
from projections.render.plain import lines_of


def import_results(
    game: AmendableGame[State],
    writer: Writer[State],
    file: GivenFile,
    reason: str | None,
    takeover: bool,
) -> Report:
    """Stores a file's new races. With a `reason`, it also corrects logged races that differ.

    In a `takeover`, the drivers' XP and deals already include these races.
    """
    if reason is not None:
        reason = stated_reason(reason)
    return _Import(game, writer, file, reason).run(takeover=takeover)


class _Race(NamedTuple):
    """A race as the file has it, and the action that would put it on the record."""

    result: RaceResult
    report: RaceReported

    @property
    def label(self) -> str:
        return race_label(self.report.season, self.report.race)


@dataclass
class _Races:
    """The file's races, in three groups by how they compare with the log."""

    new: list[_Race] = field(default_factory=list)
    changed: list[_Race] = field(default_factory=list)
    unchanged: list[_Race] = field(default_factory=list)


class _Import:
    """One run of `import`. With a `reason` it is a correction, which may change logged races."""

    def __init__(
        self, game: AmendableGame[State], writer: Writer[State], file: GivenFile, reason: str | None
    ) -> None:
        self._game = game
        self._writer = writer
        self._reason = reason
        self._say = writer.history.wording()
        self._logged = LoggedRaces(writer.history)
        self._before = self._logged.state
        self._file = read_results(file, self._say)
        self._results = self._file.results
        self._file_numbers_its_races = all(result.race for result in self._results)

    def run(self, *, takeover: bool) -> Report:
        """Checks and plays all the races in memory, then stores them, and returns the report."""
        matching.match_names_and_races(self._results, self._logged, self._expected_season())
        races = self._checked_races()
        is_takeover = takeover or self._setup_has_the_tables_xp()
        amendment = self._amendment(races.changed) if races.changed else None
        batch = ActionBatch(self._writer, amendment.new_state if amendment else self._before)
        for race in races.new:
            self._play(race, batch, is_takeover=is_takeover)
        if is_takeover and races.new:
            self._adopt_stated_xp(batch)
        if amendment:
            amendment.commit(self._writer)
        batch.store()
        return self._report(races, batch.state, amendment, is_takeover=is_takeover)

    def _expected_season(self) -> int:
        """Returns the season that the file is most likely about.

        That is the latest season. If that is over and this is no correction, it is the next.
        """
        season = self._before.season
        return season.number + 1 if season.over and not self._reason else season.number

    def _default_season(self) -> int:
        """Returns the season for races that state none, or refuses the file if that is in doubt."""
        first_result = self._results[0]
        if first_result.season:
            return first_result.season
        seasons = matching.possible_seasons(
            self._results, self._logged, self._expected_season(), is_correction=bool(self._reason)
        )
        if len(seasons) > 1:
            fault = first_result.fault("season_in_doubt", earlier=min(seasons), later=max(seasons))
            raise refusal_for([fault], self._say)
        return seasons[0]

    def _checked_races(self) -> _Races:
        """Groups the races as new, changed or unchanged, or refuses the file for its faults.

        A changed race is itself a fault, unless the import is a correction.
        """
        default_season = self._default_season()
        misspellings = matching.misspelt_names(self._results, self._logged)
        races = _Races()
        faults: list[Finding] = []
        unwanted_changes = []
        for result in self._results:
            season = result.season if result.season else default_season
            least_cars = self._logged.least_cars(season)
            old_play = self._logged.play_of(season, result.race)
            if old_play and self._reason:
                race_faults = complete_and_check(result, old_play, self._logged, least_cars)
            else:
                race_faults = list(result.faults(least_cars))
            faults += race_faults
            race = _Race(result, result.report(season, least_cars))
            if old_play is None:
                races.new.append(race)
            elif not self._would_change(race.report, old_play):
                races.unchanged.append(race)
            else:
                races.changed.append(race)
                # If there is a fault or a misspelt name, the race may differ only for that.
                if not (self._reason or race_faults or misspellings):
                    unwanted_changes.append(result.fault("in_already", race=race.label))
        if races.new or races.changed:
            faults = misspellings + faults
        if unwanted_changes:
            raise refusal_for(faults + unwanted_changes, self._say).remedied_by("replace")
        if faults:
            raise refusal_for(faults, self._say)
        return races

    def _would_change(self, report: RaceReported, old_play: Play) -> bool:
        """Tells whether importing a race's report would change the logged race.

        Another circuit or date counts as a change only if the import is a correction.
        """
        if not self._logged.has_same_result(report, old_play):
            return True
        return bool(self._reason) and self._logged.changes_venue(report)

    def _xp_from_the_setup(self) -> dict[str, int]:
        """Returns the XP that drivers start with, by name. It is empty once a race is logged."""
        if self._before.endings:
            return {}
        return {name: driver.xp for name, driver in self._before.drivers.items() if driver.xp}

    def _setup_has_the_tables_xp(self) -> bool:
        """Tells whether the drivers start with just the XP that the spreadsheet gives them.

        If so, those XP already include the spreadsheet's races, which must not earn them again.
        """
        setup_xp = self._xp_from_the_setup()
        table_xp = totals.stated_xp(self._file.totals, self._before)
        return bool(setup_xp) and all(table_xp.get(name) == xp for name, xp in setup_xp.items())

    def _amendment(self, changed: list[_Race]) -> Amendment[State]:
        """Returns an amendment that has replayed the log with the changed races, not yet stored."""
        amendment = Amendment(self._game, self._writer.history, self._reason or "", self._say)
        corrections = {
            self._before.endings[race.label]: partial(corrected_inputs, self._logged, race.report)
            for race in changed
        }
        amendment.play(corrections)
        return amendment

    def _play(self, race: _Race, batch: ActionBatch[State], *, is_takeover: bool) -> None:
        """Plays a new race into the batch, or refuses the file if the rules refuse the race."""
        try:
            batch.play([replace(race.report, settled=is_takeover)])
        except IllegalActionError as error:
            fault = IllegalRace(race.result.where, race.result.heading, error)
            raise refusal_for([fault], self._say) from error

    def _adopt_stated_xp(self, batch: ActionBatch[State]) -> None:
        """Sets each driver's XP to the figure in the spreadsheet, by playing an `xp` action."""
        for name, xp in totals.stated_xp(self._file.totals, batch.state).items():
            driver = batch.state.drivers.get(name)
            if driver and driver.xp != xp:
                line = f'xp "{name}" {xp - driver.xp:+} {self._say("view.import.from_table")}'
                batch.play([GRAMMAR.read(line, batch.state)])

    def _report(
        self, races: _Races, after: State, amendment: Amendment[State] | None, *, is_takeover: bool
    ) -> Report:
        """Tells what was stored, and shows the standings if anything was."""
        say = self._say
        data: dict[str, Any] = {
            "imported": [race.label for race in races.new],
            "replaced": [race.label for race in races.changed],
            "unchanged": [race.label for race in races.unchanged],
            "new_drivers": [name for name in after.drivers if name not in self._before.drivers],
        }
        news = [say(f"view.import.{key}", names=names) for key, names in data.items() if names]
        news += self._remarks(races, is_takeover=is_takeover)

        differences = self._differing_totals(races, after)
        # The data does not depend on the campaign's language.
        data["differences"] = [_as_data(difference, Wording("en")) for difference in differences]
        notes_on_totals = self._notes_on_totals(differences)
        if self._file.totals and not notes_on_totals:
            news.append(say("view.import.agree", count=len(self._file.totals)))

        tables = []
        if races.new or races.changed:
            tables = [*standings(after, say).blocks, *offers(after, say).blocks]
        else:
            news.append(say("view.import.nothing"))
            if after.season_endings and not self._results[0].season:
                news.append(say("view.import.next_season"))
        advice = [sentence.advice for sentence in news if isinstance(sentence, Advised)]
        amendment_lines = amendment.report().text.splitlines() if amendment else []
        text = layout.page(layout.sentences(news + advice, ""), amendment_lines, lines_of(tables))
        blocks = present(items(news), Drawing(amendment_lines) if amendment else None, *tables)
        return Report(text, data, warnings=(*self._file.notes, *notes_on_totals), blocks=blocks)

    def _remarks(self, races: _Races, *, is_takeover: bool) -> list[str]:
        """Returns a sentence for each thing that was assumed, so that the user can check it."""
        say = self._say
        remarks = []
        if not self._file_numbers_its_races:
            names = [f"{result.race} {result.circuit or result.date}" for result in self._results]
            remarks.append(say("view.import.columns", names=names))
        kept_drivers = []
        for result in self._results:
            for entry in result.entries:
                if entry.is_from_the_record:
                    kept_drivers.append(f"{entry.driver} ({result.race})")
        if kept_drivers:
            remarks.append(say("view.import.kept", names=kept_drivers))
        if is_takeover and races.new:
            remarks.append(say("view.import.taken_over"))
        elif len(races.new) > 1 and self._xp_from_the_setup():
            remark = Advised(say("view.import.on_top"))
            remark.advice = say("view.import.on_top_advice")
            remarks.append(remark)
        return remarks

    def _differing_totals(self, races: _Races, today: State) -> list[totals.Difference]:
        """Returns the totals in the spreadsheet that differ from Pitbook's standings.

        For each season, it uses the standings after the file's last race in that season.
        """
        if not self._file.totals:
            return []
        reports = [race.report for race in races.new + races.changed + races.unchanged]
        differences: list[totals.Difference] = []
        for season in sorted({report.season for report in reports}):
            last_race = max(report.race for report in reports if report.season == season)
            after_last_race = self._writer.history.state(
                today.endings[race_label(season, last_race)]
            )
            season_totals = [total for total in self._file.totals if total.season in (None, season)]
            differences += totals.differences(season_totals, after_last_race, today)
        return differences

    def _notes_on_totals(self, differences: list[totals.Difference]) -> list[str]:
        """Words each difference, and the first total that is a formula without a stored value."""
        say = self._say
        notes = [
            say("view.import.differs", **_as_data(difference, say)) for difference in differences
        ]
        for total in self._file.totals:
            if isinstance(total.cell, UnsavedFormula):
                note = Finding(total.where, "unsaved_total", cell=total.cell.cell_name)
                notes.append(note.in_words(say))
                break
        return notes


def _as_data(difference: totals.Difference, say: Wording) -> dict[str, Any]:
    """Returns a total that differs, with its place in the file and both figures."""
    total = difference.theirs
    return {
        "place": total.where.in_words(say),
        "driver": total.driver,
        "column": shortened(total.heading),
        "theirs": shortened(total.cell),
        "ours": difference.ours,
    }
