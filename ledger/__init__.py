"""Pitbook's public API is the names below; see docs/python-api.md. All else is private."""

from events.errors import CampaignChangedError, FileFault, PitbookError
from ledger.campaign import Campaign
from ledger.core.progress import CancelledError, Progress
from projections.core.report import Report, Table

__all__ = [
    "Campaign",
    "CampaignChangedError",
    "CancelledError",
    "FileFault",
    "PitbookError",
    "Progress",
    "Report",
    "Table",
]
