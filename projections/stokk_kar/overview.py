"""The teams as data for a screen: their builds and, in a match, how they stand."""

from typing import Any

from events.codec import plain
from events.stokk_kar.outcomes import TeamBuilt
from events.stokk_kar.profiles import FACINGS
from events.stokk_kar.terms import CAR, SEATS
from projections.core.wording import Wording
from projections.render.charts import colour_of
from projections.stokk_kar.cards import card_labels, cards_of, headline_of
from projections.stokk_kar.state.model import State, Team
from projections.stokk_kar.wording import StokkKarWording3
from projections.stokk_kar.workshop import glossary
from projections.tabletop.view import Glossary

_PHASES = ("movement", "shooting", "attack")


def overview(state: State, say: Wording) -> dict[str, Any]:
    """Returns the data of `Campaign.arena`."""
    words = glossary(state, say)
    teams = {name: _as_built(state, built, words) for name, built in state.garage.items()}
    # A screen uses the rulebook's own terms, which only the newest version's wording has.
    match = _match(state, words, StokkKarWording3(say.lang)) if state.playing else None
    return {"teams": teams, "match": match, "result": plain(state.result)}


def _as_built(state: State, built: TeamBuilt, words: Glossary) -> dict[str, Any]:
    """Returns what a team has chosen, in codes and in words. It has its replays' colour."""
    build = built.build
    by_code = {word.code: word._asdict() for field in words.values() for word in field}
    side = next((side for side in state.sides if built.team in side), ())
    return {
        "colour": colour_of(list(state.garage).index(built.team)),
        "build": plain(build),
        "armour": dict(zip(FACINGS, built.armour, strict=True)),
        "move": built.move,
        "weight": by_code[build.weight],
        "weapons": [by_code[code] for code in (build.weapon, build.second) if code],
        "crew": [by_code[code] for code in build.crew],
        "advantages": [by_code[code] for code in build.advantages],
        "drawbacks": [by_code[code] for code in build.drawbacks],
        "allies": [name for name in side if name != built.team],
    }


def _match(state: State, words: Glossary, say: Wording) -> dict[str, Any]:
    arena = state.arena
    cards = cards_of(state, say)
    cars = []
    # Teams that have no place in this round's order come last.
    for name in dict.fromkeys([*arena.order, *arena.teams]):
        team = arena.teams[name]
        card = cards[name]
        cars.append(
            {
                "team": name,
                "out": team.out,
                "gauges": plain(card.gauges),
                "figures": {key: value for key, value in card.figures.items() if value is not None},
                "note": card.note,
                "crew": _living_crew(team, words, say),
                "rerolls": _rerolls_left(state, team),
                "used": list(team.used),
            }
        )
    return {
        "mission": headline_of(state, say),
        "round": arena.round,
        "phase": arena.phase,
        "phases": list(_PHASES),
        "labels": card_labels(say)._asdict(),
        "cars": cars,
    }


def _living_crew(team: Team, words: Glossary, say: Wording) -> list[str]:
    """Returns the role of each living member of the pit crew, and where he is if not in the pit."""
    titles = {word.code: word.title for word in (*words["crew"], *words["advantages"])}
    members = []
    for who, model in team.models.items():
        if model.health and who not in (CAR, *SEATS):
            name = f"{titles[model.role]} {who.removeprefix(model.role)}".strip()
            place = "riding" if model.riding else model.ground
            members.append(name if place == "pit" else f"{name} ({say(f'term.ground.{place}')})")
    return members


def _rerolls_left(state: State, team: Team) -> dict[str, int]:
    """Returns how many rerolls a team has left, by what gives them (SK19)."""
    rerolls = state.rerolls[team.name]
    left = {}
    if team.alive("chief") and rerolls.chief_used_in != state.arena.round:
        left["chief"] = 1
    if rerolls.quality:
        left["quality"] = rerolls.quality
    if team.alive("mascot") and not rerolls.mascot_used:
        left["mascot"] = 1
    return left
