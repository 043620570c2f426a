"""Each game is a module here, imported only when a campaign plays it."""

from importlib import import_module
from typing import Any

from events.errors import PitbookError
from events.games import GAMES
from ledger.game import Game


def game_named(name: str) -> Game[Any]:
    if name not in GAMES:
        raise PitbookError(f"This Pitbook has no game {name!r}. It plays: {', '.join(GAMES)}.")
    game: Game[Any] = import_module(f"{__name__}.{name.replace('-', '_')}").GAME
    return game
