"""The league's own part of the screen "Table". A running race has the shared controls."""

from cli.ui.screens.table.panel import Panel


def panel() -> Panel | None:
    return None
