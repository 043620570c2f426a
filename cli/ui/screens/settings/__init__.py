"""The screen "Settings"."""

from cli.ui.screens.settings import keeping, mailbox, overview, resuming, schedule, site
from cli.ui.screens.settings.blueprint import screen

__all__ = ["keeping", "mailbox", "overview", "resuming", "schedule", "screen", "site"]
