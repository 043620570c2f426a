"""private/: what only the game master may see."""

from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from events.errors import PitbookError
from events.names import name_key
from ledger.store import disk

T = TypeVar("T")
SEEDS, PLAYERS = "seeds.json", "players.json"


class Takeover(msgspec.Struct, frozen=True):
    """In which round and with which commit a player came, and the address of the one before."""

    round: str
    commit: int = 0
    former_address: str = ""


class Player(msgspec.Struct, frozen=True, omit_defaults=True):
    """Who plays a team from the round `since` on, as that round was played in `commit`."""

    team: str
    since: str
    name: str = ""
    address: str = ""
    # A salted hash.
    password: str = ""
    handover: bool = False
    commit: int = 0
    took_over: Takeover | None = None


class _File(msgspec.Struct):
    format: int
    items: msgspec.Raw


class Private:
    def __init__(self, root: Path) -> None:
        self.root = root

    def read(self, name: str, sort: type[T]) -> list[T]:
        path = self.root / name
        try:
            stored = msgspec.json.decode(self.load(name), type=_File)
            if stored.format != 1:
                raise PitbookError(f"{path} was written by a newer Pitbook: please upgrade.")
            return msgspec.json.decode(stored.items, type=list[sort])  # type: ignore[valid-type]
        except FileNotFoundError:
            return []
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            damage = PitbookError(f"{path} is damaged ({error}).")
            raise damage.remedied_by("seed_file" if name == SEEDS else "private_file") from error

    def write(self, name: str, items: list[Any]) -> None:
        data = msgspec.json.encode({"format": 1, "items": items})
        self.store(name, data + b"\n")

    def load(self, name: str) -> bytes:
        return (self.root / name).read_bytes()

    def remove(self, name: str) -> None:
        (self.root / name).unlink(missing_ok=True)

    def store(self, name: str, data: bytes) -> None:
        path = self.root / name
        disk.make_folder(path.parent, 0o700)
        disk.replace_file(path, data, disk.OWNER_ONLY)

    def add_master_seed(self, seed: bytes) -> None:
        """Older seeds are kept: if the commit for this one fails, the log still needs them."""
        try:
            older = self.read(SEEDS, str)
        except PitbookError:
            # A new seed is the cure for a damaged file, which is kept in case it can be rescued.
            self.store(f"damaged-{SEEDS}", (self.root / SEEDS).read_bytes())
            older = []
        self.write(SEEDS, [*older, seed.hex()])

    def registered(self, commits: Mapping[str, Collection[int]]) -> list[Player]:
        """Round by round, those of the round's latest play that this folder knows of."""
        by_round: dict[str, list[Player]] = {label: [] for label in commits}
        for player in self.read(PLAYERS, Player):
            if player.commit in commits.get(player.since, ()):
                by_round[player.since].append(player)
        latest = {label: max(e.commit for e in own) for label, own in by_round.items() if own}
        return [
            e for own in by_round.values() for e in own if e.team and e.commit == latest[e.since]
        ]

    def players(self, commits: Mapping[str, Collection[int]]) -> dict[str, Player]:
        """By `name_key` of the team. `commits` has those that played each round."""
        return {name_key(player.team): player for player in self.registered(commits)}

    def register(self, commit: int, players: Iterable[Player]) -> None:
        """Sets the players of the coming commit. If that is never written, they never count."""
        before = self.read(PLAYERS, Player)
        after = [player for player in before if player.commit != commit]
        for player in players:
            took_over = player.took_over
            if took_over and not took_over.commit:
                took_over = _dated(took_over, player, commit, after)
            after.append(msgspec.structs.replace(player, commit=commit, took_over=took_over))
        if after != before:
            self.write(PLAYERS, after)


class Rehearsal(Private):
    """For a dry run. What it is given stays in memory."""

    def __init__(self, root: Path) -> None:
        super().__init__(root)
        self._stored: dict[str, bytes] = {}

    def load(self, name: str) -> bytes:
        return self._stored[name] if name in self._stored else super().load(name)

    def remove(self, name: str) -> None:
        self._stored.pop(name, None)

    def store(self, name: str, data: bytes) -> None:
        self._stored[name] = data


def _dated(takeover: Takeover, player: Player, commit: int, earlier: list[Player]) -> Takeover:
    """An amendment that repeats a handover keeps its date."""
    own = [other for other in earlier if name_key(other.team) == name_key(player.team)]
    for other in own:
        if (
            other.name == player.name
            and other.took_over
            and other.took_over.round == takeover.round
        ):
            return other.took_over
    return Takeover(takeover.round, commit, own[-1].address if own else "")
