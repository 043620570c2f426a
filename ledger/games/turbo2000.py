"""Turbo 2000, put together from its layers."""

from events.codec import Codec
from events.common import BY_MAIL
from events.turbo2000 import EVENTS, TEAM_FIELDS
from events.turbo2000.master import MasterAct
from events.turbo2000.orders import DeskAct
from ledger.game import Amending, ByMail, Game, on_use
from projections.state.turbo2000 import FOLD

GAME = Game(
    name="turbo2000",
    shelves=("turbo2000",),
    codec=Codec([*BY_MAIL, *EVENTS]),
    fold=FOLD,
    deciders={1: on_use("ledger.rules.turbo2000.round", "decide_round")},
    read_setup=on_use("ledger.intake.turbo2000.opening", "read_setup"),
    gazette=on_use("projections.reports.turbo2000.gazette", "gazette"),
    paper=on_use("projections.paper.turbo2000.gazette", "paper"),
    site=on_use("projections.paper.turbo2000.site", "site"),
    standings=on_use("projections.reports.turbo2000.standings", "standings"),
    name_fields=TEAM_FIELDS,
    snapshot=on_use("projections.reports.turbo2000.listing", "snapshot"),
    explain=on_use("projections.reports.turbo2000.explanation", "explain"),
    input_faults=on_use("ledger.turbo2000.sheet_hashes", "wrong_hashes"),
    sums=on_use("ledger.turbo2000.sums", "discrepancies"),
    discretion=(MasterAct, DeskAct),
    by_mail=ByMail(
        desk=on_use("ledger.turbo2000.desk.desk", "OrderDesk"),
        simulate=on_use("ledger.turbo2000.computer_teams.season", "simulate"),
        cash=on_use("projections.reports.turbo2000.listing", "cash"),
    ),
    amending=Amending(
        corrected=on_use("ledger.turbo2000.desk.past_sheets", "corrected"),
        difference=on_use("projections.reports.turbo2000.difference", "Difference"),
    ),
)
