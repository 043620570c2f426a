"""The teams and the arena of Stokk Kar, as data for a screen."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from ledger.campaign.opened import OpenedCampaign, reads
from projections.core.wording import Wording

if TYPE_CHECKING:
    from projections.stokk_kar.state.model import State


class InArena(OpenedCampaign):
    @reads
    def arena(self, *, lang: str | None = None) -> dict[str, Any]:
        """Returns Stokk Kar's teams as they were built and, during a match, a card for each car."""
        from ledger.stokk_kar.game import GAME
        from ledger.stokk_kar.turns import Turns
        from projections.stokk_kar.overview import overview

        state, say = self._derby("arena", lang)
        data = overview(state, say)
        if state.playing:
            data["match"] |= Turns(GAME, state).data()
        return data

    @reads
    def team_sheet(
        self, chosen: Mapping[str, Any] | None = None, *, lang: str | None = None
    ) -> dict[str, Any]:
        """Returns what a team of Stokk Kar can choose, and what its choices so far give.

        `chosen` has any of the keys of a team in the setup. The result has the `faults` by key or,
        if there are none, the `line` with which `act` builds the team. Nothing is stored.
        """
        from ledger.stokk_kar.team_sheet import team_sheet

        state, say = self._derby("team_sheet", lang)
        return team_sheet(state, chosen if chosen else {}, say)

    def _derby(self, command: str, lang: str | None) -> "tuple[State, Wording]":
        """Returns the state and its wording, and refuses the command unless it is Stokk Kar."""
        from projections.stokk_kar.state.model import State

        history = self._history.refresh(only_recent=True)
        state = history.open_state()
        if not isinstance(state, State):
            raise history.game.misfit(command)
        return state, history.wording(lang)
