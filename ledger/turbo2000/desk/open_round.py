"""The open round as the desk sees it: the state, the players, and the sheets that wait."""

from datetime import datetime
from functools import cached_property

from msgspec.structs import replace

from events.names import name_key
from events.turbo2000.terms import split_round
from ledger.core.history import History
from ledger.store.private import Player, Private
from ledger.turbo2000.desk import identity
from ledger.turbo2000.desk.preview import Preview
from ledger.turbo2000.desk.sheet_store import SheetRecord, SheetStore
from ledger.turbo2000.desk.waiting import WaitingSheets, waiting_sheets
from projections.turbo2000.state.model import State


class OpenRound:
    def __init__(self, history: History[State], private: Private | None, now: datetime) -> None:
        """Without `private`, no sheets are waiting and no player is known."""
        self.history, self.now = history, now
        self._private = private
        self.store = SheetStore(private)
        self.state = history.state()
        self.say = history.wording(self.state.lang)
        self.preview = Preview(history.game, history.open_version(), self.state)

    @cached_property
    def _players(self) -> dict[str, Player]:
        return self._private.players(self.history.commits_by_round()) if self._private else {}

    @cached_property
    def _records_by_team(self) -> dict[str, list[SheetRecord]]:
        by_team: dict[str, list[SheetRecord]] = {}
        for record in self.store.records(self.state.open_round):
            by_team.setdefault(name_key(record.team), []).append(record)
        return by_team

    def _on_record(self, team: str) -> Player:
        known = self._players.get(name_key(team)) if team in self.state.teams else None
        return replace(known, team=team) if known else Player(team, "")

    def player(self, team: str) -> Player:
        """With what the open round's sheets have changed."""
        return identity.updated(
            self._on_record(team), self._records_by_team.get(name_key(team), ())
        )

    def coming_rounds(self) -> list[str]:
        return self.store.rounds_from(split_round(self.state.open_round))

    def waiting(self, label: str | None = None) -> dict[str, WaitingSheets]:
        return waiting_sheets(
            self.store.records(label or self.state.open_round), self.preview.drivers
        )
