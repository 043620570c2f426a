"""Correcting a round: it is played again, with all since, and the outcome is appended."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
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
from ledger.core.amendable import AmendableGame, Correction
from ledger.core.game import Progress
from ledger.core.history import History
from ledger.core.play import play_round, require_sums
from ledger.core.round_in_play import RoundInPlay
from ledger.core.writer import Writer
from ledger.files.dice_file import DiceFile, read_dice_file
from ledger.files.given import GivenFile
from ledger.store.private import Player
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
    label: str,
    correction: Correction,
    reason: str,
    say: Wording,
    progress: Progress | None,
) -> "Amendment[S]":
    """Plays it through, and stores nothing. `history` has no cache."""
    if label == START:
        raise PitbookError("The opening cannot be amended. Correct it in a later round.")
    amendment = Amendment(game, history, reason, say)
    corrections = {history.ref(label).round: partial(amendment.corrected_by, correction)}
    amendment.play(corrections, progress)
    return amendment


class Amendment(Generic[S]):
    def __init__(
        self, game: AmendableGame[S], history: History[S], reason: str, say: Wording
    ) -> None:
        self.history, self.game, self.reason, self.say = history, game, reason, say
        self.difference = self.game.difference(say)
        self.old_state = self.new_state = game.fold.empty()
        self.rounds: dict[str, bytes] = {}
        self.dice_notes: list[str] = []
        self.players: Sequence[Player] = ()
        self.changes_inputs = False
        self.changes: list[str] = []
        self.master: GivenFile | None = None
        self.dice_file = DiceFile()
        self.seal: str | None = None

    def play(
        self,
        corrections: Mapping[str, Callable[[Play], Sequence[Event]]],
        progress: Progress | None,
    ) -> None:
        """`corrections` gives, by round, the inputs that take the place of a play's own."""
        refs = list(dropwhile(lambda e: e.round not in corrections, self.history.in_force.values()))
        if not refs:
            raise PitbookError(f"Round {min(corrections)} was taken back, so it cannot be amended.")
        self.old_state = self.history.state_after(refs[0].after)
        self.new_state = self.game.fold.copy(self.old_state)
        for done, ref in enumerate(refs):
            if progress:
                progress(done, len(refs))
            old = self.history.play(ref)
            opened, *inputs = inputs_without_notes(old.events)
            if correct := corrections.get(ref.round):
                note = Amended(ref.round, self.reason)
                logged, inputs = inputs, [*old.all(Announcement), *correct(old)]
                self.changes_inputs |= logged != inputs
            played = self._play_again(old, [opened, note, *inputs])
            if correct:
                if self.master:
                    self.game.require_master_accepted(
                        played.events, self.master, self.history.wording("en")
                    )
                self.changes += changed_inputs(old.events, played.events, self.say)
                if unused := self.dice_file.mismatches(played.events, only_unused=True):
                    raise PitbookError("\n".join(unused))
            self.game.fold.apply(self.old_state, old)
            self.new_state = played.state
            self.rounds[ref.round] = encode(played.events)
            self.difference.add_round(old, replace(old, events=played.events))
            self.dice_notes += self._unfitting_dice(ref.round, played.events)

    def corrected_by(self, correction: Correction, old: Play) -> list[Event]:
        before = self.game.fold.copy(self.old_state)
        corrected = self.game.corrected(self.history, old, before, correction)
        self.players, self.master = corrected.players, correction.master
        table = old.all(TableDiceGiven)
        if correction.dice:
            file, known = read_dice_file(correction.dice), {given.stream for given in table}
            # A stream that is new, and that the round never rolls, is a typing error.
            self.dice_file = replace(file, events=[e for e in file.events if e.stream not in known])
            table = file.events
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
        label, private = next(iter(self.rounds)), writer.private
        kept = [
            player
            for player in private.registered(self.history.commits_by_round())
            if player.since == label and not (self.master and player.handover)
        ]
        # A player without a team says that this play replaces the earlier one's, even with nobody.
        players = [Player("", label), *kept, *self.players]
        private.register(len(self.history.log.commits), players)
        self.seal = writer.append(self.game, self.rounds, self.new_state).commit.seal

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
        text = layout.page(
            layout.wrap(say("amend.title", reason=self.reason, **span)),
            difference.text.splitlines(),
            layout.section(say("amend.inputs"), layout.sentences(self.changes)),
            layout.section(say("amend.dice"), layout.sentences(self.dice_notes)),
            ending,
        )
        data = {"rounds": labels, "reason": self.reason, "seal": self.seal}
        return Report(
            text, data | difference.data | {"inputs": self.changes, "dice": self.dice_notes}
        )

    def compensation(self) -> Report:
        reason = self.say("amend.compensation", round=next(iter(self.rounds)), reason=self.reason)
        sheet = self.difference.compensation(self.old_state, self.new_state, reason)
        return Report(sheet, self.report().data | {"sheet": sheet})
