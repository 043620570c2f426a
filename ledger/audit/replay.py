"""The audit of one round: its frame, its dice, its decisions, and its sums."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Generic

from events.base import Event, Input
from events.common import (
    START,
    Amended,
    Announcement,
    DiceCommitted,
    DieRolled,
    Reseeded,
    Retracted,
    RoundAnnounced,
    RoundOpened,
    VersionAnnounced,
)
from events.errors import LogError, PitbookError
from ledger.core.announcing import objection_to_version
from ledger.core.dice import SEED_BYTES, commitment_to
from ledger.core.game import Discrepancy
from ledger.core.history import History, PlayRef
from ledger.core.play import dice_for, play_round
from projections.core.fold import S
from projections.core.plays import Play


class Auditor(Generic[S]):
    """Is given the log's plays in order. `state` is that after `tip`."""

    def __init__(self, history: History[S]) -> None:
        self.history = history
        self.game = history.game
        self.tip: PlayRef | None = None
        self.state = self.game.fold.empty()
        self.open_version = 0
        self.dice = 0
        self.open_round = START
        # By round, the hash that its seed must have.
        self.promised: dict[str, str] = {}

    def check(self, ref: PlayRef, play: Play) -> Discrepancy | None:
        """The first thing that is wrong with a play."""
        if ref.commit.header.game != self.game.name:
            return Discrepancy(0, "game", self.game.name, ref.commit.header.game)
        if not ref.round:
            return self._check_announcement(play.events)
        if ref.after is not self.tip:
            self.state = self.history.state_after(ref.after)
        if wrong := next(self._check_frame(ref, play), None):
            return wrong
        before, self.tip = self.state, ref
        found = [*self._check_dice(play.events)][:1]
        found += self._check_decisions(play) if ref.round != START else self._open(play)
        self.open_round = self.state.open_round
        self.promised.setdefault(self.open_round, self.state.commitment)
        found += self.game.input_faults(play)
        # Forged events may be beyond adding up, so the sums are for what has passed so far.
        found = found or [
            *self.game.version(self.state.rules_version).sums(before, play.events, self.state)
        ]
        return min(found, key=lambda wrong: wrong.at, default=None)

    def _check_announcement(self, events: Sequence[Event]) -> Discrepancy | None:
        if len(events) != 1 or not isinstance(event := events[0], Announcement):
            return Discrepancy(0, "event", "an announcement", events[-1] if events else None)
        if event.round != self.open_round:
            return Discrepancy(0, "round", self.open_round, event.round)
        if isinstance(event, Reseeded):
            self.promised[self.open_round] = event.commitment
        elif isinstance(event, VersionAnnounced):
            self._require_known(event.rules_version)
            if objection_to_version(self.game, self.state, event.rules_version):
                return Discrepancy(0, "rules_version", self.open_version, event.rules_version)
            self.open_version = event.rules_version
        return None

    def _require_known(self, version: int) -> None:
        """A later one may be sound: it gets the advice to upgrade, and is not called forged."""
        if version > self.game.newest_version:
            self.game.version(version)

    def _check_frame(self, ref: PlayRef, play: Play) -> Iterator[Discrepancy]:
        events = play.events
        opened = events[0] if events else None
        if not isinstance(opened, RoundOpened):
            yield Discrepancy(0, "event", "round.opened", opened)
            return
        if not isinstance(events[-1], DiceCommitted):
            yield Discrepancy(len(events) - 1, "event", "dice.committed", events[-1])
        expected_round = self._round_due(ref)
        for label in (opened.round, ref.round):
            if label != expected_round:
                yield Discrepancy(0, "round", expected_round, label)
        self._require_known(opened.rules_version)
        if ref.round == START:
            self.open_version = opened.rules_version
            return
        yield from self._check_opening(ref, opened)
        announced = self.history.announcements(ref.round)
        for logged, repeated in zip_longest(announced, play.all(Announcement)):
            if logged != repeated:
                yield Discrepancy(
                    events.index(repeated) if repeated else 1, "event", logged, repeated
                )
        yield from self._check_retraction(ref, play)
        yield from self._check_amendment(ref, play)

    def _check_opening(self, ref: PlayRef, opened: RoundOpened) -> Iterator[Discrepancy]:
        promised, source = self.promised.get(ref.round), self.state.beacon_source
        if (revealed := _hash_of_seed(opened.seed)) != promised:
            yield Discrepancy(0, "seed", promised, revealed)
        if bool(opened.beacon) != bool(source):
            yield Discrepancy(0, "beacon", source or None, opened.beacon or None)
        # An amendment is held to the version of the play that it replaces.
        if ref.edition == 1 and opened.rules_version != self.open_version:
            yield Discrepancy(0, "rules_version", self.open_version, opened.rules_version)

    def _round_due(self, ref: PlayRef) -> str:
        """The open one or, in an amendment, the one that followed the same round before."""
        if ref.edition == 1:
            return self.open_round
        was_after = self.history.editions(ref.round)[ref.edition - 2].after
        same_place = was_after and ref.after and was_after.round == ref.after.round
        return ref.round if same_place else self.state.open_round

    def _check_retraction(self, ref: PlayRef, play: Play) -> Iterator[Discrepancy]:
        """Header and event agree, and only the last action can be taken back."""
        header, said = ref.commit.header, [note.undone for note in play.all(Retracted)]
        if header.retracts or (said and ref.edition == 1):
            last = self.tip and self.game.ROUNDS_CAN_BE_UNDONE and self.history.undoable(self.tip)
            due = [last.round] if last and ref.edition == len(header.rounds) == 1 else None
            if not (said == [header.retracts] == due):
                yield Discrepancy(0, "retraction", due and due[0], header.retracts or said[0])

    def _check_amendment(self, ref: PlayRef, play: Play) -> Iterator[Discrepancy]:
        """It says so, goes on to the last round, and names each round whose inputs it changes."""
        notes, rounds = play.all(Amended), ref.commit.header.rounds
        if ref.edition == 1:
            if notes or (len(rounds) > 1 and not self.game.ROUNDS_CAN_SHARE_A_COMMIT):
                yield Discrepancy(0, "rounds", ref.round, ", ".join(rounds))
            return
        if len(notes) != 1 or notes[0].first_round not in rounds[: rounds.index(ref.round) + 1]:
            yield Discrepancy(1, "event", "round.amended", play.events[1])
            return
        if ref.round == rounds[0] and self.tip and self.tip.round != rounds[-1]:
            yield Discrepancy(0, "rounds", f"{rounds[0]} ... {self.tip.round}", ", ".join(rounds))
        old = self.history.play(self.history.ref(ref.round, ref.edition - 1))
        yield from _changed_beacon_source(old, play)
        yield from _changed(old, play, RoundOpened if ref.round == notes[0].first_round else Input)

    def _check_dice(self, events: Sequence[Event]) -> Iterator[Discrepancy]:
        dice = dice_for(events)
        for index, die in enumerate(events):
            if type(die) is DieRolled:
                self.dice += 1
                if not 1 <= die.sides <= 256:
                    yield Discrepancy(index, "event", "die.rolled", die)
                    return
                roll = dice.roll(die.stream, die.sides)
                # Another count or source shows when the round is decided again.
                face = roll.face + die.lowest
                if (roll.n, roll.source) == (die.n, die.source) and face != die.face:
                    yield Discrepancy(index, "die", face, die.face)

    def _open(self, play: Play) -> list[Discrepancy]:
        """The opening is taken as given."""
        self.state = self.game.fold.empty()
        self.game.fold.apply(self.state, play)
        return []

    def _check_decisions(self, play: Play) -> list[Discrepancy]:
        commitment = play.all(DiceCommitted)[-1].commitment
        try:
            played = play_round(self.game, self.state, play.all(Input), lambda _: commitment)
        except LogError:
            raise
        except (PitbookError, ArithmeticError, LookupError, TypeError, ValueError) as error:
            # No intake writes such inputs.
            return [Discrepancy(0, "inputs", None, repr(error))]
        self.state = played.state
        if played.events == play.events:
            return []
        pairs = enumerate(zip_longest(played.events, play.events))
        return [next(Discrepancy(n, "decision", *pair) for n, pair in pairs if pair[0] != pair[1])]


def _changed_beacon_source(old: Play, new: Play) -> Iterator[Discrepancy]:
    for index, event in enumerate(new.events):
        if isinstance(event, RoundAnnounced):
            source = old.all(RoundAnnounced)[-1].beacon_source
            if event.beacon_source != source:
                yield Discrepancy(index, "unchanged", source or None, event.beacon_source or None)


def _changed(old: Play, new: Play, kept: type[Event]) -> Iterator[Discrepancy]:
    """Among the events of that sort, and the commitment."""
    was, now = (
        [
            (index, event)
            for index, event in enumerate(play.events)
            if isinstance(event, (kept, DiceCommitted)) and type(event) is not Amended
        ]
        for play in (old, new)
    )
    for (_, expected), (index, found) in zip(was, now, strict=False):
        if expected != found:
            yield Discrepancy(index, "unchanged", expected, found)


def _hash_of_seed(text: str) -> str | None:
    try:
        seed = bytes.fromhex(text)
    except ValueError:
        return None
    return commitment_to(seed) if len(seed) == SEED_BYTES else None
