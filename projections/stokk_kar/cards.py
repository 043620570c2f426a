"""A card for each team, with its car and its crew. It shows nothing that a report keeps back."""

from functools import lru_cache

from events.stokk_kar.outcomes import TeamBuilt
from events.stokk_kar.profiles import profile_of
from events.stokk_kar.terms import SEATS
from projections.core.wording import Wording
from projections.replay.cards import Card, CardLabels, Look
from projections.stokk_kar.scene import allies_of, armour_in_words, car_row, crew_outside_seats
from projections.stokk_kar.state.model import State, Team


def card_labels(say: Wording) -> CardLabels:
    """Returns what the gauges and figures are called."""
    gauges = {seat: say(f"view.column.{seat}") for seat in SEATS}
    figures = {key: say(f"view.column.{key}") for key in ("moved", "left", "points")}
    return CardLabels({"sp": say("replay.card.sp"), **gauges}, figures)


def cards_of(state: State, say: Wording) -> dict[str, Card]:
    """Returns the card of each team in the arena, by its name."""
    places = {score.name: score.rank for score in state.result}
    return {
        name: _card(state, team, places.get(name), say) for name, team in state.arena.teams.items()
    }


def headline_of(state: State, say: Wording) -> str:
    """Returns the mission in words."""
    arena = state.arena
    if arena.title:
        return say("event.mission.made_up", title=arena.title, rounds=arena.rounds)
    return say("event.mission.set", mission=arena.mission, rounds=arena.rounds)


def _card(state: State, team: Team, place: int | None, say: Wording) -> Card:
    row = car_row(state, team, say)
    gauges = {"sp": (team.car.health, team.full_sp)}
    for seat in SEATS:
        person = team.models[seat]
        gauges[seat] = (person.health, profile_of(person.role).wounds)
    figures = {"moved": _inches(team.car.moved, say), "points": row["points"]}
    # A phase begins before its cars are told how far they may go.
    if state.playing and team.car.allowance and row["left"] is not None:
        figures["left"] = _inches(row["left"], say)
    return Card(
        look=_look_of(team, place),
        place=place,
        gauges=gauges,
        figures=figures,
        lines=[_car_line(state.garage[team.name], say), _crew_line(state, team, say)],
        note=", ".join(row["note"]),
    )


def _inches(distance: float, say: Wording) -> int | str:
    return int(distance) if distance == int(distance) else say.measure(distance)


def _look_of(team: Team, place: int | None) -> Look:
    if team.out:
        return "wrecked"
    return "finished" if place else ""


# The line is the same at each step of a match.
@lru_cache(maxsize=16)
def _car_line(built: TeamBuilt, say: Wording) -> str:
    weapons = {"weapon": built.build.weapon, "second": built.build.second}
    return say("replay.card.car", armour=armour_in_words(built), **weapons)


def _crew_line(state: State, team: Team, say: Wording) -> str:
    members = tuple(crew_outside_seats(team, say))
    allies = tuple(allies_of(team, state.arena))
    return _crew_in_words(members, state.rerolls[team.name].quality, allies, say)


# The line seldom changes from step to step.
@lru_cache(maxsize=16)
def _crew_in_words(
    members: tuple[str, ...], rerolls: int, allies: tuple[str, ...], say: Wording
) -> str:
    return say("replay.card.crew", members=members or "-", rerolls=rerolls, allies=allies)
