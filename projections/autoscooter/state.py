"""The state of Autoscooter."""

from collections.abc import Collection
from typing import ClassVar

from msgspec import Struct

from events import autoscooter as did
from events.autoscooter import Heading, HouseRules
from events.tabletop import MatchOpened
from projections.core.recorders import ByEvent
from projections.tabletop.state import TableState, table_fold


class Car(Struct):
    hex: str
    heading: Heading
    owner: str = ""
    speed: int = 0
    # The numbers that its orders have used up.
    used: list[int] = []


class Crash(Struct):
    """Where a car stood when it ran into something, and which way it faced."""

    car: int
    hex: str
    heading: Heading


class State(TableState):
    NOUN: ClassVar[str] = "player"

    rules: HouseRules = HouseRules()
    starts: dict[int, did.StartSet] = {}
    players: list[str] = []
    cars: dict[int, Car] = {}
    chips: dict[str, int] = {}
    # The chips that were paid to no player.
    box: int = 0
    round: int = 0
    # The collisions of that round.
    crashes: list[Crash] = []

    def participants(self) -> Collection[str]:
        return self.players

    @property
    def driven(self) -> dict[int, Car]:
        """The cars that belong to a player, by their numbers."""
        return {number: car for number, car in self.cars.items() if car.owner}


records = ByEvent()


@records
def _rules_set(state: State, event: did.RulesSet) -> None:
    state.rules = event.rules


@records
def _start_set(state: State, event: did.StartSet) -> None:
    """Sets where a car starts, and clears the last match's cars so that the starts are shown."""
    state.starts[event.car] = event
    state.cars = {}
    state.crashes = []


@records
def _match_opened(state: State, _: MatchOpened) -> None:
    state.cars = {
        number: Car(start.hex, start.heading) for number, start in sorted(state.starts.items())
    }
    state.chips = {}
    state.box = 0
    state.round = 0
    state.crashes = []


@records
def _player_seated(state: State, event: did.PlayerSeated) -> None:
    state.chips[event.player] = event.chips
    if event.player not in state.players:
        state.players.append(event.player)
    for car in event.cars:
        state.cars[car].owner = event.player


@records
def _round_began(state: State, event: did.RoundBegan) -> None:
    state.round = event.number
    state.crashes = []


@records
def _order_shown(state: State, event: did.OrderShown) -> None:
    state.cars[event.car].speed = event.speed
    state.cars[event.car].used.append(event.number)


@records
def _car_moved(state: State, event: did.CarMoved) -> None:
    state.cars[event.car].hex = event.hex
    state.cars[event.car].heading = event.heading


@records
def _collided(state: State, event: did.Collided) -> None:
    car = state.cars[event.car]
    state.crashes.append(Crash(event.car, car.hex, car.heading))


@records
def _chips_paid(state: State, event: did.ChipsPaid) -> None:
    state.chips[event.payer] -= event.paid
    if event.payee == did.BOX:
        state.box += event.paid
    else:
        state.chips[event.payee] += event.paid


@records
def _car_stopped(state: State, event: did.CarStopped) -> None:
    state.cars[event.car].speed = 0


@records
def _car_turned(state: State, event: did.CarTurned) -> None:
    state.cars[event.car].heading = event.heading


FOLD = table_fold(State, records)
