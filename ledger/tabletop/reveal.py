"""The replay of just the round whose secret orders were revealed last."""

from typing import Any

from msgspec import to_builtins

from ledger.core.history import History
from ledger.tabletop.game import TableGame
from projections.replay.page import player_words
from projections.tabletop.replay import ReplayMaker
from projections.tabletop.state import T
from projections.tools.pages import script_words


def reveal(game: TableGame[T], history: History[T], lang: str | None) -> dict[str, Any] | None:
    """Returns the last action's replay with its words, or None unless that revealed orders."""
    secrets = game.version(history.rules_version(history.last)).rulebook.secrets
    staging = game.staging()
    if not secrets or not staging:
        return None
    before, play, after = history.load(history.last)
    if not play.first(type(secrets.reveal)):
        return None
    say = history.wording(lang, history.last)
    maker = ReplayMaker(staging(after, say), game.fold, explained_rules=())
    return {
        "round": play.round,
        "replay": to_builtins(maker.reveal(before, play)),
        "words": player_words(say) | script_words(say, "reveal.live"),
    }
