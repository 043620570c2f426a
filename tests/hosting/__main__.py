import tempfile
import time
from pathlib import Path

import click

from tests.hosting.simulation import simulate


@click.command()
@click.option("--steps", default=3000, show_default=True)
@click.option("--seed", default=1, show_default=True)
def main(steps, seed):
    started = time.monotonic()
    with (
        tempfile.TemporaryDirectory() as root,
        click.progressbar(range(steps), label=f"Seed {seed}", show_pos=True) as counted,
    ):
        tally = simulate(counted, seed, Path(root))
    for name, count in sorted(tally.items()):
        click.echo(f"{count:6}  {name}")
    click.echo(f"{steps} steps, each checked, in {time.monotonic() - started:.0f} s")


main()
