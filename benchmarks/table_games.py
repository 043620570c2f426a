"""Times a table game in leagues of thousands of typed actions, with a commit for each."""

from collections.abc import Iterator
from datetime import UTC, datetime
from functools import partial
from itertools import chain, islice
from pathlib import Path

from benchmarks.measuring import SEED, Result, best_of, pitbook, ratio
from ledger import Campaign
from ledger.core.history import History
from ledger.core.writer import open_writer
from ledger.formula_de.game import GAME
from ledger.store.cache import Cache
from ledger.store.folder import Folder
from ledger.store.source import LogFolder
from ledger.tabletop.session import act

_CARS = "ABCDEF"
_MOVES_IN_A_RACE = 60
_ACTIONS_BETWEEN_UNDOS = 20


def results(scratch: Path) -> Iterator[Result]:
    """Compares long leagues with short ones: `verify` after many undos, and one more action."""
    long_league = _play_league(scratch / "undone-long", _with_undos(_endless_races()), 4000)
    short_league = _play_league(scratch / "undone-short", _with_undos(_endless_races()), 400)
    long_time, short_time = best_of(
        partial(pitbook, long_league, "verify"), partial(pitbook, short_league, "verify"), repeats=3
    )
    yield ratio("verify with undos: 4,000 / 400 actions", long_time, short_time, limit=10)

    long_league = _play_league(scratch / "league-long", _endless_races(), 13_000)
    short_league = _play_league(scratch / "league-short", _endless_races(), 100)
    command = ("act", "xp A +1 a test")
    long_time, short_time = best_of(
        partial(pitbook, long_league, *command), partial(pitbook, short_league, *command)
    )
    yield ratio("one action: after 13,000 / after 100", long_time, short_time, limit=1.5)


def _play_league(root: Path, lines: Iterator[str], actions: int) -> Path:
    """Starts a league of Formula Dé in `root`, and plays the first `actions` of the lines."""
    Campaign.create(root, game="formula-de", seed=SEED)
    folder = Folder(root)
    history = History(LogFolder(folder), lambda _: GAME, Cache(folder.cache))
    with open_writer(history, folder, lambda: datetime(2027, 1, 1, tzinfo=UTC)) as writer:
        for line in islice(lines, actions):
            act(GAME, writer, line)
    return root


def _endless_races() -> Iterator[str]:
    """Yields the lines that are typed in a league in which one race follows another for ever."""
    for car in _CARS:
        yield f"join {car}"
    while True:
        yield f"race {' '.join(_CARS)}"
        yield "weather rain 1-4 sun 9-20"
        for car in _CARS:
            yield f"{car} 1 = 10 2"
        for _ in range(_MOVES_IN_A_RACE - 1):
            for car in _CARS:
                yield f"{car} 2"
        for car in _CARS:
            yield f"finish {car}"
        yield "end"


def _with_undos(lines: Iterator[str]) -> Iterator[str]:
    """Yields the lines with two undos after every 20. What is undone is then typed again."""
    undone: list[str] = []
    while True:
        typed = list(islice(chain(undone, lines), _ACTIONS_BETWEEN_UNDOS))
        yield from typed
        yield "undo"
        yield "undo"
        undone = typed[-2:]
