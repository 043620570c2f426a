"""Corrects a past round, by playing it and all later rounds again and adding them to the log."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import dropwhile
from typing import Generic, NamedTuple

from events.base import Event
from events.codec import encode, plain
from events.common import (
    START,
    Amended,
    Announcement,
    DiceCommitted,
    DieRolled,
    RoundAnnounced,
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
from ledger.core.play_ref import PlayRef
from ledger.core.progress import Progress, Stage
from ledger.core.round_in_play import RoundInPlay
from ledger.core.writer import Writer
from ledger.files.dice_file import DiceFile, read_dice_file
from ledger.files.faults import FaultyFileError
from ledger.files.given import GivenFile
from projections.core.corrections import input_changes, inputs_without_notes
from projections.core.fold import CampaignState, S
from projections.core.plays import Play
from projections.core.report import Report
from projections.core.sentences import as_toml, refusal
from projections.core.wording import Wording
from projections.core.wording.errors import error_for
from projections.render import layout

# Takes a round as it was played, and returns the inputs that it should have had.
CorrectInputs = Callable[[Play], Sequence[Event]]


class ReplayedRound(NamedTuple, Generic[S]):
    """A round's `old` and `new` play, and the states on either side of the new one."""

    old: Play
    new: Play
    before: S
    after: S


def amend(
    game: AmendableGame[S],
    history: History[S],
    correction: Correction,
    say: Wording,
    progress: Progress,
) -> "Amendment[S]":
    """Plays the campaign again with a correction, and stores nothing.

    `history` must have no cache. If the correction gets lines of sheets rejected, a second trial
    finds out how many of them a refit (T45) would save.
    """
    if correction.round == START:
        raise error_for("amend.opening")
    if correction.refit and not game.CAN_REFIT:
        raise error_for("amend.no_refit", game=game.name)
    if correction.as_round and not isinstance(game, MailGame):
        raise error_for("amend.no_other_round", game=game.name)
    if correction.edited and not isinstance(game, MailGame):
        raise error_for("amend.no_sheets_to_edit", game=game.name)
    correction = correction._replace(round=history.ref(correction.round).round)
    corrected_rounds = [correction.round, *game.also_corrected(history, correction)]

    amendment = Amendment(game, history, correction.reason, say, refit=correction.refit)
    amendment.play_correction(correction, corrected_rounds, progress, "replaying")
    lines_lost = amendment.difference.lines_lost
    if lines_lost and not correction.refit:
        trial = Amendment(game, history, correction.reason, say, refit=True)
        # With a refit, the game master's own sheet may be refused. Then `refit_would_save` stays 0.
        with suppress(PitbookError):
            trial.play_correction(correction, corrected_rounds, progress, "trying_refit")
            amendment.refit_would_save = max(0, lines_lost - trial.difference.lines_lost)
    return amendment


class Amendment(Generic[S]):
    """Past rounds, played again with other inputs. Nothing is stored until `commit` is called."""

    def __init__(
        self,
        game: AmendableGame[S],
        history: History[S],
        reason: str,
        say: Wording,
        *,
        refit: bool = False,
    ) -> None:
        self._game = game
        self._history = history
        self._reason = reason
        self._say = say
        self._refit = refit
        # How many of the lines that are newly rejected would count with a refit.
        self.refit_would_save = 0
        self.difference = game.difference(say)
        # The states after the latest replayed round: as the log has it, and as it is corrected.
        self._old_state = game.fold.empty()
        self.new_state = game.fold.empty()
        # By round, its new events as they will stand in the log.
        self._replayed: dict[str, bytes] = {}
        # By corrected round.
        self._corrected_inputs: dict[str, RoundInputs] = {}
        self._master_sheets: dict[str, GivenFile] = {}
        self._new_dice_streams: dict[str, DiceFile] = {}
        # Sentences for the report.
        self._input_changes: list[str] = []
        self._dice_notes: list[str] = []
        # What each sentence of `_input_changes` is about, as data.
        self._changed_events: list[dict[str, object]] = []
        self._changes_any_input = False
        # These two are set by `commit`.
        self._seal: str | None = None
        self._sheets_are_waiting = False

    def play_correction(
        self, correction: Correction, rounds: Sequence[str], progress: Progress, stage: Stage
    ) -> None:
        """Applies the game master's correction to `rounds`, and replays from the first of them."""
        correct_inputs = partial(self._inputs_corrected_by, correction)
        self.play(dict.fromkeys(rounds, correct_inputs), progress, stage)

    def play(
        self,
        corrections: Mapping[str, CorrectInputs],
        progress: Progress | None = None,
        stage: Stage = "replaying",
    ) -> None:
        """Plays every round again from the first one that `corrections` names."""
        progress = progress or Progress()
        total = len(self._refs_to_replay(corrections))
        progress.report(stage, 0, total)
        for done, replayed in enumerate(self.replayed_rounds(corrections), 1):
            require_sums(self._game, replayed.before, replayed.new.events, replayed.after)
            if replayed.old.round in corrections:
                self._require_files_accepted(replayed.old.round, replayed.new.events)
                self._note_input_changes(replayed.old, replayed.new)
            self._note_round(replayed.old, replayed.new)
            # After the last round, this is the last chance to cancel before anything is stored.
            progress.report(stage, done, total)

    def _refs_to_replay(self, corrections: Mapping[str, CorrectInputs]) -> list[PlayRef]:
        """Returns the plays in force, from the first round that `corrections` names."""
        refs_in_force = self._history.in_force.values()
        refs = list(dropwhile(lambda ref: ref.round not in corrections, refs_in_force))
        if not refs:
            raise error_for("amend.taken_back", round=min(corrections))
        return refs

    def replayed_rounds(
        self, corrections: Mapping[str, CorrectInputs]
    ) -> Iterator[ReplayedRound[S]]:
        """Yields each round as it is played again, so that the caller can stop after any.

        Unlike `play`, this keeps nothing for a report or a commit, and so does not check the sums.
        """
        refs = self._refs_to_replay(corrections)
        self._old_state = self._history.state_after(refs[0].after)
        self.new_state = self._game.fold.copy(self._old_state)
        first_label, *later_labels = (ref.round for ref in refs if ref.round in corrections)
        note = Amended(first_label, self._reason, tuple(later_labels), self._refit)
        for ref in refs:
            if ref.round in corrections and self._game.NOTES_EACH_CORRECTION:
                note = Amended(ref.round, self._reason)
            yield self._replay_round(self._history.play(ref), note, corrections.get(ref.round))

    def _replay_round(
        self, old: Play, note: Amended, correct_inputs: CorrectInputs | None
    ) -> ReplayedRound[S]:
        """Plays one round again, from the state that the rounds before it have led to.

        Without `correct_inputs`, the round keeps its old inputs. `note` marks it as amended.
        """
        opened, *old_inputs = inputs_without_notes(old.events)
        announcements = old.all(Announcement)
        self._game.fold.announce(self.new_state, announcements)
        inputs = [*announcements, *correct_inputs(old)] if correct_inputs else old_inputs
        if inputs != old_inputs:
            self._changes_any_input = True
        derived_inputs = self._game.derived_inputs(old, inputs, refit=self._refit)
        played = self._decide(old, [opened, note, *inputs, *derived_inputs])
        before = self.new_state
        self.new_state = played.state
        return ReplayedRound(old, replace(old, events=played.events), before, played.state)

    def _note_input_changes(self, old: Play, new: Play) -> None:
        """Notes for the report which inputs of a corrected round are not as they were."""
        names_later_rounds = any(note.also_corrected for note in new.all(Amended))
        prefix = f"{old.round}: " if names_later_rounds else ""
        for change, event, sentence in input_changes(old.events, new.events, self._say):
            self._input_changes.append(prefix + sentence)
            self._changed_events.append(
                {"round": old.round, "change": change, "event": plain(event)}
            )

    def _note_round(self, old: Play, new: Play) -> None:
        """Keeps a round's `new` play for the commit, and notes how it differs from the `old`."""
        self._game.fold.apply(self._old_state, old)
        self._replayed[old.round] = encode(new.events)
        self.difference.add_round(old, new)
        self._dice_notes += self._notes_on_table_dice(old.round, new.events)

    def _inputs_corrected_by(self, correction: Correction, old: Play) -> list[Event]:
        """Returns the inputs that a round should have had, with its hand-rolled dice.

        It also remembers the correction's files and players, for later checks and for `commit`.
        """
        label = old.round
        before = self._game.fold.copy(self.new_state)
        inputs = self._game.corrected(self._history, old, before, correction)
        self._corrected_inputs[label] = inputs
        table_dice = old.all(TableDiceGiven)
        if correction.master and label == correction.round:
            self._master_sheets[label] = correction.master
        if correction.dice and label == correction.round:
            dice_file = read_dice_file(correction.dice)
            old_streams = {dice.stream for dice in table_dice}
            new_streams = [dice for dice in dice_file.events if dice.stream not in old_streams]
            self._new_dice_streams[label] = replace(dice_file, events=new_streams)
            table_dice = dice_file.events
        return [*inputs.events, *table_dice]

    def _require_files_accepted(self, label: str, events: Sequence[Event]) -> None:
        """Raises if the game master's sheet or dice file does not fit the round as replayed."""
        say = self._history.wording("en")
        if master_sheet := self._master_sheets.get(label):
            self._game.require_master_accepted(events, master_sheet, say)
        # A stream that is new, and that the round never rolls, is a typing error.
        new_streams = self._new_dice_streams.get(label, DiceFile())
        # If the dice file adds a stream that the round never rolls, its name must be mistyped.
        if faults := new_streams.mismatches(events, only_unused=True):
            raise FaultyFileError(faults, say)

    def _decide(self, old: Play, inputs: list[Event]) -> RoundInPlay[S]:
        """Runs the rules on a round's new inputs, and raises if the next round cannot follow.

        The commitment to the next round's dice stays as the `old` play has it.
        """
        commitment = old.all(DiceCommitted)[-1].commitment
        try:
            played = play_round(self._game, self.new_state, inputs, lambda _: commitment)
        except IllegalActionError as error:
            why = self._say.refusal_worded_by(partial(refusal, error))
            raise _illegal_after_correction(old.round, why) from error
        _require_same_next_round(old, played.state)
        return played

    def _notes_on_table_dice(self, label: str, events: Sequence[Event]) -> Iterator[str]:
        """Yields a sentence for each stream of hand-rolled dice that is too long or too short."""
        rolls_needed = Counter(event.stream for event in events if type(event) is DieRolled)
        for event in events:
            if type(event) is not TableDiceGiven:
                continue
            surplus = len(event.faces) - rolls_needed[event.stream]
            if surplus:
                key = "amend.surplus_faces" if surplus > 0 else "amend.short_stream"
                yield self._say(key, round=label, stream=event.stream, count=abs(surplus))

    def commit(self, writer: Writer[S]) -> None:
        """Adds the replayed rounds to the log, unless the correction changes no input."""
        if not self._changes_any_input:
            return
        game = self._game
        corrected = self._corrected_inputs.values()
        for_journal = RoundInputs(
            players=[player for inputs in corrected for player in inputs.players],
            mails=[mail for inputs in corrected for mail in inputs.mails],
        )
        prepare = preparation(game, writer, for_journal)
        appended = writer.append(game, self._replayed, self.new_state, prepare=prepare)
        self._seal = appended.commit.seal
        if isinstance(game, MailGame):
            self._sheets_are_waiting = game.has_sheets(writer)

    def report(self) -> Report:
        """Tells who gains and who loses, what was corrected, and whether it was stored."""
        say = self._say
        labels = list(self._replayed)
        span = {"first": labels[0], "last": labels[-1] if len(labels) > 1 else None}
        difference = self.difference.report(self._old_state, self.new_state)
        if self._seal:
            seal_line = say("gazette.proof.seal", seal=self._seal)
            ending = [*layout.wrap(say("amend.done", **span)), seal_line]
        elif self._changes_any_input:
            ending = layout.wrap(say("amend.not_written"))
        else:
            ending = layout.wrap(say("amend.no_change"))
        text = layout.page(
            self._offer_of_refit(),
            layout.wrap(say("amend.title", reason=self._reason, **span)),
            difference.text.splitlines(),
            layout.section(say("amend.inputs"), layout.sentences(self._input_changes)),
            layout.section(say("amend.dice"), layout.sentences(self._dice_notes)),
            ending,
        )
        data = {
            "rounds": labels,
            "reason": self._reason,
            "seal": self._seal,
            "refit": self._refit,
            "refit_would_save": self.refit_would_save,
            **difference.data,
            "inputs": self._input_changes,
            "input_events": self._changed_events,
            "dice": self._dice_notes,
        }
        warnings = (say("amend.sheets_wait"),) if self._sheets_are_waiting else ()
        return Report(text, data, warnings=warnings)

    def _offer_of_refit(self) -> list[str]:
        """Returns the lines of the report that say what a refit would save.

        There are none if this amendment has a refit, is already stored, or gets no line rejected.
        """
        lines_lost = self.difference.lines_lost
        if self._refit or self._seal or not lines_lost:
            return []
        return layout.wrap(self._say("amend.offer", count=self.refit_would_save, lost=lines_lost))

    def compensation(self) -> Report:
        """Drafts a game master's sheet that makes up for the mistake in the open round."""
        first_label = next(iter(self._replayed))
        reason = self._say("amend.compensation", round=first_label, reason=self._reason)
        sheet = self.difference.compensation(self._old_state, self.new_state, reason)
        keys = self.difference.compensation_keys(self._old_state, self.new_state, reason)
        return Report(sheet, self.report().data | {"sheet": sheet, "keys": keys})


def _illegal_after_correction(action: str, why: PitbookError) -> PitbookError:
    """Returns the refusal of a correction. Its `str` gives `why` in the campaign's language."""
    error = error_for("amend.illegal", action=action, why=why)
    error.args = (str(error_for("amend.illegal", action=action, why=str(why))),)
    return error


def _require_same_next_round(old: Play, new_state: CampaignState) -> None:
    """Raises if a correction would change the name or the beacon of the round that follows.

    Both go into that round's dice. If they could be changed, the game master could wait for the
    beacon's value, and then choose the dice that he likes better.
    """
    next_round = old.all(DiceCommitted)[-1].round
    if new_state.open_round != next_round:
        raise error_for(
            "amend.renames_rounds", new=new_state.open_round, round=old.round, old=next_round
        )
    announced = old.all(RoundAnnounced)[-1]
    source = announced.beacon_source
    if new_state.beacon_source != source:
        key = "amend.changes_beacon" if source else "amend.adds_beacon"
        raise error_for(key, round=next_round, source=as_toml(source))
    if drand.round_due(source, new_state.deadline) != drand.round_due(source, announced.deadline):
        raise error_for("amend.moves_deadline", round=next_round, deadline=announced.deadline)
