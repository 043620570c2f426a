"""The master seed: making one, promising a round's dice from it, and replacing it."""

import secrets
from collections.abc import Callable

from events.base import Event
from events.common import RoundOpened
from ledger.core.dice import SEED_BYTES, MasterSeed, commitment_to, round_seed
from ledger.core.history import History
from ledger.core.writer import Writer
from ledger.store.private import SEEDS
from projections.core.fold import S
from projections.core.wording.errors import error_for


def master_seed_from(text: str | None) -> MasterSeed:
    """Reads a master seed that was typed as hex digits. Without one, makes a random seed."""
    if text is None:
        return MasterSeed(secrets.token_bytes(SEED_BYTES), by_hand=False)
    try:
        seed = bytes.fromhex(text.strip())
    except ValueError:
        seed = b""
    if len(seed) != SEED_BYTES:
        raise error_for("campaign.not_a_seed", digits=2 * SEED_BYTES)
    return MasterSeed(seed, by_hand=True)


def promised_master_seed(writer: Writer[S], open_round: str) -> bytes:
    """Finds, among the seeds in private/, the one that the log has promised for this round."""
    private = writer.private
    commitment = writer.history.commitment()
    for text in reversed(private.read(SEEDS, str)):
        try:
            seed = bytes.fromhex(text)
        except ValueError:
            continue
        if committer(seed)(open_round) == commitment:
            return seed
    raise error_for(
        "campaign.seed_missing", file=private.root / SEEDS, round=open_round
    ).remedied_by("seed")


def committer(master_seed: bytes) -> Callable[[str], str]:
    """Returns the function that gives the commitment to any round's dice, by the round's name."""
    return lambda label: commitment_to(round_seed(master_seed, label))


def first_events(
    history: History[S], label: str, master_seed: bytes, beacon: str = "", undone: str = ""
) -> list[Event]:
    """Returns the events that open the round `label`: its revealed seed, and its announcements.

    If the round is an undo, `undone` names the round that it cancels.
    """
    seed = round_seed(master_seed, label).hex()
    return [
        RoundOpened(label, history.open_version(), seed, beacon),
        *history.carried(undone, label),
        *history.announcements(label),
    ]
