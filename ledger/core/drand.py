"""drand's `quicknet` as a beacon: the first of its rounds after the deadline, checked offline."""

import hashlib
import re
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from ledger.core.deadlines import due_at, has_zone

SOURCE = "drand"
RELAY = "https://api.drand.sh"
_CHAIN = "52db9ba70e0cc0f6eaf7803dd07447a1f5477735fd3f661792ba94600c84e971"
_GENESIS = datetime.fromtimestamp(1692803367, UTC)
_PERIOD = timedelta(seconds=3)
_PUBLIC_KEY = bytes.fromhex(
    "83cf0f2896adee7eb8b5f01fcad3912212c437e0073e911fb90022d3e760183c8c4b450b6a0a6c3ac6a5776a2d106451"
    "0d1fec758c921cc22b0e17e63aaf4bcb5ed66304de9cf809bd274ca73bab4af5a6e9c76a4bc09e76eae8991ef5ece45a"
)
_SCHEME = b"BLS_SIG_BLS12381G1_XMD:SHA-256_SSWU_RO_NUL_"
_PREFIX = "drand-quicknet "
_LOGGED = re.compile(rf"{_PREFIX}([1-9][0-9]{{0,17}}) ([0-9a-f]{{96}})")


class Pulse(NamedTuple):
    """One round of drand. Only one signature is valid for it, so there is nothing to choose."""

    round: int
    signature: str

    def __str__(self) -> str:
        return f"{_PREFIX}{self.round} {self.signature}"

    def is_genuine(self) -> bool | None:
        """Checks drand's signature. Returns None where the library is missing, as in a browser."""
        if not can_be_checked():
            return None
        from py_arkworks_bls12381 import GT, G1Point, G2Point

        try:
            signature = G1Point.from_compressed_bytes(bytes.fromhex(self.signature))
        except ValueError:
            return False
        message = hashlib.sha256(self.round.to_bytes(8, "big")).digest()
        signed = GT.pairing(
            G1Point.hash_to_curve(message, _SCHEME), G2Point.from_compressed_bytes(_PUBLIC_KEY)
        )
        # Another spelling of the same signature would give other dice, so only one is accepted.
        has_one_form = signature.to_compressed_bytes().hex() == self.signature
        return has_one_form and GT.pairing(signature, G2Point()) == signed


def can_be_checked() -> bool:
    """Tells whether the library that checks drand's signatures is installed."""
    try:
        import py_arkworks_bls12381  # noqa: F401
    except ImportError:
        return False
    return True


def is_named(source: str) -> bool:
    """Tells whether the beacon source that a gazette announces is drand."""
    return source.casefold() == SOURCE


def fixed_deadline(deadline: str, source: str) -> str:
    """Returns the deadline to log for a round with this beacon source.

    With drand, a deadline without a zone gets this computer's. So an audit finds the same drand
    round anywhere in the world.
    """
    return due_at(deadline).isoformat() if deadline and is_named(source) else deadline


def round_due(source: str, deadline: str) -> int | None:
    """Returns the number of drand's first round after the deadline.

    It is None if the beacon source is not drand, or there is no deadline with a zone.
    """
    if not (is_named(source) and has_zone(deadline)):
        return None
    last_before_deadline = (due_at(deadline) - _GENESIS) // _PERIOD + 1
    return max(1, last_before_deadline + 1)


def time_of(number: int) -> datetime:
    """Returns when drand publishes its round with this number."""
    return _GENESIS + (number - 1) * _PERIOD


def address_of(number: int, relay: str = RELAY) -> str:
    """Returns the web address at which a relay shows drand's round with this number."""
    return f"{relay.rstrip('/')}/{_CHAIN}/public/{number}"


def logged_pulse(beacon: str) -> Pulse | None:
    """Reads a logged beacon as a round of drand. Returns None for any other beacon."""
    match = _LOGGED.fullmatch(beacon)
    return Pulse(int(match[1]), match[2]) if match else None
