"""The paragraphs that tell one team what amendments have changed for it."""

from collections.abc import Iterator

from events.common import Amended
from ledger.core.history import History
from ledger.core.play_ref import PlayRef
from projections.core.sentences import in_words
from projections.core.wording import Wording
from projections.render import layout
from projections.turbo2000.reports.difference import Difference
from projections.turbo2000.state import State


class Amendment:
    """One commit that has played rounds again, beside the plays that it has replaced."""

    def __init__(self, history: History[State], commit: int, say: Wording) -> None:
        self._say = say
        refs = history.refs_in(commit)
        self._first_play = refs[0]
        self._difference = Difference(say)
        for ref in refs:
            self._difference.add_round(history.play(_replaced_by(ref, history)), history.play(ref))
        self._old_state = history.state_after(_replaced_by(refs[-1], history))
        self._new_state = history.state_after(refs[-1])
        self._notes = history.play(self._first_play).all(Amended)

    def lines_for(self, team: str) -> list[str]:
        """Returns the paragraphs that tell a team what has changed for it, and why."""
        say = self._say
        changes = self._difference.lines_for(team, self._old_state, self._new_state)
        key = "desk.amended.changes" if changes else "desk.amended.nothing"
        return layout.paragraphs(
            layout.wrap(say(key, team=team, round=self._first_play.round)),
            changes,
            *(layout.wrap(in_words(note, say)) for note in self._notes),
        )


def _replaced_by(ref: PlayRef, history: History[State]) -> PlayRef:
    """Returns the earlier edition of a round that this play has replaced."""
    return history.ref(ref.round, ref.edition - 1)


def amendments_up_to(commit: int, history: History[State]) -> Iterator[PlayRef]:
    """Yields the first play of each amendment, going back from `commit`.

    It skips notices, and stops at the first commit that has played a new round.
    """
    for number in range(commit, 0, -1):
        first = history.refs_in(number)[0]
        is_notice = not first.round
        if is_notice:
            continue
        if first.edition == 1:
            return
        yield first
