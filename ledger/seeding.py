"""The master seed: making one, promising a round's dice from it, and replacing it."""

import secrets
from collections.abc import Callable, Sequence

from events.base import Event
from events.codec import encode
from events.common import Reseeded, RoundOpened
from events.errors import PitbookError
from ledger.dice import SEED_BYTES, commitment_to, round_seed
from ledger.history import History
from ledger.intake.text import stated_reason
from ledger.play import play_round
from ledger.rules.proceedings import Proceedings
from ledger.store.folder import writing
from ledger.store.private import Private
from projections.reports import layout
from projections.reports.report import Report
from projections.reports.sentences import in_words
from projections.state.fold import S


def master_seed_from(text: str | None) -> bytes:
    if text is None:
        return secrets.token_bytes(SEED_BYTES)
    try:
        seed = bytes.fromhex(text.strip())
    except ValueError:
        seed = b""
    if len(seed) != SEED_BYTES:
        raise PitbookError(f"A seed is {2 * SEED_BYTES} hex digits (0-9, a-f).")
    return seed


def committer(master_seed: bytes) -> Callable[[str], str]:
    return lambda label: commitment_to(round_seed(master_seed, label))


def play_seeded(
    history: History[S],
    before: S,
    label: str,
    master_seed: bytes,
    inputs: Sequence[Event],
    beacon: str = "",
) -> Proceedings[S]:
    """Decides a round with its seed revealed, its reseeds repeated, and the next one promised."""
    game, seed = history.game, round_seed(master_seed, label).hex()
    opening = [RoundOpened(label, history.open_version(), seed, beacon), *history.reseeds(label)]
    return play_round(game, before, [*opening, *inputs], committer(master_seed))


def reseed(history: History[S], reason: str, seed: bytes) -> Report:
    folder, reason = history.folder, stated_reason(reason)
    history.refresh()
    with writing(folder):
        folder.lay_out()
        with folder.locked():
            label = history.refresh().state().open_round
            event = Reseeded(label, committer(seed)(label), reason)
            Private(folder.private).add_master_seed(seed)
            commit = history.log.append(history.game.name, (), [encode([event])])
    say = history.wording()
    text = layout.page(
        layout.wrap(in_words(event, say)), [say("gazette.proof.seal", seal=commit.seal)]
    )
    data = {"round": label, "commitment": event.commitment, "reason": reason, "seal": commit.seal}
    return Report(text, data)
