"""The screen "Gazette": the game master's sheet for the open round, and all gazettes so far."""

from cli.ui.screens.gazette import (
    beacon,
    editorial,
    entries,
    mending,
    race,
    reading,
    rules,
    watching,
)
from cli.ui.screens.gazette.blueprint import screen

__all__ = [
    "beacon",
    "editorial",
    "entries",
    "mending",
    "race",
    "reading",
    "rules",
    "screen",
    "watching",
]
