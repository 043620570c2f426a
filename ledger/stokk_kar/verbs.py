"""What can be typed in a game of Stokk Kar."""

from events.stokk_kar import actions as act
from events.stokk_kar.profiles import FACINGS, GUNNERS
from events.stokk_kar.terms import CAR, SEATS
from ledger.tabletop.fields import Names
from ledger.tabletop.grammar import Grammar
from ledger.tabletop.usage import Verb
from projections.stokk_kar.state.model import State
from projections.stokk_kar.wording import VOCABULARY


def _names(state: State) -> Names:
    """Returns the names that each field can hold."""
    members = []
    for team in state.arena.teams.values():
        for who in team.models:
            if who not in (CAR, *SEATS) and who not in members:
                members.append(who)
    gunners = [who for who in members if who.startswith(tuple(GUNNERS))]
    return {
        "team": state.garage,
        "teams": state.garage,
        "target": state.garage,
        # The seats are listed so that the rules refuse `driver`. Otherwise that word would be read
        # as short for `spare-driver`.
        "member": [*SEATS, *members],
        "aim": [*FACINGS, *SEATS, *members],
        "shooter": [*SEATS, *gunners],
    }


GRAMMAR: Grammar[State] = Grammar(
    [
        Verb(
            act.BuildTeam,
            "team NAME WEIGHT WEAPON crew CREW... [with ADVANTAGES...] [but DRAWBACKS...] "
            "[and SECOND]",
            "SK1",
            "team Red light plasma crew mechanic apprentice chief spy spare-driver with turbo "
            "but drunk",
        ),
        Verb(act.Ally, "ally TEAMS...", "SK20", "ally Red Blue"),
        Verb(act.Start, "start MISSION [TEAMS...] [rounds ROUNDS]", "SK20", "start flags rounds 6"),
        Verb(
            act.StartMadeUp,
            "mission TITLE [teams TEAMS...] [rounds ROUNDS]",
            "SK20",
            "mission King of the hill rounds 5",
        ),
        Verb(act.Next, "next", "SK5", "next"),
        Verb(act.Board, "board TEAM MEMBER", "SK4", "board Red spare-driver"),
        Verb(act.SendSpy, "spy TEAM TARGET", "SK4", "spy Red Blue"),
        Verb(act.Cheer, "cheer TEAM [TEAMS...]", "SK17", "cheer Red"),
        Verb(act.TakeWheel, "drive TEAM", "SK8", "drive Red"),
        Verb(act.Move, "move TEAM INCHES [turn] [into GROUND]", "SK7", "move Red 4.5 into sand"),
        Verb(act.Walk, "walk TEAM MEMBER INCHES [into GROUND]", "SK4", "walk Red spy 6 into open"),
        Verb(act.Swerve, "swerve TEAM", "SK18", "swerve Red"),
        Verb(act.SpillOil, "oil TEAM", "SK17", "oil Red"),
        Verb(act.Repair, "repair TEAM [APPRENTICES]", "SK4", "repair Red"),
        Verb(
            act.Shoot,
            "shoot TEAM TARGET AIM INCHES [by SHOOTER] [angle DEGREES] [explosive]",
            "SK9",
            "shoot Red Blue side 10",
        ),
        Verb(act.Charge, "charge TEAM TARGET FACING INCHES", "SK14", "charge Red Blue rear 4"),
        Verb(act.Touch, "touch TEAM TARGET FACING [OWN]", "SK14", "touch Red Blue side side"),
        Verb(act.Fight, "fight", "SK14", "fight"),
        Verb(act.Reroll, "reroll TEAM NUMBER", "SK19", "reroll Red 3"),
        Verb(act.Capture, "flag TEAM", "SK20", "flag Red"),
        Verb(act.Hold, "hold TEAM MARKERS", "SK20", "hold Red 2"),
        Verb(act.GivePoints, "points TEAM AMOUNT", "SK20", "points Red 2"),
        Verb(act.End, "end", "SK20", "end"),
        Verb(
            act.CorrectStructure, "sp TEAM to SP REASON", "SK1", "sp Red to 3 it was out of range"
        ),
    ],
    _names,
    vocabulary=VOCABULARY,
    may_hide_terms=lambda action, _: isinstance(action, act.StartMadeUp),
)
