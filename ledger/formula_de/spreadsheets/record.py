"""Corrects a race that is on the record by the result in a spreadsheet."""

from collections.abc import Sequence

from msgspec.structs import replace

from events.base import Event
from events.common import DieRolled, TableDiceGiven
from events.formula_de.actions import EndRace, EnterResult, RaceReported
from events.formula_de.league import RaceClassified
from events.formula_de.terms import Placing, Status
from events.names import name_key
from ledger.core.amendable import Correction
from ledger.core.game import RoundInputs
from ledger.core.history import History
from ledger.files.faults import Place, RefusalError
from ledger.files.given import GivenFile
from ledger.formula_de.spreadsheets.findings import Finding, refusal_for
from ledger.formula_de.spreadsheets.logged_races import LoggedRaces
from ledger.formula_de.spreadsheets.matching import match_names_and_races, misspelt_names
from ledger.formula_de.spreadsheets.reading import read_results
from ledger.formula_de.spreadsheets.results import Entry, RaceResult
from projections.core.plays import Play
from projections.core.wording.errors import error_for
from projections.formula_de.state.model import State


def corrected(
    history: History[State], old_play: Play, before: State, correction: Correction
) -> RoundInputs:
    """Returns the inputs with which `amend` plays a race again, with the result from a file.

    The file may hold other races too, which are not used.
    """
    classified = old_play.first(RaceClassified)
    if classified is None:
        raise error_for("table.ends_no_race", action=old_play.round)
    logged = LoggedRaces(history)
    result = _read_one_race(_only_file(correction), classified, logged)
    least_cars = before.rules.least_cars
    faults = misspelt_names([result], logged)
    faults += complete_and_check(result, old_play, logged, least_cars)
    if faults:
        raise refusal_for(faults, history.wording())
    inputs = corrected_inputs(logged, result.report(classified.season, least_cars), old_play)
    # The amendment itself carries over the dice that the old play was given.
    logged_dice = old_play.all(TableDiceGiven)
    return RoundInputs([event for event in inputs if event not in logged_dice])


def _only_file(correction: Correction) -> GivenFile:
    """Returns the correction's one file, and refuses all else that `amend` can be given."""
    has_other_changes = correction.without or correction.master or correction.dice
    if len(correction.submissions) != 1 or has_other_changes:
        raise error_for("table.one_file").remedied_by("result_only")
    submission = correction.submissions[0]
    if isinstance(submission, RefusalError):
        raise submission
    return submission.file


def _read_one_race(file: GivenFile, classified: RaceClassified, logged: LoggedRaces) -> RaceResult:
    """Returns the file's result for the logged race `classified`, or refuses the file.

    A file with only one race need not give that race's number.
    """
    say = logged.history.wording()
    results = read_results(file, logged.state, say).results
    if len(results) == 1 and not results[0].race:
        results[0].race = classified.race
    match_names_and_races(results, logged, classified.season)
    for result in results:
        if result.race == classified.race and result.season in (None, classified.season):
            return result
    fault = Finding(
        Place(file.name), "missing.rows", race=classified.race, season=classified.season
    )
    raise refusal_for([fault], say)


def complete_and_check(
    result: RaceResult, old_play: Play, logged: LoggedRaces, least_cars: int
) -> list[Finding]:
    """Completes a corrected result from the log, and returns the faults that it then has.

    Each driver of the logged race whom `result` does not name is added to it, with his old place.
    """
    kept_entries = _entries_left_out(result, old_play, logged)
    clashes = _clashes(result, kept_entries)
    result.entries += kept_entries
    if kept_entries and result.npcs is None:
        result.npcs = _npcs_as_logged(result, old_play.all(RaceClassified)[0], logged)
    # `faults` would report each clash a second time, as a place that was given twice.
    return clashes if clashes else list(result.faults(least_cars))


def _entries_left_out(result: RaceResult, old_play: Play, logged: LoggedRaces) -> list[Entry]:
    """Returns an entry for each driver of the logged race whom the result does not name."""
    named_drivers = {name_key(entry.driver) for entry in result.entries}
    xp_spent = logged.xp_entered(old_play)
    entries = []
    for placing in old_play.all(RaceClassified)[0].placings:
        key = logged.driver_key(placing)
        if key in named_drivers:
            continue
        driver = logged.name_today(placing.driver)
        status: Status = "finished" if placing.finished else "dnf"
        xp = xp_spent.get(key, 0)
        entries.append(
            Entry(result.where, driver, status, placing.place, xp, is_from_the_record=True)
        )
    return entries


def _clashes(result: RaceResult, kept_entries: list[Entry]) -> list[Finding]:
    """Returns a fault for each place that the file gives away although a kept entry holds it.

    `kept_entries` are the logged results of the drivers whom the file does not name.
    """
    claimants: dict[int | None, Entry] = {
        entry.place: entry
        for entry in result.entries
        if entry.place and not entry.place_may_be_points
    }
    faults = []
    for kept in kept_entries:
        claimant = claimants.get(kept.place)
        # Only non-finishers can share a place.
        if claimant and (kept.finished or claimant.finished):
            faults.append(
                Finding(
                    claimant.where,
                    "place_of_an_unnamed_driver",
                    holder=kept.driver,
                    claimant=claimant.driver,
                    place=kept.place,
                    race=result.race,
                )
            )
    return faults


def _npcs_as_logged(result: RaceResult, classified: RaceClassified, logged: LoggedRaces) -> int:
    """Returns the number of NPCs for a corrected race whose file does not state it.

    That is the logged number. But if the NPCs only filled the field up to its smallest size, it is
    as many as that takes with the corrected drivers.
    """
    least_cars = logged.least_cars(classified.season)
    logged_drivers = len(classified.placings)
    logged_npcs = classified.starters - logged_drivers
    only_filled_the_field = logged_npcs == max(0, least_cars - logged_drivers)
    if only_filled_the_field:
        return max(0, least_cars - result.count_starting_drivers())
    return logged_npcs


def corrected_inputs(logged: LoggedRaces, report: RaceReported, old_play: Play) -> list[Event]:
    """Returns the inputs of a logged race, with this report as its result.

    If the race was ended by a typed `end` or `result`, that action stays. So do the dice that were
    rolled by hand.
    """
    typed_endings = [*old_play.all(EndRace), *old_play.all(EnterResult)]
    dice = old_play.all(TableDiceGiven)
    if logged.has_same_result(report, old_play) and not logged.changes_venue(report):
        return [*typed_endings, *old_play.all(RaceReported), *dice]
    if not dice:
        dice = _dice_rolled_by_hand(old_play)
    old_circuit, old_date = logged.venue(report.season, report.race)
    old_report = old_play.first(RaceReported)
    placings = logged.with_typed_xp(report.placings, old_play)
    report = replace(
        report,
        placings=_with_names_of_that_day(placings, old_play, logged),
        circuit=report.circuit if report.circuit else old_circuit,
        date=report.date if report.date else old_date,
        settled=old_report.settled if old_report else False,
    )
    return [*typed_endings, report, *dice]


def _dice_rolled_by_hand(play: Play) -> list[TableDiceGiven]:
    """Returns a play's rolls at the table as inputs, so that a replay gets the same faces."""
    faces_by_stream: dict[str, list[int]] = {}
    for die in play.all(DieRolled):
        if die.source == "table":
            faces_by_stream.setdefault(die.stream, []).append(die.face - die.lowest)
    return [TableDiceGiven(stream, tuple(faces)) for stream, faces in faces_by_stream.items()]


def _with_names_of_that_day(
    placings: Sequence[Placing], play: Play, logged: LoggedRaces
) -> tuple[Placing, ...]:
    """Returns the placings under the names that the drivers had when the race was logged.

    A driver who joined after the race gets the first name that he ever had. The later `rename` in
    the log then still applies to him.
    """
    names_then = {
        name: driver.former_names[0]
        for name, driver in logged.state.drivers.items()
        if driver.former_names
    }
    # The old state is loaded only if somebody was ever renamed.
    if names_then:
        for name in logged.history.state(play.round).drivers:
            names_then[logged.name_today(name)] = name
    return tuple(
        replace(placing, driver=names_then.get(placing.driver, placing.driver))
        for placing in placings
    )
