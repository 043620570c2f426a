"""Replays: a race or a match on a page, step by step. Knows no game."""
