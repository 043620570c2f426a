"""What a game's site is made from."""

from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple

from events.common import Announcement
from projections.core.fold import S
from projections.core.plays import Play
from projections.core.report import Report
from projections.core.wording import Wording
from projections.render.document import Page


class Edition(NamedTuple, Generic[S]):
    """One play of a round, as a site needs it. Its functions read the log only when called."""

    round: str
    number: int
    # How many editions its round has. The last is in force.
    editions: int
    # This identifies the play in the log. While it stays the same, the play's pages can be reused.
    key: str
    # This returns the state before the play, the play, and the state after it.
    load: Callable[[], tuple[S, Play, S]]
    # These give the round's wording, and its gazette as text and as a page. All three follow the
    # rules version that the round was played by.
    wording: Callable[[], Wording]
    gazette: Callable[[], Report]
    paper: Callable[[], Page]
    # This returns the play alone, which is quicker than `load`.
    play: Callable[[], Play]


class EditionPair(NamedTuple, Generic[S]):
    """An edition that an amendment has made, beside the one that it has replaced."""

    old: Edition[S]
    new: Edition[S]


class LoggedAmendment(NamedTuple, Generic[S]):
    """One commit that has played rounds again. It has a pair for each round, in their order."""

    commit: int
    pairs: Sequence[EditionPair[S]]

    @property
    def anchor(self) -> str:
        """The id of this amendment's section, on each page that tells of it."""
        return f"correction-{self.commit}"


class SiteContents(NamedTuple, Generic[S]):
    """All that a game needs to make its site."""

    # All editions of every round in force, round by round.
    editions: Sequence[Edition[S]]
    # The state that the open round starts from, and what has been announced for that round.
    now: S
    announced: Sequence[Announcement]
    # The seal of the log's last commit.
    seal: str
    # All amendments, oldest first. An undo may since have taken some of their rounds back.
    amendments: Sequence[LoggedAmendment[S]] = ()
    # Whether the site has the tools that run in a browser, to which a game may add pages.
    has_tools: bool = False
    # All editions of the rounds that an undo has taken back.
    undone: Sequence[Edition[S]] = ()
