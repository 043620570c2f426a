"""What the keys of the game master's files mean."""

from typing import Any

from events.errors import PitbookError
from events.games import DEFAULT_GAME
from ledger.games import game_named


class Describing:
    @staticmethod
    def keys(file: str, *, game: str = DEFAULT_GAME, lang: str = "en") -> list[dict[str, Any]]:
        """Lists the keys that a game's "setup", "master", "notice" or "post" file can have."""
        models = game_named(game).toml_files()
        if file not in models:
            raise PitbookError(f"{game} has no file {file!r}. It has: {', '.join(models)}.")
        return [{"name": name} for name in models[file].model_fields]
