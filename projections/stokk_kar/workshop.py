"""All that a team can choose from, each with its name and its effect in words."""

from typing import get_args

from events.stokk_kar.profiles import GUNNERS, GUNNERS_BOLTER, GUNS, MOVES, Gun, armour_by_weight
from events.stokk_kar.terms import Advantage, Drawback, Role, Weapon, Weight
from projections.core.wording import Wording
from projections.hosting.wording.files import file_wording
from projections.stokk_kar.state.model import State
from projections.stokk_kar.wording import StokkKarWording3
from projections.tabletop.view import Glossary, Keyword

# By field of a team's build, the codes that it can hold.
CODES: dict[str, tuple[str, ...]] = {
    "weight": get_args(Weight),
    "weapon": get_args(Weapon),
    "crew": get_args(Role),
    "advantages": get_args(Advantage),
    "drawbacks": get_args(Drawback),
}


def glossary(state: State, say: Wording) -> Glossary:
    """Returns the choices for each field of a team, with their effects under the rules in force."""
    # The names are the rulebook's own, which only the newest version's wording has.
    names = file_wording(StokkKarWording3, say.lang)
    effects = _effects(state, say)
    return {
        field: [Keyword(code, _title(field, code, names), effects[code]) for code in codes]
        for field, codes in CODES.items()
    }


def _title(field: str, code: str, names: Wording) -> str:
    key = f"choice.{field}.{code}"
    title = names(key if names.templates(key) else f"choice.{field}.other", choice=code)
    return title[:1].upper() + title[1:]


def _effects(state: State, say: Wording) -> dict[str, str]:
    """Returns the effect of every choice, by its code."""
    effects: dict[str, str] = {}
    for weight, move in MOVES.items():
        front, side, rear = armour_by_weight(weight)
        effects[weight] = say("effect.weight", front=front, side=side, rear=rear, move=move)
    for weapon, gun in GUNS.items():
        when_standing = say("effect.heavy_gun" if gun.heavy else "effect.assault_gun")
        effects[weapon] = f"{_of_gun(weapon, gun, say)} {when_standing}"
    for role, weapon in GUNNERS.items():
        effects[role] = _of_gun(weapon, GUNNERS_BOLTER if weapon == "bolter" else GUNS[weapon], say)
    for code in (*CODES["crew"], *CODES["advantages"], *CODES["drawbacks"]):
        if code not in GUNNERS:
            effects[code] = say(f"effect.{code}")
    if last_round := state.rules.unwelcome_round:
        effects["unwelcome"] += " " + say("effect.unwelcome_deadline", round=last_round)
    return effects


def _of_gun(weapon: Weapon, gun: Gun, say: Wording) -> str:
    figures = say("effect.gun", **gun._asdict())
    return f"{figures} {say('effect.hot_gun')}" if weapon == "plasma" else figures
