"""The replay of just the round whose secret orders were revealed last."""

from itertools import chain
from typing import Any

from msgspec import to_builtins

from ledger.core.history import History
from ledger.core.play_ref import PlayRef
from ledger.tabletop.game import TableGame
from projections.replay.page import player_words
from projections.tabletop.replay import ReplayMaker
from projections.tabletop.state import T
from projections.tools.pages import script_words


def reveal(game: TableGame[T], history: History[T], lang: str | None) -> dict[str, Any] | None:
    """Returns the last action's replay with its words, or None unless that revealed orders."""
    return _reveal_in(history.last, game, history, lang)


def reveals(
    game: TableGame[T], history: History[T], after: int | None, lang: str | None
) -> list[dict[str, Any]]:
    """Returns the latest match's reveals after an action, in order, and in any case its last."""
    state = history.state()
    span = state.span_of(state.match)
    if span is None or game.seat_views() is None:
        return []
    found: list[dict[str, Any]] = []
    for ref in chain([history.last], history.last.lineage()):
        is_known = after is None or int(ref.round) <= after
        if ref.round == span[0] or (found and is_known):
            break
        if revealed := _reveal_in(ref, game, history, lang):
            found.append(revealed)
    return found[::-1]


def _reveal_in(
    ref: PlayRef, game: TableGame[T], history: History[T], lang: str | None
) -> dict[str, Any] | None:
    secrets = game.version(history.rules_version(ref)).rulebook.secrets
    staging = game.staging()
    if not secrets or not staging:
        return None
    before, play, after = history.load(ref)
    if not play.first(type(secrets.reveal)):
        return None
    say = history.wording(lang, ref)
    maker = ReplayMaker(staging(after, say), game.fold, explained_rules=())
    return {
        "round": play.round,
        "replay": to_builtins(maker.reveal(before, play)),
        "words": player_words(say) | script_words(say, "reveal.live"),
    }
