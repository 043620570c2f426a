"""The one place that knows every game. Each is imported only when a campaign plays it."""

from functools import cache
from typing import Any, cast

from events.errors import NewerPitbookError
from events.games import GAMES
from ledger.core.game import Game
from projections.core.fold import CampaignState
from projections.core.wording.errors import error_for


@cache
def game_named(name: str) -> Game[CampaignState]:
    """Returns that game, typed so that generic code sees only what every game's state has."""
    game: Any
    match name:
        case "turbo2000":
            from ledger.turbo2000 import game as turbo2000

            game = turbo2000.GAME
        case "formula-de":
            from ledger.formula_de import game as formula_de

            game = formula_de.GAME
        case "stokk-kar":
            from ledger.stokk_kar import game as stokk_kar

            game = stokk_kar.GAME
        case "autoscooter":
            from ledger.autoscooter import game as autoscooter

            game = autoscooter.GAME
        case "wide-turns":
            from ledger.wide_turns import game as wide_turns

            game = wide_turns.GAME
        case _:
            known = ", ".join(GAMES)
            raise error_for(
                "campaign.unknown_game", NewerPitbookError, name=repr(name), known=known
            )
    return cast(Game[CampaignState], game)
