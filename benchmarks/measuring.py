"""Timing, and the lines of the report."""

import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

REPEATS = 7


class Result(NamedTuple):
    work: str
    value: float
    limit: float
    detail: str
    at_least: bool = False

    @property
    def met(self) -> bool:
        return self.value >= self.limit if self.at_least else self.value <= self.limit

    def __str__(self) -> str:
        target = f"{'>=' if self.at_least else '<='} {self.limit:g}"
        verdict = "met" if self.met else "MISSED"
        return f"{self.work:<44}{self.value:7.2f}  {target:<8}{verdict:<8}{self.detail}"


def seconds(work: Callable[[], object]) -> float:
    start = perf_counter()
    work()
    return perf_counter() - start


def best_of(*works: Callable[[], object], repeats: int = REPEATS) -> list[float]:
    """They take turns, so that a busy moment of the machine hits them alike."""
    turns = [[seconds(work) for work in works] for _ in range(repeats)]
    return [min(times) for times in zip(*turns, strict=True)]


def ratio(work: str, time: float, base: float, limit: float, *, at_least: bool = False) -> Result:
    return Result(work, time / base, limit, f"{time:.3f} s / {base:.3f} s", at_least)


def python(*arguments: object, program: Path | None = None) -> str:
    command = [sys.executable, *map(str, arguments)]
    # An installed program is compiled once, not at each start.
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    done = subprocess.run(
        command, capture_output=True, encoding="utf-8", env=environment, cwd=program
    )
    if done.returncode:
        raise RuntimeError(done.stderr)
    return done.stdout


def pitbook(folder: Path, *arguments: object, program: Path | None = None) -> str:
    """`program` is another checkout to run."""
    return python("-m", "cli", "-C", folder, *arguments, program=program)
