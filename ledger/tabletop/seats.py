"""The operations for one player alone, who may see and change only his own secret orders."""

from collections.abc import Sequence
from typing import Any, Generic

from msgspec.structs import asdict

from events.errors import CampaignChangedError
from ledger.core.history import History
from ledger.core.writer import Writer
from ledger.store.private import Private
from ledger.tabletop.game import TableGame
from ledger.tabletop.grammar import clean
from ledger.tabletop.session import Session
from projections.tabletop.state import T


class Seats(Generic[T]):
    """The seats of the latest match, as they stand now. It refuses a game without secret orders."""

    def __init__(
        self, game: TableGame[T], history: History[T], private: Private, lang: str | None
    ) -> None:
        self._session = Session(game, history, private, lang)
        self._say = self._session.say
        secrets = self._session.version.rulebook.secrets
        views = game.seat_views()
        if not secrets or not views:
            raise self._say.refusal("seat.no_secret_orders")
        self._secrets = secrets
        self._views = views

    def overview(self) -> dict[str, Any]:
        """Returns what everybody may know: the table, the players, and who is still missing."""
        state = self._session.state
        missing = {self._secrets.owner(state, key) for key in self._session.missing_orders()}
        players = self._views.players(state)
        return {
            "round": state.open_round,
            "match": state.match,
            "playing": state.playing,
            "players": [{"name": name, **facts} for name, facts in players.items()],
            "missing": [name for name in players if name in missing],
            "result": [asdict(score) for score in state.result],
            **self._views.table(state, self._say),
        }

    def pad(self, player: str, *, covered: bool) -> dict[str, Any]:
        """Returns the overview, with what the player can order and what he has ordered.

        If the pad is `covered`, it says only which of his orders are waiting.
        """
        waiting = {self._secrets.key(order): order for order in self._session.waiting_orders}
        keys = self._keys_of(player)
        shown_orders = {key: None if covered else waiting.get(key) for key in keys}
        pad = self._views.pad(self._session.state, shown_orders, self._say)
        given = [key for key in keys if key in waiting]
        return self.overview() | {"player": player, "given": given} | pad

    def give(self, writer: Writer[T], player: str, lines: Sequence[str], round: str) -> None:
        """Lets a player's orders wait, or refuses them all. The last one wanted plays the round."""
        self._require_open(round)
        lines_by_key = {self._own_key(player, clean(line)): clean(line) for line in lines}
        if not lines_by_key:
            raise self._say.refusal("seat.not_an_order")
        with self._session.playing(writer) as batch:
            # His changed orders go first, or the round could be played before they are in.
            self._drop_orders(list(lines_by_key))
            for line in lines_by_key.values():
                with self._session.wording_refusals(line):
                    self._session.play(line, batch)

    def withdraw(self, writer: Writer[T], player: str, key: str, round: str) -> None:
        """Takes back one of a player's orders. It does nothing if that order is not waiting."""
        self._require_open(round)
        self._require_own(player, key)
        with self._session.playing(writer):
            self._drop_orders([key])

    def _drop_orders(self, keys: Sequence[str]) -> None:
        waiting = self._session.waiting_orders
        kept_orders = [order for order in waiting if self._secrets.key(order) not in keys]
        self._session.waiting_orders = kept_orders

    def _keys_of(self, player: str) -> list[str]:
        """Returns the keys for which a player gives orders. It refuses one who has no seat."""
        state = self._session.state
        if player not in self._views.players(state):
            raise self._say.refusal("seat.not_seated", player=player)
        wanted = self._secrets.wanted(state)
        return [key for key in wanted if self._secrets.owner(state, key) == player]

    def _own_key(self, player: str, line: str) -> str:
        """Returns the key of a clean line, and refuses all but an order that is the player's."""
        session = self._session
        verb = session.grammar.verb_of(line, session.state)
        if not verb or verb.action is not self._secrets.sort:
            raise self._say.refusal("seat.not_an_order")
        with session.wording_refusals(line):
            key = self._secrets.key(session.grammar.read(line, session.state))
        self._require_own(player, key)
        return key

    def _require_own(self, player: str, key: str) -> None:
        if key not in self._keys_of(player):
            raise self._say.refusal("seat.not_yours", player=player, name=key)

    def _require_open(self, round: str) -> None:
        """Raises `CampaignChangedError` unless orders are being taken for this round."""
        state = self._session.state
        if round != state.open_round or not state.playing:
            refusal = self._say.refusal("seat.round_is_over")
            raise CampaignChangedError(str(refusal)).translated(refusal.lang, refusal.translations)
