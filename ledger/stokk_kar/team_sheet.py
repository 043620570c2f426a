"""The sheet on which a team is built: what can be chosen, and what the choices so far give."""

from collections.abc import Mapping
from typing import Any

from msgspec import ValidationError, convert

from events.names import registered
from events.stokk_kar.profiles import FACINGS, MOVES, armour_of
from events.stokk_kar.terms import Build
from ledger.stokk_kar.rules import rounds, teams
from ledger.tabletop.names import MAX_NAME_LENGTH, is_valid_name, tidy_name
from projections.core.sentences import refusal
from projections.core.wording import Wording
from projections.stokk_kar.state.model import State
from projections.stokk_kar.workshop import CODES, glossary

# A build cannot lack these. No rule about its other fields depends on them.
_STAND_INS = {"weight": "medium", "weapon": "bolter"}


def team_sheet(state: State, chosen: Mapping[str, Any], say: Wording) -> dict[str, Any]:
    """Returns the data of `Campaign.team_sheet`. `chosen` may be empty, or half filled in."""
    name = tidy_name(chosen.get("name") or "")
    build = _build_from(chosen, say)
    faults: dict[str, list[str]] = {}
    if not is_valid_name(name):
        key = "sheet.fault.bad_name" if name else "sheet.fault.name"
        faults["name"] = [say(key, limit=MAX_NAME_LENGTH)]
    for field in _STAND_INS:
        if not chosen.get(field):
            faults[field] = [say(f"sheet.fault.{field}")]
    for field, fault in teams.faults_of(build):
        faults.setdefault(field, []).append(refusal(fault, say))
    replaces = registered(name, state.garage)
    return {
        "choices": {
            field: [keyword._asdict() for keyword in keywords]
            for field, keywords in glossary(state, say).items()
        },
        "most_of_role": {
            role: 1 if role in teams.SINGLE_ROLES else teams.CREW for role in CODES["crew"]
        },
        "car": _car(build) if chosen.get("weight") else None,
        "sp": _starting_sp(state, is_new=replaces is None),
        "crew": {"chosen": len(build.crew), "wanted": teams.places_in_crew(build)},
        "advantages": {"chosen": len(build.advantages), "most": teams.MOST_ADVANTAGES},
        "drawbacks": {
            "chosen": len(build.drawbacks),
            "wanted": min(len(build.advantages), teams.MOST_ADVANTAGES),
        },
        "replaces": replaces,
        "faults": faults,
        "line": None if faults else _line(name, build),
    }


def _build_from(chosen: Mapping[str, Any], say: Wording) -> Build:
    given = {field: chosen[field] for field in Build.__struct_fields__ if chosen.get(field)}
    try:
        return convert({**_STAND_INS, "crew": (), **given}, Build)
    except ValidationError as error:
        raise say.refusal("sheet.fault.no_such_choice") from error


def _car(build: Build) -> dict[str, int]:
    armour: dict[str, int] = dict(zip(FACINGS, armour_of(build), strict=True))
    return armour | {"move": MOVES[build.weight]}


def _starting_sp(state: State, *, is_new: bool) -> dict[str, int]:
    """Returns the car's structure points in a match of all the teams, or of as many as can play."""
    team_count = len(state.garage) + 1 if is_new else len(state.garage)
    players = min(max(2, team_count), rounds.MOST_PLAYERS)
    return {"points": rounds.starting_sp(state.rules, players), "players": players}


def _line(name: str, build: Build) -> str:
    """Returns the action that builds this team."""
    is_one_plain_word = name.isalnum()
    words = ["team", name if is_one_plain_word else f'"{name}"', build.weight, build.weapon]
    words += ["crew", *build.crew]
    if build.advantages:
        words += ["with", *build.advantages, "but", *build.drawbacks]
    if build.second:
        words += ["and", build.second]
    return " ".join(words)
