"""The screen "History": standings, money, questions and exports."""

from cli.ui.screens.history import exports, money, questions, standings
from cli.ui.screens.history.blueprint import screen

__all__ = ["exports", "money", "questions", "screen", "standings"]
