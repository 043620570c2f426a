"""The open round as the desk sees it: the state, the players, and the sheets that wait."""

from datetime import datetime
from functools import cached_property

from msgspec.structs import replace

from events.names import name_key
from events.turbo2000.terms import split_round
from ledger.core.deadlines import is_late
from ledger.core.history import History
from ledger.mail.addresses import mail_addresses
from ledger.store.private import Player, Private
from ledger.turbo2000.desk import forms, identity
from ledger.turbo2000.desk.preview import Preview
from ledger.turbo2000.desk.sheet_store import (
    AddressChange,
    Bounce,
    SheetRecord,
    SheetStore,
    TakenSheets,
)
from ledger.turbo2000.desk.waiting import WaitingSheets, waiting_sheets
from projections.turbo2000.state.model import State


class OpenRound:
    def __init__(
        self,
        history: History[State],
        private: Private | None,
        now: datetime,
        lang: str | None = None,
    ) -> None:
        """Without `private`, no sheets are waiting and no player is known."""
        self.history, self.now = history, now
        self._private = private
        self.store = SheetStore(private, self._as_it_counts)
        self.state = history.open_state()
        self.say = history.wording(lang or self.state.lang)
        self.preview = Preview(history.game, history.open_version(), self.state)

    @cached_property
    def _players(self) -> dict[str, Player]:
        """Those on record, of the teams that play."""
        known = self._private.players(self.history.commits_by_round()) if self._private else {}
        return {
            key: own for key, own in known.items() if self.state.makers.get(key) in self.state.teams
        }

    def _as_it_counts(self, label: str, record: SheetRecord) -> SheetRecord:
        player = self._players.get(name_key(record.team))
        if player and player.took_over and record.commit <= player.took_over.commit:
            record = _of_former_player(record, is_held=label != player.took_over.round)
        # The deadline may have been moved since.
        if isinstance(record, TakenSheets) and record.late:
            return replace(record, late=is_late(self.state.deadline, record.came or record.time))
        return record

    @cached_property
    def _records_by_team(self) -> dict[str, list[SheetRecord]]:
        by_team: dict[str, list[SheetRecord]] = {}
        for record in self.store.records(self.state.open_round):
            by_team.setdefault(name_key(record.team), []).append(record)
        return by_team

    def _on_record(self, team: str) -> Player:
        known = self._players.get(name_key(team))
        return replace(known, team=team) if known else Player(team, "")

    def player(self, team: str) -> Player:
        """With what the open round's sheets have changed."""
        return identity.updated(
            self._on_record(team), self._records_by_team.get(name_key(team), ())
        )

    def team_at(self, address: str) -> str:
        """The first whose player has that mail address, if any."""
        return self._teams_by_address.get(address, "")

    @cached_property
    def _teams_by_address(self) -> dict[str, str]:
        teams = [*self.state.teams, *(own[-1].team for own in self._records_by_team.values())]
        return {
            own: team for team in teams[::-1] for own in mail_addresses(self.player(team).address)
        }

    def is_former(self, address: str) -> bool:
        """Whether it is that of a player who has handed his team over, and plays no other."""
        players = self._players.values()
        return not self.team_at(address) and any(identity.is_former(address, p) for p in players)

    def form_of(self, team: str | None) -> str:
        needs_password = bool(team and self.player(team).password)
        return forms.team_form(self.state, team, self.say, needs_password=needs_password)

    def coming_rounds(self) -> list[str]:
        return self.store.rounds_from(split_round(self.state.open_round))

    def waiting(self, label: str | None = None) -> dict[str, WaitingSheets]:
        return waiting_sheets(
            self.store.records(label or self.state.open_round), self.preview.spellings
        )


def _of_former_player(record: SheetRecord, *, is_held: bool) -> SheetRecord:
    """His orders for the round of the handover stand, until the new player replaces them."""
    nothing = TakenSheets(team=record.team, time=record.time, mail=record.mail)
    if isinstance(record, TakenSheets) and not is_held:
        return replace(record, player="", address="", password="", notes=[], passed_over=[])
    if isinstance(record, TakenSheets):
        return replace(nothing, stamps=record.stamps)
    return nothing if isinstance(record, AddressChange | Bounce) else record
