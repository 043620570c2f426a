"""Records what happens in the arena."""

from copy import deepcopy

from events.common import RoundOpened
from events.errors import IntegrityError
from events.stokk_kar import outcomes as did
from events.stokk_kar.actions import Deed
from events.stokk_kar.terms import CAR, SEATS, role_of
from events.tabletop import MatchOpened
from projections.core.recorders import ByEvent
from projections.stokk_kar.state.model import Arena, Attempt, Model, Rerolls, Round, State, Team

RECORDERS = records = ByEvent()


@records
def _action_opened(state: State, _: RoundOpened) -> None:
    for team in state.arena.teams.values():
        team.car.moved = float(team.car.moved)


@records
def _attempted(state: State, deed: Deed) -> None:
    state.attempt = Attempt(deed, deepcopy(state.arena))


def _attempt(state: State) -> Attempt:
    if state.attempt is None:
        raise IntegrityError("no action has rolled dice")
    return state.attempt


def _model(state: State, team: str, who: str) -> Model:
    return state.arena.teams[team].models[who]


def _models(sp: int, wounds: dict[str, int]) -> dict[str, Model]:
    people = {
        who: Model(role_of(who), left, "open" if who in SEATS else "pit")
        for who, left in wounds.items()
    }
    return {CAR: Model(CAR, sp)} | people


@records
def _counted(state: State, event: did.RollCounted) -> None:
    _attempt(state).dice[event.key] = event
    _attempt(state).shown.append(event.key)


@records
def _reroll(state: State, event: did.RerollUsed) -> None:
    left, attempt = state.rerolls[event.team], _attempt(state)
    left.quality -= event.luck == "quality"
    left.mascot_used |= event.luck == "mascot"
    if event.luck == "chief":
        left.chief_used_in = state.arena.round
    state.arena, attempt.shown = deepcopy(attempt.before), []


@records
def _rules(state: State, event: did.RulesSet) -> None:
    state.rules = event.rules


@records
def _built(state: State, event: did.TeamBuilt) -> None:
    state.garage[event.team] = event


@records
def _side(state: State, event: did.SideFormed) -> None:
    rest = (tuple(team for team in side if team not in event.teams) for side in state.sides)
    state.sides = [side for side in (*rest, event.teams) if len(side) > 1]


@records
def _opened(state: State, _: MatchOpened) -> None:
    state.arena, state.rerolls, state.attempt = Arena(), {}, None


@records
def _mission(state: State, event: did.MissionSet) -> None:
    state.arena.mission, state.arena.rounds = event.mission, event.rounds


@records
def _entered(state: State, event: did.TeamEntered) -> None:
    models = _models(event.sp, event.wounds)
    state.arena.teams[event.team] = Team(event.team, event.side, event.sp, models)
    state.rerolls[event.team] = Rerolls(event.rerolls)


@records
def _replaced(state: State, event: did.CarReplaced) -> None:
    team = state.arena.teams[event.team]
    team.models |= _models(event.sp, event.wounds)
    team.out, team.penalty = False, 0
    state.arena.fallen.remove(event.team)


@records
def _round(state: State, event: did.RoundBegan) -> None:
    arena = state.arena
    arena.round, arena.order, arena.fought = event.number, [], False
    arena.spies, arena.spy_rolls = {}, {}
    for team in arena.teams.values():
        team.now = Round()
        for model in team.models.values():
            model.moved, model.barred, model.fired, model.tested = 0.0, None, False, []


@records
def _initiative(state: State, event: did.InitiativeRolled) -> None:
    state.arena.order.append(event.team)


@records
def _phase(state: State, event: did.PhaseBegan) -> None:
    state.arena.phase, state.arena.position = event.phase, -1
    for team in state.arena.teams.values():
        for model in team.models.values():
            model.allowance, model.gone, model.turned = 0.0, 0.0, False


@records
def _turn(state: State, event: did.TurnReached) -> None:
    state.arena.position = event.position


@records
def _ability(state: State, event: did.AbilityUsed) -> None:
    state.arena.teams[event.team].used.append(event.ability)
    if event.ability == "spy":
        state.arena.spies[event.team] = event.target


@records
def _spies(state: State, event: did.SpiesOrdered) -> None:
    state.arena.spies = {team: state.arena.spies[team] for team in event.teams}
    state.arena.spy_rolls = dict(zip(event.teams, event.rolls, strict=True))


@records
def _allowed(state: State, event: did.MoveAllowed | did.MoveChanged) -> None:
    _model(state, event.team, event.who).allowance = float(event.inches)


@records
def _barred(state: State, event: did.MoveBarred) -> None:
    _model(state, event.team, event.who).barred = event.why


@records
def _wheel(state: State, event: did.WheelTaken) -> None:
    team = state.arena.teams[event.team]
    team.now.codriver_drove.append(state.arena.phase)


@records
def _moved(state: State, event: did.Moved) -> None:
    model = _model(state, event.team, event.who)
    model.gone, model.ground = float(event.total), event.ground
    model.turned |= event.turned
    if state.arena.phase == "movement":
        model.moved = model.gone


@records
def _tested(state: State, event: did.GroundTested) -> None:
    model = _model(state, event.team, event.who)
    model.tested.append(event.ground)
    if event.ground == "swamp" and event.failed:
        model.stuck_in = state.arena.round + 1


@records
def _slid(state: State, event: did.Slid) -> None:
    car = state.arena.teams[event.team].car
    car.allowance = car.gone


@records
def _swerved(state: State, event: did.Swerved) -> None:
    team = state.arena.teams[event.team]
    team.now.swerved = True
    team.car.allowance = team.car.gone = float(event.inches)
    team.car.moved = event.inches


@records
def _fired(state: State, event: did.VolleyFired) -> None:
    _model(state, event.team, event.who).fired = True


@records
def _structure(state: State, event: did.StructureLost) -> None:
    state.arena.teams[event.team].car.health = event.sp


@records
def _tank(state: State, event: did.FuelTankHit) -> None:
    state.arena.teams[event.team].penalty = event.penalty


@records
def _wounded(state: State, event: did.Wounded) -> None:
    _model(state, event.team, event.who).health = event.left


@records
def _boarded(state: State, event: did.SpareBoarded) -> None:
    _model(state, event.team, event.who).riding = True


@records
def _seated(state: State, event: did.SeatTaken) -> None:
    models = state.arena.teams[event.team].models
    spare, fired = models.pop(event.who), models[event.seat].fired
    models[event.seat] = Model(spare.role, spare.health, fired=fired)


@records
def _out(state: State, event: did.CarOut) -> None:
    state.arena.teams[event.team].out = True
    state.arena.fallen.append(event.team)


@records
def _contact(state: State, event: did.ContactMade) -> None:
    own, other = (state.arena.teams[name].now for name in (event.team, event.target))
    own.contacts = {event.target: event.facing} | own.contacts | {event.target: event.facing}
    other.contacts.setdefault(event.team, event.own)
    if event.charge is not None:
        own.charge, own.charged = float(event.charge), event.target


@records
def _fights_over(state: State, _: did.FightsOver) -> None:
    state.arena.fought = state.arena.phase == "attack"
    for team in state.arena.teams.values():
        team.now.contacts, team.now.charged = {}, ""


@records
def _repair_begun(state: State, event: did.RepairBegun) -> None:
    state.arena.teams[event.team].now.apprentices = event.apprentices


@records
def _repair_ended(state: State, event: did.RepairEnded) -> None:
    team = state.arena.teams[event.team]
    if event.done:
        team.car.health, team.penalty, team.car.stuck_in = event.sp, 0, 0


@records
def _scored(state: State, event: did.Scored) -> None:
    state.arena.teams[event.team].points = event.points
