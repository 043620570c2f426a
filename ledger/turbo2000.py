"""Turbo 2000, put together from its layers."""

from events.codec import Codec
from events.turbo2000 import EVENTS
from events.turbo2000.master import MasterAct
from events.turbo2000.orders import DeskAct
from ledger.game import Game, on_use
from projections.state.turbo2000 import FOLD

GAME = Game(
    name="turbo2000",
    codec=Codec(EVENTS),
    fold=FOLD,
    deciders={1: on_use("ledger.rules.turbo2000.round", "decide_round")},
    read_setup=on_use("ledger.intake.turbo2000.opening", "read_setup"),
    desk=on_use("ledger.desk.desk", "OrderDesk"),
    gazette=on_use("projections.reports.turbo2000.gazette", "gazette"),
    paper=on_use("projections.paper.turbo2000.gazette", "paper"),
    site=on_use("projections.paper.turbo2000.site", "site"),
    standings=on_use("projections.reports.turbo2000.standings", "standings"),
    house_rules=on_use("projections.reports.turbo2000.house_rules", "house_rules"),
    snapshot=on_use("projections.reports.turbo2000.listing", "snapshot"),
    explain=on_use("projections.reports.turbo2000.explanation", "explain"),
    input_faults=on_use("ledger.audit.turbo2000_sheets", "wrong_hashes"),
    sums=on_use("ledger.audit.turbo2000_sums", "discrepancies"),
    discretion=(MasterAct, DeskAct),
    difference=on_use("projections.reports.turbo2000.difference", "Difference"),
    simulate=on_use("ledger.computer_teams.season", "simulate"),
)
