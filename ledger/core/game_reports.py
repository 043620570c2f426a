"""What a game shows of its campaign, beyond the gazettes that each rules version prints."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any, Generic

from events.errors import PitbookError
from projections.core.fold import S

if TYPE_CHECKING:
    from projections.core.archive import Archive
    from projections.core.editions import SiteContents
    from projections.core.plays import Play
    from projections.core.report import Report
    from projections.core.story import Question
    from projections.core.wording import Wording
    from projections.render.document import Site


class GameReports(ABC, Generic[S]):
    """A game's reports. Each method imports what it uses, so that a command starts quickly."""

    @abstractmethod
    def standings(self, state: S, say: Wording) -> Report: ...

    @abstractmethod
    def snapshot(self, state: S) -> dict[str, Any]:
        """Returns the state as plain data, for `Campaign.state`."""

    @abstractmethod
    def explain(self, before: S, play: Play, after: S, question: Question, say: Wording) -> Report:
        """Says why a round went as it did for whoever the question names."""

    @abstractmethod
    def site(self, contents: SiteContents[S], say: Wording) -> Site:
        """Lists the pages of the campaign's site."""

    @abstractmethod
    def archive(self, now: S, say: Wording) -> Archive[S]:
        """Returns the gazettes' titles and their paths on a site. `now` is the latest state."""

    @abstractmethod
    def no_such_round(self, typed: str, last: str, state: S) -> PitbookError:
        """Returns the refusal for somebody who has named a round that the log lacks."""
