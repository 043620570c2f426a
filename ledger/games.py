"""The registry of games. Each is imported only when a campaign plays it."""

from collections.abc import Callable
from typing import Any

from events.errors import PitbookError
from ledger.game import Game

DEFAULT_GAME = "turbo2000"


def _turbo2000() -> Game[Any]:
    from ledger.turbo2000 import GAME

    return GAME


GAMES: dict[str, Callable[[], Game[Any]]] = {"turbo2000": _turbo2000}


def game_named(name: str) -> Game[Any]:
    if name not in GAMES:
        raise PitbookError(f"This Pitbook has no game {name!r}. It plays: {', '.join(GAMES)}.")
    return GAMES[name]()
