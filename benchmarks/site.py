"""How a site grows with its teams, and what a second `publish` costs."""

import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.measuring import Result, best_of, pitbook, ratio, seconds


def _site_of(folder: Path) -> Path:
    return folder.with_name(f"{folder.name}-site")


def _first_publish(folder: Path, program: Path | None = None) -> float:
    shutil.rmtree(_site_of(folder), ignore_errors=True)
    return seconds(partial(pitbook, folder, "publish", _site_of(folder), program=program))


def _bytes_of(folder: Path) -> int:
    return sum(path.stat().st_size for path in _site_of(folder).rglob("*") if path.is_file())


def growth(few: Path, many: Path) -> Iterator[Result]:
    turns = [(_first_publish(many), _first_publish(few)) for _ in range(2)]
    large, small = map(min, zip(*turns, strict=True))
    yield ratio("publish: 210 teams / 21 teams", large, small, 11)
    large, small = _bytes_of(many) / 1e6, _bytes_of(few) / 1e6
    yield Result("its bytes", large / small, 11, f"{large:.1f} MB / {small:.1f} MB")


def against(release: Path, scratch: Path) -> Iterator[Result]:
    """Each publishes its own copy of a campaign that the earlier one has played."""
    theirs, ours = scratch / "theirs", scratch / "ours"
    options = ("--teams", 21, "--years", 6, "--seed", "1" * 64)
    pitbook(scratch, "simulate", theirs, *options, program=release)
    shutil.copytree(theirs, ours)
    turns = [(_first_publish(ours), _first_publish(theirs, release)) for _ in range(4)]
    new, old = map(min, zip(*turns, strict=True))
    yield ratio("first publish / the first release's", new, old, 0.5)
    new, old = best_of(
        partial(pitbook, ours, "publish", _site_of(ours)),
        partial(pitbook, theirs, "publish", _site_of(theirs), program=release),
        repeats=3,
    )
    yield ratio("publish, unchanged / the first release's", new, old, 0.25)
