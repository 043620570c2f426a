"""What can be typed in a game of Autoscooter."""

from events import autoscooter as act
from events.autoscooter.board import HEXES
from ledger.intake.actions import Grammar
from ledger.intake.usage import Verb
from ledger.rules.autoscooter.driving import FAULTY, LONGHAND, MANOEUVRES
from projections.state.autoscooter import State

GRAMMAR: Grammar[State] = Grammar(
    [
        Verb(act.Place, "place CAR HEX HEADING", "AS1", "place 3 B2 se"),
        Verb(act.Start, "start PLAYERS...", "AS1", "start Ann Ben"),
        Verb(act.Order, "order CAR NUMBER MANOEUVRE", "AS2", "order 3 14 2sl"),
        Verb(act.Go, "go", "AS4", "go"),
    ],
    lambda _: {"hex": HEXES, "manoeuvre": [*MANOEUVRES, *LONGHAND, FAULTY]},
)
