"""A game whose past rounds can be played again with other inputs."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar, NamedTuple, Protocol, TypeVar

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
    without: Sequence[str]
    master: GivenFile | None
    dice: GivenFile | None
    refit: bool = False
    # It overrules the round that the sheets name, for this `reason`.
    as_round: str | None = None
    reason: str = ""


class Difference(Protocol[S_contra]):
    """Who gains and who loses by an amendment. It is shown one round after another."""

    @property
    def lines_lost(self) -> int:
        """How many are newly rejected."""

    def add_round(self, old: Play, new: Play) -> None: ...
    def report(self, old: S_contra, new: S_contra) -> Report: ...
    def compensation(self, old: S_contra, new: S_contra, reason: str) -> str:
        """The game master's sheet that would make up for it in the open round."""


class AmendableGame(Game[S]):
    # Whether each corrected round of an amendment has a note of its own. Else the first names all.
    NOTES_EACH_CORRECTION: ClassVar[bool] = False
    CAN_REFIT: ClassVar[bool] = False

    @abstractmethod
    def corrected(
        self, history: History[S], play: Play, before: S, correction: Correction
    ) -> RoundInputs:
        """The inputs that a past round should have had."""

    @abstractmethod
    def difference(self, say: Wording) -> Difference[S]: ...

    def also_corrected(self, history: History[S], correction: Correction) -> list[str]:
        """The later rounds that its submissions are for."""
        return []

    def derived_inputs(self, old: Play, inputs: Sequence[Event], *, refit: bool) -> list[Derived]:
        """They go last among the inputs with which `old` is played again."""
        return []

    def require_master_accepted(
        self, events: Sequence[Event], sheet: GivenFile, say: Wording
    ) -> None:
        """Raises if the rules have rejected a line of the game master's own sheet."""


def as_amendable(game: Game[S], command: str) -> AmendableGame[S]:
    if not isinstance(game, AmendableGame):
        raise game.misfit(command)
    return game
