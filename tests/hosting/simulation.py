"""Takes random steps, and checks the invariants after each."""

from collections import Counter
from itertools import islice
from random import Random

from tests.hosting.actions import WEIGHTS
from tests.hosting.invariants import BrokenInvariantError, Checker
from tests.hosting.world import new_world, servers

STEPS_PER_CAMPAIGN = 100


def simulate(steps, seed, root):
    """Returns how often each thing happened. `steps` is an iterable, so it can show progress."""
    rng = Random(seed)
    tally = Counter()
    steps = iter(steps)
    with servers() as running:
        for first in steps:
            with new_world(root / str(first), *running) as world:
                checker = Checker(world)
                _take_step(first, world, checker, rng, tally)
                for step in islice(steps, STEPS_PER_CAMPAIGN - 1):
                    _take_step(step, world, checker, rng, tally)
                audit = world.campaign.verify()
                assert audit.ok, audit.text
                tally["(rounds played)"] += len(world.played)
                tally["(mails with a sheet)"] += len(world.sheets)
                tally["(letters sent)"] += len(world.host.postman.mails)
    return tally


def _take_step(step, world, checker, rng, tally):
    [action] = rng.choices(list(WEIGHTS), list(WEIGHTS.values()))
    world.host.wait(minutes=rng.choice([1, 5, 30, 240]))
    try:
        checker.check(was_unattended=action(world, rng) == "unattended")
    except BrokenInvariantError as error:
        error.add_note(f"In step {step}, {action.__name__}.")
        raise
    tally[action.__name__] += 1
