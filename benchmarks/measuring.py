"""Takes times, runs Pitbook in a process of its own, and words the lines of the report."""

import os
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

REPEATS = 7
# Every benchmark rolls the same dice.
SEED = "1" * 64
BYTES_PER_MB = 1e6


class Result(NamedTuple):
    """One line of the report. `limit` is an upper limit for `value`, unless `at_least` is set."""

    work: str
    value: float
    limit: float
    detail: str
    at_least: bool = False

    @property
    def met(self) -> bool:
        return self.value >= self.limit if self.at_least else self.value <= self.limit

    def __str__(self) -> str:
        sign = ">=" if self.at_least else "<="
        target = f"{sign} {self.limit:g}"
        verdict = "met" if self.met else "MISSED"
        return f"{self.work:<44}{self.value:7.2f}  {target:<8}{verdict:<8}{self.detail}"


def ratio(work: str, time: float, base: float, limit: float, *, at_least: bool = False) -> Result:
    """Returns the line of the report for `time` divided by `base`."""
    return Result(work, time / base, limit, f"{time:.3f} s / {base:.3f} s", at_least)


def seconds(work: Callable[[], object]) -> float:
    """Does the work, and returns how long that took."""
    start = perf_counter()
    work()
    return perf_counter() - start


def best_of(*works: Callable[[], object], repeats: int = REPEATS) -> list[float]:
    """Does each work several times, and returns the shortest time of each."""
    return least_of(*[partial(seconds, work) for work in works], repeats=repeats)


def least_of(*measurements: Callable[[], float], repeats: int) -> list[float]:
    """Takes each measurement several times, and returns the least value of each.

    The measurements take turns, so that a busy moment of the machine slows all of them alike.
    """
    turns = []
    for _ in range(repeats):
        turns.append([measure() for measure in measurements])
    return [min(values) for values in zip(*turns, strict=True)]


def python(*arguments: object, checkout: Path | None = None) -> str:
    """Runs Python, and returns what it prints. With a `checkout`, it runs in that folder."""
    command = [sys.executable, *map(str, arguments)]
    # This lets Python keep its bytecode, as an installed program is not compiled at each start.
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    process = subprocess.run(
        command, capture_output=True, encoding="utf-8", env=environment, cwd=checkout
    )
    if process.returncode != 0:
        raise RuntimeError(process.stderr)
    return process.stdout


def pitbook(campaign: Path, *arguments: object, checkout: Path | None = None) -> str:
    """Runs a command on a campaign, and returns what it prints.

    With `checkout`, it runs the version of Pitbook in that folder.
    """
    return python("-m", "cli", "-C", campaign, *arguments, checkout=checkout)


def simulate(folder: Path, teams: int, years: int, checkout: Path | None = None) -> Path:
    """Lets computer teams play a new campaign in this folder, and returns the folder."""
    options = ("--teams", teams, "--years", years, "--seed", SEED)
    pitbook(folder.parent, "simulate", folder, *options, checkout=checkout)
    return folder


def megabytes_in(folder: Path) -> float:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / BYTES_PER_MB
