"""What can be typed when wide turns are refereed."""

from events.wide_turns import actions as act
from ledger.tabletop.fields import Names
from ledger.tabletop.grammar import Grammar
from ledger.tabletop.usage import Verb
from projections.wide_turns.state import State
from projections.wide_turns.wording import VOCABULARY


def _names(state: State) -> Names:
    """Returns the names that each field can hold."""
    return {
        "vehicle": state.vehicles,
        "target": state.pieces,
        "piece": [*state.pieces, *state.riders],
    }


GRAMMAR: Grammar[State] = Grammar(
    [
        Verb(
            act.AddVehicle,
            "vehicle NAME WIDTH LENGTH at X Y HEADING hp HP [of FULL] hardness HARDNESS cmb CMB "
            "[cmd CMD] skill SKILL speed SPEED acceleration ACCELERATION [ram] [improved] "
            "[alchemical] [magic]",
            "WT7",
            "vehicle Cart 1 2 at 0 0 north hp 30 hardness 5 cmb 1 skill 12 speed 60 "
            "acceleration 30",
        ),
        Verb(
            act.AddCreature,
            "creature NAME SIZE at X Y cmd CMD [hp HP] [impaired]",
            "WT4",
            "creature Goblin small at -1 2 cmd 12",
        ),
        Verb(
            act.AddObject,
            "object NAME SIZE at X Y hp HP hardness HARDNESS [cmd CMD] [covers ACROSS UP] "
            "[immobile]",
            "WT4",
            "object Wall large at 0 3 hp 90 hardness 8 covers 4 1 immobile",
        ),
        Verb(act.AddRider, "rider NAME VEHICLE REFLEX", "WT13", "rider Driver Cart 4"),
        Verb(act.Start, "start [combat]", "WT1", "start combat"),
        Verb(act.SetCombat, "combat SWITCH", "WT1", "combat off"),
        Verb(act.Look, "area VEHICLE SIDE", "WT2", "area Cart left"),
        Verb(act.Turn, "turn VEHICLE SIDE [noswift]", "WT1", "turn Cart left"),
        Verb(act.Overrun, "overrun TARGET", "WT8", "overrun Goblin"),
        Verb(act.StepAside, "aside TARGET", "WT8", "aside Guard"),
        Verb(act.BullRush, "rush TARGET [hurt]", "WT9", "rush Goblin hurt"),
        Verb(act.Ram, "ram TARGET", "WT10", "ram Wall"),
        Verb(act.Rest, "rest X Y [HEADING] [wall FEET...]", "WT14", "rest -1 2 west wall 5"),
        Verb(act.Put, "put PIECE X Y [HEADING]", "WT14", "put Cart 0 6 north"),
        Verb(act.SetSpeed, "speed VEHICLE FEET", "WT1", "speed Cart 30"),
        Verb(act.SetHp, "hp PIECE POINTS", "WT12", "hp Cart 14"),
        Verb(act.SetMark, "mark PIECE MARK [off]", "WT1, WT8", "mark Goblin prone off"),
        Verb(act.Remove, "remove PIECE", "WT14", "remove Goblin"),
        Verb(act.End, "end", "WT3", "end"),
    ],
    _names,
    vocabulary=VOCABULARY,
)
