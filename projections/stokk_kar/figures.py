"""The figures that decided an event and are not in it, for `explain.figures.*`."""

from collections.abc import Sequence

from events.base import Event
from events.stokk_kar import outcomes as did
from events.stokk_kar.actions import Shoot
from events.stokk_kar.profiles import GUNS, profile_of
from events.stokk_kar.terms import CODRIVER, DRIVER, SEATS, role_of
from events.tabletop import MatchClosed
from projections.core.wording import Wording
from projections.stokk_kar.state.model import State, Team
from projections.tabletop.explanation import Fields, latest

# These repeat numbers of the rules, which no projection may import.
# A car's structure points (SP) and the number of players add up to this.
_SP_PLUS_PLAYERS = 7
# A drunk driver fails his test on a roll up to this number plus the number of the round.
_DRUNK_UP_TO = 3
# A hit on the crew strikes the co-driver on a roll up to this.
_CODRIVER_UP_TO = 3


def figures(event: Event, state: State, earlier: Sequence[Event], say: Wording) -> Fields:
    """Returns the figures that decided an event, or an empty dict if it needs none."""
    return _of_teams(event, state) | _of_moves(event, state) | _of_harm(event, state, earlier)


def _of_teams(event: Event, state: State) -> Fields:
    """Returns the figures of building and entering a team, of its pit crew, and of the result."""
    match event:
        case did.TeamBuilt():
            return {"weight": event.build.weight, "plates": event.build.has("plates")}
        case did.TeamEntered():
            case = "fixed" if state.rules.fixed_sp else "players"
            return {"case": case, "players": _SP_PLUS_PLAYERS - event.sp}
        case did.StructureCorrected():
            return {"full": state.arena.teams[event.team].full_sp}
        case did.SpiesOrdered():
            return {"rolls": ["/".join(map(str, spys_rolls)) for spys_rolls in event.rolls]}
        case did.RepairEnded(done=True):
            return _of_repair(state.arena.teams[event.team])
        case did.RepairEnded():
            return {"case": "disturbed"}
        case MatchClosed():
            return {"case": "outlasted" if state.arena.mission == "free-for-all" else "points"}
    return {}


def _of_repair(team: Team) -> Fields:
    """Returns the figures of a finished repair. Only apprentices who did not move have helped."""
    apprentices = [who for who in team.pit_crew if role_of(who) == "apprentice"]
    standing_by = [who for who in apprentices if not team.models[who].moved]
    helpers = min(team.now.apprentices or 0, len(standing_by))
    return {"case": "done", "had": team.car.health, "full": team.full_sp, "helpers": helpers}


def _of_moves(event: Event, state: State) -> Fields:
    """Returns the figures of how far a model may move, and of what hinders it."""
    drunk_test = {"round": state.arena.round, "fails": _DRUNK_UP_TO + state.arena.round}
    match event:
        case did.MoveAllowed(who="", rule="SK7"):
            if penalty := state.arena.teams[event.team].penalty:
                return {"case": "tank", "move": state.garage[event.team].move, "penalty": penalty}
        case did.MoveChanged(why="difficult"):
            # Difficult ground halves the inches that were left, so they were twice the change.
            return {"case": event.why, "left": abs(2 * event.change)}
        case did.MoveBarred():
            return {"case": event.why, **drunk_test}
        case did.DriverSober():
            return {**drunk_test}
        case did.GroundTested():
            return {"case": event.ground}
        case did.Stayed():
            why = state.arena.teams[event.team].car.barred
            return {"case": "barred", "why": why} if why else {"case": "empty"}
        case did.AbilityUsed(ability="unwelcome") if not state.rules.unwelcome_round:
            return {"case": "called"}
        case did.AbilityUsed():
            return {"case": event.ability}
    return {}


def _of_harm(event: Event, state: State, earlier: Sequence[Event]) -> Fields:
    """Returns the figures of shots and rams, and of the damage and wounds that they do."""
    teams = state.arena.teams
    match event:
        case did.VolleyFired():
            return _of_volley(event, state)
        case did.Rammed():
            return _of_ram(event, state)
        case did.HitLocated(rolls=(_, seat_roll)):
            rolled_seat = CODRIVER if seat_roll <= _CODRIVER_UP_TO else DRIVER
            # The hit goes elsewhere only if the seat that was rolled is empty.
            return {"empty": event.who != rolled_seat}
        case did.DamageRolled():
            return _of_damage(state, earlier)
        case did.WoundRolled():
            return _of_person(teams[event.team], event.who)
        case did.SaveRolled(who=""):
            return {"case": "car"}
        case did.SaveRolled(against="shot"):
            ground = teams[event.team].models[event.who].ground
            cover = ground if ground in ("pit", "sand") else ""
            shot = _of_person_shot(teams[event.team], event.who, earlier)
            return shot | {"case": "shot", "cover": cover}
        case did.Wounded() if not isinstance(earlier[-1], did.SaveRolled):
            return _of_person_shot(teams[event.team], event.who, earlier) | {"case": "no_save"}
    return {}


def _of_person(team: Team, who: str) -> Fields:
    """Returns a person's skill, toughness and save.

    They go by his role and not by his seat, so a spare keeps his figures when he takes a seat.
    """
    profile = profile_of(team.models[who].role)
    return {"skill": profile.ballistic_skill, "toughness": profile.toughness, "save": profile.save}


def _of_person_shot(team: Team, who: str, earlier: Sequence[Event]) -> Fields:
    """Returns a person's figures, and how well the gun that hit him pierces."""
    gun = GUNS[latest(did.VolleyFired, earlier).weapon]
    return _of_person(team, who) | {"piercing": gun.piercing}


def _of_volley(event: did.VolleyFired, state: State) -> Fields:
    """Returns the shooter's figures, what changed his aim, and why a roll of 1 backfired."""
    build = state.garage[event.team].build
    # The `shoot` action is taken from the state, since after a reroll it is in an earlier round.
    deed = state.attempt.deed if state.attempt else None
    explosive = isinstance(deed, Shoot) and deed.explosive
    backfires = []
    if 1 in event.rolls:
        if event.weapon == "plasma":
            backfires.append("hot")
        if explosive:
            backfires.append("explosive")
        if event.who in SEATS and build.has("overheating"):
            backfires.append("overheating")
    return _of_person(state.arena.teams[event.team], event.who) | {
        "marksman": event.who == CODRIVER and build.has("marksman"),
        "loud": event.who == CODRIVER and build.has("loud"),
        "explosive": explosive,
        "backfires": backfires,
    }


def _of_ram(event: did.Rammed, state: State) -> Fields:
    """Returns what gave a ram its number of attacks and its strength."""
    this_round = state.arena.teams[event.team].now
    car_as_built = state.garage[event.team]
    charged = this_round.charged == event.target
    swung_a_ball = charged and car_as_built.build.has("wrecking-ball")
    # A charge and a wrecking ball each added one attack to the roll.
    rolled_attacks = event.attacks
    if charged:
        rolled_attacks -= 1
    if swung_a_ball:
        rolled_attacks -= 1
    return {
        "roll": rolled_attacks,
        "charged": charged,
        "ball": swung_a_ball,
        "moved": state.arena.teams[event.target].car.moved,
        "front": car_as_built.armour[0],
        "facing": this_round.contacts[event.target],
        "charge": this_round.charge if charged else 0,
    }


def _of_damage(state: State, earlier: Sequence[Event]) -> Fields:
    """Returns what changed a roll for damage: whether its hit penetrated, and the cars' builds."""
    attack_index = max(
        index
        for index, event in enumerate(earlier)
        if isinstance(event, did.Rammed | did.VolleyFired)
    )
    attack, *since = earlier[attack_index:]
    # The hits that got through roll for damage in the order in which they did.
    tests = [event for event in since if isinstance(event, did.ArmourTested)]
    hits_through = [test for test in tests if test.result != "holds"]
    rolls_so_far = len([event for event in since if isinstance(event, did.DamageRolled)])
    fields: Fields = {"penetrated": hits_through[rolls_so_far].result == "penetrated"}
    if isinstance(attack, did.Rammed):
        fields["ram"] = state.garage[attack.team].build.has("ram")
        fields["badly_built"] = state.garage[attack.target].build.has("badly-built")
    return fields
