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
    """Derives a round's seed, which can be revealed without giving the master seed away."""
    return hmac.digest(master_seed, round_label.encode(), "sha256")


def commitment_to(seed: bytes) -> str:
    """Returns the hash that is published before a round, and that its seed must later have."""
    return hashlib.sha256(seed).hexdigest()


class Roll(NamedTuple):
    n: int
    face: int
    source: Literal["seed", "table"]


class _Stream:
    """How far one named stream of dice has got. Its random bytes are made a block at a time."""

    __slots__ = ("block", "blocks_made", "position", "rolled")

    def __init__(self) -> None:
        self.blocks_made = 0
        self.position = 0
        self.rolled = 0
        self.block = b""


class Dice:
    """The dice of one round. Faces rolled at the table take the place of a stream's first rolls."""

    def __init__(
        self, seed: bytes, beacon: str = "", table: Mapping[str, Sequence[int]] | None = None
    ) -> None:
        self._key = hashlib.sha256(seed + beacon.encode()).digest()
        self._table = table or {}
        self._streams: dict[str, _Stream] = {}

    def roll(self, name: str, sides: int) -> Roll:
        """Returns the next roll of the stream `name`, with a face from 0 to `sides` - 1.

        A face that was rolled at the table takes its place, but the seed's roll is still used up.
        """
        stream = self._streams.get(name)
        if stream is None:
            stream = self._streams[name] = _Stream()
        # Bytes from this value up would favour the low faces, so they are skipped.
        first_unfair_byte = 256 - 256 % sides
        byte = first_unfair_byte
        while byte >= first_unfair_byte:
            if stream.position == len(stream.block):
                block_name = f"{name}#{stream.blocks_made}".encode()
                stream.block = hmac.digest(self._key, block_name, "sha256")
                stream.blocks_made += 1
                stream.position = 0
            byte = stream.block[stream.position]
            stream.position += 1
        stream.rolled += 1
        table_faces = self._table.get(name)
        if table_faces and stream.rolled <= len(table_faces):
            return Roll(stream.rolled, table_faces[stream.rolled - 1], "table")
        return Roll(stream.rolled, byte % sides, "seed")
