"""What a program needs to offer a table game as buttons and a picture."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from ledger.campaign.opened import OpenedCampaign, reads
from ledger.store.private import Private

if TYPE_CHECKING:
    from ledger.tabletop.controls.listing import Controls
    from projections.tabletop.state import TableState


class Controlled(OpenedCampaign):
    @reads
    def controls(self, *, lang: str | None = None) -> dict[str, Any]:
        """Returns whose turn it is, and a control for each action that is possible now."""
        return self._controls("controls", lang).data()

    @reads
    def line_for(self, verb: str, values: Mapping[str, Any], *, lang: str | None = None) -> str:
        """Returns the line that `act` takes for a verb and the values of its fields."""
        return self._controls("line_for", lang).line_for(verb, values)

    @reads
    def table_picture(self, *, lang: str | None = None) -> str:
        """Returns the state of play as a piece of a web page: a board, or a card for each car."""
        from projections.tabletop.table_picture import html_of_table

        game, history = self._table_in_play("table_picture")
        state = history.open_state()
        say = history.wording(lang)
        scene = game.version(history.open_version()).scene(state, say)
        return html_of_table(scene, state, game.staging(), say)

    def _controls(self, command: str, lang: str | None) -> "Controls[TableState]":
        from ledger.tabletop.controls.listing import Controls
        from ledger.tabletop.session import Session

        game, history = self._table_in_play(command)
        return Controls(game, history, Session(game, history, Private(self._folder.private), lang))
