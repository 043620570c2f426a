"""Who plays which team: the records, and their fold.

A turn is a number of rounds that have been played, the opening among them.
"""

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
    # The address of the player whom this one took over from.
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
    """The log says that a team got a new player in that round."""

    team: str
    round: str


class PlayerChange(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A player's new name, address or password. What is empty stays as it was."""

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
    """A team's present player has changed something, or the game master has for him."""

    team: str
    change: PlayerChange

    def without(self, address: str) -> Self:
        """Returns the record with an empty change, if the change gives that mail address."""
        if address in mail_addresses(self.change.address):
            return replace(self, change=PlayerChange(time=self.change.time))
        return self


class PasswordCleared(Record, tag="password.cleared"):
    """The game master has removed the password of a team's present player."""

    team: str


class TenureStart(NamedTuple):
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
    # Oldest first.
    changes: list[PlayerChange] = []

    @property
    def place(self) -> TenureStart:
        """Returns when the tenure began, as a value by which a team's tenures are sorted."""
        return TenureStart(self.turn, is_at_its_end=self.origin == "round")

    @property
    def key(self) -> str:
        """Returns a text that tells this tenure from the team's other tenures."""
        return f"{self.origin} {self.turn} {self.began.timestamp()}"

    def player(self, changes: Sequence[PlayerChange]) -> Player:
        """Returns this tenure's player with the changes applied, which are given oldest first.

        The latest address and password count. But of his names, the first that was given stays.
        """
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
    """All the players that each team has had."""

    # By `name_key` of the team, oldest first. Those of a team that has left are kept, since an
    # amendment can bring it back.
    tenures: dict[str, list[Tenure]] = {}

    def player(self, team: str) -> Player:
        """Returns the team's latest player. If it has had none, only the field `team` is filled."""
        tenures = self._tenures_of(team)
        if not tenures:
            return Player(team)
        latest = tenures[-1]
        player = latest.player(latest.changes)._replace(team=team)
        has_taken_over = len(tenures) > 1 and latest.origin != "joining"
        if has_taken_over:
            former = tenures[-2]
            return player._replace(former_address=former.player(former.changes).address)
        return player

    def _tenures_of(self, team: str) -> list[Tenure]:
        return self.tenures.get(name_key(team), [])

    def latest(self, team: str) -> Tenure | None:
        """Returns the team's latest tenure, if it has had any."""
        tenures = self._tenures_of(team)
        return tenures[-1] if tenures else None

    def address_at(self, team: str, time: datetime) -> str:
        """Returns the address that the team had at that time, or "" if it had none."""
        for tenure in reversed(self._tenures_of(team)):
            if tenure.began <= time:
                earlier_changes = [change for change in tenure.changes if change.time <= time]
                return tenure.player(earlier_changes).address
        return ""

    def joining(self) -> list[Tenure]:
        """Returns the tenures of the newcomers whose first sheets wait."""
        return [tenures[-1] for tenures in self.tenures.values() if tenures[-1].joins_with]

    def is_joining(self, team: str) -> bool:
        latest = self.latest(team)
        return bool(latest and latest.joins_with)

    def begin(self, tenure: Tenure) -> bool:
        """Adds a tenure to its team's, in order of their start. Returns whether it is the latest.

        The tenure of a player who joins with a new team is always the latest.
        """
        tenures = self.tenures.setdefault(name_key(tenure.team), [])
        if tenure.origin == "joining":
            tenures.append(tenure)
        else:
            insort(tenures, tenure, key=lambda tenure: tenure.place)
        return tenures[-1] is tenure

    def change(self, team: str, change: PlayerChange) -> None:
        """Records a change of the name, address or password of the team's latest player.

        The changes are kept in order of time. A team without any tenure is first given one.
        """
        if name_key(team) not in self.tenures:
            self.begin(Tenure(team=team))
        latest = self._tenures_of(team)[-1]
        insort(latest.changes, change, key=lambda change: (change.turn, change.time))

    def clear_password(self, team: str) -> None:
        """Forgets all passwords of the team's latest player, so no retraction brings one back."""
        if latest := self.latest(team):
            latest.password = ""
            latest.changes = [replace(change, password="") for change in latest.changes]

    def correct_founder(self, team: str, change: PlayerChange) -> None:
        """Corrects the name or address of the player who brought the team into the game.

        This is needed when his first sheet was amended.
        """
        foundings = [tenure for tenure in self._tenures_of(team) if tenure.origin == "joining"]
        if not foundings:
            return
        tenure = foundings[-1]
        if change.name:
            tenure.name = change.name
        # The correction is sorted in before the changes of later rounds, so those overrule it.
        insort(tenure.changes, change, key=lambda change: change.turn)

    def forget(self, team: str, submissions: Collection[str]) -> None:
        """Undoes what the submissions with these keys did to the team's player.

        Their changes of name, address or password are removed. So is the whole tenure of a newcomer
        who joined with one of them.
        """
        tenures = self._tenures_of(team)
        for tenure in tenures:
            tenure.changes = [
                change for change in tenure.changes if change.submission not in submissions
            ]
        remaining_tenures = [tenure for tenure in tenures if tenure.joins_with not in submissions]
        self._set_tenures(name_key(team), remaining_tenures)

    def handover_in(self, team: str, turn: int) -> Tenure | None:
        """Returns the tenure of the player who got the team by the game master's sheet, or None.

        The sheet is that of the round after `turn` rounds were played.
        """
        place = TenureStart(turn, is_at_its_end=True)
        return next((tenure for tenure in self._tenures_of(team) if tenure.place == place), None)

    def undo_handovers(self, turn: int, except_of_teams: Iterable[str]) -> None:
        """Removes the tenures that the game master's sheet began in the round after `turn` rounds.

        This is for an amended round. `except_of_teams` are the teams that it still hands over.
        """
        excepted_keys = {name_key(team) for team in except_of_teams}
        place = TenureStart(turn, is_at_its_end=True)
        for key, tenures in list(self.tenures.items()):
            if key not in excepted_keys:
                self._set_tenures(key, [tenure for tenure in tenures if tenure.place != place])

    def _set_tenures(self, key: str, tenures: list[Tenure]) -> None:
        """Replaces a team's tenures. A team without any has no entry."""
        if tenures:
            self.tenures[key] = tenures
        else:
            self.tenures.pop(key, None)

    def drop_repetitions(self, played: Collection[str]) -> None:
        """Forgets those changes of each team's latest player that only repeat what was known.

        Many players give their address on every sheet. `played` has the labels of the played
        rounds.
        """
        for tenures in self.tenures.values():
            tenure = tenures[-1]
            # A sheet for an unplayed round can still be retracted. A later change that repeats it
            # would then be needed, so all of this player's changes are kept.
            has_waiting_change = any(
                change.round and change.round not in played for change in tenure.changes
            )
            if has_waiting_change:
                continue
            real_changes: list[PlayerChange] = []
            for change in tenure.changes:
                if tenure.player([*real_changes, change]) != tenure.player(real_changes):
                    real_changes.append(change)
            tenure.changes = real_changes
