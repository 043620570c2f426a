"""Tries one team's sheets on the rules themselves, to see what they would do.

The team is alone on the track, has no bad luck and wins no prize. Nothing of other teams' sheets
or of the real dice goes in, so nothing of them can come out.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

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
from projections.turbo2000.state import Driver, State


class _LuckyDice(Dice):
    """Dice that always show their highest face, so that nothing wears out or goes wrong."""

    def roll(self, name: str, sides: int) -> Roll:
        roll = super().roll(name, sides)
        # A roll that breaks a tie is left as it is. Equal faces would not break it.
        return roll if name.startswith("lot/") else roll._replace(face=sides - 1)


class Preview:
    """Plays the open round of `state` for one team at a time."""

    def __init__(self, game: Game[State], version: int, state: State) -> None:
        self._game = game
        self._version = version
        self.state = state
        self.spellings = Spellings(state)
        self.drivers = self.spellings.drivers

    def run(self, waiting: WaitingSheets) -> RoundInPlay[State]:
        """Plays a team's sheets on a copy of the state, and returns the round that results."""
        inputs = waiting.inputs(self.state.open_round)
        state = self._game.fold.copy(_narrowed(self.state, self.drivers, waiting.team, inputs))
        _stock_sellers(state, inputs)
        opened = RoundOpened(state.open_round, self._version)
        return decide(self._game, state, [opened, *inputs], _LuckyDice(b""))


def _narrowed(
    state: State, directory: DriverDirectory, team: str, inputs: Sequence[Event]
) -> State:
    """Returns the state without prizes, and with only the teams and drivers that matter to a team.

    So a receipt costs the same, however large the campaign is.
    """
    named_drivers: set[str] = set()
    for order in inputs:
        named_drivers.update(directory.matches(getattr(order, "driver", "")))
    drivers = {
        name: driver
        for name, driver in state.drivers.items()
        if name in named_drivers or driver.team_in(state.year) == team
    }
    teams = {team, *_teams_with_claim_on(drivers.values()), *_trading_partners(inputs, state)}
    return replace(
        state,
        teams={name: state.teams[name] for name in state.teams if name in teams},
        drivers=drivers,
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


def _teams_with_claim_on(drivers: Iterable[Driver]) -> Iterator[str]:
    """Yields each team that has a contract with one of the drivers, or a published bid for him."""
    for driver in drivers:
        for contract in driver.contracts.values():
            yield contract.team
        if driver.published_bid:
            yield driver.published_bid.team


def _trading_partners(inputs: Sequence[Event], state: State) -> Iterator[str]:
    """Yields each known team that one of the deals is addressed to."""
    for order in inputs:
        if isinstance(order, DealOrder) and order.to and name_key(order.to) in state.makers:
            yield state.makers[name_key(order.to)]


def _stock_sellers(state: State, inputs: Sequence[Event]) -> None:
    """Adds to each seller's stock the parts that he offers, if `inputs` buy anything from him.

    He may yet build those parts in this round, so a preview assumes that he can deliver.
    """
    sellers = {name_key(order.to or "") for order in inputs if isinstance(order, BuyOrder)}
    for seller in state.teams.values():
        if name_key(seller.name) in sellers:
            stock = Counter(seller.stock)
            for deal in seller.deals:
                if deal.side == "offer":
                    stock[deal.goods] += deal.quantity
            seller.stock = {part: quantity for part, quantity in stock.items() if quantity > 0}
