"""Events that every game has."""

from typing import Literal

from events.base import Event, Input, Outcome
from events.languages import Language

START = "start"


class CampaignStarted(Input, frozen=True, tag="campaign.started"):
    name: str
    lang: Language
    seed_by_hand: bool = False
    contact: str = ""
    site: str = ""


class RoundOpened(Input, frozen=True, tag="round.opened"):
    """The first event of every round. It reveals the seed, which `start` does without."""

    round: str
    rules_version: int
    seed: str = ""
    beacon: str = ""


class Amended(Input, frozen=True, tag="round.amended"):
    """This round is played again, because the inputs of `first_round` were corrected.

    So were those of `also_corrected`. With `refit`, sheets follow the corrected history.
    """

    first_round: str
    reason: str
    also_corrected: tuple[str, ...] = ()
    refit: bool = False


class Derived(Input, frozen=True):
    """What an amended round must know of the play that it replaces. An audit works it out again."""


class Retracted(Input, frozen=True, tag="round.retracted"):
    """A round is taken back. This round goes on from the state before `undone`."""

    undone: str
    text: str


class Announcement(Input, frozen=True):
    """Something that the game master announces between two rounds.

    It is logged at once, in a commit without rounds, and is repeated by the round it is for.
    So a fold records it before that round, and again within it.
    """

    round: str


class LastingAnnouncement(Announcement, frozen=True):
    """An announcement that changes the state of a table game. No undo takes it back."""


class Reseeded(Announcement, frozen=True, tag="dice.reseeded"):
    """A new master seed. The first release did not log whether sheets were in."""

    commitment: str
    reason: str
    sheets_were_in: bool | None = None
    seed_by_hand: bool = False


class VersionAnnounced(Announcement, frozen=True, tag="version.announced"):
    rules_version: int
    reason: str


class TableDiceGiven(Input, frozen=True, tag="dice.given"):
    stream: str
    faces: tuple[int, ...]


class DieRolled(Outcome, frozen=True, tag="die.rolled"):
    """One die is rolled.

    Faces count from `lowest`. `shows` is the number on that face, if the die has its own.
    """

    stream: str
    n: int
    sides: int
    face: int
    source: Literal["seed", "table"] = "seed"
    lowest: int = 0
    shows: int | None = None

    @property
    def number(self) -> int:
        return self.face if self.shows is None else self.shows


class RoundAnnounced(Outcome, frozen=True, tag="round.announced"):
    """The round that is open from now on. `deadline` is an ISO date, with or without a time."""

    round: str
    deadline: str = ""
    beacon_source: str = ""


class DiceCommitted(Event, frozen=True, tag="dice.committed"):
    """The last event of every round: the hash of the next round's seed."""

    round: str
    commitment: str
