"""Correcting a round: it is played again, with all since, and the outcome is appended."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import dropwhile
from typing import Generic

from events.base import Event
from events.codec import encode
from events.common import (
    START,
    Amended,
    Announcement,
    DiceCommitted,
    DieRolled,
    RoundAnnounced,
    RoundOpened,
    TableDiceGiven,
)
from events.errors import IllegalActionError, PitbookError
from ledger.core import drand
from ledger.core.amendable import AmendableGame, Correction
from ledger.core.game import RoundInputs
from ledger.core.history import History
from ledger.core.journaling import preparation
from ledger.core.mail_game import MailGame
from ledger.core.play import play_round, require_sums
from ledger.core.progress import Progress, Stage
from ledger.core.round_in_play import RoundInPlay
from ledger.core.writer import Writer
from ledger.files.dice_file import DiceFile, read_dice_file
from ledger.files.faults import FaultyFileError
from ledger.files.given import GivenFile
from projections.core.corrections import changed_inputs, inputs_without_notes
from projections.core.fold import S
from projections.core.plays import Play
from projections.core.report import Report
from projections.core.sentences import refusal, setting
from projections.core.wording import Wording
from projections.render import layout


def amend(
    game: AmendableGame[S],
    history: History[S],
    correction: Correction,
    reason: str,
    say: Wording,
    progress: Progress,
) -> "Amendment[S]":
    """Plays it through, and stores nothing. `history` has no cache."""
    if correction.round == START:
        raise PitbookError("The opening cannot be amended. Correct it in a later round.")
    if correction.refit and not game.CAN_REFIT:
        raise PitbookError(f"{game.name} has no sheets to refit.")
    if correction.as_round and not isinstance(game, MailGame):
        raise PitbookError(f"{game.name} has no sheets to take for another round.")
    correction = correction._replace(round=history.ref(correction.round).round)
    labels = [correction.round, *game.also_corrected(history, correction)]

    def played(stage: Stage, *, refit: bool) -> Amendment[S]:
        amendment = Amendment(game, history, reason, say, refit=refit)
        amendment.play(
            dict.fromkeys(labels, partial(amendment.corrected_by, correction)), progress, stage
        )
        return amendment

    amendment = played("replaying", refit=correction.refit)
    if (lost := amendment.difference.lines_lost) and not correction.refit:
        # The game master's own sheet may play only without the refit.
        with suppress(PitbookError):
            amendment.refit_would_save = max(
                0, lost - played("trying_refit", refit=True).difference.lines_lost
            )
    return amendment


class Amendment(Generic[S]):
    def __init__(
        self,
        game: AmendableGame[S],
        history: History[S],
        reason: str,
        say: Wording,
        *,
        refit: bool = False,
    ) -> None:
        self.history, self.game, self.reason, self.say = history, game, reason, say
        self.refit, self.refit_would_save = refit, 0
        self.difference = self.game.difference(say)
        self.old_state = self.new_state = game.fold.empty()
        self.rounds: dict[str, bytes] = {}
        self.dice_notes: list[str] = []
        # By corrected round.
        self.inputs: dict[str, RoundInputs] = {}
        self.masters: dict[str, GivenFile] = {}
        self.dice_files: dict[str, DiceFile] = {}
        self.changes: list[str] = []
        self.changes_inputs = self.sheets_wait = False
        self.seal: str | None = None

    def play(
        self,
        corrections: Mapping[str, Callable[[Play], Sequence[Event]]],
        progress: Progress | None = None,
        stage: Stage = "replaying",
    ) -> None:
        """`corrections` gives, by round, the inputs that take the place of a play's own."""
        refs = list(dropwhile(lambda e: e.round not in corrections, self.history.in_force.values()))
        if not refs:
            raise PitbookError(f"Round {min(corrections)} was taken back, so it cannot be amended.")
        self.old_state = self.history.state_after(refs[0].after)
        self.new_state = self.game.fold.copy(self.old_state)
        first, *others = (ref.round for ref in refs if ref.round in corrections)
        note = Amended(first, self.reason, tuple(others), self.refit)
        for done, ref in enumerate(refs):
            if progress:
                progress.report(stage, done, len(refs))
            old = self.history.play(ref)
            opened, *inputs = inputs_without_notes(old.events)
            self.game.fold.announce(self.new_state, old.all(Announcement))
            if correct := corrections.get(ref.round):
                note = Amended(ref.round, self.reason) if self.game.NOTES_EACH_CORRECTION else note
                logged, inputs = inputs, [*old.all(Announcement), *correct(old)]
                self.changes_inputs |= logged != inputs
            derived = self.game.derived_inputs(old, inputs, refit=self.refit)
            played = self._play_again(old, [opened, note, *inputs, *derived])
            if correct:
                self._review(old, played.events, f"{ref.round}: " * bool(note.also_corrected))
            self.game.fold.apply(self.old_state, old)
            self.new_state = played.state
            self.rounds[ref.round] = encode(played.events)
            self.difference.add_round(old, replace(old, events=played.events))
            self.dice_notes += self._unfitting_dice(ref.round, played.events)

    def _review(self, old: Play, events: Sequence[Event], lead: str) -> None:
        if master := self.masters.get(old.round):
            self.game.require_master_accepted(events, master, self.history.wording("en"))
        self.changes += [lead + change for change in changed_inputs(old.events, events, self.say)]
        if unused := self.dice_files.get(old.round, DiceFile()).mismatches(
            events, only_unused=True
        ):
            raise FaultyFileError(unused, self.history.wording("en"))

    def corrected_by(self, correction: Correction, old: Play) -> list[Event]:
        before, label = self.game.fold.copy(self.new_state), old.round
        corrected = self.game.corrected(self.history, old, before, correction)
        self.inputs[label] = corrected
        table = old.all(TableDiceGiven)
        if correction.master and label == correction.round:
            self.masters[label] = correction.master
        if correction.dice and label == correction.round:
            file, known = read_dice_file(correction.dice), {given.stream for given in table}
            # A stream that is new, and that the round never rolls, is a typing error.
            new_streams = [given for given in file.events if given.stream not in known]
            self.dice_files[label], table = replace(file, events=new_streams), file.events
        return [*corrected.events, *table]

    def _play_again(self, old: Play, inputs: list[Event]) -> RoundInPlay[S]:
        """With the same seed and beacon, and the same promise for the round after."""
        opened, promised = old.all(RoundOpened)[0], old.all(DiceCommitted)[-1]
        try:
            played = play_round(self.game, self.new_state, inputs, lambda _: promised.commitment)
        except IllegalActionError as error:
            raise PitbookError(
                f"With this correction, action {opened.round} would be illegal, so nothing was "
                f"stored. {refusal(error, self.say)}"
            ) from error
        if played.state.open_round != promised.round:
            raise PitbookError(
                f"After this correction, round {played.state.open_round} would follow "
                f"{opened.round}, not {promised.round}. An amendment cannot rename rounds."
            )
        # Else the game master could wait for a beacon's value, and then choose between two dice.
        if played.state.beacon_source != (source := old.all(RoundAnnounced)[-1].beacon_source):
            needed = f"beacon_source = {setting(source)}" if source else "no beacon_source"
            raise PitbookError(
                f"An amendment cannot change the beacon that was announced for {promised.round}. "
                f"Your sheet must have {needed}."
            )
        deadline = old.all(RoundAnnounced)[-1].deadline
        if drand.round_due(source, played.state.deadline) != drand.round_due(source, deadline):
            raise PitbookError(
                f"An amendment cannot move the deadline of {promised.round}, which fixes its "
                f"beacon. Your sheet must have deadline = {deadline}."
            )
        require_sums(self.game, self.new_state, played)
        return played

    def _unfitting_dice(self, label: str, events: Sequence[Event]) -> Iterator[str]:
        rolled = Counter(event.stream for event in events if type(event) is DieRolled)
        for given in (event for event in events if type(event) is TableDiceGiven):
            if surplus := len(given.faces) - rolled[given.stream]:
                key = "amend.surplus_faces" if surplus > 0 else "amend.short_stream"
                yield self.say(key, round=label, stream=given.stream, count=abs(surplus))

    def commit(self, writer: Writer[S]) -> None:
        if not self.changes_inputs:
            return
        game = self.game
        private_side = RoundInputs(
            players=[player for inputs in self.inputs.values() for player in inputs.players],
            mails=[mail for inputs in self.inputs.values() for mail in inputs.mails],
        )
        prepare = preparation(game, writer, private_side)
        self.seal = writer.append(game, self.rounds, self.new_state, prepare=prepare).commit.seal
        if isinstance(game, MailGame):
            self.sheets_wait = game.has_sheets(writer)

    def report(self) -> Report:
        say, labels = self.say, list(self.rounds)
        span = {"first": labels[0], "last": labels[-1] if len(labels) > 1 else None}
        difference = self.difference.report(self.old_state, self.new_state)
        if self.seal:
            ending = [
                *layout.wrap(say("amend.done", **span)),
                say("gazette.proof.seal", seal=self.seal),
            ]
        else:
            ending = layout.wrap(
                say("amend.not_written" if self.changes_inputs else "amend.no_change")
            )
        lost = 0 if self.refit or self.seal else self.difference.lines_lost
        text = layout.page(
            layout.wrap(say("amend.offer", count=self.refit_would_save, lost=lost)) if lost else [],
            layout.wrap(say("amend.title", reason=self.reason, **span)),
            difference.text.splitlines(),
            layout.section(say("amend.inputs"), layout.sentences(self.changes)),
            layout.section(say("amend.dice"), layout.sentences(self.dice_notes)),
            ending,
        )
        data: dict[str, object] = {"rounds": labels, "reason": self.reason, "seal": self.seal}
        data |= {"refit": self.refit, "refit_would_save": self.refit_would_save}
        data |= difference.data | {"inputs": self.changes, "dice": self.dice_notes}
        return Report(text, data, warnings=(say("amend.sheets_wait"),) if self.sheets_wait else ())

    def compensation(self) -> Report:
        reason = self.say("amend.compensation", round=next(iter(self.rounds)), reason=self.reason)
        sheet = self.difference.compensation(self.old_state, self.new_state, reason)
        return Report(sheet, self.report().data | {"sheet": sheet})
