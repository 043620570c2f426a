"""The events that all table games share. In those, each action is a round of its own."""

import sys
from typing import Literal

from events.base import Input, Outcome, Term, events_in
from events.common import LastingAnnouncement

DiceMode = Literal["seed", "table"]
SETUP = "setup"


class Action(Input, frozen=True, kw_only=True):
    """A line as it was typed, and in its other fields as it was understood.

    `faces` were rolled at the table. They stand for the action's first dice.
    """

    text: str = ""
    faces: tuple[int, ...] = ()


class Abandon(Action, frozen=True, tag="act.abandon"):
    pass


class Afterthought(Action, frozen=True):
    """A line that asks for another action to be added to an earlier round. It is never logged."""


class RulesAnnounced(LastingAnnouncement, frozen=True, tag="rules.announced"):
    changes: dict[str, bool | int | str | tuple[int, ...]]
    reason: str


class Detail(Outcome, frozen=True):
    """An outcome that is only bookkeeping. `log` and `explain` tell it, but not the commentary."""


class TableLaid(Input, frozen=True, tag="table.laid"):
    dice: DiceMode


class MatchOpened(Outcome, frozen=True, tag="match.opened"):
    match: str


class Score(Term, frozen=True):
    name: str
    rank: int
    score: int


class MatchClosed(Outcome, frozen=True, tag="match.closed"):
    """A match is over, and rank 1 has won. A game with standings of its own gives no scores."""

    match: str
    scores: tuple[Score, ...] = ()


class MatchAbandoned(Outcome, frozen=True, tag="match.abandoned"):
    match: str


EVENTS = events_in(sys.modules[__name__])
