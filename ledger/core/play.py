"""events = decide(state, inputs, dice): one round of any game, as a pure function."""

from collections.abc import Callable, Sequence

from events.base import Event
from events.common import START, DiceCommitted, RoundOpened, TableDiceGiven
from events.errors import IntegrityError
from ledger.core.dice import Dice
from ledger.core.game import Game
from ledger.core.round_in_play import RoundInPlay
from projections.core.fold import S


def _round_opened_in(events: Sequence[Event]) -> RoundOpened:
    if not isinstance(events[0], RoundOpened):
        raise IntegrityError("a round must begin with round.opened")
    return events[0]


def dice_for(events: Sequence[Event]) -> Dice:
    """Returns the dice that a round's inputs fix."""
    opened = _round_opened_in(events)
    table = {given.stream: given.faces for given in events if type(given) is TableDiceGiven}
    return Dice(bytes.fromhex(opened.seed), opened.beacon, table)


def decide(game: Game[S], state: S, inputs: Sequence[Event], dice: Dice) -> RoundInPlay[S]:
    """Runs the rules of the version that the inputs name. This changes `state`."""
    opened = _round_opened_in(inputs)
    version = game.version(opened.rules_version)
    in_play = RoundInPlay(game.fold, state, inputs, dice, version.replacements)
    # The opening states how things stand, and has nothing to decide.
    if opened.round != START:
        version.decide(in_play)
    return in_play


def play_round(
    game: Game[S], state: S, inputs: Sequence[Event], commitment_for: Callable[[str], str]
) -> RoundInPlay[S]:
    """Decides a round on a copy of `state`, and ends it with the commitment to the next dice.

    `commitment_for` takes the next round's name, and returns the hash of that round's seed.
    """
    in_play = decide(game, game.fold.copy(state), inputs, dice_for(inputs))
    next_round = in_play.state.open_round
    in_play.record(DiceCommitted(next_round, commitment_for(next_round)))
    return in_play


def require_sums(game: Game[S], before: S, events: Sequence[Event], after: S) -> None:
    """Raises unless a round's bookkeeping adds up. `verify` makes the same check on the log."""
    version = game.version(after.rules_version)
    for wrong_sum in version.sums(before, events, after):
        raise IntegrityError(
            f"Round {before.open_round} does not add up, so it was not stored: {wrong_sum.what} "
            f"should be {wrong_sum.expected}, and is {wrong_sum.found}. "
            "Please report this bug in Pitbook."
        )
