"""Seals as players type and paste them, and the look-alikes that they give by mistake."""

import re
from collections.abc import Iterator

from events.common import DiceCommitted, Reseeded, RoundOpened
from events.errors import PitbookError
from ledger.core.history import History
from projections.core.fold import S
from projections.core.wording import Wording

SEAL = "[0-9a-f]{64}"
LABELS = ("Seal", "Siegel", "Segl")
# Two hashes never come this close by chance, so no rewritten history can explain it.
_MOST_MISTYPED_DIGITS = 8


def typed_seal(typed: str) -> str | None:
    """Gives the seal, if the text is one and nothing else. A PDF breaks it across lines."""
    labels = "|".join(LABELS)
    found = re.fullmatch(
        rf"\W*(?:(?:{labels}):)?\W*({SEAL})\W*", "".join(typed.split()), re.IGNORECASE
    )
    return found[1].lower() if found else None


def refuse_look_alike(history: History[S], typed: str, say: Wording) -> None:
    """Raises if what is no seal of the log is a slip, and so proves nothing against it."""
    for commit in history.log.commits:
        wrong_digits = sum(a != b for a, b in zip(typed, commit.seal, strict=True))
        if wrong_digits <= _MOST_MISTYPED_DIGITS:
            raise PitbookError(say("audit.slip.mistyped", typed=typed, seal=commit.seal))
    for what, value in _other_hashes(history):
        if value == typed:
            raise PitbookError(say(f"audit.slip.{what}", typed=typed))


def _other_hashes(history: History[S]) -> Iterator[tuple[str, str]]:
    """Yields all else in gazettes and receipts that has 64 hex digits."""
    for ref in reversed(history.refs):
        play = history.play(ref)
        for committed in play.all(DiceCommitted):
            yield "commitment", committed.commitment
        for reseeded in play.all(Reseeded):
            yield "commitment", reseeded.commitment
        for opened in play.all(RoundOpened):
            yield "seed", opened.seed
        for sheet_hash in history.game.checks.sheet_hashes(play):
            yield "sheet_hash", sheet_hash
