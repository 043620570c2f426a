"""private/: what only the game master may see."""

from collections.abc import Container, Iterable
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from events.errors import PitbookError
from events.names import name_key
from ledger.dice import commitment_to, round_seed
from ledger.store import disk

T = TypeVar("T")
SEEDS, PLAYERS = "seeds.json", "players.json"


class Player(msgspec.Struct, frozen=True, omit_defaults=True):
    """Who plays a team from the round `since` on. `password` is a salted hash."""

    team: str
    since: str
    name: str = ""
    address: str = ""
    password: str = ""


class _File(msgspec.Struct):
    format: int
    items: msgspec.Raw


class Private:
    def __init__(self, root: Path) -> None:
        self.root = root

    def read(self, name: str, sort: type[T]) -> list[T]:
        path = self.root / name
        try:
            stored = msgspec.json.decode(path.read_bytes(), type=_File)
            if stored.format != 1:
                raise PitbookError(f"{path} was written by a newer Pitbook: please upgrade.")
            return msgspec.json.decode(stored.items, type=list[sort])  # type: ignore[valid-type]
        except FileNotFoundError:
            return []
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise PitbookError(
                f"{path} is damaged ({error}). Put back a copy from a backup, or move the file "
                "away and enter its contents again."
            ) from error

    def write(self, name: str, items: list[Any]) -> None:
        data = msgspec.json.encode({"format": 1, "items": items})
        self.store(name, data + b"\n")

    def store(self, name: str, data: bytes) -> None:
        path = self.root / name
        disk.make_folder(path.parent, 0o700)
        disk.replace_file(path, data, disk.OWNER_ONLY)

    def add_master_seed(self, seed: bytes) -> None:
        """Older seeds are kept: if the commit for this one fails, the log still needs them."""
        self.write(SEEDS, [*self.read(SEEDS, str), seed.hex()])

    def master_seed(self, open_round: str, commitment: str) -> bytes:
        """The master seed that the log is committed to."""
        for text in reversed(self.read(SEEDS, str)):
            try:
                seed = bytes.fromhex(text)
            except ValueError:
                continue
            if commitment_to(round_seed(seed, open_round)) == commitment:
                return seed
        raise PitbookError(
            f"{self.root / SEEDS} does not hold the seed that was promised for round {open_round}. "
            "Put back private/ from a backup, or go on with `pitbook reseed`."
        )

    def players(self, played: Container[str]) -> dict[str, Player]:
        """By `name_key` of the team. An entry counts once its round is in the log."""
        entries = self.read(PLAYERS, Player)
        return {name_key(entry.team): entry for entry in entries if entry.since in played}

    def register(self, round_label: str, players: Iterable[Player]) -> None:
        """Sets the entries of a round that is about to be committed."""
        before = self.read(PLAYERS, Player)
        after = [*(entry for entry in before if entry.since != round_label), *players]
        if after != before:
            self.write(PLAYERS, after)
