"""Folds, plays, wording, and the reports of every game. Knows no game."""
