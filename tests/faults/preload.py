"""Imported once by the server that forks the processes, so that each starts at once."""

import filelock  # noqa: F401

import ledger.audit.amend
import ledger.intake.turbo2000.master_sheet
import ledger.intake.turbo2000.opening
import ledger.rules.turbo2000.round
import ledger.turbo2000.desk.desk
import ledger.turbo2000.sums
import projections.reports.turbo2000.difference  # noqa: F401
import tests.faults.injection  # noqa: F401
from ledger.games.turbo2000 import GAME
from projections.wording import catalogue

for area in ("gazette", "term", "desk", "event"):
    catalogue(GAME.version(1).wording.shelves, area)
del ledger
