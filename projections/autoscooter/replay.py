"""Puts a match of Autoscooter on the board of a replay."""

from collections.abc import Sequence
from functools import cache

from events import autoscooter as did
from events.base import Event
from projections.autoscooter import picture
from projections.autoscooter.picture import car_key, crash_key, player_colour
from projections.autoscooter.state import State
from projections.core.wording import Wording
from projections.replay.board import BOARD_STAGE, BoardScenery, Card, Cue, card_key, signed
from projections.replay.model import Actor, Frame, Roll
from projections.tabletop.staging import Staging


class AutoscooterStaging(Staging[State]):
    stage = BOARD_STAGE
    name_fields = ("player", "owner", "payer", "payee")

    def __init__(self, final: State, say: Wording) -> None:
        super().__init__(final, say)
        self._cars_by_player: dict[str, list[int]] = {player: [] for player in final.chips}
        for number, car in final.driven.items():
            self._cars_by_player[car.owner].append(number)
        keys_of_cars = [list(map(car_key, cars)) for cars in self._cars_by_player.values()]
        self._board = BoardScenery(self.scenery, keys_of_cars, say)
        self._board.set_view(0, picture.BOUNDS, picture.hexes())
        # The cars have their colours from the first step on, and the key gives nothing away.
        self._colours = picture.car_colours(final)
        signs = {"car", "speed", "crash"}
        if len(final.driven) < len(final.cars):
            signs.add("unowned")
        self._key = picture.key_to(signs, say)
        # The order that is being carried out, and the collision that it has led to.
        self._order: did.OrderShown | None = None
        self._collision: did.Collided | None = None
        # Most steps leave everybody's chips as they are.
        self._card = cache(self._new_card)

    def actors(self) -> list[Actor]:
        return [Actor(player, player_colour(self.final, player)) for player in self.final.chips]

    def section_title(self, state: State, event: Event) -> str:
        if isinstance(event, did.RoundBegan):
            return self.say("replay.section.round", round=event.number)
        return ""

    def is_dramatic(self, event: Event) -> bool:
        return isinstance(event, did.Collided) and event.other is not None

    def is_routine(self, event: Event) -> bool:
        return isinstance(event, did.RoundBegan | did.OrderShown | did.CarMoved | did.CarStopped)

    def rolls(self, event: Event, earlier: Sequence[Event]) -> list[Roll]:
        """Returns what an order's letters mean. The game has no dice."""
        if isinstance(event, did.OrderShown) and not event.fault:
            return [Roll([], manoeuvre_in_words(event.manoeuvre, self.say))]
        return []

    def frame(self, state: State, event: Event) -> Frame:
        """Returns the board. A collision's burst stays until the collision is settled."""
        if not self._board.is_described:
            self._board.describe_start(picture.picture_of(state, self.say).description)
        if isinstance(event, did.OrderShown):
            self._order = event
        if isinstance(event, did.Collided):
            self._collision = event
        elif not isinstance(event, did.ChipsPaid | did.CarStopped | did.CarTurned):
            self._collision = None
        pieces = picture.cars(state.cars, self._colours)
        if self._collision:
            pieces += picture.crashes(state.crashes[-1:])
        cards = [self._card(player, chips) for player, chips in state.chips.items()]
        return self._board.frame(pieces, cards, self._key, self._cue(event))

    def _new_card(self, player: str, chips: int) -> Card:
        cars = ", ".join(map(str, self._cars_by_player[player]))
        figures = self.say("replay.board.chips", chips=chips)
        return Card(player, cars, player_colour(self.final, player), figures)

    def _cue(self, event: Event) -> Cue:
        """Returns which cars a step is about, with the order or the chips to show beside them."""
        match event:
            case did.OrderShown() | did.CarMoved() if self._order:
                words = self.say("replay.board.order", manoeuvre=self._order.manoeuvre)
                return Cue({car_key(event.car): words})
            case did.Collided(other=int(other)):
                keys = [car_key(event.car), car_key(other)]
                return Cue(dict.fromkeys(keys, ""), keys)
            case did.Collided():
                return Cue({car_key(event.car): ""}, [car_key(event.car), crash_key(event.car)])
            case did.ChipsPaid() if self._collision:
                return Cue(_payment_notes(event, self._collision))
            case did.CarStopped() | did.CarTurned():
                return Cue({car_key(event.car): ""})
        return Cue()


def manoeuvre_in_words(manoeuvre: str, say: Wording) -> str:
    """Returns a sentence that says what a manoeuvre's letters mean."""
    speed = int(manoeuvre[0])
    letters = manoeuvre[1:]
    if not letters:
        return say("replay.manoeuvre.straight", speed=speed)
    if speed == 1:
        return say("replay.manoeuvre.one_hex", manoeuvre=manoeuvre, turn=letters)
    return say(
        "replay.manoeuvre.two_hexes", manoeuvre=manoeuvre, first=letters[0], second=letters[1]
    )


def _payment_notes(payment: did.ChipsPaid, collision: did.Collided) -> dict[str, str]:
    """Returns the chips that are lost and won, by the keys of the players' cars and cards."""
    car_by_player = {collision.player: collision.car}
    if collision.other is not None:
        car_by_player[collision.owner] = collision.other
    changes = {payment.payer: -payment.paid}
    if payment.payee != did.BOX:
        changes[payment.payee] = payment.paid
    notes = {}
    for player, change in changes.items():
        notes[car_key(car_by_player[player])] = signed(change)
        notes[card_key(player)] = signed(change)
    return notes
