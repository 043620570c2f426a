"""What can be typed in a game of Autoscooter."""

from events import autoscooter as act
from events.autoscooter.board import HEXES
from ledger.autoscooter.rules.driving import FAULTY, LONGHAND, MANOEUVRES
from ledger.tabletop.fields import Names
from ledger.tabletop.grammar import Grammar
from ledger.tabletop.usage import Verb
from projections.autoscooter.state import State
from projections.autoscooter.wording import VOCABULARY


def _names(_: State) -> Names:
    """Returns the names that each field can hold."""
    return {"hex": HEXES, "manoeuvre": [*MANOEUVRES, *LONGHAND, FAULTY]}


GRAMMAR: Grammar[State] = Grammar(
    [
        Verb(act.Place, "place CAR HEX HEADING", "AS1", "place 3 B2 se"),
        Verb(act.Start, "start PLAYERS...", "AS1", "start Ann Ben"),
        Verb(act.Order, "order CAR NUMBER MANOEUVRE", "AS2", "order 3 14 2sl"),
        Verb(act.Go, "go", "AS4", "go"),
    ],
    _names,
    vocabulary=VOCABULARY,
)
