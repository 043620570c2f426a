"""The audit of one play: its place in the log, its inputs, its decisions and its sums."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import zip_longest
from operator import attrgetter
from typing import Generic

from events.base import Event, Input
from events.common import (
    START,
    Announcement,
    DiceCommitted,
    LastingAnnouncement,
    Reseeded,
    Retracted,
    RoundOpened,
    VersionAnnounced,
)
from events.errors import UNFORESEEN, LogError, PitbookError
from ledger.audit.amendment_checks import amendment_faults
from ledger.audit.dice_checks import first_false_die, hash_of_seed, wrong_drand_beacon
from ledger.audit.input_checks import input_faults, opening_faults
from ledger.audit.one_reading import ambiguous_lines
from ledger.core.action_game import ActionGame
from ledger.core.announcing import objection_to_version
from ledger.core.game_checks import Discrepancy
from ledger.core.history import History
from ledger.core.play import play_round
from ledger.core.play_ref import PlayRef
from projections.core.fold import S
from projections.core.plays import Play


class Auditor(Generic[S]):
    """Follows the campaign through the log. Give it every play in turn, by `check` or `skip`."""

    def __init__(self, history: History[S]) -> None:
        self._history = history
        self._game = history.game
        self._action_game = self._game if isinstance(self._game, ActionGame) else None
        # The play of the latest round that it was given, and the state after that.
        self._previous: PlayRef | None = None
        self._state = self._game.fold.empty()
        self._open_round = START
        self._open_version = 0
        # By round, the hash that its seed must have.
        self._commitments: dict[str, str] = {}
        # The actions of a table game that changed nothing.
        self.idle: list[PlayRef] = []

    def check(self, ref: PlayRef, play: Play, lines: bytes) -> Discrepancy | None:
        """Returns the first thing that is wrong with a play. `lines` are its bytes in the log."""
        if ambiguity := next(self._ambiguous_lines(ref, play, lines), None):
            return ambiguity
        if ref.commit.header.game != self._game.name:
            return Discrepancy(0, "game", self._game.name, ref.commit.header.game)
        # Cautions about deadlines rest on this time, so an unreadable one would silence them.
        if not _is_time_with_zone(ref.commit.header.time):
            return Discrepancy(0, "time", None, ref.commit.header.time)
        if not ref.round:
            return self._check_announcements(play)
        return self._check_round(ref, play)

    def skip(self, ref: PlayRef, play: Play) -> None:
        """Moves the state past a play that an earlier audit or another process checks."""
        if not ref.round:
            # This also takes note of a new seed or rules version. Its verdict is not needed.
            self._check_announcements(play)
            return
        self._go_to_state_before(ref)
        if ref is self._history.refs[0]:
            self._open_version = play.all(RoundOpened)[0].rules_version
        fold = self._game.fold
        # Copying the state is slow, so it is done only where `_note_if_idle` needs it.
        before = None
        if self._action_game and self._action_game.could_be_idle(self._state, play.events):
            before = fold.announce(fold.copy(self._state), play.all(Announcement))
        fold.apply(self._state, play)
        self._finish_round(ref)
        if before:
            self._note_if_idle(ref, play, before)

    def _ambiguous_lines(self, ref: PlayRef, play: Play, lines: bytes) -> Iterator[Discrepancy]:
        """Yields the lines of a play, and of its commit's header, that have no single reading."""
        is_first_of_commit = ref.span is ref.commit.spans[0]
        if is_first_of_commit:
            header_line = self._history.log.first_line(ref.commit)
            yield from ambiguous_lines(header_line, [ref.commit.header])
        yield from ambiguous_lines(lines, play.events)

    def _check_announcements(self, play: Play) -> Discrepancy | None:
        """Checks a commit between two rounds, and takes note of what it announces."""
        if not play.events:
            return Discrepancy(0, "event", "an announcement", None)
        for index, event in enumerate(play.events):
            if discrepancy := self._check_announcement(index, event):
                return discrepancy
        return None

    def _check_announcement(self, index: int, event: Event) -> Discrepancy | None:
        """Checks one announcement, and takes note of a new commitment or rules version."""
        if not isinstance(event, Announcement):
            return Discrepancy(index, "event", "an announcement", event)
        if not self._game.can_announce(self._state, event):
            return Discrepancy(index, "impossible", None, event)
        if event.round != self._open_round:
            return Discrepancy(index, "round", self._open_round, event.round)
        if isinstance(event, Reseeded):
            self._commitments[self._open_round] = event.commitment
        elif isinstance(event, VersionAnnounced):
            self._refuse_newer_version(event.rules_version)
            if objection_to_version(self._game, self._state, event.rules_version):
                return Discrepancy(index, "rules_version", self._open_version, event.rules_version)
            self._open_version = event.rules_version
        return None

    def _check_round(self, ref: PlayRef, play: Play) -> Discrepancy | None:
        """Returns the first fault in a round. If there is none, the state moves past the round."""
        self._go_to_state_before(ref)
        if discrepancy := next(self._frame_faults(ref, play), None):
            return discrepancy
        before = self._game.fold.announce(self._state, play.all(Announcement))
        if discrepancy := wrong_drand_beacon(before, play.all(RoundOpened)[0]):
            return discrepancy
        # The inputs are checked before the rules run, since impossible ones could crash the rules.
        if discrepancy := _earliest(self._input_faults(ref, play)):
            return discrepancy
        if ref.round == START:
            self._apply_opening(play)
        elif wrong_decision := self._decide_again(play):
            # If a false die has led to the wrong decision, that die is the plainer proof.
            false_die = first_false_die(play.events)
            return _earliest([false_die, wrong_decision]) if false_die else wrong_decision
        self._finish_round(ref)
        self._note_if_idle(ref, play, before)
        # The sums come last, because forged events may be impossible to add up.
        version = self._game.version(self._state.rules_version)
        return _earliest(version.sums(before, play.events, self._state))

    def _go_to_state_before(self, ref: PlayRef) -> None:
        """Sets the state to the one that a play starts from.

        That is the current state, except where an amendment or an undo goes back to an earlier one.
        """
        if ref.after is not self._previous:
            self._state = self._history.state_after(ref.after)

    def _finish_round(self, ref: PlayRef) -> None:
        """Takes note of a finished round, and of the round and commitment that it announces."""
        self._previous = ref
        self._open_round = self._state.open_round
        # The first commitment for a round stays. Only a new master seed replaces it.
        self._commitments.setdefault(self._open_round, self._state.commitment)
        self._history.pass_milestone(ref, self._state)

    def _note_if_idle(self, ref: PlayRef, play: Play, before: S) -> None:
        """Adds the play to `idle` if it is an action of a table game that changed nothing."""
        game = self._action_game
        if game and ref.edition == 1 and game.is_idle(before, play.events, self._state):
            self.idle.append(ref)

    def _refuse_newer_version(self, rules_version: int) -> None:
        """Raises the advice to upgrade if only a newer Pitbook has this version of the rules.

        A round that was played by such rules may be sound, so it must not be called a forgery.
        """
        if rules_version > self._game.newest_version:
            # Asking for an unknown version raises that advice.
            self._game.version(rules_version)

    def _frame_faults(self, ref: PlayRef, play: Play) -> Iterator[Discrepancy]:
        """Checks that a play begins and ends as it must, and belongs at its place in the log."""
        events = play.events
        opened = events[0] if events else None
        if not isinstance(opened, RoundOpened):
            yield Discrepancy(0, "event", "round.opened", opened)
            return
        if not isinstance(events[-1], DiceCommitted):
            yield Discrepancy(len(events) - 1, "event", "dice.committed", events[-1])
        round_due = self._round_due(ref)
        for label in (opened.round, ref.round):
            if label != round_due:
                yield Discrepancy(0, "round", round_due, label)
        self._refuse_newer_version(opened.rules_version)
        if ref.round == START and ref.edition == 1:
            self._open_version = opened.rules_version
            return
        yield from self._broken_promises(ref, opened)
        yield from self._undo_faults(ref, play)
        yield from self._wrongly_repeated_announcements(ref, play)
        yield from amendment_faults(self._game, ref, play, self._replaced_play(ref), self._previous)

    def _round_due(self, ref: PlayRef) -> str:
        """Returns the name that the round of this play must have.

        For a first edition, that is the open round. A later edition may keep its name if it follows
        the same round as the edition that it replaces.
        """
        if ref.edition == 1:
            return self._open_round
        replaced = self._history.editions(ref.round)[ref.edition - 2]
        if replaced.after and ref.after and replaced.after.round == ref.after.round:
            return ref.round
        return self._state.open_round

    def _broken_promises(self, ref: PlayRef, opened: RoundOpened) -> Iterator[Discrepancy]:
        """Checks the seed, the beacon and the rules version against what was announced."""
        commitment = self._commitments.get(ref.round)
        seed_hash = hash_of_seed(opened.seed)
        if seed_hash != commitment:
            yield Discrepancy(0, "seed", commitment, seed_hash)
        beacon_source = self._state.beacon_source
        if beacon_source and not opened.beacon:
            yield Discrepancy(0, "beacon", beacon_source, None)
        if opened.beacon and not beacon_source:
            yield Discrepancy(0, "beacon", None, opened.beacon)
        # An amendment keeps the version of the play that it replaces: see `amendment_faults`.
        if ref.edition == 1 and opened.rules_version != self._open_version:
            yield Discrepancy(0, "rules_version", self._open_version, opened.rules_version)

    def _undo_faults(self, ref: PlayRef, play: Play) -> Iterator[Discrepancy]:
        """Checks that an undo cancels the last action, and quotes that action as it was typed.

        Both the commit's header and the play's `Retracted` event must name that action.
        """
        header = ref.commit.header
        # A header names its undos in `retracts` or in `undoes`, but never in both. And `undoes` may
        # name only rounds of this commit.
        possible_undos = () if header.retracts else header.rounds
        if impossible_undos := header.undoes.keys() - set(possible_undos):
            yield Discrepancy(0, "retraction", None, min(impossible_undos))
        undone_by_header = header.retracted_by(ref.round)
        notes = play.all(Retracted)
        undone_by_events = [note.undone for note in notes]
        # When an amendment replays an undo, it has the event but no entry in the header. That is
        # not checked as a new undo.
        is_undo = undone_by_header or (notes and ref.edition == 1)
        if not is_undo:
            return
        undone = undone_by_header or undone_by_events[0]
        game = self._action_game
        last_action = self._history.undoable(self._previous) if self._previous else None
        if game is None or last_action is None or ref.edition > 1:
            yield Discrepancy(0, "retraction", None, undone)
        elif undone_by_header != last_action.round or undone_by_events != [last_action.round]:
            yield Discrepancy(0, "retraction", last_action.round, undone)
        else:
            typed = game.action_as_typed(self._history.play(last_action))
            if notes[0].text != typed:
                yield Discrepancy(1, "text", typed, notes[0].text)

    def _wrongly_repeated_announcements(self, ref: PlayRef, play: Play) -> Iterator[Discrepancy]:
        """Checks that a play repeats, among its inputs, just what was announced for its round."""
        history = self._history
        undone = history.retracted_by(ref.round)
        announced = history.carried(undone, ref.round) + history.announcements(ref.round)
        if undone:
            # An undo carries lasting announcements back to an earlier state. They must fit it too.
            for event in announced:
                is_lasting = isinstance(event, LastingAnnouncement)
                if is_lasting and not self._game.can_announce(self._state, event):
                    yield Discrepancy(1, "impossible", None, event)
        for announcement, repeated in zip_longest(announced, play.all(Announcement)):
            if announcement != repeated:
                index = play.events.index(repeated) if repeated else 1
                yield Discrepancy(index, "event", announcement, repeated)

    def _input_faults(self, ref: PlayRef, play: Play) -> Iterator[Discrepancy]:
        if ref.round == START:
            return opening_faults(self._game, play)
        return input_faults(self._game, self._state, play, self._replaced_play(ref))

    def _replaced_play(self, ref: PlayRef) -> Play | None:
        """Returns the previous edition of the play's round, if there is one."""
        if ref.edition == 1:
            return None
        return self._history.play(self._history.editions(ref.round)[ref.edition - 2])

    def _apply_opening(self, play: Play) -> None:
        """Builds the first state from the opening's events, which no rule decides.

        It raises if no gazette can be made of them.
        """
        before = self._state
        self._state = self._game.fold.empty()
        self._game.fold.apply(self._state, play)
        version = self._game.version(self._state.rules_version)
        # The gazette is made only to see that this works.
        version.gazette(before, play, self._state, version.wording(self._state.lang))

    def _decide_again(self, play: Play) -> Discrepancy | None:
        """Plays the round's inputs by the rules. Returns the first event that the log has wrong."""
        commitment = play.all(DiceCommitted)[-1].commitment
        try:
            replayed = play_round(self._game, self._state, play.all(Input), lambda _: commitment)
        except LogError:
            raise
        except (PitbookError, *UNFORESEEN) as error:
            # No command writes inputs that the rules cannot play.
            return Discrepancy(0, "inputs", None, repr(error))
        self._state = replayed.state
        if replayed.events != play.events:
            for index, (decided, logged) in enumerate(zip_longest(replayed.events, play.events)):
                if decided != logged:
                    return Discrepancy(index, "decision", decided, logged)
        return None


def _is_time_with_zone(text: str) -> bool:
    try:
        return datetime.fromisoformat(text).tzinfo is not None
    except ValueError:
        return False


def _earliest(discrepancies: Iterable[Discrepancy]) -> Discrepancy | None:
    return min(discrepancies, key=attrgetter("at"), default=None)
