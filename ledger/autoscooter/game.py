"""Autoscooter, put together from its layers."""

from dataclasses import replace
from typing import TYPE_CHECKING

from events.autoscooter import EVENTS, NAME_FIELDS, OPENING_EVENTS
from ledger.autoscooter.rules.rulebook import RULEBOOK
from ledger.autoscooter.verbs import GRAMMAR
from ledger.core.game import RoundInputs
from ledger.files.given import GivenFile
from ledger.tabletop.game import TableGame, TableVersion, table_codec
from ledger.tabletop.outlook import Outlook
from projections.autoscooter import SQL
from projections.autoscooter.scene import scene
from projections.autoscooter.state import FOLD, State
from projections.autoscooter.wording import AutoscooterWording, AutoscooterWording2
from projections.core.wording import Wording

if TYPE_CHECKING:
    from ledger.files.toml_file import TomlTable
    from ledger.tabletop.seat_views import SeatViews
    from projections.tabletop.staging import Staging


class Autoscooter(TableGame[State]):
    def outlook(self, state: State, say: Wording) -> Outlook:
        from ledger.autoscooter.outlook import outlook

        return outlook(state, say)

    def staging(self) -> "type[Staging[State]]":
        from projections.autoscooter.replay import AutoscooterStaging

        return AutoscooterStaging

    def seat_views(self) -> "SeatViews[State]":
        from ledger.autoscooter.order_pad import OrderPads

        return OrderPads()

    def read_setup(self, file: GivenFile | None) -> RoundInputs:
        from ledger.autoscooter.setup import read_setup

        return read_setup(file)

    def setup_keys(self) -> "type[TomlTable]":
        from ledger.autoscooter.setup import Setup

        return Setup


VERSION_1 = TableVersion(
    wording=AutoscooterWording, grammar=GRAMMAR, rulebook=RULEBOOK, scene=scene
)
VERSION_2 = replace(VERSION_1, wording=AutoscooterWording2)
GAME = Autoscooter(
    name="autoscooter",
    codec=table_codec(EVENTS),
    fold=FOLD,
    versions={1: VERSION_1, 2: VERSION_2},
    sql=SQL,
    opening_events=OPENING_EVENTS,
    name_fields=NAME_FIELDS,
)
