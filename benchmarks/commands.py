"""What a game master waits for: whole processes, on an old campaign and on a young one."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.campaigns import computer_sheets, latest_state
from benchmarks.measuring import (
    Result,
    best_of,
    least_of,
    pitbook,
    python,
    ratio,
    seconds,
    simulate,
)
from ledger import Campaign

_QUERY = "SELECT team, sum(amount) FROM postings GROUP BY team"
_RACES_IN_A_YEAR = 6


def results(old: Path, young: Path, teams: int) -> Iterator[Result]:
    """Times the everyday commands. It plays a few more rounds in both campaigns."""
    for command in (["gazette"], ["gazette", "2/3"], ["standings"]):
        old_time, young_time = best_of(
            partial(pitbook, old, *command), partial(pitbook, young, *command)
        )
        yield ratio(f"{' '.join(command)}: old / after 2 years", old_time, young_time, limit=1.5)

    sql_time, import_time = best_of(
        partial(pitbook, old, "sql", _QUERY), partial(python, "-c", "import duckdb")
    )
    yield ratio("warm sql / import duckdb", sql_time, import_time, limit=2)
    help_time, import_time = best_of(
        partial(pitbook, old, "-h"), partial(python, "-c", "import click, msgspec")
    )
    yield ratio("--help / import click, msgspec", help_time, import_time, limit=1.5)

    # The old campaign gets one new round for the query to load. The young one gets one too, so that
    # both stay at the same race of their years.
    Campaign(old).resolve(_submit_sheets(old, teams))
    yield _rounds_loaded_by_query(old)
    Campaign(young).resolve(_submit_sheets(young, teams))

    old_time, young_time = least_of(
        partial(_time_resolve_command, old, teams),
        partial(_time_resolve_command, young, teams),
        repeats=5,
    )
    yield ratio("resolve: old / after 2 years", old_time, young_time, limit=1.5)


def growth_with_teams(scratch: Path) -> Result:
    """Compares the time to resolve a year's six races with 210 teams and with 21.

    It calls the API, since the time to start a process would hide the difference.
    """
    small = simulate(scratch / "few", teams=21, years=1)
    large = simulate(scratch / "many", teams=210, years=1)
    # The first round of each only warms up.
    _time_resolve_call(large, teams=210)
    _time_resolve_call(small, teams=21)
    large_time = 0.0
    small_time = 0.0
    for _ in range(_RACES_IN_A_YEAR):
        large_time += _time_resolve_call(large, teams=210)
        small_time += _time_resolve_call(small, teams=21)
    return ratio("a year's rounds: 210 teams / 21 teams", large_time, small_time, limit=15)


def _rounds_loaded_by_query(campaign: Path) -> Result:
    """Counts the rounds that a query has to load. Each causes one report of progress."""
    reports: list[int] = []

    def note_report(done: int, total: int) -> None:
        reports.append(done)

    time = seconds(lambda: Campaign(campaign).sql(_QUERY, progress=note_report))
    work = "rounds loaded by sql after one more"
    return Result(work, len(reports), limit=1, detail=f"{time:.3f} s")


def _submit_sheets(campaign: Path, teams: int) -> str:
    """Submits the computer teams' sheets for the open round, and returns that round's name."""
    state = latest_state(campaign)
    file = campaign.with_name("sheets.txt")
    file.write_text("\n".join(computer_sheets(state, teams).values()), encoding="utf-8")
    Campaign(campaign).submit(file)
    return state.open_round


def _time_resolve_command(campaign: Path, teams: int) -> float:
    """Plays the open round, and returns the seconds that the command `resolve` took."""
    label = _submit_sheets(campaign, teams)
    return seconds(partial(pitbook, campaign, "resolve", label, "--yes"))


def _time_resolve_call(campaign: Path, teams: int) -> float:
    """Plays the open round, and returns the seconds that `Campaign.resolve` took."""
    label = _submit_sheets(campaign, teams)
    return seconds(partial(Campaign(campaign).resolve, label))
