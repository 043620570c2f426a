"""How a site grows with its teams, and what a second `publish` costs."""

import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path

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
    """Compares `publish` with that of the first release, of which `release` is a checkout.

    Each publishes its own copy of a campaign that the first release has played.
    """
    their_copy = simulate(scratch / "theirs", teams=21, years=6, checkout=release)
    our_copy = scratch / "ours"
    shutil.copytree(their_copy, our_copy)

    our_time, their_time = least_of(
        partial(_time_first_publish, our_copy),
        partial(_time_first_publish, their_copy, release),
        repeats=4,
    )
    yield ratio("first publish / the first release's", our_time, their_time, limit=0.5)
    our_time, their_time = best_of(
        partial(_publish, our_copy), partial(_publish, their_copy, release), repeats=3
    )
    yield ratio("publish, unchanged / the first release's", our_time, their_time, limit=0.25)


def _site_of(campaign: Path) -> Path:
    return campaign.with_name(f"{campaign.name}-site")


def _publish(campaign: Path, checkout: Path | None = None) -> None:
    pitbook(campaign, "publish", _site_of(campaign), checkout=checkout)


def _time_first_publish(campaign: Path, checkout: Path | None = None) -> float:
    """Removes the campaign's site, and returns the seconds that it takes to publish it again."""
    shutil.rmtree(_site_of(campaign), ignore_errors=True)
    return seconds(partial(_publish, campaign, checkout))
