import tempfile
from itertools import chain
from pathlib import Path

import click

from benchmarks import browser, commands, log_speed, memory, post, refit, site, table_games
from benchmarks.measuring import pitbook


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
        scratch = Path(name)

        def simulated(teams: int, years: int, name: str) -> Path:
            options = ("--teams", teams, "--years", years, "--seed", "1" * 64)
            pitbook(scratch, "simulate", scratch / name, *options)
            return scratch / name

        big, young = simulated(teams, years, "big"), simulated(teams, 2, "young")
        size = sum(path.stat().st_size for path in (big / "log").iterdir())
        print(f"{teams} teams, {years} years, {size / 1e6:.0f} MB of log")
        for result in chain(
            log_speed.results(big, scratch),
            memory.results(big, young),
            commands.results(big, young, teams),
            table_games.results(scratch),
            post.results(scratch),
            site.growth(simulated(21, 2, "small"), simulated(210, 2, "large")),
            site.against(release, scratch) if release else (),
            refit.results(scratch),
            browser.audit(simulated(21, 3, "young club"), simulated(21, 10, "club"), scratch),
            [browser.practice(scratch)],
        ):
            print(result, flush=True)
        print(commands.growth_with_teams(simulated(21, 1, "few"), simulated(210, 1, "many")))


main()
