"""Matches a spreadsheet with the record: which drivers, races and season does it mean?"""

from collections.abc import Sequence

from events.formula_de.league import RaceClassified
from events.formula_de.terms import race_label
from events.names import name_key, plain_key
from ledger.formula_de.spreadsheets.findings import Finding
from ledger.formula_de.spreadsheets.logged_races import LoggedRaces
from ledger.formula_de.spreadsheets.results import RaceResult
from ledger.tabletop.names import look_alike

_HIGHEST_RACE_NUMBER = 99
# A file that repeats more than this share of a season's places is probably about that season.
_SHARE_OF_REPEATED_PLACES = 0.75


def match_names_and_races(results: list[RaceResult], logged: LoggedRaces, season: int) -> None:
    """Fits the file's `results` to the log, by changing them in place.

    Each driver gets his name of today, and each race without a number gets one. Then the list is
    sorted by season and race. `season` is used for the races that state none.
    """
    _recognise_last_race(results, logged)
    results_by_season: dict[int, list[RaceResult]] = {}
    for result in results:
        result.entries = [
            entry._replace(driver=logged.name_today(entry.driver)) for entry in result.entries
        ]
        results_by_season.setdefault(result.season or season, []).append(result)
    for season_number, season_results in results_by_season.items():
        _number_races(season_results, logged, season_number)
    results.sort(key=lambda result: (result.season or 0, result.race or 0))


def _recognise_last_race(results: list[RaceResult], logged: LoggedRaces) -> None:
    """Names a lone race without a name as the last one on the record, if it has that result.

    So a file that is imported twice adds nothing, even if its race has ended the season.
    """
    last = logged.state.season.last_race
    result = results[0]
    is_lone_race = len(results) == 1 and result.is_unnamed and not result.season
    if last and is_lone_race and _is_same_race(result, logged, last.season, last.race):
        result.season = last.season
        result.race = last.race


def _number_races(results: list[RaceResult], logged: LoggedRaces, season: int) -> None:
    """Sets the number of each of a season's races that the file names only by circuit or date.

    A race that is in the log already gets the number that it has there. In a long table, each new
    race gets the number after the highest so far. In a wide table, the columns count from race 1.
    But if the log has circuits or dates and no column matches a logged race, the columns follow the
    last race too. The numbers of cancelled races are skipped.
    """
    state = logged.state
    logged_numbers = [
        number
        for number in range(1, _HIGHEST_RACE_NUMBER + 1)
        if race_label(season, number) in state.endings
    ]
    stated_numbers = [result.race for result in results if result.race]
    unnumbered = [result for result in results if not result.race]
    recognised_numbers = _recognise_races(unnumbered, logged, season, logged_numbers)
    record_has_venues = any(race_label(season, number) in state.venues for number in logged_numbers)
    all_venues_are_new = record_has_venues and not any(recognised_numbers)

    last_number = max(logged_numbers + stated_numbers, default=0)
    last_column = 0
    for result, number in zip(unnumbered, recognised_numbers, strict=True):
        is_first_column = bool(result.column) and last_column == 0
        if is_first_column and not all_venues_are_new:
            last_number = 0
        if number is None:
            # A column without results still takes up its number.
            step = result.column - last_column if result.column else 1
            number = last_number + step
            while race_label(season, number) in state.cancelled:
                number += 1
        result.race = number
        if result.column:
            last_number = number
            last_column = result.column
        else:
            last_number = max(last_number, number)


def _recognise_races(
    results: list[RaceResult], logged: LoggedRaces, season: int, logged_numbers: list[int]
) -> list[int | None]:
    """Returns each race's number on the record, or None for a new race. No number comes twice."""
    numbers_left = list(logged_numbers)
    recognised_numbers: list[int | None] = []
    for result in results:
        for number in numbers_left:
            if _is_same_race(result, logged, season, number):
                numbers_left.remove(number)
                recognised_numbers.append(number)
                break
        else:
            recognised_numbers.append(None)
    return recognised_numbers


def _is_same_race(result: RaceResult, logged: LoggedRaces, season: int, number: int) -> bool:
    """Tells whether a race of the file is the logged race with this season and number.

    It compares the circuits and the dates, as far as both have them, or else the results.
    """
    play = logged.play_of(season, number)
    if play is None:
        return False
    circuit, date = logged.venue(season, number)
    agreements = []
    if result.circuit and circuit:
        agreements.append(plain_key(result.circuit) == plain_key(circuit))
    if result.date and date:
        agreements.append(plain_key(result.date) == plain_key(date))
    if agreements:
        return all(agreements)
    return logged.has_same_result(result.report(season, logged.least_cars(season)), play)


def possible_seasons(
    results: list[RaceResult], logged: LoggedRaces, expected: int, *, is_correction: bool
) -> list[int]:
    """Returns the season that a file without a column `season` is about, or two if in doubt.

    It is the `expected` season, unless a past season has more of the file's races with the very
    same results.
    """
    past_seasons = logged.state.season_endings
    current = logged.state.season.number
    identical_races = {
        season: _count_races_on_the_record(results, logged, season)
        for season in (expected, *reversed(past_seasons))
    }
    best_match = max(identical_races, key=lambda season: identical_races[season])
    # A past season fits best, but the file also differs from it, or is meant to correct something.
    if best_match != expected and (is_correction or identical_races[best_match] < len(results)):
        return [expected, best_match]
    # The file seems to begin a new season, but it is nearly a copy of the one that has just ended.
    if best_match > current and len(results) > 1 and _repeats_most_places(results, logged, current):
        return [expected, current]
    has_logged_race = any(logged.play_of(best_match, result.race) for result in results)
    # The file is a correction, but that season has none of its races to correct.
    if is_correction and past_seasons and not has_logged_race:
        return [expected, max(past_seasons)]
    return [best_match]


def _count_races_on_the_record(results: list[RaceResult], logged: LoggedRaces, season: int) -> int:
    """Counts the file's races that the log has in this season, with the very same result."""
    count = 0
    for result in results:
        play = logged.play_of(season, result.race)
        if play and logged.has_same_result(result.report(season, logged.least_cars(season)), play):
            count += 1
    return count


def _repeats_most_places(results: list[RaceResult], logged: LoggedRaces, season: int) -> bool:
    """Tells whether the file repeats most of the places that its races had in that season."""
    logged_places = 0
    repeated_places = 0
    for result in results:
        play = logged.play_of(season, result.race)
        if play is None:
            continue
        places_in_file = {(name_key(entry.driver), entry.place) for entry in result.drivers}
        for placing in play.all(RaceClassified)[0].placings:
            logged_places += 1
            if (logged.driver_key(placing), placing.place) in places_in_file:
                repeated_places += 1
    return repeated_places > _SHARE_OF_REPEATED_PLACES * logged_places


def misspelt_names(results: Sequence[RaceResult], logged: LoggedRaces) -> list[Finding]:
    """Returns a fault for each new name that looks like one in the league or earlier in the file.

    Two names in one race, or in the rows of a wide table, are two drivers however alike they look.
    """
    distinct_drivers = []
    for result in results:
        distinct_drivers.append({name_key(entry.driver) for entry in result.drivers})
    is_wide_table = results[0].column is not None
    if is_wide_table:
        distinct_drivers = [set().union(*distinct_drivers)]
    known_names = {name_key(name): name for name in logged.state.drivers}
    faults = []
    for result in results:
        for entry in result.drivers:
            if name_key(entry.driver) in known_names:
                continue
            if similar := _similar_name(entry.driver, known_names, distinct_drivers):
                member = similar if similar in logged.state.drivers else ""
                names = {"driver": entry.driver, "similar": similar, "member": member}
                faults.append(Finding(entry.where, "misspelt_name", **names))
            known_names[name_key(entry.driver)] = entry.driver
    return faults


def _similar_name(
    name: str, known_names: dict[str, str], distinct_drivers: list[set[str]]
) -> str | None:
    """Returns the first known name of which `name` may be a misspelling, or None.

    Each set in `distinct_drivers` has the keys of names that are certainly different people. So a
    name that shares a set with `name` is passed over.
    """
    other_drivers: set[str] = set()
    for group in distinct_drivers:
        if name_key(name) in group:
            other_drivers |= group
    for key, known_name in known_names.items():
        if key not in other_drivers and look_alike(name, known_name):
            return known_name
    return None
