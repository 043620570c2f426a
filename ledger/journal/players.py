"""Who plays which team: the records, and their fold."""

from bisect import insort
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from typing import Literal, NamedTuple, Self

from msgspec import Struct
from msgspec.structs import replace

from events.names import name_key
from ledger.journal.record import LONG_AGO, Record
from ledger.mail.addresses import mail_addresses

# A team changes hands by a notice between two rounds, or by the game master's sheet in a round.
Origin = Literal["joining", "notice", "round"]
UNKNOWN_ADDRESS = "(unknown)"


class Player(NamedTuple):
    """A team's player as he is on record. `password` is a salted hash."""

    team: str
    name: str = ""
    address: str = ""
    password: str = ""
    # That of the player whom this one took over from.
    former_address: str = ""


class NamedPlayer(Struct, frozen=True, omit_defaults=True):
    """A player whom the game master names: in the setup, a handover or an amendment."""

    team: str
    round: str
    name: str
    address: str
    takes_over: bool = False
    # An amendment has corrected the first sheet of a team that still plays.
    is_corrected: bool = False


class Handover(NamedTuple):
    team: str
    round: str


class PlayerChange(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What is empty stays as it was."""

    time: datetime
    name: str = ""
    address: str = ""
    password: str = ""
    # The submission that brought it, and that one's round. Neither, if the game master did.
    submission: str = ""
    round: str = ""
    # How many rounds had been played when it was handed in.
    turn: int = 0


class PlayerChanged(Record, tag="player.changed"):
    team: str
    change: PlayerChange

    def without(self, address: str) -> Self:
        if address in mail_addresses(self.change.address):
            return replace(self, change=PlayerChange(time=self.change.time))
        return self


class Place(NamedTuple):
    """When a tenure began. Within a round, a handover on the game master's sheet comes last."""

    turn: int
    is_at_its_end: bool


class Tenure(Struct, kw_only=True, omit_defaults=True):
    """One player's time with a team. It began in the round after `turn` rounds were played."""

    team: str
    origin: Origin = "joining"
    turn: int = 0
    began: datetime = LONG_AGO
    name: str = ""
    address: str = ""
    password: str = ""
    # The first submission of a newcomer, until he plays.
    joins_with: str = ""
    changes: list[PlayerChange] = []

    @property
    def place(self) -> Place:
        return Place(self.turn, is_at_its_end=self.origin == "round")

    @property
    def key(self) -> str:
        """Tells it from the team's other tenures."""
        return f"{self.origin} {self.turn} {self.began.timestamp()}"

    def player(self, changes: Sequence[PlayerChange]) -> Player:
        """A change can bring a new address or password. The first name that was given stays."""
        names = (change.name for change in changes if change.name)
        addresses = (change.address for change in reversed(changes) if change.address)
        passwords = (change.password for change in reversed(changes) if change.password)
        return Player(
            self.team,
            name=self.name or next(names, ""),
            address=next(addresses, self.address),
            password=next(passwords, self.password),
        )


class Players(Struct):
    # By `name_key` of the team, oldest first. Those of a team that has left are kept, since an
    # amendment can bring it back.
    tenures: dict[str, list[Tenure]] = {}

    def player(self, team: str) -> Player:
        """The team's latest player."""
        tenures = self.tenures.get(name_key(team))
        if not tenures:
            return Player(team)
        player = tenures[-1].player(tenures[-1].changes)._replace(team=team)
        if len(tenures) > 1 and tenures[-1].origin != "joining":
            former = tenures[-2].player(tenures[-2].changes)
            return player._replace(former_address=former.address)
        return player

    def latest(self, team: str) -> Tenure | None:
        tenures = self.tenures.get(name_key(team))
        return tenures[-1] if tenures else None

    def address_at(self, team: str, time: datetime) -> str:
        """The address that was the team's at that time."""
        for tenure in reversed(self.tenures.get(name_key(team), [])):
            if tenure.began <= time:
                return tenure.player([c for c in tenure.changes if c.time <= time]).address
        return ""

    def joining(self) -> list[Tenure]:
        """Those of the newcomers whose sheets wait."""
        return [tenures[-1] for tenures in self.tenures.values() if tenures[-1].joins_with]

    def is_joining(self, team: str) -> bool:
        latest = self.latest(team)
        return bool(latest and latest.joins_with)

    def begin(self, tenure: Tenure) -> bool:
        """Adds a tenure in its place. Returns whether it is now the team's latest."""
        tenures = self.tenures.setdefault(name_key(tenure.team), [])
        if tenure.origin == "joining":
            tenures.append(tenure)
        else:
            insort(tenures, tenure, key=lambda other: other.place)
        return tenures[-1] is tenure

    def change(self, team: str, change: PlayerChange) -> None:
        if name_key(team) not in self.tenures:
            self.begin(Tenure(team=team))
        changes = self.tenures[name_key(team)][-1].changes
        insort(changes, change, key=lambda other: (other.turn, other.time))

    def correct_founder(self, team: str, change: PlayerChange) -> None:
        """For an amended first sheet. What the player has changed in later rounds still counts."""
        tenures = self.tenures.get(name_key(team), [])
        tenure = next((t for t in reversed(tenures) if t.origin == "joining"), None)
        if tenure:
            tenure.name = change.name or tenure.name
            insort(tenure.changes, change, key=lambda other: other.turn)

    def forget(self, team: str, submissions: Collection[str]) -> None:
        """Undoes what these submissions did to the team's player."""
        tenures = self.tenures.get(name_key(team), [])
        for tenure in tenures:
            tenure.changes = [c for c in tenure.changes if c.submission not in submissions]
        self._keep(name_key(team), [t for t in tenures if t.joins_with not in submissions])

    def handover_in(self, team: str, turn: int) -> Tenure | None:
        """The tenure that the game master's sheet of that round began, if any."""
        tenures = self.tenures.get(name_key(team), [])
        place = Place(turn, is_at_its_end=True)
        return next((tenure for tenure in tenures if tenure.place == place), None)

    def undo_handovers(self, turn: int, but_of: Iterable[str]) -> None:
        """Ends what a round's handovers began, since an amendment has left them out."""
        kept_teams = {name_key(team) for team in but_of}
        place = Place(turn, is_at_its_end=True)
        for key, tenures in list(self.tenures.items()):
            if key not in kept_teams:
                self._keep(key, [tenure for tenure in tenures if tenure.place != place])

    def _keep(self, key: str, tenures: list[Tenure]) -> None:
        if tenures:
            self.tenures[key] = tenures
        else:
            self.tenures.pop(key, None)

    def drop_repetitions(self, played: Collection[str]) -> None:
        """Forgets changes that changed nothing: many players give their address on every sheet."""
        for tenure in (tenures[-1] for tenures in self.tenures.values()):
            can_be_undone = any(c.round and c.round not in played for c in tenure.changes)
            if can_be_undone:
                continue
            kept: list[PlayerChange] = []
            for change in tenure.changes:
                if tenure.player([*kept, change]) != tenure.player(kept):
                    kept.append(change)
            tenure.changes = kept
