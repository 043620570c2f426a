"""Records what happens in the arena."""

from events.common import RoundOpened
from events.errors import IntegrityError
from events.stokk_kar import outcomes as did
from events.stokk_kar.actions import Deed
from events.stokk_kar.terms import CAR, SEATS, role_of
from events.tabletop import MatchOpened
from projections.core.recorders import ByEvent
from projections.stokk_kar.state.model import Arena, Attempt, Model, Rerolls, Round, State, Team

records = ByEvent()


@records
def _round_opened(state: State, _: RoundOpened) -> None:
    """Turns each car's distance back into a float.

    `_swerved` leaves an int there for one action, because released JSON gazettes print it so.
    """
    for team in state.arena.teams.values():
        team.car.moved = float(team.car.moved)


@records
def _deed_attempted(state: State, deed: Deed) -> None:
    """Keeps a copy of the arena from before the action, for a reroll to go back to."""
    state.attempt = Attempt(deed, state.arena.copy())


def _attempt(state: State) -> Attempt:
    """Returns the last action, with its dice. If there is none, the log is faulty."""
    if state.attempt is None:
        raise IntegrityError("no action has rolled dice")
    return state.attempt


def _model(state: State, team: str, who: str) -> Model:
    return state.arena.teams[team].models[who]


def _models(sp: int, wounds: dict[str, int]) -> dict[str, Model]:
    """Returns a new car with `sp` structure points, and its people with their wound points.

    Those who are not in the car's seats start in the pit.
    """
    models = {CAR: Model(CAR, sp)}
    for who, health in wounds.items():
        models[who] = Model(role_of(who), health, "open" if who in SEATS else "pit")
    return models


@records
def _roll_counted(state: State, event: did.RollCounted) -> None:
    _attempt(state).dice[event.key] = event
    _attempt(state).shown.append(event.key)


@records
def _reroll_used(state: State, event: did.RerollUsed) -> None:
    """Uses up the reroll, and puts the arena back, so that the action can be played again."""
    rerolls = state.rerolls[event.team]
    attempt = _attempt(state)
    if event.luck == "quality":
        rerolls.quality -= 1
    elif event.luck == "mascot":
        rerolls.mascot_used = True
    elif event.luck == "chief":
        rerolls.chief_used_in = state.arena.round
    state.arena = attempt.before.copy()
    attempt.shown = []


@records
def _rules_set(state: State, event: did.RulesSet) -> None:
    state.rules = event.rules


@records
def _team_built(state: State, event: did.TeamBuilt) -> None:
    state.garage[event.team] = event


@records
def _side_formed(state: State, event: did.SideFormed) -> None:
    """Makes the teams allies, and takes them out of their old sides. A side of one is dropped."""
    sides = []
    for side in state.sides:
        sides.append(tuple(team for team in side if team not in event.teams))
    sides.append(event.teams)
    state.sides = [side for side in sides if len(side) > 1]


@records
def _match_opened(state: State, _: MatchOpened) -> None:
    state.arena = Arena()
    state.rerolls = {}
    state.attempt = None


@records
def _mission_set(state: State, event: did.MissionSet) -> None:
    state.arena.mission = event.mission
    state.arena.rounds = event.rounds


@records
def _mission_made_up(state: State, event: did.MissionMadeUp) -> None:
    state.arena.mission = "made-up"
    state.arena.title = event.title
    state.arena.rounds = event.rounds


@records
def _team_entered(state: State, event: did.TeamEntered) -> None:
    models = _models(event.sp, event.wounds)
    state.arena.teams[event.team] = Team(event.team, event.side, event.sp, models)
    state.rerolls[event.team] = Rerolls(event.rerolls)


@records
def _car_replaced(state: State, event: did.CarReplaced) -> None:
    team = state.arena.teams[event.team]
    team.models |= _models(event.sp, event.wounds)
    team.out = False
    team.penalty = 0
    state.arena.fallen.remove(event.team)


@records
def _round_began(state: State, event: did.RoundBegan) -> None:
    arena = state.arena
    arena.round = event.number
    arena.order = []
    arena.fought = False
    arena.spies = {}
    arena.spy_rolls = {}
    for team in arena.teams.values():
        team.now = Round()
        for model in team.models.values():
            model.moved = 0.0
            model.barred = None
            model.fired = False
            model.tested = []


@records
def _initiative_rolled(state: State, event: did.InitiativeRolled) -> None:
    state.arena.order.append(event.team)


@records
def _phase_began(state: State, event: did.PhaseBegan) -> None:
    state.arena.phase = event.phase
    state.arena.position = -1
    for team in state.arena.teams.values():
        for model in team.models.values():
            model.allowance = 0.0
            model.gone = 0.0
            model.turned = False


@records
def _turn_reached(state: State, event: did.TurnReached) -> None:
    state.arena.position = event.position


@records
def _ability_used(state: State, event: did.AbilityUsed) -> None:
    state.arena.teams[event.team].used.append(event.ability)
    if event.ability == "spy":
        state.arena.spies[event.team] = event.target


@records
def _spies_ordered(state: State, event: did.SpiesOrdered) -> None:
    state.arena.spies = {team: state.arena.spies[team] for team in event.teams}
    state.arena.spy_rolls = dict(zip(event.teams, event.rolls, strict=True))


@records
def _allowance_set(state: State, event: did.MoveAllowed | did.MoveChanged) -> None:
    _model(state, event.team, event.who).allowance = float(event.inches)


@records
def _move_barred(state: State, event: did.MoveBarred) -> None:
    _model(state, event.team, event.who).barred = event.why


@records
def _wheel_taken(state: State, event: did.WheelTaken) -> None:
    team = state.arena.teams[event.team]
    team.now.codriver_drove.append(state.arena.phase)


@records
def _moved(state: State, event: did.Moved) -> None:
    model = _model(state, event.team, event.who)
    model.gone = float(event.total)
    model.ground = event.ground
    if event.turned:
        model.turned = True
    if state.arena.phase == "movement":
        model.moved = model.gone


@records
def _ground_tested(state: State, event: did.GroundTested) -> None:
    model = _model(state, event.team, event.who)
    model.tested.append(event.ground)
    if event.ground == "swamp" and event.failed:
        model.stuck_in = state.arena.round + 1


@records
def _slid(state: State, event: did.Slid) -> None:
    """Ends the car's move: it may go no further than it has gone."""
    car = state.arena.teams[event.team].car
    car.allowance = car.gone


@records
def _swerved(state: State, event: did.Swerved) -> None:
    team = state.arena.teams[event.team]
    team.now.swerved = True
    team.car.allowance = float(event.inches)
    team.car.gone = float(event.inches)
    # This stays an int, because released JSON gazettes print it so.
    team.car.moved = event.inches


@records
def _stayed(state: State, event: did.Stayed) -> None:
    state.arena.teams[event.team].now.stayed = True


@records
def _volley_fired(state: State, event: did.VolleyFired) -> None:
    _model(state, event.team, event.who).fired = True


@records
def _structure_set(state: State, event: did.StructureLost | did.StructureCorrected) -> None:
    state.arena.teams[event.team].car.health = event.sp


@records
def _fuel_tank_hit(state: State, event: did.FuelTankHit) -> None:
    state.arena.teams[event.team].penalty = event.penalty


@records
def _wounded(state: State, event: did.Wounded) -> None:
    _model(state, event.team, event.who).health = event.left


@records
def _spare_boarded(state: State, event: did.SpareBoarded) -> None:
    _model(state, event.team, event.who).riding = True


@records
def _seat_taken(state: State, event: did.SeatTaken) -> None:
    """Moves a spare into a seat. If that seat has fired in this round, that counts for him too."""
    models = state.arena.teams[event.team].models
    spare = models.pop(event.who)
    fired = models[event.seat].fired
    models[event.seat] = Model(spare.role, spare.health, fired=fired)


@records
def _car_out(state: State, event: did.CarOut) -> None:
    state.arena.teams[event.team].out = True
    state.arena.teams[event.team].out_by = event.by
    state.arena.fallen.append(event.team)


@records
def _car_restored(state: State, event: did.CarRestored) -> None:
    """Puts a car back into the match. If it has missed this round's initiative, it acts last."""
    arena = state.arena
    arena.teams[event.team].out = False
    arena.fallen.remove(event.team)
    if arena.round and event.team not in arena.order:
        arena.order.append(event.team)


@records
def _contact_made(state: State, event: did.ContactMade) -> None:
    attacker = state.arena.teams[event.team].now
    target = state.arena.teams[event.target].now
    # The newest target comes first, since that is the one that a car attacks.
    attacker.contacts.pop(event.target, None)
    attacker.contacts = {event.target: event.facing} | attacker.contacts
    target.contacts.setdefault(event.team, event.own)
    if event.charge is not None:
        attacker.charge = float(event.charge)
        attacker.charged = event.target


@records
def _fights_over(state: State, _: did.FightsOver) -> None:
    state.arena.fought = state.arena.phase == "attack"
    for team in state.arena.teams.values():
        team.now.contacts = {}
        team.now.charged = ""


@records
def _repair_begun(state: State, event: did.RepairBegun) -> None:
    state.arena.teams[event.team].now.apprentices = event.apprentices


@records
def _repair_ended(state: State, event: did.RepairEnded) -> None:
    team = state.arena.teams[event.team]
    if event.done:
        team.car.health = event.sp
        team.penalty = 0
        team.car.stuck_in = 0


@records
def _scored(state: State, event: did.Scored) -> None:
    state.arena.teams[event.team].points = event.points
