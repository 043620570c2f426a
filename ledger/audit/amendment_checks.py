"""An amendment says so, goes on to the last round, and names each round whose inputs it changes."""

from collections.abc import Iterator

from events.base import Event, Input
from events.common import Amended, Derived, DiceCommitted, RoundAnnounced, RoundOpened
from ledger.core.action_game import ActionGame
from ledger.core.amendable import AmendableGame
from ledger.core.game import Discrepancy, Game
from ledger.core.history import PlayRef
from projections.core.fold import S
from projections.core.plays import Play


def amendment_faults(
    game: Game[S], ref: PlayRef, play: Play, old: Play | None, tip: PlayRef | None
) -> Iterator[Discrepancy]:
    """`old` is the play that this one replaces, and `tip` the one before it in the log."""
    notes, rounds = play.all(Amended), ref.commit.header.rounds
    if old is None:
        if notes or (len(rounds) > 1 and not isinstance(game, ActionGame)):
            yield Discrepancy(0, "rounds", ref.round, ", ".join(rounds))
        yield from _underived(play, [])
        return
    if not isinstance(game, AmendableGame) or ref.after is None:
        yield Discrepancy(0, "not_amendable", None, play.events[1])
        return
    if len(notes) != 1 or notes[0] is not play.events[1]:
        yield Discrepancy(1, "event", "round.amended", play.events[1])
        return
    note = notes[0]
    if ref.round == rounds[0] and tip and tip.round != rounds[-1]:
        yield Discrepancy(0, "rounds", f"{rounds[0]} ... {tip.round}", ", ".join(rounds))
    yield from _misnamed(game, note, play, rounds)
    yield from _changed_beacon_source(old, play)
    corrected = ref.round in (note.first_round, *note.also_corrected)
    yield from _changed(old, play, RoundOpened if corrected else Input)
    yield from _underived(play, game.derived_inputs(old, play.events, refit=note.refit))


def _misnamed(
    game: AmendableGame[S], note: Amended, play: Play, rounds: tuple[str, ...]
) -> Iterator[Discrepancy]:
    """A note is the one of the round before, unless it is that of a correction of its own."""
    if play.round == rounds[0] or (game.NOTES_EACH_CORRECTION and note.first_round == play.round):
        if note.first_round != play.round or not set(note.also_corrected) <= set(rounds[1:]):
            yield Discrepancy(1, "unnamed", play.round, note)
    elif note != (before := next(iter(play.earlier())).first(Amended)):
        yield Discrepancy(1, "unnamed", before, note)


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
            if isinstance(event, (kept, DiceCommitted)) and not isinstance(event, Amended | Derived)
        ]
        for play in (old, new)
    )
    for (_, expected), (index, found) in zip(was, now, strict=False):
        if expected != found:
            yield Discrepancy(index, "unchanged", expected, found)


def _underived(play: Play, due: list[Derived]) -> Iterator[Discrepancy]:
    if (found := play.all(Derived)) != due:
        index = play.events.index(found[-1]) if found else 1
        yield Discrepancy(index, "derived", next(iter(due), None), next(reversed(found), None))
