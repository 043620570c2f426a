"""The state that every table game has: its matches, and how they added up."""

from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from events.common import RoundOpened
from events.tabletop import (
    DiceMode,
    MatchAbandoned,
    MatchClosed,
    MatchOpened,
    RulesAnnounced,
    Score,
    TableLaid,
)
from projections.core.fold import CampaignState, Fold, Recorders


class Tally(Struct):
    matches: int = 0
    wins: int = 0
    score: int = 0


class TableState(CampaignState):
    """`match` is the one being played or, if none is, the last."""

    dice: DiceMode = "seed"
    action: str = ""
    match: str = ""
    playing: bool = False
    # By match, the action in which it began, and that in which it ended with a result or without.
    openings: dict[str, str] = {}
    endings: dict[str, str] = {}
    abandoned: dict[str, str] = {}
    result: tuple[Score, ...] = ()
    tallies: dict[str, Tally] = {}

    def span_of(self, name: str) -> tuple[str, str] | None:
        if name not in self.openings:
            return None
        running = self.playing and name == self.match
        last = self.action if running else (self.abandoned | self.endings)[name]
        return self.openings[name], last

    @property
    def next_match(self) -> str:
        return f"m{len(self.openings) + 1}"


T = TypeVar("T", bound=TableState)


def _laid(state: TableState, event: TableLaid) -> None:
    state.dice = event.dice


def _rules_announced(state: TableState, event: RulesAnnounced) -> None:
    state.rules = replace(state.rules, **event.changes)


def _round_opened(state: TableState, event: RoundOpened) -> None:
    state.action = event.round


def _opened(state: TableState, event: MatchOpened) -> None:
    state.match, state.playing, state.result = event.match, True, ()
    state.openings[event.match] = state.action


def _closed(state: TableState, event: MatchClosed) -> None:
    state.playing, state.result = False, event.scores
    state.endings[event.match] = state.action
    for score in event.scores:
        tally = state.tallies.setdefault(score.name, Tally())
        tally.matches += 1
        tally.wins += score.rank == 1
        tally.score += score.score


def _abandoned(state: TableState, event: MatchAbandoned) -> None:
    state.playing, state.abandoned[event.match] = False, state.action


def table_fold(state_type: type[T], recorders: Recorders[T]) -> Fold[T]:
    shared: Recorders[T] = {
        TableLaid: _laid,
        RulesAnnounced: _rules_announced,
        RoundOpened: _round_opened,
        MatchOpened: _opened,
        MatchClosed: _closed,
        MatchAbandoned: _abandoned,
    }
    return Fold(state_type, shared, recorders)
