"""The screen "Inbox"."""

from cli.ui.screens.inbox import entering, handing_in, listing, mails, waiting
from cli.ui.screens.inbox.blueprint import screen

__all__ = ["entering", "handing_in", "listing", "mails", "screen", "waiting"]
