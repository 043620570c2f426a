"""Leagues of thousands of typed actions, with a commit for each."""

from collections.abc import Iterator
from datetime import UTC, datetime
from functools import partial
from itertools import chain, count, islice
from pathlib import Path

from benchmarks.measuring import Result, best_of, pitbook, ratio
from ledger import Campaign
from ledger.core.history import History
from ledger.core.writer import open_writer
from ledger.formula_de.game import GAME
from ledger.store.cache import Cache
from ledger.store.folder import Folder
from ledger.store.source import LogFolder
from ledger.tabletop.session import act

_CARS, _ROUNDS = "ABCDEF", 60


def _season_after_season() -> Iterator[str]:
    yield from (f"join {car}" for car in _CARS)
    for _ in count():
        yield from (f"race {' '.join(_CARS)}", "weather rain 1-4 sun 9-20")
        yield from (f"{car} 1 = 10 2" for car in _CARS)
        yield from (f"{car} 2" for _ in range(_ROUNDS - 1) for car in _CARS)
        yield from (*(f"finish {car}" for car in _CARS), "end")


def _with_undos(lines: Iterator[str]) -> Iterator[str]:
    """Two after every 20 actions, which are then typed again."""
    again: list[str] = []
    while True:
        twenty = list(islice(chain(again, lines), 20))
        yield from (*twenty, "undo", "undo")
        again = twenty[-2:]


def league(folder: Path, actions: int, *, undos: bool = False) -> Path:
    Campaign.create(folder, game="formula-de", seed="1" * 64)
    history = History(LogFolder(own := Folder(folder)), lambda _: GAME, Cache(own.cache))
    lines = _with_undos(_season_after_season()) if undos else _season_after_season()
    with open_writer(history, own, lambda: datetime(2027, 1, 1, tzinfo=UTC)) as writer:
        for line in islice(lines, actions):
            act(GAME, writer, line)
    return folder


def results(scratch: Path) -> Iterator[Result]:
    long, short = (league(scratch / f"undone-{n}", n, undos=True) for n in (4000, 400))
    times = best_of(*(partial(pitbook, own, "verify") for own in (long, short)), repeats=3)
    yield ratio("verify with undos: 4,000 / 400 actions", times[0], times[1], 10)
    long, short = (league(scratch / f"league-{n}", n) for n in (13_000, 100))
    times = best_of(*(partial(pitbook, own, "act", "xp A +1 a test") for own in (long, short)))
    yield ratio("one action: after 13,000 / after 100", times[0], times[1], 1.5)
