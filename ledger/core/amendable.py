"""A game whose past rounds can be played again with other inputs."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Protocol, TypeVar

from ledger.core.game import Game, RoundInputs
from projections.core.fold import CampaignState, S

if TYPE_CHECKING:
    from events.base import Event
    from events.common import Derived
    from ledger.core.history import History
    from ledger.files.faults import RefusalError
    from ledger.files.given import GivenFile
    from ledger.mail.submission import Submission
    from projections.core.plays import Play
    from projections.core.report import Report
    from projections.core.wording import Wording

S_contra = TypeVar("S_contra", bound=CampaignState, contravariant=True)


class Correction(NamedTuple):
    """What an amendment changes in a round's inputs. A submission may name a later round."""

    round: str
    submissions: Sequence[Submission | RefusalError]
    # The teams whose sheets are taken out of the round.
    without: Sequence[str]
    master: GivenFile | None
    dice: GivenFile | None
    refit: bool = False
    # The round that all the sheets are taken for, whichever they name. `reason` says why.
    as_round: str | None = None
    reason: str = ""
    # By team, the text that takes the place of all its sheets in the round.
    edited: Mapping[str, str] = {}


class Difference(Protocol[S_contra]):
    """Who gains and who loses by an amendment. `add_round` is given each replayed round in turn."""

    @property
    def lines_lost(self) -> int:
        """How many lines of sheets are rejected that were not before."""

    def add_round(self, old: Play, new: Play) -> None: ...
    def report(self, old: S_contra, new: S_contra) -> Report: ...
    def compensation(self, old: S_contra, new: S_contra, reason: str) -> str:
        """Returns a game master's sheet for the open round, in place of the amendment.

        It makes up for what differs between the `old` state and the corrected `new` one.
        """

    def compensation_keys(self, old: S_contra, new: S_contra, reason: str) -> dict[str, Any]:
        """Returns what the sheet of `compensation` holds, as a dict."""


class AmendableGame(Game[S]):
    # Whether each corrected round of an amendment gets its own note. If not, the note of the
    # first corrected round names them all.
    NOTES_EACH_CORRECTION: ClassVar[bool] = False
    CAN_REFIT: ClassVar[bool] = False

    @abstractmethod
    def corrected(
        self, history: History[S], play: Play, before: S, correction: Correction
    ) -> RoundInputs:
        """Returns the inputs that a past round should have had."""

    @abstractmethod
    def difference(self, say: Wording) -> Difference[S]: ...

    def also_corrected(self, history: History[S], correction: Correction) -> list[str]:
        """Lists the later rounds that the correction's sheets are for."""
        return []

    def derived_inputs(self, old: Play, inputs: Sequence[Event], *, refit: bool) -> list[Derived]:
        """Returns the extra inputs of a round's new edition that follow from its `old` play.

        The lines that may be refitted are an example. `inputs` are the new edition's other inputs.
        """
        return []

    def require_master_accepted(
        self, events: Sequence[Event], sheet: GivenFile, say: Wording
    ) -> None:
        """Raises if the rules have rejected a line of the game master's own sheet."""


def as_amendable(game: Game[S], command: str) -> AmendableGame[S]:
    """Returns the game if its rounds can be amended, and otherwise refuses the command."""
    if not isinstance(game, AmendableGame):
        raise game.misfit(command)
    return game
