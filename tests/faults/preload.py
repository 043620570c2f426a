"""Loads code and wording in the server that forks the tests' processes, so each starts at once."""

import filelock  # noqa: F401

import ledger.audit.amend
import ledger.turbo2000.desk.desk
import ledger.turbo2000.rules.round
import ledger.turbo2000.setup.master_sheet
import ledger.turbo2000.setup.opening
import ledger.turbo2000.sums
import projections.turbo2000.reports.difference  # noqa: F401
import tests.faults.injection  # noqa: F401
from ledger.turbo2000.game import GAME
from projections.core.wording import catalogue

for area in ("gazette", "term", "desk", "event"):
    catalogue(GAME.version(1).wording.folders, area)
del ledger
