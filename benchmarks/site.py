"""How a site grows with its teams, what its replays cost, and what a second `publish` costs."""

import shutil
import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks.measuring import (
    Result,
    best_of,
    least_of,
    megabytes_in,
    pitbook,
    ratio,
    seconds,
    simulate,
)

# The last commit whose sites had no replays, seasons round by round, or pages of corrections.
_BEFORE_REPLAYS = "30fa75e"


class _Times(NamedTuple):
    """The seconds that some work takes in this version of Pitbook, and in an earlier one."""

    ours: float
    theirs: float


def growth_with_teams(scratch: Path) -> Iterator[Result]:
    """Compares the time and the size of a first `publish`, with 210 teams and with 21."""
    small = simulate(scratch / "small", teams=21, years=2)
    large = simulate(scratch / "large", teams=210, years=2)
    large_time, small_time = least_of(
        partial(_time_first_publish, large), partial(_time_first_publish, small), repeats=2
    )
    yield ratio("publish: 210 teams / 21 teams", large_time, small_time, limit=11)

    large_size = megabytes_in(_site_of(large))
    small_size = megabytes_in(_site_of(small))
    detail = f"{large_size:.1f} MB / {small_size:.1f} MB"
    yield Result("its bytes", large_size / small_size, limit=11, detail=detail)


def against(release: Path, scratch: Path) -> Iterator[Result]:
    """Compares `publish` with that of the first release, of which `release` is a checkout."""
    first, unchanged = _times_beside(release, scratch / "first-release")
    yield ratio("first publish / the first release's", *first, limit=0.5)
    yield ratio("publish, unchanged / the first release's", *unchanged, limit=0.25)


def cost_of_replays(scratch: Path) -> Iterator[Result]:
    """Compares `publish` with the last version without replays, and each replay with its gazette.

    That version is taken from the repository, so this needs git and the project's history.
    """
    checkout = scratch / "without-replays"
    archive = checkout.with_suffix(".zip")
    command = ["git", "archive", f"--output={archive}", _BEFORE_REPLAYS]
    try:
        subprocess.run(command, check=True, capture_output=True, cwd=Path(__file__).parents[1])
    except (OSError, subprocess.CalledProcessError):
        print(f"The cost of replays is not measured, since git has no commit {_BEFORE_REPLAYS}.")
        return
    shutil.unpack_archive(archive, checkout)

    folder = scratch / "replays"
    first, unchanged = _times_beside(checkout, folder)
    yield ratio("first publish / the same without replays", *first, limit=1.25)
    yield ratio("publish, unchanged / the same without them", *unchanged, limit=1)
    yield _largest_replay(_site_of(folder / "ours"))


def _times_beside(checkout: Path, folder: Path) -> tuple[_Times, _Times]:
    """Times a first `publish` and an unchanged one, in this version and in that of `checkout`.

    Each publishes its own copy of a campaign that the other version has played.
    """
    folder.mkdir()
    their_copy = simulate(folder / "theirs", teams=21, years=6, checkout=checkout)
    our_copy = folder / "ours"
    shutil.copytree(their_copy, our_copy)
    first = least_of(
        partial(_time_first_publish, our_copy),
        partial(_time_first_publish, their_copy, checkout),
        repeats=5,
    )
    unchanged = best_of(
        partial(_publish, our_copy), partial(_publish, their_copy, checkout), repeats=15
    )
    return _Times(*first), _Times(*unchanged)


def _largest_replay(site: Path) -> Result:
    """Compares each replay's whole page with its gazette's, and returns the largest ratio."""
    results = []
    for replay in site.glob("replay/*.html"):
        replay_size = replay.stat().st_size
        gazette_size = (site / "gazettes" / replay.name).stat().st_size
        detail = f"{replay_size:,} bytes / {gazette_size:,} bytes"
        results.append(
            Result("a replay / its gazette's page", replay_size / gazette_size, 1, detail)
        )
    return max(results, key=lambda result: result.value)


def _site_of(campaign: Path) -> Path:
    return campaign.with_name(f"{campaign.name}-site")


def _publish(campaign: Path, checkout: Path | None = None) -> None:
    pitbook(campaign, "publish", _site_of(campaign), checkout=checkout)


def _time_first_publish(campaign: Path, checkout: Path | None = None) -> float:
    """Removes the campaign's site, and returns the seconds that it takes to publish it again."""
    shutil.rmtree(_site_of(campaign), ignore_errors=True)
    return seconds(partial(_publish, campaign, checkout))
