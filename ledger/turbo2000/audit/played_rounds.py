"""The rounds of the log, as far as they are needed to find and compare a player's sheets."""

from dataclasses import replace
from functools import cached_property
from itertools import takewhile

from events.base import Input
from events.common import START
from events.errors import PitbookError
from events.names import name_key
from events.turbo2000.orders import Order, SheetReceived, SheetRedated
from events.turbo2000.refit import LineRefitted
from ledger.core.history import History
from ledger.turbo2000.audit.gists import gists_of, orders_on
from ledger.turbo2000.audit.sheet_comparison import TeamComparison
from ledger.turbo2000.audit.sheet_parts import SentSheets
from ledger.turbo2000.desk.incoming import Incoming
from ledger.turbo2000.desk.past_sheets import readings_in, taken_again
from ledger.turbo2000.desk.waiting import WaitingSheets, add_sheets
from ledger.turbo2000.rules.referee import DriverDirectory
from ledger.turbo2000.sheets.completion import Spellings
from ledger.turbo2000.sheets.reading import FilledSheet
from projections.core.plays import Play
from projections.core.wording import Wording
from projections.turbo2000.state import State


class PlayedRounds:
    """Looks up a player's sheets in the rounds that were played.

    A `group` is one team's sheets from one file, which all name the same round or none.
    """

    def __init__(self, history: History[State], say: Wording) -> None:
        self._history = history
        self._say = say
        self._states_before: dict[str, State] = {}

    @cached_property
    def editions(self) -> dict[str, list[Play]]:
        """Returns the editions of each round. Only their inputs are kept, to save memory."""
        history = self._history
        return {
            label: [_only_inputs(history.play(ref)) for ref in history.editions(label)]
            for label in history.in_force
            if label != START
        }

    @cached_property
    def _spellings(self) -> Spellings:
        return Spellings(self._history.state())

    def _state_before(self, label: str) -> State:
        if label not in self._states_before:
            self._states_before[label] = self._history.state_before(self._history.ref(label))
        return self._states_before[label]

    def open_round(self) -> str:
        return self._history.state().open_round

    def refits(self, label: str) -> list[LineRefitted]:
        """Returns the lines that an amendment has refitted in a round."""
        ref = self._history.ref(label)
        if ref.edition == 1:
            return []
        return self._history.play(ref).all(LineRefitted)

    def labels_for(self, sheet: FilledSheet) -> list[str]:
        """Returns the played rounds that a sheet may belong to.

        First comes the round that it names. Then come any rounds for which the game master has
        taken the team's sheets of that round instead.
        """
        labels = [str(sheet.round)] if str(sheet.round) in self.editions else []
        for label, plays in self.editions.items():
            if any(_redates(play, sheet) for play in plays):
                labels.append(label)
        return labels

    def plays_of(self, sheet: FilledSheet) -> list[Play]:
        """Returns the plays that a sheet may have been in: all, if it names no played round."""
        labels = self.labels_for(sheet)
        if not labels:
            labels = list(self.editions)
        return [play for label in labels for play in self.editions[label]]

    def with_a_line_of(self, group: Incoming) -> list[str]:
        """Returns the rounds in which the team has played any line of the group.

        This is a quick first test, which needs no state.
        """
        typed_team = group.sheets[0].team
        team_keys = {name_key(typed_team), name_key(self._spellings.team(typed_team))}
        gists = set(gists_of(orders_on(group.sheets)))
        typed_lines = {text for sheet in group.sheets for _, text in sheet.typed}

        def has_a_line(play: Play) -> bool:
            if not any(name_key(sheet.team) in team_keys for sheet in play.all(SheetReceived)):
                return False
            # A sheet without orders fits any round in which the team has sent something.
            if not gists:
                return True
            orders = (order for order in play.all(Order) if name_key(order.team) in team_keys)
            if gists.intersection(gists_of(orders)):
                return True
            return any(reading.typed in typed_lines for reading in readings_in(play))

        return [label for label, plays in self.editions.items() if any(map(has_a_line, plays))]

    def as_taken(self, group: Incoming, label: str) -> SentSheets:
        """Reads the sheets as the desk would have done in that round, or raises its refusal."""
        before = self._state_before(label)
        undated_sheets = [replace(sheet, round=None, bad_round=None) for sheet in group.sheets]
        incoming = Incoming(group.source, undated_sheets)
        [submission] = taken_again([incoming], self.editions[label][-1], before, self._say)
        # The lines stay as they were typed, since the log says which of them were completed.
        sheets = WaitingSheets(submission.team)
        add_sheets(sheets, submission, DriverDirectory(before.drivers))
        return SentSheets(group.source, sheets, submission.is_addendum)

    def compare(self, label: str, sent: list[SentSheets]) -> TeamComparison:
        """Returns the comparison of a team's `sent` sheets with the round `label`."""
        return TeamComparison(sent, self.editions[label], self._state_before(label), self._say)

    def accounts_for(self, group: Incoming, label: str) -> bool:
        """Tells whether the round has played the group, with no other file needed to explain it."""
        try:
            sent = self.as_taken(group, label)
        except PitbookError:
            return False
        return self.compare(label, [sent]).accounts_for(sent)


def _redates(play: Play, sheet: FilledSheet) -> bool:
    """Tells whether a play has taken, as its own, sheets with this sheet's team and named round."""
    return any(
        name_key(act.team) == name_key(sheet.team) and act.written_for == sheet.written_for
        for act in play.all(SheetRedated)
    )


def _only_inputs(play: Play) -> Play:
    """Returns the play without its outcomes. The inputs come first, so they keep their numbers."""
    inputs = takewhile(lambda event: isinstance(event, Input), play.events)
    return replace(play, events=list(inputs))
