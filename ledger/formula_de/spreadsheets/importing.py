"""The operation `import`, which stores all of a spreadsheet's races or none."""

from functools import partial

from msgspec.structs import replace

from events.errors import IllegalActionError
from events.formula_de.actions import RaceReported
from events.formula_de.terms import race_label
from ledger.audit.amend import Amendment, CorrectInputs
from ledger.core.amendable import AmendableGame
from ledger.core.writer import Writer
from ledger.files.given import GivenFile
from ledger.files.text import stated_reason
from ledger.formula_de.spreadsheets import matching, totals
from ledger.formula_de.spreadsheets.findings import Finding, IllegalRace, refusal_for
from ledger.formula_de.spreadsheets.import_report import import_report
from ledger.formula_de.spreadsheets.logged_races import LoggedRaces
from ledger.formula_de.spreadsheets.plan import Plan, Race, Races
from ledger.formula_de.spreadsheets.preview import preview
from ledger.formula_de.spreadsheets.reading import read_results
from ledger.formula_de.spreadsheets.record import complete_and_check, corrected_inputs
from ledger.formula_de.verbs import GRAMMAR
from ledger.tabletop.batch import ActionBatch
from ledger.tabletop.league import ImportOptions
from projections.core.plays import Play
from projections.core.report import Report
from projections.formula_de.state.model import State


def import_results(
    game: AmendableGame[State], writer: Writer[State], file: GivenFile, options: ImportOptions
) -> Report:
    """Stores a file's new races, and corrects logged ones if the options say so.

    A dry run makes all the same checks, and only shows what would be stored.
    """
    if options.replace and not options.dry_run:
        options = options._replace(reason=stated_reason(options.reason))
    return _Import(game, writer, file, options).run()


class _Import:
    """One run of `import`."""

    def __init__(
        self,
        game: AmendableGame[State],
        writer: Writer[State],
        file: GivenFile,
        options: ImportOptions,
    ) -> None:
        self._game = game
        self._writer = writer
        self._options = options
        self._is_correction = options.replace
        self._say = writer.history.wording(options.lang)
        self._logged = LoggedRaces(writer.history)
        self._before = self._logged.state
        self._file = read_results(file, self._before, self._say)
        self._results = self._file.results
        # Matching gives each race a number, so these two are noted first.
        self._numbers_its_races = all(result.race for result in self._results)
        self._names_no_race = all(result.is_unnamed for result in self._results)
        # By a new race's label, the state after it.
        self._states_after: dict[str, State] = {}

    def run(self) -> Report:
        """Checks and plays all the races in memory, then stores them, and returns the report."""
        matching.match_names_and_races(self._results, self._logged, self._expected_season())
        races = self._checked_races()
        is_takeover = self._options.takeover or self._setup_has_the_tables_xp()
        amendment = None
        if races.changed:
            amendment = self._new_amendment()
            amendment.play(self._corrections(races))
        batch = ActionBatch(self._writer, amendment.new_state if amendment else self._before)
        for race in races.new:
            self._play(race, batch, is_takeover=is_takeover)
        if is_takeover and races.new:
            self._adopt_stated_xp(batch)
        plan = Plan(
            file=self._file,
            logged=self._logged,
            races=races,
            after=batch.state,
            differences=self._differing_totals(races, batch.state),
            is_takeover=is_takeover,
            adds_to_setup_xp=len(races.new) > 1 and bool(self._xp_from_the_setup()),
            numbers_its_races=self._numbers_its_races,
            names_no_race=self._names_no_race,
        )
        if self._options.dry_run:
            return preview(plan, self._say)
        if amendment:
            amendment.commit(self._writer)
        batch.store()
        if amendment is None:
            return import_report(plan, self._say)
        effects = amendment.difference.report(self._before, amendment.new_state).blocks
        return import_report(plan, self._say, amendment.report().text.splitlines(), effects or ())

    def _expected_season(self) -> int:
        """Returns the season that the file is most likely about.

        That is the latest season. If that is over and this is no correction, it is the next.
        """
        season = self._before.season
        return season.number + 1 if season.over and not self._is_correction else season.number

    def _default_season(self) -> int:
        """Returns the season for races that state none, or refuses the file if that is in doubt."""
        first_result = self._results[0]
        if first_result.season:
            return first_result.season
        seasons = matching.possible_seasons(
            self._results, self._logged, self._expected_season(), is_correction=self._is_correction
        )
        if len(seasons) > 1:
            fault = first_result.fault("season_in_doubt", earlier=min(seasons), later=max(seasons))
            raise refusal_for([fault], self._say)
        return seasons[0]

    def _checked_races(self) -> Races:
        """Groups the races as new, changed or unchanged, or refuses the file for its faults.

        A changed race is itself a fault, unless the import is a correction.
        """
        default_season = self._default_season()
        misspellings = matching.misspelt_names(self._results, self._logged)
        races = Races()
        faults: list[Finding] = []
        unwanted_changes = []
        for result in self._results:
            season = result.season if result.season else default_season
            least_cars = self._logged.least_cars(season)
            old_play = self._logged.play_of(season, result.race)
            if old_play and self._is_correction:
                race_faults = complete_and_check(result, old_play, self._logged, least_cars)
            else:
                race_faults = list(result.faults(least_cars))
            faults += race_faults
            race = Race(result, result.report(season, least_cars))
            if old_play is None and self._is_correction and self._names_no_race:
                faults.append(result.fault("which_race"))
            elif old_play is None:
                races.new.append(race)
            elif not self._would_change(race.report, old_play):
                races.unchanged.append(race)
            else:
                races.changed.append(race)
                # If there is a fault or a misspelt name, the race may differ only for that.
                if not (self._is_correction or race_faults or misspellings):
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
        return self._is_correction and self._logged.changes_venue(report)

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

    def _new_amendment(self) -> Amendment[State]:
        return Amendment(self._game, self._writer.history, self._options.reason, self._say)

    def _corrections(self, races: Races) -> dict[str, CorrectInputs]:
        """Returns, by the action that ended it, how each changed race is corrected."""
        return {
            self._before.endings[race.label]: partial(corrected_inputs, self._logged, race.report)
            for race in races.changed
        }

    def _play(self, race: Race, batch: ActionBatch[State], *, is_takeover: bool) -> None:
        """Plays a new race into the batch, or refuses the file if the rules refuse the race."""
        try:
            decided = batch.play([replace(race.report, settled=is_takeover)])
        except IllegalActionError as error:
            fault = IllegalRace(race.result.where, race.result.heading, error)
            raise refusal_for([fault], self._say) from error
        self._states_after[race.label] = decided.after

    def _adopt_stated_xp(self, batch: ActionBatch[State]) -> None:
        """Sets each driver's XP to the figure in the spreadsheet, by playing an `xp` action."""
        reason = self._writer.history.wording()("view.import.from_table")
        for name, xp in totals.stated_xp(self._file.totals, batch.state).items():
            driver = batch.state.drivers.get(name)
            if driver and driver.xp != xp:
                line = f'xp "{name}" {xp - driver.xp:+} {reason}'
                batch.play([GRAMMAR.read(line, batch.state)])

    def _differing_totals(self, races: Races, today: State) -> list[totals.Difference]:
        """Returns the totals in the spreadsheet that differ from Pitbook's standings.

        For each season, it uses the standings after the file's last race in that season.
        """
        if not self._file.totals:
            return []
        reports = [race.report for race in races.all]
        differences: list[totals.Difference] = []
        for season in sorted({report.season for report in reports}):
            last_race = max(report.race for report in reports if report.season == season)
            after_last_race = self._state_after(race_label(season, last_race), races)
            season_totals = [total for total in self._file.totals if total.season in (None, season)]
            differences += totals.differences(season_totals, after_last_race, today)
        return differences

    def _state_after(self, label: str, races: Races) -> State:
        """Returns the state after a race, as it will be once the import is stored."""
        if label in self._states_after:
            return self._states_after[label]
        action = self._before.endings[label]
        if races.changed:
            for replayed in self._new_amendment().replayed_rounds(self._corrections(races)):
                if replayed.old.round == action:
                    return replayed.after
        return self._writer.history.state(action)
