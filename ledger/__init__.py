"""Pitbook's public API is the names below; see docs/python-api.md. All else is private."""

from events.errors import FileFault, PitbookError
from ledger.campaign import Campaign
from ledger.core.progress import CancelledError, Progress
from projections.core.report import Report, Table

__all__ = ["Campaign", "CancelledError", "FileFault", "PitbookError", "Progress", "Report", "Table"]
