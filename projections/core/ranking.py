"""Ranks with ties."""

from collections.abc import Mapping
from typing import NamedTuple

from events.names import name_key


class Ranked(NamedTuple):
    rank: int
    name: str
    score: int


def ranked(scores: Mapping[str, int]) -> list[Ranked]:
    """Ranks names by their scores, highest first.

    Those that are tied share a rank, and the next ranks stay empty: 1, 1, 3.
    """
    table: list[Ranked] = []
    names = sorted(scores, key=lambda name: (-scores[name], name_key(name)))
    for position, name in enumerate(names, 1):
        is_tied = bool(table) and table[-1].score == scores[name]
        rank = table[-1].rank if is_tied else position
        table.append(Ranked(rank, name, scores[name]))
    return table
