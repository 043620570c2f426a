"""Autoscooter's own part of the screen "Table"."""

from cli.ui.screens.table.panel import Panel


def panel() -> Panel | None:
    return None
