"""Ranks with ties."""

from collections.abc import Mapping
from typing import NamedTuple

from events.names import name_key


class Ranked(NamedTuple):
    rank: int
    name: str
    score: int


def ranked(scores: Mapping[str, int]) -> list[Ranked]:
    """Highest first. Those tied share a rank, and the next ranks stay empty: 1, 1, 3."""
    table: list[Ranked] = []
    for name, score in sorted(scores.items(), key=lambda item: (-item[1], name_key(item[0]))):
        tied = table and table[-1].score == score
        table.append(Ranked(table[-1].rank if tied else len(table) + 1, name, score))
    return table
