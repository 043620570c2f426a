"""Stokk Kar at a glance: the arena or, between matches, the teams."""

from events.codec import plain
from events.stokk_kar.terms import CAR, SEATS
from projections.core.wording import Wording
from projections.render.document import Block, items, present, section
from projections.stokk_kar.state.model import State, Team
from projections.tabletop.view import Row, View, listing, result


def scene(state: State, say: Wording) -> View:
    garage = {name: plain(team.build) for name, team in state.garage.items()}
    data = {"teams": garage, "sides": plain(state.sides)}
    if not state.playing:
        last = result(state, say)
        hint = say("view.hint.start" if len(garage) > 1 else "view.hint.team")
        return View(data | last.data | {"arena": None}, last.blocks + _garage(state, say), hint)
    arena = state.arena
    teams = [arena.teams[name] for name in dict.fromkeys([*arena.order, *arena.teams])]
    rows = [_row(state, team, say) for team in teams]
    now = {"mission": arena.mission, "round": arena.round, "phase": arena.phase}
    title = say("view.arena", match=state.match, rounds=arena.rounds, **now)
    crews = items(_crew(state, team, say) for team in teams if not team.out)
    dice = [
        {"number": number, "team": die.team, "purpose": die.purpose, "face": die.face}
        for number, die in state.rerollable.items()
    ]
    hints = [say("view.hint.dice", dice=[say("view.die", **die) for die in dice])] * bool(dice)
    cars = [{**row, "out": team.out} for row, team in zip(rows, teams, strict=True)]
    return View(
        data | {"arena": now | {"cars": cars, "dice": dice}},
        present(section(title, listing(rows, say), crews)),
        "\n".join([*hints, _hint(state, say)]),
    )


def _garage(state: State, say: Wording) -> list[Block]:
    teams = (
        say(
            "view.team",
            team=name,
            armour="/".join(map(str, team.armour)),
            move=team.move,
            allies=[own for side in state.sides if name in side for own in side if own != name],
            **plain(team.build),
        )
        for name, team in state.garage.items()
    )
    return present(section(say("view.teams"), items(teams)))


def _row(state: State, team: Team, say: Wording) -> Row:
    arena, car = state.arena, team.car
    may_move = arena.phase in ("movement", "attack") and not (team.out or car.barred)
    driver = arena.driver_of(team.name)
    notes = [
        say("view.out") if team.out else car.barred and say(f"term.bar.{car.barred}"),
        car.ground != "open" and say(f"term.ground.{car.ground}"),
        team.penalty and say("view.penalty", inches=team.penalty),
        driver != team.name and say("view.taken", team=driver),
        team.now.contacts and say("view.contact", teams=list(team.now.contacts)),
    ]
    return {
        "team": team.name,
        "sp": car.health,
        "armour": "/".join(map(str, state.garage[team.name].armour)),
        **{seat: team.models[seat].health for seat in SEATS},
        "moved": car.moved or None,
        "left": max(0, car.allowance - car.gone) if may_move else None,
        "points": None if arena.mission == "free-for-all" else team.points,
        "note": [note for note in notes if note],
    }


def _crew(state: State, team: Team, say: Wording) -> str:
    members = [
        say("view.member", who=who, place=place)
        for who, model in team.models.items()
        if who not in (CAR, *SEATS) and model.health
        for place in ["riding" if model.riding else model.ground != "pit" and model.ground]
    ]
    allies = [o.name for o in state.arena.teams.values() if o.side == team.side and o is not team]
    rerolls = state.rerolls[team.name].quality
    return say("view.crew", team=team.name, members=members or "-", rerolls=rerolls, allies=allies)


def _hint(state: State, say: Wording) -> str:
    arena = state.arena
    if arena.mission == "free-for-all" and arena.sides_left < 2:
        return say("view.hint.decided")
    queue = arena.queue
    if arena.phase == "shooting":
        queue = queue[max(arena.position, len(arena.taken)) :]
    else:
        queue = [n for n in dict.fromkeys(queue) if queue.index(n) >= arena.position]
    waiting = [name for name in queue if not arena.teams[name].out]
    return say(f"view.hint.{'fought' if arena.fought else arena.phase}", teams=waiting)
