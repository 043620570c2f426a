"""The screen "Round"."""

from cli.ui.screens.round import announcing, mailbox, overview, playing
from cli.ui.screens.round.blueprint import screen

__all__ = ["announcing", "mailbox", "overview", "playing", "screen"]
