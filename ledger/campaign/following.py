"""Following a table game as an onlooker. All of it comes from the log, so none of it is secret."""

from typing import Any

from events.tabletop import MatchAbandoned, MatchClosed
from ledger.campaign.opened import OpenedLog, reads
from projections.core.report import Report


class Following(OpenedLog):
    @reads
    def latest_match(self) -> dict[str, Any]:
        """Returns which match of a table game is being played, or was played last.

        A match's `name` comes again if its start is undone. Its `id` never does.
        """

        game, history = self._table_in_play("latest_match")
        state = history.open_state()
        opening = state.openings.get(state.match)
        return {
            "name": state.match,
            "id": history.ref(opening).key if opening else "",
            "playing": state.playing,
            "has_seats": game.seat_views() is not None,
            "open_round": state.open_round,
            "first_seal": history.log.commits[0].seal,
            "last_seal": history.log.commits[-1].seal,
        }

    @reads
    def follow(self, *, lang: str | None = None) -> Report:
        """Returns a table game's state of play, its last action, and how its match has ended."""
        from ledger.tabletop.controls.looking_back import last_story
        from projections.tabletop.commentary import sentence_for, tell

        game, history = self._table_in_play("follow")
        say = history.wording(lang)
        state = history.open_state()
        version = game.version(history.open_version())
        scene = version.scene(state, say)
        outlook = game.outlook(state, say)
        story = last_story(history, version.grammar, say, outlook)
        ending = ""
        if not state.playing and (span := state.span_of(state.match)):
            last_play = history.play(history.ref(span[-1]))
            if event := last_play.first(MatchClosed) or last_play.first(MatchAbandoned):
                ending = sentence_for(event, say)
        data = {
            "state": scene.data,
            "last_action": story or tell(history.last.round, [], say).data(),
            "turn": outlook.prompt if state.playing else "",
            "ending": ending,
        }
        return Report(scene._replace(hint="").report().text, data, blocks=scene.blocks)

    @reads
    def reveals(self, after: int | None = None, *, lang: str | None = None) -> list[dict[str, Any]]:
        """Lists the latest match's reveals after the action of that number, or else its last."""
        from ledger.tabletop.reveal import reveals

        game, history = self._table_in_play("reveals")
        return reveals(game, history, after, lang)
