"""What can be typed on race night, and between races."""

from events.formula_de import actions as act
from events.names import meant_by
from events.tabletop import Action
from ledger.formula_de.result_line import read_result
from ledger.formula_de.rules.grid import with_deals
from ledger.tabletop.fields import Names
from ledger.tabletop.grammar import Grammar
from ledger.tabletop.usage import Verb
from projections.formula_de.state.model import State
from projections.formula_de.wording import VOCABULARY


def _names(state: State) -> Names:
    """Returns the names that each field can hold. Between races, any driver counts as a car."""
    cars = state.race.cars if state.playing else state.drivers
    return {
        "driver": state.drivers,
        "drivers": state.drivers,
        "car": cars,
        "cars": cars,
        "other": cars,
        "out": cars,
        "sponsor": state.sponsors,
    }


def _may_hide_terms(action: Action, state: State) -> bool:
    """Tells whether the name of a circuit may have swallowed keywords, as in `Spa regn 1-4`.

    Old logs have the weather, so for that it is only so if the rules would refuse it for lack of a
    band.
    """
    if isinstance(action, act.EnterResult):
        return " " in action.circuit
    if not isinstance(action, act.RollWeather):
        return False
    if action.rain or action.sun:
        return not (action.rain and action.sun)
    return not meant_by(action.circuit, state.circuits)


# The verbs as the first release had them.
_FIRST_VERBS = [
    Verb(act.Join, "join NAME", "FD7", "join Kari"),
    Verb(act.Leave, "leave DRIVER", "FD7", "leave Kari"),
    Verb(act.Rank, "rank DRIVER RANK", "FD7", "rank Kari 3"),
    Verb(act.LineUp, "race DRIVERS...", "FD7", "race Kari Ola"),
    Verb(
        act.Build,
        "build CAR TYRES BRAKES GEARBOX BODY ENGINE SUSPENSION",
        "FD8",
        "build Kari 7 3 2 3 3 2",
    ),
    Verb(act.RollWeather, "weather rain RAIN... sun SUN...", "FD9", "weather rain 1-4 sun 9-20"),
    Verb(act.ChooseTyres, "tyres CAR SORT", "FD8", "tyres Kari soft"),
    Verb(act.Drive, "gear CAR GEAR", "FD1", "Kari 3"),
    Verb(act.DriveNpc, "npc [CAR] [DISTANCE]", "FD21", "npc 6"),
    Verb(act.Redline, "red", "FD15", "red"),
    Verb(act.UseSoftTyres, "soft", "FD5", "soft"),
    Verb(act.Skid, "skid", "FD14", "skid"),
    Verb(act.Slipstream, "slip OTHER [corner]", "FD6", "slip Ola corner"),
    Verb(act.Brake, "brake SPACES", "FD3", "brake 1"),
    Verb(act.BeBlocked, "block SPACES", "FD3", "block 4"),
    Verb(act.Overshoot, "over SPACES [short STOPS]", "FD4", "over 2"),
    Verb(act.Touch, "hit OTHER [STOPS...]", "FD12", "hit Ola 2"),
    Verb(act.CrossDebris, "debris", "FD13", "debris"),
    Verb(act.EnterLane, "lane", "FD16", "lane"),
    Verb(act.RejoinTrack, "track [CAR]", "FD16", "track"),
    Verb(act.ReachPit, "pit DISTANCE", "FD17", "pit 3"),
    Verb(act.Buy, "buy PART [SORT]", "FD17", "buy tyres wet"),
    Verb(act.LeavePit, "out", "FD17", "out"),
    Verb(act.Fix, "fix CAR", "FD17, FD19", "fix Kari"),
    Verb(act.Wait, "wait CAR", "FD17", "wait Kari"),
    Verb(act.Reroll, "reroll [CAR] [ROLL]", "FD20", "reroll Ola collision"),
    Verb(act.Redo, "redo", "FD20", "redo"),
    Verb(act.EndRound, "next", "FD9", "next"),
    Verb(act.CrossLine, "lap [CAR]", "FD8", "lap"),
    Verb(act.Finish, "finish [CAR]", "FD23", "finish Kari"),
    Verb(act.Retire, "retire CAR", "FD19", "retire Ola"),
    Verb(act.EndRace, "end [CARS...]", "FD23", "end NPC1 Ola"),
    Verb(act.Sign, "sign DRIVER SPONSOR RACES", "FD29", "sign Kari Example-A 3"),
    Verb(act.Swap, "swap DRIVER SPONSOR", "FD28", "swap Kari Example-A"),
    Verb(act.CloseSeason, "close", "FD24", "close"),
]
# A verb that starts with the same word as one above takes its place.
_LATER_VERBS = [
    Verb(act.Join, "join NAME [xp XP]", "FD7", "join Kari"),
    Verb(
        act.RollWeather,
        "weather [CIRCUIT] [rain RAIN...] [sun SUN...]",
        "FD9",
        "weather Monaco rain 1-4 sun 9-20",
    ),
    Verb(act.LateReport, "late CAR REPORT", "", "late Kari brake 2"),
    Verb(act.RollOffer, "offer DRIVER", "FD28", "offer Kari = 3 17"),
    Verb(act.MakeDeal, "deal DRIVER SPONSOR RACES", "FD29", "deal Kari Example-A 3"),
    Verb(act.Rename, "rename DRIVER NAME", "FD7", "rename Kair Kari"),
    Verb(act.CorrectXp, "xp DRIVER AMOUNT REASON", "FD26", "xp Kari +5 a reroll was paid twice"),
    Verb(act.Cancel, "cancel [RACE]", "FD23", "cancel 7"),
    Verb(
        act.EnterResult,
        "result CARS... [dnf OUT...] [tied] [spent DRIVER XP] [at CIRCUIT]",
        "FD23",
        "result Kari npc Ola dnf Nils spent Kari 5 at Monaco",
        own_reader=read_result,
        yields_to_names=True,
    ),
]
GRAMMAR: Grammar[State] = Grammar(
    [*_FIRST_VERBS, *_LATER_VERBS],
    _names,
    vocabulary=VOCABULARY,
    implied="gear",
    completed=with_deals,
    may_hide_terms=_may_hide_terms,
    first_verbs=_FIRST_VERBS,
)
