"""The audit of one round: its frame, its dice, its decisions, and its sums."""

from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest
from typing import Generic

from events.base import Event, Input
from events.common import (
    START,
    Announcement,
    CampaignStarted,
    DiceCommitted,
    DieRolled,
    LastingAnnouncement,
    Reseeded,
    Retracted,
    RoundAnnounced,
    RoundOpened,
    VersionAnnounced,
)
from events.errors import UNFORESEEN, LogError, PitbookError
from ledger.audit.amendment_checks import amendment_faults
from ledger.audit.one_reading import ambiguities
from ledger.core import drand
from ledger.core.action_game import ActionGame
from ledger.core.announcing import objection_to_version
from ledger.core.dice import SEED_BYTES, commitment_to
from ledger.core.game import Discrepancy
from ledger.core.history import History, PlayRef
from ledger.core.play import dice_for, play_round
from projections.core.fold import CampaignState, S
from projections.core.plays import Play


class Auditor(Generic[S]):
    """Is given the log's plays in order. `state` is that after `tip`."""

    def __init__(self, history: History[S]) -> None:
        self.history = history
        self.game = history.game
        self._action_game = self.game if isinstance(self.game, ActionGame) else None
        self.tip: PlayRef | None = None
        self.state = self.game.fold.empty()
        self.open_version = 0
        self.idle: list[PlayRef] = []
        self.open_round = START
        # By round, the hash that its seed must have.
        self.promised: dict[str, str] = {}

    def check(self, ref: PlayRef, play: Play, lines: bytes) -> Discrepancy | None:
        """The first thing that is wrong with a play."""
        if wrong := next(self._check_bytes(ref, play, lines), None):
            return wrong
        if ref.commit.header.game != self.game.name:
            return Discrepancy(0, "game", self.game.name, ref.commit.header.game)
        if not ref.round:
            faults = [*map(self._check_announcement, play.events)] or [
                self._check_announcement(None)
            ]
            return next((w._replace(at=at) for at, w in enumerate(faults) if w), None)
        if ref.after is not self.tip:
            self.state = self.history.state_after(ref.after)
        if wrong := next(self._check_frame(ref, play), None):
            return wrong
        before, self.tip = self.game.fold.announce(self.state, play.all(Announcement)), ref
        if wrong := _wrong_pulse(before, play.all(RoundOpened)[0]):
            return wrong
        # The rules are not made for inputs that no intake writes.
        if wrong := min(self._check_inputs(ref, play), key=lambda own: own.at, default=None):
            return wrong
        found = self._check_decisions(play) if ref.round != START else self._open(play)
        # Deciding again has rolled every die. If that went wrong, a false die is the plainer proof.
        found = [*islice(_false_dice(play.events), bool(found)), *found]
        self._move_on(ref)
        if (
            ref.edition == 1
            and self._action_game
            and self._action_game.is_idle(before, play.events, self.state)
        ):
            self.idle.append(ref)
        # Forged events may be beyond adding up, so the sums are for what has passed so far.
        found = found or [
            *self.game.version(self.state.rules_version).sums(before, play.events, self.state)
        ]
        return min(found, key=lambda wrong: wrong.at, default=None)

    def pass_over(self, ref: PlayRef, play: Play) -> None:
        """Arrives where `check` would if the play is sound. Somebody else must see to that."""
        if not ref.round:
            for event in play.events:
                self._check_announcement(event)
            return
        if ref.after is not self.tip:
            self.state = self.history.state_after(ref.after)
        if ref is self.history.refs[0]:
            self.open_version = play.all(RoundOpened)[0].rules_version
        fold = self.game.fold
        before = None
        if (
            ref.edition == 1
            and self._action_game
            and self._action_game.could_be_idle(self.state, play.events)
        ):
            before = fold.announce(fold.copy(self.state), play.all(Announcement))
        fold.apply(self.state, play)
        self.tip = ref
        self._move_on(ref)
        if (
            before
            and self._action_game
            and self._action_game.is_idle(before, play.events, self.state)
        ):
            self.idle.append(ref)

    def _move_on(self, ref: PlayRef) -> None:
        self.open_round = self.state.open_round
        self.promised.setdefault(self.open_round, self.state.commitment)
        self.history.pass_milestone(ref, self.state)

    def _check_bytes(self, ref: PlayRef, play: Play, lines: bytes) -> Iterator[Discrepancy]:
        if ref.span is ref.commit.spans[0]:
            yield from ambiguities(self.history.log.first_line(ref.commit), [ref.commit.header])
        yield from ambiguities(lines, play.events)

    def _check_inputs(self, ref: PlayRef, play: Play) -> Iterator[Discrepancy]:
        of_setup: tuple[type[Event], ...] = (CampaignStarted, *self.game.checks.opening_events)
        if ref.round == START:
            yield from _strangers_in_opening(play, of_setup)
            yield from self.game.checks.opening_faults(play)
            return
        for index, event in enumerate(play.all(Input)[1:], 1):
            if type(event) is RoundOpened or type(event) in of_setup:
                yield Discrepancy(index, "event", None, event)
        yield from self.game.checks.input_faults(self.state, play, self._replaced_by(ref))

    def _replaced_by(self, ref: PlayRef) -> Play | None:
        earlier = self.history.editions(ref.round)[: ref.edition - 1]
        return self.history.play(earlier[-1]) if earlier else None

    def _check_announcement(self, event: Event | None) -> Discrepancy | None:
        if not isinstance(event, Announcement):
            return Discrepancy(0, "event", "an announcement", event)
        if not self.game.can_announce(self.state, event):
            return Discrepancy(0, "impossible", None, event)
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
        if ref.round == START and ref.edition == 1:
            self.open_version = opened.rules_version
            return
        yield from self._check_opening(ref, opened)
        undone = self.history.retracted_by(ref.round)
        yield from self._check_retraction(ref, play)
        announced = self.history.carried(undone, ref.round) + self.history.announcements(ref.round)
        for event in (own for own in announced if isinstance(own, LastingAnnouncement)):
            if undone and not self.game.can_announce(self.state, event):
                yield Discrepancy(1, "impossible", None, event)
        for logged, repeated in zip_longest(announced, play.all(Announcement)):
            if logged != repeated:
                yield Discrepancy(
                    events.index(repeated) if repeated else 1, "event", logged, repeated
                )
        yield from amendment_faults(self.game, ref, play, self._replaced_by(ref), self.tip)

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
        header, note = ref.commit.header, play.all(Retracted)
        said = [own.undone for own in note]
        if strays := header.undoes.keys() - set(() if header.retracts else header.rounds):
            yield Discrepancy(0, "retraction", None, min(strays))
        if (undone := header.retracted_by(ref.round)) or (said and ref.edition == 1):
            last = self.tip and self._action_game and self.history.undoable(self.tip)
            due = [last.round] if last and ref.edition == 1 else None
            if not (said == [undone] == due):
                yield Discrepancy(0, "retraction", due and due[0], undone or said[0])
            elif (
                last
                and self._action_game
                and (text := self._action_game.action_as_typed(self.history.play(last)))
                != note[0].text
            ):
                yield Discrepancy(1, "text", text, note[0].text)

    def _open(self, play: Play) -> list[Discrepancy]:
        """Nothing decides the opening. At the least, it must have a gazette."""
        before, self.state = self.state, self.game.fold.empty()
        self.game.fold.apply(self.state, play)
        version = self.game.version(self.state.rules_version)
        version.gazette(before, play, self.state, version.wording(self.state.lang))
        return []

    def _check_decisions(self, play: Play) -> list[Discrepancy]:
        commitment = play.all(DiceCommitted)[-1].commitment
        try:
            played = play_round(self.game, self.state, play.all(Input), lambda _: commitment)
        except LogError:
            raise
        except (PitbookError, *UNFORESEEN) as error:
            # No intake writes such inputs.
            return [Discrepancy(0, "inputs", None, repr(error))]
        self.state = played.state
        if played.events == play.events:
            return []
        pairs = enumerate(zip_longest(played.events, play.events))
        return [next(Discrepancy(n, "decision", *pair) for n, pair in pairs if pair[0] != pair[1])]


def _false_dice(events: Sequence[Event]) -> Iterator[Discrepancy]:
    dice = dice_for(events)
    for index, die in enumerate(events):
        if type(die) is DieRolled:
            if not 1 <= die.sides <= 256:
                yield Discrepancy(index, "event", "die.rolled", die)
                return
            roll = dice.roll(die.stream, die.sides)
            # Another count or source shows when the round is decided again.
            face = roll.face + die.lowest
            if (roll.n, roll.source) == (die.n, die.source) and face != die.face:
                yield Discrepancy(index, "die", face, die.face)


def _wrong_pulse(before: CampaignState, opened: RoundOpened) -> Discrepancy | None:
    """A beacon in any other form may be the first release's, and is a caution."""
    if not (pulse := drand.logged_pulse(opened.beacon)):
        return None
    if pulse.round != (due := drand.round_due(before.beacon_source, before.deadline)):
        return Discrepancy(0, "drand_round", due, pulse.round)
    if pulse.is_genuine() is False:
        return Discrepancy(0, "drand", drand.address_of(pulse.round), pulse.signature)
    return None


def _strangers_in_opening(play: Play, of_setup: tuple[type[Event], ...]) -> Iterator[Discrepancy]:
    """Between its frame stands what a setup states, and nothing has a cause."""
    last = len(play.events) - 2
    for index, event in enumerate(play.events[1:-1], 1):
        fits = type(event) is RoundAnnounced if index == last else type(event) in of_setup
        if not fits or getattr(event, "cause", None) is not None:
            yield Discrepancy(index, "event", None, event)
    if (coming := play.all(RoundAnnounced)) and play.events[-1] != DiceCommitted(
        coming[-1].round, play.all(DiceCommitted)[-1].commitment
    ):
        yield Discrepancy(last + 1, "round", coming[-1].round, play.events[-1])


def _hash_of_seed(text: str) -> str | None:
    try:
        seed = bytes.fromhex(text)
    except ValueError:
        return None
    return commitment_to(seed) if len(seed) == SEED_BYTES else None
