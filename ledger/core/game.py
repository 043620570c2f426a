"""What the ledger needs to know of any game. `MailGame` and `TableGame` are its two kinds."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, ClassVar, Generic, NamedTuple

from events.errors import NewerPitbookError, PitbookError, Remedy
from ledger.core.game_checks import Discrepancy, GameChecks
from ledger.core.game_reports import GameReports
from projections.core.fold import Fold, S
from projections.core.wording.errors import error_for

if TYPE_CHECKING:
    from datetime import datetime
    from pathlib import Path

    from events.base import Event
    from events.codec import Codec
    from events.common import Announcement
    from ledger.core.round_in_play import RoundInPlay
    from ledger.core.steps import Replacements
    from ledger.files.announcement import AnnouncementKeys
    from ledger.files.given import GivenFile
    from ledger.files.toml_file import TomlFile, TomlTable
    from ledger.journal.players import NamedPlayer
    from projections.core.plays import Play
    from projections.core.report import Report
    from projections.core.wording import Wording
    from projections.render.document import Page


@dataclass(frozen=True)
class RoundInputs:
    """What sheets or a setup amount to: events for the log, and players for private/."""

    events: Sequence[Event] = ()
    players: Sequence[NamedPlayer] = ()
    warnings: Sequence[str] = ()
    # The IDs of the mails that an amendment takes its sheets from.
    mails: Sequence[str] = ()


class Notice(NamedTuple):
    """A file for `announce`. `inputs` has all that it announces, except a rules version."""

    file: TomlFile
    keys: AnnouncementKeys
    inputs: RoundInputs


@dataclass(frozen=True, kw_only=True)
class RulesVersion(ABC, Generic[S]):
    """One version of a game's rules and gazette. It never changes once it is released.

    A new version is `dataclasses.replace` of the last, with the steps and sentences that differ.
    """

    wording: type[Wording]
    replacements: Replacements = field(default_factory=dict)
    # The house rules that only a later version has. Under this one, they keep their defaults.
    later_house_rules: tuple[str, ...] = ()

    @abstractmethod
    def decide(self, in_play: RoundInPlay[S]) -> None:
        """Runs the rules on a round's inputs, and records what follows from them."""

    def sums(self, before: S, events: Sequence[Event], after: S) -> Iterable[Discrepancy]:
        """Yields each sum of a round that does not add up. It uses none of the rules' code."""
        return ()

    @abstractmethod
    def gazette(self, before: S, play: Play, after: S, say: Wording) -> Report: ...

    @abstractmethod
    def paper(self, before: S, play: Play, after: S, say: Wording) -> Page:
        """Returns the gazette as blocks, for HTML and PDF."""


@dataclass(frozen=True, kw_only=True)
class Game(ABC, Generic[S]):
    """A game's events, state and rules, and the files that its game master writes.

    Its methods import what they use, so that a command loads only what it needs.
    """

    name: str
    codec: Codec
    fold: Fold[S]
    versions: Mapping[int, RulesVersion[S]]
    # The folders of its views and ready-made questions.
    sql: tuple[Path, ...]
    # The fields in which its events name a team, or whoever else takes part.
    name_fields: tuple[str, ...]

    KIND: ClassVar[str]
    HOW_TO_PLAY: ClassVar[Remedy]
    # Short rounds are quicker to fold again than to cache one by one.
    ROUNDS_PER_SNAPSHOT: ClassVar[int]

    @property
    @abstractmethod
    def reports(self) -> GameReports[S]: ...

    @property
    @abstractmethod
    def checks(self) -> GameChecks[S]: ...

    @property
    def newest_version(self) -> int:
        return max(self.versions)

    def version(self, number: int) -> RulesVersion[S]:
        if number not in self.versions:
            raise error_for("campaign.newer_rules", NewerPitbookError, version=number)
        return self.versions[number]

    @abstractmethod
    def toml_files(self) -> dict[str, type[TomlTable]]:
        """Returns the keys of each file that its game master writes, such as the "setup"."""

    @abstractmethod
    def read_setup(self, file: GivenFile | None) -> RoundInputs:
        """Reads a setup into the events of the opening. Without a file, the defaults hold."""

    def warnings_at_start(self, state: S, now: datetime) -> list[str]:
        """Returns a warning for each thing in a new campaign that does not suit the time."""
        return []

    @abstractmethod
    def read_notice(self, state: S, file: GivenFile, reason: str, now: datetime) -> Notice:
        """Reads the file that `announce` takes. `state` is that of the open round."""

    @abstractmethod
    def can_announce(self, state: S, event: Announcement) -> bool:
        """Tells whether `read_notice` could have made this event in this state."""

    def can_change_version(self, state: S) -> bool:
        """Tells whether another version of the rules may be announced now."""
        return True

    def misfit(self, command: str) -> PitbookError:
        """Returns the refusal of a command that belongs to another kind of game."""
        error = error_for("campaign.misfit", command=command, game=self.name)
        return error.remedied_by(self.HOW_TO_PLAY)
