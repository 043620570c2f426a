"""Seals as players type and paste them, and the look-alikes that they give by mistake."""

import re
from collections.abc import Container, Iterator
from typing import NamedTuple

from events.common import DiceCommitted, Reseeded, RoundOpened
from events.errors import PitbookError
from ledger.core.history import History
from projections.core.fold import S
from projections.core.wording import Wording
from projections.core.wording.errors import error_for

SEAL = "[0-9a-f]{64}"
LABELS = ("Seal", "Siegel", "Segl")
# A seal with or without its label, and with any punctuation around them.
_ONLY_A_SEAL = re.compile(rf"\W*(?:(?:{'|'.join(LABELS)}):)?\W*({SEAL})\W*", re.IGNORECASE)
# Any short word may be the label, since a forger could write it with look-alike letters.
_LABELLED_SEAL = re.compile(rf"\b(?P<label>\w{{4,6}}):[\s>]*(?P<seal>{SEAL})\b")
_SEAL_ALONE_IN_LINE = re.compile(rf"(?m)^[ >]*(?P<seal>{SEAL}) *$")
_MOST_SEALS_IN_FILE = 100
# Two hashes never come this close by chance, so no rewritten history can explain it.
_MOST_MISTYPED_DIGITS = 8


class NoSealError(PitbookError):
    """A file holds no gazette, nor a gazette's seal."""


class SealInText(NamedTuple):
    """A seal, and where it stands in a text together with its label. The label may be empty."""

    seal: str
    label: str
    start: int
    end: int


def seals_in(text: str, true_seals: Container[str], file_name: str) -> list[SealInText]:
    """Returns the seals in a file's text, in their order. Raises if it has none, or too many."""
    seals = [
        SealInText(match["seal"], match["label"], *match.span())
        for match in _LABELLED_SEAL.finditer(text)
        if match["label"] in LABELS or match["seal"] in true_seals
    ]
    if not seals:
        seals = list(_unlabelled_seals(text))
    if not seals:
        raise error_for("audit.no_seal", NoSealError, file=file_name).remedied_by("seal")
    if len(seals) > _MOST_SEALS_IN_FILE:
        raise error_for("audit.too_many_seals", file=file_name, limit=_MOST_SEALS_IN_FILE)
    return seals


def _unlabelled_seals(text: str) -> Iterator[SealInText]:
    """Yields the seals that stand alone in a line, without a label such as "Seal:"."""
    for match in _SEAL_ALONE_IN_LINE.finditer(text):
        # A receipt's hash and a gazette's seed stand alone too, but under a line with a colon.
        is_other_hash = text[: match.start()].rstrip("> \n").endswith(":")
        if not is_other_hash:
            yield SealInText(match["seal"], "", *match.span())


def typed_seal(typed: str) -> str | None:
    """Returns the seal if the text is one and nothing else, and otherwise None."""
    # A PDF breaks a seal across lines.
    match = _ONLY_A_SEAL.fullmatch("".join(typed.split()))
    return match[1].lower() if match else None


def refuse_look_alike(history: History[S], typed: str, say: Wording) -> None:
    """Raises if `typed`, which is no seal of the log, is a mistyped one or another logged hash.

    Such a slip by the player proves nothing against the log.
    """
    for commit in history.log.commits:
        pairs = zip(typed, commit.seal, strict=True)
        wrong_digits = [digit for digit, true_digit in pairs if digit != true_digit]
        if len(wrong_digits) <= _MOST_MISTYPED_DIGITS:
            raise say.refusal("audit.slip.mistyped", typed=typed, seal=commit.seal)
    for kind, value in _other_hashes(history):
        if value == typed:
            raise say.refusal(f"audit.slip.{kind}", typed=typed)


def _other_hashes(history: History[S]) -> Iterator[tuple[str, str]]:
    """Yields the kind and value of each hash in gazettes and receipts that is not a seal."""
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
