"""Turbo 2000, put together from its layers. What is slow to import is imported on use."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from events.codec import Codec
from events.turbo2000 import EVENTS
from ledger.game import Desk, Game, Paperwork
from ledger.rules.turbo2000.round import decide_round
from ledger.store.private import Private
from projections.reports.turbo2000.gazette import gazette
from projections.reports.turbo2000.house_rules import house_rules
from projections.reports.turbo2000.listing import snapshot
from projections.reports.turbo2000.standings import standings
from projections.state.turbo2000 import FOLD

if TYPE_CHECKING:
    from ledger.history import History


def _read_setup(path: Path | None) -> Paperwork:
    from ledger.intake.turbo2000.opening import read_setup

    return read_setup(path)


def _desk(history: "History", private: Private) -> Desk:
    from ledger.desk.desk import OrderDesk

    return OrderDesk(history, private)


def _simulate(*arguments: Any) -> None:
    from ledger.computer_teams.season import simulate

    simulate(*arguments)


GAME = Game(
    name="turbo2000",
    codec=Codec(EVENTS),
    fold=FOLD,
    deciders={1: decide_round},
    read_setup=_read_setup,
    desk=_desk,
    gazette=gazette,
    standings=standings,
    house_rules=house_rules,
    snapshot=snapshot,
    simulate=_simulate,
)
