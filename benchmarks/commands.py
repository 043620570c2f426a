"""What a game master waits for: whole processes, on an old campaign and on a young one."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.measuring import Result, best_of, pitbook, python, ratio, seconds
from ledger import Campaign
from ledger.core.history import History
from ledger.store.cache import Cache
from ledger.store.folder import Folder
from ledger.store.source import LogFolder
from ledger.turbo2000.computer_teams.profiles import profiles
from ledger.turbo2000.computer_teams.season import round_of_sheets
from ledger.turbo2000.game import GAME

_GROUP_BY = "SELECT team, sum(amount) FROM postings GROUP BY team"


def _submit(folder: Path, teams: int) -> str:
    state = (
        History(LogFolder(Folder(folder)), lambda _: GAME, Cache(folder / "cache"))
        .refresh()
        .state()
    )
    sheets = folder.with_name("sheets.txt")
    sheets.write_text("\n".join(round_of_sheets(state, profiles(teams), "").values()), "utf-8")
    Campaign(folder).submit(sheets)
    return state.open_round


def _resolve_command(folder: Path, teams: int) -> float:
    return seconds(partial(pitbook, folder, "resolve", _submit(folder, teams), "--yes"))


def _resolve_call(folder: Path, teams: int) -> float:
    return seconds(partial(Campaign(folder).resolve, _submit(folder, teams)))


def results(big: Path, young: Path, teams: int) -> Iterator[Result]:
    for command in (["gazette"], ["gazette", "2/3"], ["standings"]):
        old, new = best_of(partial(pitbook, big, *command), partial(pitbook, young, *command))
        yield ratio(f"{' '.join(command)}: old / after 2 years", old, new, 1.5)
    ours, bare = best_of(
        partial(pitbook, big, "sql", _GROUP_BY), partial(python, "-c", "import duckdb")
    )
    yield ratio("warm sql / import duckdb", ours, bare, 2)
    ours, bare = best_of(
        partial(pitbook, big, "-h"), partial(python, "-c", "import click, msgspec")
    )
    yield ratio("--help / import click, msgspec", ours, bare, 1.5)

    Campaign(big).resolve(_submit(big, teams))
    loaded: list[int] = []
    time = seconds(lambda: Campaign(big).sql(_GROUP_BY, progress=lambda n, _: loaded.append(n)))
    yield Result("rounds loaded by sql after one more", len(loaded), 1, f"{time:.3f} s")

    Campaign(young).resolve(_submit(young, teams))
    turns = [(_resolve_command(big, teams), _resolve_command(young, teams)) for _ in range(5)]
    old, new = map(min, zip(*turns, strict=True))
    yield ratio("resolve: old / after 2 years", old, new, 1.5)


def growth_with_teams(few: Path, many: Path) -> Result:
    """Without start-up, which would hide the growth. Both play the same six races."""
    turns = [(_resolve_call(many, 210), _resolve_call(few, 21)) for _ in range(7)][1:]
    large, small = map(sum, zip(*turns, strict=True))
    return ratio("a year's rounds: 210 teams / 21 teams", large, small, 15)
