"""Checks a round's seed, its beacon from drand, and the dice that follow from them."""

from collections.abc import Sequence

from events.base import Event
from events.common import DieRolled, RoundOpened
from ledger.core import drand
from ledger.core.dice import SEED_BYTES, commitment_to
from ledger.core.game_checks import Discrepancy
from ledger.core.play import dice_for
from projections.core.fold import CampaignState

# A roll is made from one byte.
_MOST_SIDES = 256


def hash_of_seed(logged_seed: str) -> str | None:
    """Returns the commitment that a seed fulfils, or None if the text is no seed."""
    try:
        seed = bytes.fromhex(logged_seed)
    except ValueError:
        return None
    return commitment_to(seed) if len(seed) == SEED_BYTES else None


def first_false_die(events: Sequence[Event]) -> Discrepancy | None:
    """Rolls a round's dice again, and returns the first that the log shows with another face."""
    dice = dice_for(events)
    for index, die in enumerate(events):
        if type(die) is not DieRolled:
            continue
        if not 1 <= die.sides <= _MOST_SIDES:
            return Discrepancy(index, "event", "die.rolled", die)
        roll = dice.roll(die.stream, die.sides)
        # Only faces are judged here. A wrong `n` or `source` shows when the round is decided again.
        is_same_roll = roll.n == die.n and roll.source == die.source
        true_face = roll.face + die.lowest
        if is_same_roll and die.face != true_face:
            return Discrepancy(index, "die", true_face, die.face)
    return None


def wrong_drand_beacon(before: CampaignState, opened: RoundOpened) -> Discrepancy | None:
    """Checks that a beacon from drand is the first after the deadline, and has drand's signature.

    A beacon in any other form is no fault, since the first release logged it as it was typed.
    """
    pulse = drand.logged_pulse(opened.beacon)
    if not pulse:
        return None
    round_due = drand.round_due(before.beacon_source, before.deadline)
    if pulse.round != round_due:
        return Discrepancy(0, "drand_round", round_due, pulse.round)
    # `is_genuine` gives None where it cannot check, as in a browser. That is no fault.
    if pulse.is_genuine() is False:
        return Discrepancy(0, "drand", drand.address_of(pulse.round), pulse.signature)
    return None
