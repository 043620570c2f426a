"""The replays of a game that shows a card for each car."""

from abc import abstractmethod
from collections.abc import Mapping

from events.base import Event
from projections.core.wording import Wording
from projections.replay.cards import CARDS, HEADLINE, Card, CardLabels, fields_of
from projections.replay.model import Actor, Frame
from projections.tabletop.staging import Staging
from projections.tabletop.state import T

_WAITING = Card(look="waiting")


class CardStaging(Staging[T]):
    """Gives each actor a card. It is blank until his car has come onto the table.

    On the stage, a step's first actor is the one who acts, and any other is his target.
    """

    stage = CARDS
    shows_events = False

    def __init__(self, final: T, say: Wording) -> None:
        super().__init__(final, say)
        self._colours = self.colours()
        self._labels = self.labels()
        # Each car's latest card, with its fields. A step seldom changes more than one card.
        self._shown = dict.fromkeys(self._colours, (_WAITING, fields_of(_WAITING, self._labels)))
        words = {"of": say("replay.card.of"), "place": say("replay.card.place")}
        self.scenery = {**self._labels._asdict(), "words": words}

    @abstractmethod
    def colours(self) -> dict[str, str]:
        """Returns the colour of each car by its name, in an order that gives nothing away."""

    @abstractmethod
    def labels(self) -> CardLabels:
        """Returns the labels of the gauges and figures that this match's cards can have."""

    @abstractmethod
    def cards(self, state: T) -> Mapping[str, Card]:
        """Returns the card of each car that is on the table, by its name."""

    @abstractmethod
    def headline(self, state: T) -> str:
        """Returns a line about the match as a whole, such as its weather."""

    def actors(self) -> list[Actor]:
        return [Actor(name, colour) for name, colour in self._colours.items()]

    def frame(self, state: T, event: Event) -> Frame:
        return self.frame_of(self.cards(state), self.headline(state))

    def frame_of(self, cards: Mapping[str, Card], headline: str) -> Frame:
        """Returns the frame that shows these cards."""
        frame: Frame = {HEADLINE: {"text": headline}}
        for index, name in enumerate(self._colours):
            card = cards.get(name, _WAITING)
            shown_card, fields = self._shown[name]
            if card != shown_card:
                fields = fields_of(card, self._labels)
                self._shown[name] = (card, fields)
            frame[str(index)] = fields
        return frame
