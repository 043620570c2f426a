"""Tries one team's sheets on the rules themselves, to see what they would do.

The team is alone on the track, has no bad luck and wins no prize. Nothing of other teams' sheets
or of the real dice goes in, so nothing of them can come out.
"""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from events.base import Event
from events.common import RoundOpened
from events.names import name_key
from events.turbo2000.orders import BuyOrder, DealOrder
from ledger.core.dice import Dice, Roll
from ledger.core.game import Game
from ledger.core.play import decide
from ledger.core.round_in_play import RoundInPlay
from ledger.turbo2000.desk.waiting import WaitingSheets
from ledger.turbo2000.rules.referee import DriverDirectory
from ledger.turbo2000.sheets.completion import Spellings
from projections.turbo2000.state import State


class _LuckyDice(Dice):
    def roll(self, name: str, sides: int) -> Roll:
        roll = super().roll(name, sides)
        # Lots must still come out uneven.
        return roll if name.startswith("lot/") else roll._replace(face=sides - 1)


class Preview:
    def __init__(self, game: Game[State], version: int, state: State) -> None:
        self._game, self._version, self.state = game, version, state
        self.spellings = Spellings(state)
        self.drivers = self.spellings.drivers

    def run(self, waiting: WaitingSheets) -> RoundInPlay[State]:
        game, inputs = self._game, waiting.inputs(self.state.open_round)
        small = game.fold.copy(_narrowed(self.state, self.drivers, waiting.team, inputs))
        _stock_sellers(small, inputs)
        opened = RoundOpened(small.open_round, self._version)
        return decide(game, small, [opened, *inputs], _LuckyDice(b""))


def _narrowed(state: State, drivers: DriverDirectory, team: str, inputs: Sequence[Event]) -> State:
    """Only whom the sheets name, so that a receipt costs the same however large the campaign."""
    named = {match for order in inputs for match in drivers.matches(getattr(order, "driver", ""))}
    kept = {
        name: driver
        for name, driver in state.drivers.items()
        if name in named or driver.team_in(state.year) == team
    }
    terms = [t for d in kept.values() for t in (*d.contracts.values(), d.published_bid) if t]
    partners = {name_key(order.to) for order in inputs if isinstance(order, DealOrder) and order.to}
    teams = {team, *(t.team for t in terms), *(state.makers.get(key) for key in partners)}
    return replace(
        state,
        teams={name: state.teams[name] for name in state.teams if name in teams},
        drivers=kept,
        driver_names={},
        race=replace(state.race, place_money=(), bonuses=()),
        rules=replace(
            state.rules,
            championship_money=(),
            rating_loss_without_points=0,
            free_drivers=0,
            standing_order_rounds=0,
        ),
    )


def _stock_sellers(state: State, inputs: Sequence[Event]) -> None:
    """A seller may build what he offered this very round, so a purchase is taken to succeed."""
    sellers = {name_key(order.to or "") for order in inputs if isinstance(order, BuyOrder)}
    for seller in state.teams.values():
        if name_key(seller.name) in sellers:
            stock = Counter(seller.stock)
            for deal in seller.deals:
                stock[deal.goods] += deal.quantity if deal.side == "offer" else 0
            seller.stock = dict(+stock)
