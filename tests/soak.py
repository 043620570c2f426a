"""Mixes rounds, mail, amendments and faults at random, and verifies each step: `make soak`."""

import logging
import os
import shutil
import tempfile
import time
from collections import Counter
from functools import partial
from pathlib import Path
from random import Random
from unittest.mock import patch

import click

from ledger import Campaign
from tests import chaos
from tests.club import table
from tests.command_line import Pitbook
from tests.faults.injection import FAULTS, run_with_fault
from tests.faults.observation import observe
from tests.histories import history_of
from tests.ledger.post.host import DEADLINE, Host
from tests.ledger.post.servers import PASSWORD, Postman, running_dovecot

STEPS_PER_CAMPAIGN = 50
ACTIONS = [
    *["submit", "resolve"] * 5,
    *["amend", "amend --refit", "announce", "post"] * 2,
    *("reseed", "restore", "damage cache"),
]


def arguments_for(action, pitbook, rng):
    history = history_of(pitbook.folder)
    state = history.state()
    if action == "submit":
        return ["submit", pitbook.file("sheets.txt", "\n".join(chaos.sheets_for(state, rng)))]
    if action == "announce":
        notice = pitbook.file("notice.toml", chaos.notice_for(state, rng))
        return ["announce", notice, "--reason", "soak"]
    if action.startswith("amend") and len(history.in_force) > 1:
        entry = rng.choice(history.up_to()[1:])
        sheet = rng.choice(chaos.sheets_for(history.state_after(entry.after), rng))
        options = ["--reason", "soak", "--yes", *action.split()[1:]]
        return ["amend", entry.round, pitbook.file("fix.txt", sheet), *options]
    if action == "reseed":
        return ["reseed", "--reason", "soak", "--seed", rng.randbytes(32).hex()]
    master = pitbook.file("master.toml", chaos.master_sheet_for(state, rng))
    return ["resolve", state.open_round, "--yes", "--master", master]


def mail_sheets(host, rng):
    """Every team writes, and half the time the deadline then passes."""
    state = history_of(host.pitbook.folder).state()
    for team, sheet in zip(state.teams, chaos.sheets_for(state, rng), strict=True):
        host.send(team, sheet)
    if rng.random() < 0.5:
        host.wait_for_deadline()
    return ["post"]


def write_under_fault(host, arguments, old, rng, tally):
    """An undisturbed run shows what the new state is, and how many operations lead to it.

    A copy in another folder would be paused. So that run is made in place, and then undone.
    """
    folder = host.pitbook.folder
    work = folder.parent
    saved = work.with_name("saved")
    shutil.copytree(work, saved)
    undisturbed = run_with_fault(folder, arguments, now=host.now)
    assert undisturbed.status == 0, undisturbed
    new = observe(folder)
    shutil.rmtree(work)
    saved.rename(work)
    fault = rng.choice([*FAULTS, *FAULTS, "no_links", "none"])
    at = rng.randint(1, undisturbed.operations)
    outcome = run_with_fault(folder, arguments, fault, at, host.now)
    assert outcome.status in (None, 0, 1), outcome
    found = observe(folder)
    tally[arguments[0] + " --refit" * ("--refit" in arguments)] += 1
    tally[f"fault {fault}"] += 1
    if arguments == ["post"]:
        # A pass is several writes. The next one must finish what it began.
        assert run_with_fault(folder, arguments, now=host.now).status == 0
        found = observe(folder)
        assert found == new, outcome
        tally["post, cut short and finished by the next pass"] += outcome.status != 0
        tally["post, playing a round"] += found[1]["round"] != old[1]["round"]
    elif outcome.status != 0:
        tally["cut short, leaving the " + ("new state" if found == new else "old state")] += 1
    assert found == new or (found == old and outcome.status != 0), outcome
    return found


def disturb(action, pitbook, rng):
    if action == "restore":
        backup = pitbook.folder.with_name("backup.zip")
        pitbook("backup", backup)
        shutil.rmtree(pitbook.folder)
        pitbook("restore", backup, pitbook.folder)
        pitbook("post", "--resume", "--yes")
    else:
        for path in sorted(pitbook.folder.glob("cache/*/*")):
            if rng.random() < 0.5:
                path.write_bytes(path.read_bytes()[: rng.randrange(200)])


def soak(steps, seed, root):
    with (
        running_dovecot() as dovecot,
        Postman().running(dovecot.certificate) as postman,
        patch("ledger.campaign.clock.now") as clock,
        patch.dict(
            os.environ, PITBOOK_HOSTS=str(root / "work/hosts"), PITBOOK_MAIL_PASSWORD=PASSWORD
        ),
    ):
        return _steps(steps, Random(seed), root, lambda club: Host(club, dovecot, postman), clock)


def _steps(steps, rng, root, host_of, clock):
    tally = Counter()
    for step in steps:
        if step % STEPS_PER_CAMPAIGN == 0:
            shutil.rmtree(root / "work", ignore_errors=True)
            host = host_of(pitbook := Pitbook(root / "work" / "club"))
            clock.side_effect = partial(getattr, host, "now")
            pitbook.init(table("", deadline=DEADLINE) + chaos.SETUP)
            host.set_up()
            state = observe(pitbook.folder)
        host.wait(minutes=1)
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
            by_post = action == "post"
            arguments = mail_sheets(host, rng) if by_post else arguments_for(action, pitbook, rng)
            state = write_under_fault(host, arguments, state, rng, tally)
    return tally


@click.command()
@click.option("--steps", default=2000, show_default=True)
@click.option("--seed", default=1, show_default=True)
def main(steps, seed):
    logging.getLogger("mail.log").setLevel(logging.ERROR)
    started = time.monotonic()
    with (
        tempfile.TemporaryDirectory() as root,
        click.progressbar(range(steps), label=f"Seed {seed}", show_pos=True) as counted,
    ):
        tally = soak(counted, seed, Path(root))
    for name, count in sorted(tally.items()):
        click.echo(f"{count:6}  {name}")
    click.echo(f"{steps} steps, each verified, in {time.monotonic() - started:.0f} s")


if __name__ == "__main__":
    main()
