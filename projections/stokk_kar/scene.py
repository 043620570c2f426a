"""Stokk Kar at a glance: the arena or, between matches, the teams."""

from functools import lru_cache

from events.codec import plain
from events.stokk_kar.outcomes import TeamBuilt
from events.stokk_kar.terms import CAR, SEATS
from projections.core.wording import Wording
from projections.render.document import Block, items, present, section
from projections.stokk_kar.state.model import Arena, State, Team
from projections.tabletop.view import Row, View, listing, result


def scene(state: State, say: Wording) -> View:
    """Shows the arena or, between matches, the last result and the teams."""
    builds = {name: plain(team.build) for name, team in state.garage.items()}
    data = {"teams": builds, "sides": plain(state.sides)}
    if state.playing:
        arena = _arena(state, say)
        return arena._replace(data=data | {"arena": arena.data})
    last_result = result(state, say)
    hint = say("view.hint.start" if len(builds) > 1 else "view.hint.team")
    blocks = last_result.blocks + _garage(state, say)
    return View(data | last_result.data | {"arena": None}, blocks, hint)


def _garage(state: State, say: Wording) -> list[Block]:
    """Lists each team with its car, its crew and its allies."""
    lines = []
    for name, team in state.garage.items():
        allies = []
        for side in state.sides:
            if name in side:
                allies += [ally for ally in side if ally != name]
        figures = {"armour": armour_in_words(team), "move": team.move, **plain(team.build)}
        lines.append(say("view.team", team=name, allies=allies, **figures))
    return present(section(say("view.teams"), items(lines)))


def armour_in_words(team: TeamBuilt) -> str:
    return "/".join(str(value) for value in team.armour)


def _arena(state: State, say: Wording) -> View:
    """Shows the cars in their order of play, their crews, and the dice that can be rerolled."""
    arena = state.arena
    # Teams that have no place in this round's order come last.
    teams = [arena.teams[name] for name in dict.fromkeys([*arena.order, *arena.teams])]
    rows = [car_row(state, team, say) for team in teams]
    crews = items(_crew_line(state, team, say) for team in teams if not team.out)
    progress: dict[str, object] = {
        "mission": arena.mission,
        "round": arena.round,
        "phase": arena.phase,
    }
    if arena.title:
        progress["title"] = arena.title
    title_key = "view.made_up_arena" if arena.title else "view.arena"
    title = say(title_key, match=state.match, rounds=arena.rounds, **progress)
    dice = [
        {"number": number, "team": die.team, "purpose": die.purpose, "face": die.face}
        for number, die in state.rerollable.items()
    ]
    hints = []
    if dice:
        hints.append(say("view.hint.dice", dice=[say("view.die", **die) for die in dice]))
    hints.append(_hint(arena, say))
    if arena.mission == "made-up":
        hints.append(say("view.hint.made_up"))
    cars = [{**row, "out": team.out} for row, team in zip(rows, teams, strict=True)]
    data = {**progress, "cars": cars, "dice": dice}
    return View(data, present(section(title, listing(rows, say), crews)), "\n".join(hints))


def car_row(state: State, team: Team, say: Wording) -> Row:
    arena = state.arena
    car = team.car
    may_move = arena.phase in ("movement", "attack") and not (team.out or car.barred)
    return {
        "team": team.name,
        "sp": car.health,
        "armour": armour_in_words(state.garage[team.name]),
        **{seat: team.models[seat].health for seat in SEATS},
        "moved": car.moved if car.moved else None,
        "left": max(0, car.allowance - car.gone) if may_move else None,
        "points": None if arena.mission == "free-for-all" else team.points,
        "note": _notes_on(team, arena, say),
    }


def _notes_on(team: Team, arena: Arena, say: Wording) -> list[str]:
    """Returns a few words for each thing that is special about a team's car."""
    notes = []
    if team.out:
        notes.append(say("view.out"))
    elif team.car.barred:
        notes.append(say(f"term.bar.{team.car.barred}"))
    if team.car.ground != "open":
        notes.append(say(f"term.ground.{team.car.ground}"))
    if team.penalty:
        notes.append(say("view.penalty", inches=team.penalty))
    driving_team = arena.driver_of(team.name)
    if driving_team != team.name:
        notes.append(say("view.taken", team=driving_team))
    if team.now.contacts:
        notes.append(say("view.contact", teams=list(team.now.contacts)))
    return notes


def _crew_line(state: State, team: Team, say: Wording) -> str:
    """Returns a line with a team's rerolls, its allies, and its living crew outside the seats."""
    members = crew_outside_seats(team, say)
    allies = allies_of(team, state.arena)
    rerolls = state.rerolls[team.name].quality
    return say("view.crew", team=team.name, members=members or "-", rerolls=rerolls, allies=allies)


def crew_outside_seats(team: Team, say: Wording) -> list[str]:
    """Returns the words for each living member of a team who is neither driver nor co-driver."""
    return [
        _member_in_words(who, "riding" if model.riding else model.ground, say)
        for who, model in team.models.items()
        if model.health and who not in (CAR, *SEATS)
    ]


# A replay words the same members again at each of its steps.
@lru_cache(maxsize=256)
def _member_in_words(who: str, place: str, say: Wording) -> str:
    # The crew is normally in the pit, so that place is not mentioned.
    return say("view.member", who=who, place="" if place == "pit" else place)


def allies_of(team: Team, arena: Arena) -> list[str]:
    """Returns the names of the other teams on a team's side."""
    on_its_side = [ally for ally in arena.teams.values() if ally.side == team.side]
    return [ally.name for ally in on_its_side if ally is not team]


def _hint(arena: Arena, say: Wording) -> str:
    """Says what to type next in a match, and which teams have yet to act in this phase."""
    return say(f"view.hint.{next_step(arena)}", teams=still_to_act(arena))


def next_step(arena: Arena) -> str:
    """Returns the phase that is being played, or "fought" or "decided" once that is so."""
    if arena.mission == "free-for-all" and arena.sides_left < 2:
        return "decided"
    return "fought" if arena.fought else arena.phase


def still_to_act(arena: Arena) -> list[str]:
    """Returns the teams whose turn has not gone by in this phase, in their order."""
    queue = arena.queue
    if arena.phase == "shooting":
        # Cars that spies have taken do not shoot ahead of their turn.
        names = queue[max(arena.position, len(arena.taken)) :]
    else:
        names = [name for name in dict.fromkeys(queue) if queue.index(name) >= arena.position]
    return [name for name in names if not arena.teams[name].out]
