"""A table game whose results can also come from a spreadsheet, and be corrected there."""

from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import cast

from ledger.amendable import AmendableGame
from ledger.history import History
from ledger.tabletop.game import TableGame
from projections.reports.report import Report
from projections.state.fold import S
from projections.state.tabletop import T, TableState
from projections.wording import Wording


class League(TableGame[T], AmendableGame[T]):
    """`Campaign` documents these."""

    KIND = "league"

    @abstractmethod
    def import_results(self, history: History[T], path: Path, reason: str | None) -> Report: ...

    @abstractmethod
    def grid(self, state: T, names: Sequence[str], say: Wording) -> Report: ...


def as_league(history: History[S], command: str) -> tuple[League[TableState], History[TableState]]:
    if not isinstance(game := history.game, League):
        raise game.misfit(command)
    return game, cast(History[TableState], history)
