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
    """One play in the log. `load` gives the state before it, the play, and the state after."""

    round: str
    number: int
    # How many its round has. The last is in force.
    editions: int
    key: str
    load: Callable[[], tuple[S, Play, S]]
    # These go by the rules version that it was played by.
    wording: Callable[[], Wording]
    gazette: Callable[[], Report]
    paper: Callable[[], Page]


class SiteContents(NamedTuple, Generic[S]):
    # Of every round in force, round by round.
    editions: Sequence[Edition[S]]
    # The state that the open round starts from, and what has been announced for that round.
    now: S
    announced: Sequence[Announcement]
    # That of the log's last commit.
    seal: str
