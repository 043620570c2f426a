"""Mixes rounds, amendments and faults at random, and verifies after every step: `make soak`."""

import shutil
import tempfile
import time
from collections import Counter
from pathlib import Path
from random import Random

import click

from ledger import Campaign
from tests import chaos
from tests.command_line import Pitbook
from tests.faults.injection import FAULTS, run_with_fault
from tests.faults.observation import observe
from tests.histories import history_of

STEPS_PER_CAMPAIGN = 50
ACTIONS = ["submit"] * 6 + ["resolve"] * 6 + ["amend"] * 3 + ["reseed", "restore", "damage cache"]


def arguments_for(action, pitbook, rng):
    history = history_of(pitbook.folder)
    state = history.state()
    if action == "submit":
        return ["submit", pitbook.file("sheets.txt", "\n".join(chaos.sheets_for(state, rng)))]
    if action == "amend" and len(history.in_force) > 1:
        entry = rng.choice(history.up_to()[1:])
        sheet = rng.choice(chaos.sheets_for(history.state_after(entry.after), rng))
        return ["amend", entry.round, pitbook.file("fix.txt", sheet), "--reason", "soak", "--yes"]
    if action == "reseed":
        return ["reseed", "--reason", "soak", "--seed", rng.randbytes(32).hex()]
    master = pitbook.file("master.toml", chaos.master_sheet_for(state, rng))
    return ["resolve", state.open_round, "--yes", "--master", master]


def write_under_fault(pitbook, arguments, old, rng, tally):
    """An undisturbed twin shows what the new state is, and how many operations lead to it."""
    twin = pitbook.folder.with_name("twin")
    shutil.rmtree(twin, ignore_errors=True)
    shutil.copytree(pitbook.folder, twin)
    undisturbed = run_with_fault(twin, arguments)
    assert undisturbed.status == 0, undisturbed
    new, fault = observe(twin), rng.choice([*FAULTS, *FAULTS, "no_links", "none"])
    # The twin had to hash every commit again, so it is the last operations that both share.
    at = rng.randint(1, max(1, undisturbed.operations - len(old[0])))
    outcome = run_with_fault(pitbook.folder, arguments, fault, at)
    assert outcome.status in (None, 0, 1), outcome
    found = observe(pitbook.folder)
    assert found == new or (found == old and outcome.status != 0), outcome
    tally[f"{arguments[0]}"] += 1
    tally[f"fault {fault}"] += 1
    if outcome.status != 0:
        tally["cut short, leaving the " + ("new state" if found == new else "old state")] += 1
    return found


def disturb(action, pitbook, rng):
    if action == "restore":
        backup = pitbook.folder.with_name("backup.zip")
        pitbook("backup", backup)
        shutil.rmtree(pitbook.folder)
        pitbook("restore", backup, pitbook.folder)
    else:
        for path in sorted(pitbook.folder.glob("cache/*/*")):
            if rng.random() < 0.5:
                path.write_bytes(path.read_bytes()[: rng.randrange(200)])


def soak(steps, seed, root):
    rng, tally = Random(seed), Counter()
    for step in range(steps):
        if step % STEPS_PER_CAMPAIGN == 0:
            shutil.rmtree(root / "work", ignore_errors=True)
            pitbook = Pitbook(root / "work" / "club").init(chaos.SETUP)
            state = observe(pitbook.folder)
        action = rng.choice(ACTIONS)
        if action in ("restore", "damage cache"):
            disturb(action, pitbook, rng)
            tally[action] += 1
            assert observe(pitbook.folder) == state
            if Campaign(pitbook.folder).rounds:
                query = f"SELECT team, balance FROM balances WHERE round = '{state[1]['round']}'"
                assert dict(pitbook.rows(query)) == {
                    t["name"]: t["cash"] for t in state[1]["teams"]
                }
        else:
            state = write_under_fault(
                pitbook, arguments_for(action, pitbook, rng), state, rng, tally
            )
    return tally


@click.command()
@click.option("--steps", default=2000, show_default=True)
@click.option("--seed", default=1, show_default=True)
def main(steps, seed):
    started = time.monotonic()
    with tempfile.TemporaryDirectory() as root:
        tally = soak(steps, seed, Path(root))
    for name, count in sorted(tally.items()):
        click.echo(f"{count:6}  {name}")
    click.echo(f"{steps} steps, each verified, in {time.monotonic() - started:.0f} s")


if __name__ == "__main__":
    main()
