"""A game whose past rounds can be played again with other inputs."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeVar

from ledger.core.game import Game, RoundInputs
from projections.core.fold import CampaignState, S

if TYPE_CHECKING:
    from events.base import Event
    from ledger.core.history import History
    from ledger.files.faults import RefusalError
    from ledger.files.given import GivenFile
    from ledger.mail.submission import Submission
    from projections.core.plays import Play
    from projections.core.report import Report
    from projections.core.wording import Wording

S_contra = TypeVar("S_contra", bound=CampaignState, contravariant=True)


class Correction(NamedTuple):
    """What an amendment changes in a round's inputs."""

    submissions: Sequence[Submission | RefusalError]
    without: Sequence[str]
    master: GivenFile | None
    dice: GivenFile | None


class Difference(Protocol[S_contra]):
    """Who gains and who loses by an amendment. It is shown one round after another."""

    def add_round(self, old: Play, new: Play) -> None: ...
    def report(self, old: S_contra, new: S_contra) -> Report: ...
    def compensation(self, old: S_contra, new: S_contra, reason: str) -> str:
        """The game master's sheet that would make up for it in the open round."""


class AmendableGame(Game[S]):
    @abstractmethod
    def corrected(
        self, history: History[S], play: Play, before: S, correction: Correction
    ) -> RoundInputs:
        """The inputs that a past round should have had."""

    @abstractmethod
    def difference(self, say: Wording) -> Difference[S]: ...

    def require_master_accepted(
        self, events: Sequence[Event], sheet: GivenFile, say: Wording
    ) -> None:
        """Raises if the rules have rejected a line of the game master's own sheet."""


def as_amendable(game: Game[S], command: str) -> AmendableGame[S]:
    if not isinstance(game, AmendableGame):
        raise game.misfit(command)
    return game
