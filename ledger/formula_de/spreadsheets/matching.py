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
    """Gives the drivers today's names, numbers the races that have no number, and sorts them.

    `season` is that of the races for which the file gives none.
    """
    results_by_season: dict[int, list[RaceResult]] = {}
    for result in results:
        result.entries = [
            entry._replace(driver=logged.name_today(entry.driver)) for entry in result.entries
        ]
        results_by_season.setdefault(result.season or season, []).append(result)
    for season_number, season_results in results_by_season.items():
        _number_races(season_results, logged, season_number)
    results.sort(key=lambda result: (result.season or 0, result.race or 0))


def _number_races(results: list[RaceResult], logged: LoggedRaces, season: int) -> None:
    """Numbers those of a season's races that the file names only by circuit or date.

    One that is on the record keeps its number there. In a long table, the others follow the last
    race. A wide table's columns count from race 1, unless all of its venues are new.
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
        if result.column and last_column == 0 and not all_venues_are_new:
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
    """Compares a race with a logged one: by circuit and date, or else by its result."""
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
    """Returns the season that a file without that column is about, or two if there is doubt."""
    past_seasons = logged.state.season_endings
    current = logged.state.season.number
    races_in = {
        season: _count_races_on_the_record(results, logged, season)
        for season in (expected, *reversed(past_seasons))
    }
    best = max(races_in, key=lambda season: races_in[season])
    if best != expected and (is_correction or races_in[best] < len(results)):
        return [expected, best]
    if best > current and len(results) > 1 and _repeats_most_places(results, logged, current):
        return [expected, current]
    has_logged_race = any(logged.play_of(best, result.race) for result in results)
    if is_correction and past_seasons and not has_logged_race:
        return [expected, max(past_seasons)]
    return [best]


def _count_races_on_the_record(results: list[RaceResult], logged: LoggedRaces, season: int) -> int:
    """Counts the races that this season has with the very same result."""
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
    groups = []
    for result in results:
        groups.append({name_key(entry.driver) for entry in result.drivers})
    is_wide_table = results[0].column is not None
    if is_wide_table:
        groups = [set().union(*groups)]
    known_names = {name_key(name): name for name in logged.state.drivers}
    faults = []
    for result in results:
        for entry in result.drivers:
            if name_key(entry.driver) in known_names:
                continue
            if similar := _similar_name(entry.driver, known_names, groups):
                member = similar if similar in logged.state.drivers else ""
                names = {"driver": entry.driver, "similar": similar, "member": member}
                faults.append(Finding(entry.where, "misspelt_name", **names))
            known_names[name_key(entry.driver)] = entry.driver
    return faults


def _similar_name(name: str, known_names: dict[str, str], groups: list[set[str]]) -> str | None:
    """Returns the first known name that looks like this one and shares no group with it, if any."""
    other_drivers: set[str] = set()
    for group in groups:
        if name_key(name) in group:
            other_drivers |= group
    for key, known_name in known_names.items():
        if key not in other_drivers and look_alike(name, known_name):
            return known_name
    return None
