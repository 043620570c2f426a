"""The screen "Table", at which a table game is played and a league is kept."""

from cli.ui.screens.table import (
    correcting,
    files,
    phones,
    playing,
    showing,
    sponsors,
    spreadsheet,
    watching,
)
from cli.ui.screens.table.blueprint import screen

__all__ = [
    "correcting",
    "files",
    "phones",
    "playing",
    "screen",
    "showing",
    "sponsors",
    "spreadsheet",
    "watching",
]
