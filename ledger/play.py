"""events = decide(state, inputs, dice): one round of any game, as a pure function."""

from collections.abc import Callable, Sequence

from events.base import Event
from events.common import DiceCommitted, RoundOpened, TableDiceGiven
from events.errors import LogError
from ledger.dice import Dice
from ledger.game import Game
from ledger.rules.proceedings import Proceedings
from projections.state.fold import S


def play_round(
    game: Game[S],
    state: S,
    opened: RoundOpened,
    inputs: Sequence[Event],
    commitment_for: Callable[[str], str],
) -> Proceedings[S]:
    """Decides the round that `opened` names. `state` is left as it is."""
    table = {given.stream: given.faces for given in inputs if isinstance(given, TableDiceGiven)}
    dice = Dice(bytes.fromhex(opened.seed), opened.beacon, table)
    proceedings = Proceedings(game.fold, game.fold.copy(state), [opened, *inputs], dice)
    # The opening states how things stand, and has nothing to decide.
    if opened.seed:
        if opened.rules_version not in game.deciders:
            raise LogError(
                f"Round {opened.round} was decided by version {opened.rules_version} of the "
                "rules, which only a newer Pitbook has: please upgrade."
            )
        game.deciders[opened.rules_version](proceedings)
    coming = proceedings.state.open_round
    proceedings.record(DiceCommitted(coming, commitment_for(coming)))
    return proceedings
