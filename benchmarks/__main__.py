"""Runs all benchmarks, and prints the report."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import click

from benchmarks import browser, commands, log_speed, memory, page, post, refit, site, table_games
from benchmarks.hosted import hosted_for
from benchmarks.measuring import Result, megabytes_in, simulate


@click.command()
@click.option("--teams", default=100, show_default=True)
@click.option("--years", default=20, show_default=True)
@click.option(
    "--release",
    type=click.Path(exists=True, resolve_path=True, path_type=Path),
    help="A checkout of the first release, to compare `publish` with.",
)
def main(teams: int, years: int, release: Path | None) -> None:
    """Simulates the campaigns, and prints each ratio beside its target."""
    with tempfile.TemporaryDirectory(prefix="pitbook-") as name:
        for result in _results(Path(name), teams, years, release):
            print(result, flush=True)


def _results(scratch: Path, teams: int, years: int, release: Path | None) -> Iterator[Result]:
    """Runs each benchmark in turn. `old` has played all the `years`, and `young` only two."""
    old = simulate(scratch / "old", teams, years)
    young = simulate(scratch / "young", teams, years=2)
    print(f"{teams} teams, {years} years, {megabytes_in(old / 'log'):.0f} MB of log")

    yield from log_speed.results(old, scratch)
    yield from memory.results(old, young)
    yield from commands.results(old, young, teams)
    yield from table_games.results(scratch)
    hosted_long = hosted_for(20, scratch)
    hosted_briefly = hosted_for(2, scratch)
    yield from post.results(scratch, hosted_long, hosted_briefly)
    yield from page.results(scratch, hosted_long, hosted_briefly)
    yield from site.growth_with_teams(scratch)
    yield from site.cost_of_replays(scratch)
    if release:
        yield from site.against(release, scratch)
    yield from refit.results(scratch)
    yield from browser.audit(scratch)
    yield from browser.what_if(scratch)
    yield browser.practice(scratch)
    yield commands.growth_with_teams(scratch)


main()
