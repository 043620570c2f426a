"""A played race, which an `Amendment` plays again with other entries of one team."""

from collections.abc import Iterator
from dataclasses import replace

from events.base import Event
from events.common import START, TableDiceGiven
from events.names import name_key
from events.turbo2000.master import MasterOrder
from ledger.audit.amend import Amendment, ReplayedRound
from ledger.core.history import History
from ledger.core.progress import Progress
from ledger.turbo2000.desk.incoming import incoming_from
from ledger.turbo2000.desk.past_sheets import sheets_played, taken_again
from ledger.turbo2000.desk.records import SourcedOrder
from ledger.turbo2000.desk.waiting import WaitingSheets, waiting_sheets
from ledger.turbo2000.game import GAME
from ledger.turbo2000.sheets.completion import Spellings
from ledger.turbo2000.what_if.entered import Entered, as_raced, as_written
from projections.core.wording import Wording
from projections.core.wording.errors import error_for
from projections.turbo2000.state import State

# A team's entries and bids for training. With None, the round keeps its logged sheets. That matters
# where the cars were those of a standing order, which any sheet would interrupt.
Entries = list[SourcedOrder] | None


class PastRace:
    """One team's part in a round that is in force.

    It keeps all that is the same for any entry, since a player tries one after another.
    """

    def __init__(self, history: History[State], label: str, team: str, say: Wording) -> None:
        if label == START or label not in history.in_force:
            raise say.refusal("what_if.no_round", round=label)
        ref = history.in_force[label]
        self.before, self.play, self.after = history.load(ref)
        if team not in history.state().eternal:
            raise say.refusal("what_if.no_team", team=team)
        if team not in self.before.teams:
            raise say.refusal("what_if.not_playing", team=team, round=label)
        self.team = team
        self.say = history.wording(say.lang, ref)
        self.spellings = Spellings(self.before)
        self.entered = as_raced(self.play, team, self.spellings.drivers)
        self._history = history
        self._sheets = sheets_played(self.play)
        self._logged_inputs = {key: sheets.inputs(label) for key, sheets in self._sheets.items()}

    def read(self, text: str) -> list[SourcedOrder]:
        """Returns the team's entries and bids for training in a text of entry sheets."""
        if not text.strip():
            return []
        incoming = incoming_from(text, self.say("what_if.sheet"))
        submissions = taken_again([incoming], self.play, self.before, self.say)
        for submission in submissions:
            if submission.team != self.team:
                raise error_for(
                    "amend.edited_for_other_team", team=self.team, other=submission.team
                )
        sheets_by_team = waiting_sheets(submissions, self.spellings)
        return [line for sheets in sheets_by_team.values() for line in sheets.entries]

    def written(self, lines: list[SourcedOrder]) -> Entered:
        """Returns the cars and the bids for training that these lines ask for."""
        return as_written((line.order for line in lines), self.before.race.sections)

    def changed_entries(self, text: str) -> Entries:
        """Reads a text of entry sheets. Returns None if it has just what counted at the time."""
        lines = self.read(text)
        written = self.written(lines)
        # An unreadable line, or a second one for the same driver, is no part of `written`.
        has_no_other_line = len(lines) == len(written.cars) + len(written.training)
        if written == self.entered and has_no_other_line:
            return None
        return lines

    def played_with(self, entries: Entries) -> ReplayedRound[State]:
        """Returns this round alone, played with these entries.

        It starts from the state that all its orders were written for, so none needs a refit.
        """
        return next(self._replayed(entries, refit=False))

    def carried_on(self, entries: Entries, progress: Progress) -> Iterator[ReplayedRound[State]]:
        """Yields this round with these entries, and then each later one, refitted by T45."""
        labels = list(self._history.in_force)
        total = len(labels) - labels.index(self.play.round)
        for done, replayed in enumerate(self._replayed(entries, refit=True), 1):
            progress.report("replaying", done, total)
            yield replayed

    def _replayed(self, entries: Entries, *, refit: bool) -> Iterator[ReplayedRound[State]]:
        inputs = self._inputs_with(entries)
        amendment = Amendment(GAME, self._history, self.say("what_if.title"), self.say, refit=refit)
        return amendment.replayed_rounds({self.play.round: lambda _: inputs})

    def _inputs_with(self, entries: Entries) -> list[Event]:
        """Returns the round's inputs, with these entries in place of the team's logged ones."""
        inputs_by_team = dict(self._logged_inputs)
        if entries is not None:
            sheets = self._sheets_with(entries)
            inputs_by_team[name_key(self.team)] = sheets.inputs(self.play.round)
        inputs = []
        for key in sorted(inputs_by_team):
            inputs += inputs_by_team[key]
        return [*inputs, *self.play.all(MasterOrder), *self.play.all(TableDiceGiven)]

    def _sheets_with(self, entries: list[SourcedOrder]) -> WaitingSheets:
        played = self._sheets.get(name_key(self.team), WaitingSheets(self.team))
        sheets = replace(played, entries=entries)
        if not entries:
            # A team needs some sheet to keep its standing order from entering the cars (T46).
            sheets.order_sheet = self.say("what_if.sheet")
        return sheets
