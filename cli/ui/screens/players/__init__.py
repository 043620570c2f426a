"""The screen "Players". Importing a module adds its addresses to the screen."""

from cli.ui.screens.players import drafts, erasing, letters, newcomers, teams, writing
from cli.ui.screens.players.blueprint import screen

__all__ = ["drafts", "erasing", "letters", "newcomers", "screen", "teams", "writing"]
