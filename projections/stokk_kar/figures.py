"""The figures that decided an event and are not in it, for `explain.figures.*`."""

from collections.abc import Sequence

from events.base import Event
from events.stokk_kar import outcomes as did
from events.stokk_kar.actions import Shoot
from events.stokk_kar.profiles import GUNS, profile_of
from events.stokk_kar.terms import CODRIVER, SEATS, role_of
from events.tabletop import MatchClosed
from projections.core.wording import Wording
from projections.stokk_kar.state.model import State, Team
from projections.tabletop.explanation import Fields, latest


def figures(event: Event, state: State, earlier: Sequence[Event], say: Wording) -> Fields:
    return _of_teams(event, state) or _of_moves(event, state) or _of_harm(event, state, earlier)


def _of_teams(event: Event, state: State) -> Fields:
    match event:
        case did.TeamBuilt():
            return {"weight": event.build.weight, "plates": event.build.has("plates")}
        case did.TeamEntered():
            return {"case": "fixed" if state.rules.fixed_sp else "players", "players": 7 - event.sp}
        case did.SpiesOrdered():
            return {"rolls": ["/".join(map(str, own)) for own in event.rolls]}
        case did.RepairEnded(done=True):
            team = state.arena.teams[event.team]
            there = (team.models[who] for who in team.pit_crew if role_of(who) == "apprentice")
            helpers = min(team.now.apprentices or 0, sum(not model.moved for model in there))
            return {
                "case": "done",
                "had": team.car.health,
                "full": team.full_sp,
                "helpers": helpers,
            }
        case did.RepairEnded():
            return {"case": "disturbed"}
        case MatchClosed():
            return {"case": "outlasted" if state.arena.mission == "free-for-all" else "points"}
    return {}


def _of_moves(event: Event, state: State) -> Fields:
    teams, number = state.arena.teams, state.arena.round
    match event:
        case did.MoveAllowed(who="", rule="SK7") if penalty := teams[event.team].penalty:
            return {"case": "tank", "move": state.garage[event.team].move, "penalty": penalty}
        case did.MoveChanged(why="difficult"):
            return {"case": event.why, "left": abs(2 * event.change)}
        case did.MoveBarred():
            return {"case": event.why, "round": number, "fails": 3 + number}
        case did.DriverSober():
            return {"round": number, "fails": 3 + number}
        case did.GroundTested():
            return {"case": event.ground}
        case did.AbilityUsed():
            return {"case": event.ability}
    return {}


def _of_harm(event: Event, state: State, earlier: Sequence[Event]) -> Fields:
    teams = state.arena.teams
    match event:
        case did.VolleyFired():
            return _volley(event, state)
        case did.Rammed():
            return _ram(event, state)
        case did.HitLocated(rolls=(_, seat)):
            return {"empty": event.who != SEATS[seat <= 3]}
        case did.DamageRolled():
            return _damage(state, earlier)
        case did.WoundRolled():
            return _person(teams[event.team], event.who)
        case did.SaveRolled(who=""):
            return {"case": "car"}
        case did.SaveRolled(against="shot"):
            cover = teams[event.team].models[event.who].ground
            shot = _shot(teams[event.team], event.who, earlier)
            return shot | {"case": "shot", "cover": cover if cover in ("pit", "sand") else ""}
        case did.Wounded() if not isinstance(earlier[-1], did.SaveRolled):
            return _shot(teams[event.team], event.who, earlier) | {"case": "no_save"}
    return {}


def _person(team: Team, who: str) -> Fields:
    """A spare keeps his own figures in a seat."""
    own = profile_of(team.models[who].role)
    return {"skill": own.ballistic_skill, "toughness": own.toughness, "save": own.save}


def _shot(team: Team, who: str, earlier: Sequence[Event]) -> Fields:
    return _person(team, who) | {"piercing": GUNS[latest(did.VolleyFired, earlier).weapon].piercing}


def _volley(event: did.VolleyFired, state: State) -> Fields:
    build, team = state.garage[event.team].build, state.arena.teams[event.team]
    # After a reroll, the order to shoot is an earlier action's.
    deed = state.attempt.deed if state.attempt else None
    explosive = isinstance(deed, Shoot) and deed.explosive
    backfires = {
        "hot": event.weapon == "plasma",
        "explosive": explosive,
        "overheating": event.who in SEATS and build.has("overheating"),
    }
    return _person(team, event.who) | {
        "marksman": event.who == CODRIVER and build.has("marksman"),
        "loud": event.who == CODRIVER and build.has("loud"),
        "explosive": explosive,
        "backfires": [why for why, holds in backfires.items() if holds and 1 in event.rolls],
    }


def _ram(event: did.Rammed, state: State) -> Fields:
    now, built = state.arena.teams[event.team].now, state.garage[event.team]
    charged = now.charged == event.target
    ball = charged and built.build.has("wrecking-ball")
    return {
        "roll": event.attacks - charged - ball,
        "charged": charged,
        "ball": ball,
        "moved": state.arena.teams[event.target].car.moved,
        "front": built.armour[0],
        "facing": now.contacts[event.target],
        "charge": now.charge if charged else 0,
    }


def _damage(state: State, earlier: Sequence[Event]) -> Fields:
    """The hits that got through roll for damage in the order in which they did."""
    blows = (n for n, own in enumerate(earlier) if isinstance(own, did.Rammed | did.VolleyFired))
    blow, *since = earlier[max(blows) :]
    tests = [own.result for own in since if isinstance(own, did.ArmourTested)]
    through = [result for result in tests if result != "holds"]
    result = through[sum(isinstance(own, did.DamageRolled) for own in since)]
    fields: Fields = {"penetrated": result == "penetrated"}
    if isinstance(blow, did.Rammed):
        fields["ram"] = state.garage[blow.team].build.has("ram")
        fields["badly_built"] = state.garage[blow.target].build.has("badly-built")
    return fields
