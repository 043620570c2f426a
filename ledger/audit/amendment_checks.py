"""Checks that an amendment says that it is one, goes on to the last round, and hides no change."""

from collections.abc import Iterator

from events.base import Event, Input
from events.common import Amended, Derived, DiceCommitted, RoundAnnounced, RoundOpened
from ledger.core.action_game import ActionGame
from ledger.core.amendable import AmendableGame
from ledger.core.game import Game
from ledger.core.game_checks import Discrepancy
from ledger.core.play_ref import PlayRef
from projections.core.fold import S
from projections.core.plays import Play


def amendment_faults(
    game: Game[S], ref: PlayRef, play: Play, replaced: Play | None, previous: PlayRef | None
) -> Iterator[Discrepancy]:
    """Checks that a play is a proper amendment or, in a first edition, does not pose as one.

    `replaced` is the round's previous edition, or None for a first edition. `previous` is the play
    before this one in the log.
    """
    notes = play.all(Amended)
    rounds = ref.commit.header.rounds
    if replaced is None:
        # Outside an amendment, only a table game logs several rounds in one commit.
        has_too_many_rounds = len(rounds) > 1 and not isinstance(game, ActionGame)
        if notes or has_too_many_rounds:
            yield Discrepancy(0, "rounds", ref.round, ", ".join(rounds))
        yield from _wrong_derived_inputs(play, [])
        return
    if not isinstance(game, AmendableGame) or ref.after is None:
        yield Discrepancy(0, "not_amendable", None, play.events[1])
        return
    if len(notes) != 1 or notes[0] is not play.events[1]:
        yield Discrepancy(1, "event", "round.amended", play.events[1])
        return
    [note] = notes
    begins_amendment = ref.round == rounds[0]
    # An amendment must go on to the last round that was played before it.
    if begins_amendment and previous and previous.round != rounds[-1]:
        yield Discrepancy(0, "rounds", f"{rounds[0]} ... {previous.round}", ", ".join(rounds))
    yield from _wrong_note(game, note, play, rounds)
    yield from _changed_beacon_source(replaced, play)
    is_corrected = ref.round in (note.first_round, *note.also_corrected)
    # A corrected round may get other inputs, but no other seed. Any other round keeps all inputs.
    fixed_type = RoundOpened if is_corrected else Input
    yield from _changed_events(replaced, play, fixed_type)
    derived_inputs = game.derived_inputs(replaced, play.events, refit=note.refit)
    yield from _wrong_derived_inputs(play, derived_inputs)


def _wrong_note(
    game: AmendableGame[S], note: Amended, play: Play, rounds: tuple[str, ...]
) -> Iterator[Discrepancy]:
    """Checks a play's `Amended` note, which names the corrected rounds.

    `rounds` are all the rounds of the amendment. The first of them must have a note that names it
    as `first_round`, and in some games each corrected round does too. Every other round must repeat
    the note of the round before it.
    """
    begins_amendment = play.round == rounds[0]
    is_further_correction = game.NOTES_EACH_CORRECTION and note.first_round == play.round
    if begins_amendment or is_further_correction:
        if note.first_round != play.round or not set(note.also_corrected) <= set(rounds[1:]):
            yield Discrepancy(1, "unnamed", play.round, note)
        return
    previous_note = next(iter(play.earlier())).first(Amended)
    if note != previous_note:
        yield Discrepancy(1, "unnamed", previous_note, note)


def _changed_beacon_source(old: Play, new: Play) -> Iterator[Discrepancy]:
    """Checks that a round's new edition announces the same beacon source as the old one."""
    for announced in new.all(RoundAnnounced):
        old_source = old.all(RoundAnnounced)[-1].beacon_source
        new_source = announced.beacon_source
        if new_source != old_source:
            index = new.events.index(announced)
            yield Discrepancy(index, "unchanged", old_source or None, new_source or None)


def _changed_events(old: Play, new: Play, fixed_type: type[Event]) -> Iterator[Discrepancy]:
    """Checks that the commitment, and all events of `fixed_type`, have stayed as they were."""
    pairs = zip(_fixed_events(old, fixed_type), _fixed_events(new, fixed_type), strict=False)
    for (_, old_event), (index, new_event) in pairs:
        if old_event != new_event:
            yield Discrepancy(index, "unchanged", old_event, new_event)


def _fixed_events(play: Play, fixed_type: type[Event]) -> Iterator[tuple[int, Event]]:
    """Yields the events that an amendment must keep, each with its index."""
    for index in play.indexes((fixed_type, DiceCommitted)):
        event = play.events[index]
        if not isinstance(event, Amended | Derived):
            yield index, event


def _wrong_derived_inputs(play: Play, expected: list[Derived]) -> Iterator[Discrepancy]:
    """Checks that a play has just the `expected` derived inputs.

    Those are worked out from the edition that it replaces, such as the lines to refit.
    """
    logged = play.all(Derived)
    if logged == expected:
        return
    first_expected = expected[0] if expected else None
    if logged:
        yield Discrepancy(play.events.index(logged[-1]), "derived", first_expected, logged[-1])
    else:
        yield Discrepancy(1, "derived", first_expected, None)
