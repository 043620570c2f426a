"""The league's own part of the screen "Table". A running race has the shared controls."""

from cli.ui.screens.table.panel import Panel
from cli.ui.screens.table.race_night import race_night_panel


def panel() -> Panel | None:
    return race_night_panel()
