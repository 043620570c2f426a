"""The screen "Table", at which a table game is played and a league is kept."""

from cli.ui.screens.table import files, playing, showing, sponsors, spreadsheet, watching
from cli.ui.screens.table.blueprint import screen

__all__ = ["files", "playing", "screen", "showing", "sponsors", "spreadsheet", "watching"]
