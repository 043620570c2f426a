"""Committed dice in named streams. The recipe is part of the log format: docs/log-format.md."""

import hashlib
import hmac
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

SEED_BYTES = 32


class MasterSeed(NamedTuple):
    secret: bytes
    by_hand: bool


def round_seed(master_seed: bytes, round_label: str) -> bytes:
    return hmac.digest(master_seed, round_label.encode(), "sha256")


def commitment_to(seed: bytes) -> str:
    """Returns the hash that is published before a round, and that its seed must later have."""
    return hashlib.sha256(seed).hexdigest()


class Roll(NamedTuple):
    n: int
    face: int
    source: Literal["seed", "table"]


class _Stream:
    __slots__ = ("blocks", "position", "rolled", "unread")

    def __init__(self) -> None:
        self.blocks = 0
        self.position = 0
        self.rolled = 0
        self.unread = b""


class Dice:
    """The dice of one round. Faces rolled at the table take the place of a stream's first rolls."""

    def __init__(
        self, seed: bytes, beacon: str = "", table: Mapping[str, Sequence[int]] | None = None
    ) -> None:
        self._key = hashlib.sha256(seed + beacon.encode()).digest()
        self._table = table or {}
        self._streams: dict[str, _Stream] = {}

    def roll(self, name: str, sides: int) -> Roll:
        """Returns the next roll of a stream, from 0 to `sides` - 1."""
        stream = self._streams.get(name)
        if stream is None:
            stream = self._streams[name] = _Stream()
        # Bytes from here up would favour the low faces.
        unfair = 256 - 256 % sides
        byte = unfair
        while byte >= unfair:
            if stream.position == len(stream.unread):
                stream.unread = hmac.digest(self._key, f"{name}#{stream.blocks}".encode(), "sha256")
                stream.blocks += 1
                stream.position = 0
            byte = stream.unread[stream.position]
            stream.position += 1
        stream.rolled += 1
        given = self._table.get(name)
        if given and stream.rolled <= len(given):
            return Roll(stream.rolled, given[stream.rolled - 1], "table")
        return Roll(stream.rolled, byte % sides, "seed")
