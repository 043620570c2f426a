"""What the ledger needs to know of any game. `MailGame` and `TableGame` are its two kinds."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple

from events.errors import NewerPitbookError, PitbookError, Remedy
from projections.core.fold import Fold, S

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
    from projections.core.archive import Archive
    from projections.core.editions import SiteContents
    from projections.core.plays import Play
    from projections.core.report import Report
    from projections.core.story import Question
    from projections.core.wording import Wording
    from projections.render.document import Page, Site

# Is told how much of a long task is done, and how much there is.
Progress = Callable[[int, int], None]


@dataclass(frozen=True)
class RoundInputs:
    """What sheets or a setup amount to: events for the log, and players for private/."""

    events: Sequence[Event] = ()
    players: Sequence[NamedPlayer] = ()
    warnings: Sequence[str] = ()
    # The IDs of the mails that an amendment takes its sheets from.
    mails: Sequence[str] = ()


class Notice(NamedTuple):
    """A file for `announce`. `own` has what its game makes of it, beyond the rules version."""

    file: TomlFile
    keys: AnnouncementKeys
    own: RoundInputs


class Discrepancy(NamedTuple):
    """Something that is not as it should be, at the event with index `at` in its round."""

    at: int
    what: str
    expected: object
    found: object


@dataclass(frozen=True, kw_only=True)
class RulesVersion(ABC, Generic[S]):
    """All that must not change under the rounds that were played by it.

    A new one is `dataclasses.replace` of the last, with the steps and sentences that differ.
    """

    wording: type[Wording]
    replacements: Replacements = field(default_factory=dict)

    @abstractmethod
    def decide(self, in_play: RoundInPlay[S]) -> None: ...

    def sums(self, before: S, events: Sequence[Event], after: S) -> Iterable[Discrepancy]:
        """Checks a round's bookkeeping without the code that decided it."""
        return ()

    @abstractmethod
    def gazette(self, before: S, play: Play, after: S, say: Wording) -> Report: ...

    @abstractmethod
    def paper(self, before: S, play: Play, after: S, say: Wording) -> Page:
        """The gazette as blocks, for HTML and PDF."""


@dataclass(frozen=True, kw_only=True)
class Game(ABC, Generic[S]):
    """Its methods import what they use, so that a command loads only what it needs."""

    name: str
    codec: Codec
    fold: Fold[S]
    versions: Mapping[int, RulesVersion[S]]
    # The folders of its views and ready-made questions.
    sql: tuple[Path, ...]
    # The fields in which its events name a team, or whoever else takes part.
    name_fields: tuple[str, ...]
    # What a setup can state.
    opening_events: tuple[type[Event], ...]
    # The inputs by which the game master uses his discretion. An audit lists them.
    discretion: tuple[type[Event], ...] = ()

    KIND: ClassVar[str]
    HOW_TO_PLAY: ClassVar[Remedy]
    # Short rounds are quicker to fold again than to cache one by one.
    ROUNDS_PER_SNAPSHOT: ClassVar[int]
    # What an audit lets pass.
    ROUNDS_CAN_BE_UNDONE: ClassVar[bool]
    ROUNDS_CAN_SHARE_A_COMMIT: ClassVar[bool]

    @property
    def newest_version(self) -> int:
        return max(self.versions)

    def version(self, number: int) -> RulesVersion[S]:
        if number not in self.versions:
            raise NewerPitbookError(
                f"This campaign uses version {number} of the rules, which only a newer Pitbook "
                "has: please upgrade."
            )
        return self.versions[number]

    @abstractmethod
    def read_setup(self, file: GivenFile | None) -> RoundInputs: ...

    @abstractmethod
    def toml_files(self) -> dict[str, type[TomlTable]]:
        """Returns the keys of each file that its game master writes, such as the "setup"."""

    @abstractmethod
    def standings(self, state: S, say: Wording) -> Report: ...

    @abstractmethod
    def snapshot(self, state: S) -> dict[str, Any]: ...

    @abstractmethod
    def explain(
        self, before: S, play: Play, after: S, question: Question, say: Wording
    ) -> Report: ...

    @abstractmethod
    def site(self, contents: SiteContents[S], say: Wording) -> Site: ...

    @abstractmethod
    def archive(self, now: S, say: Wording) -> Archive[S]: ...

    @abstractmethod
    def no_such_round(self, typed: str, last: str, state: S) -> str:
        """What to tell somebody who has named a round that the log lacks."""

    def can_change_version(self, state: S) -> bool:
        return True

    def read_notice(self, state: S, file: GivenFile, reason: str, now: datetime) -> Notice:
        """The file that `announce` takes. `state` is the open round's."""
        from ledger.files.announcement import AnnouncementKeys
        from ledger.files.toml_file import TomlFile

        toml = TomlFile(file)
        return Notice(toml, toml.load(AnnouncementKeys), RoundInputs())

    def can_announce(self, state: S, event: Announcement) -> bool:
        """Whether `read_notice` could have yielded it."""
        return True

    def opening_faults(self, play: Play) -> Iterable[Discrepancy]:
        """What no setup would have stated."""
        return ()

    @abstractmethod
    def input_faults(self, before: S, play: Play, replaced: Play | None) -> Iterable[Discrepancy]:
        """What no intake would have written, such as an order that is not what its text says."""

    def could_be_idle(self, before: S, events: Sequence[Event]) -> bool:
        """The part of `is_idle` that needs no copy of the state."""
        return False

    def is_idle(self, before: S, events: Sequence[Event], after: S) -> bool:
        """Whether a round does nothing but bring on the next round's dice."""
        return False

    def quoted(self, play: Play) -> str:
        """What a retraction says of the play that it takes back."""
        return ""

    def sheet_hashes(self, play: Play) -> list[str]:
        """Those that its gazette and its receipts print."""
        return []

    def faces_typed(self, play: Play) -> int:
        """How many dice were rolled by hand, and given within another input."""
        return 0

    def misfit(self, command: str) -> PitbookError:
        misfit = PitbookError(f"`{command}` does not fit this campaign's game, {self.name}.")
        return misfit.remedied_by(self.HOW_TO_PLAY)
