"""The screen "Disputes": the audit, asking why, and putting a past round right."""

from cli.ui.screens.disputes import audit, correcting, deciding, why
from cli.ui.screens.disputes.blueprint import screen

__all__ = ["audit", "correcting", "deciding", "screen", "why"]
