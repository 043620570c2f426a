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
    """How one player or team has done over all matches."""

    matches: int = 0
    wins: int = 0
    score: int = 0


class TableState(CampaignState):
    """What any table game knows. `match` is the one being played or, if none is, the last."""

    dice: DiceMode = "seed"
    action: str = ""
    match: str = ""
    playing: bool = False
    # By match: the action that began it, that ended it with a result, or that abandoned it.
    openings: dict[str, str] = {}
    endings: dict[str, str] = {}
    abandoned: dict[str, str] = {}
    result: tuple[Score, ...] = ()
    tallies: dict[str, Tally] = {}

    def span_of(self, name: str) -> tuple[str, str] | None:
        """Returns a match's first and last action so far, or None if there is no such match."""
        if name not in self.openings:
            return None
        if self.playing and name == self.match:
            return self.openings[name], self.action
        last_actions = self.abandoned | self.endings
        return self.openings[name], last_actions[name]

    @property
    def next_match(self) -> str:
        """The name that the next match will get: m1, m2 and so on."""
        return f"m{len(self.openings) + 1}"


T = TypeVar("T", bound=TableState)


def _table_laid(state: TableState, event: TableLaid) -> None:
    state.dice = event.dice


def _rules_announced(state: TableState, event: RulesAnnounced) -> None:
    state.rules = replace(state.rules, **event.changes)


def _round_opened(state: TableState, event: RoundOpened) -> None:
    state.action = event.round


def _match_opened(state: TableState, event: MatchOpened) -> None:
    state.match = event.match
    state.playing = True
    state.result = ()
    state.openings[event.match] = state.action


def _match_closed(state: TableState, event: MatchClosed) -> None:
    state.playing = False
    state.result = event.scores
    state.endings[event.match] = state.action
    for score in event.scores:
        tally = state.tallies.setdefault(score.name, Tally())
        tally.matches += 1
        if score.rank == 1:
            tally.wins += 1
        tally.score += score.score


def _match_abandoned(state: TableState, event: MatchAbandoned) -> None:
    state.playing = False
    state.abandoned[event.match] = state.action


def table_fold(state_type: type[T], recorders: Recorders[T]) -> Fold[T]:
    """Returns a game's fold: its recorders, together with those that all table games share."""
    shared: Recorders[T] = {
        TableLaid: _table_laid,
        RulesAnnounced: _rules_announced,
        RoundOpened: _round_opened,
        MatchOpened: _match_opened,
        MatchClosed: _match_closed,
        MatchAbandoned: _match_abandoned,
    }
    return Fold(state_type, shared, recorders)
