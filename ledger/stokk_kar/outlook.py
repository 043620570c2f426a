"""Whose turn it is in Stokk Kar, and which controls come first."""

from events.stokk_kar.profiles import FACINGS
from ledger.stokk_kar.verbs import GRAMMAR
from ledger.tabletop.controls.inputs import words_for_code
from ledger.tabletop.controls.outlook import Hint, Outlook
from projections.core.wording import Wording
from projections.stokk_kar.scene import next_step, still_to_act
from projections.stokk_kar.state.model import State

# By the step of the match, the verbs whose controls lie open.
_MAIN_VERBS = {
    "setup": ["next", "board"],
    "movement": ["next", "move"],
    "shooting": ["next", "shoot"],
    "attack": ["next", "fight", "charge"],
    "fought": ["next"],
    "decided": ["next"],
}
_USUAL_VERBS = (
    *("move", "charge", "touch", "walk", "drive", "spy", "cheer", "swerve", "oil"),
    *("repair", "board", "flag", "hold", "points", "end"),
)


def outlook(state: State, say: Wording) -> Outlook:
    if not state.playing:
        hints = {"rounds": Hint(sample=1, least=1)}
        if len(state.garage) < 2:
            return Outlook(say("control.prompt.team"), usual=["team"], hints=hints)
        usual = ["mission", "team", "ally"]
        prompt = say("control.prompt.start")
        return Outlook(prompt, main=["start"], usual=usual, hints=hints, untried=["start"])
    step = next_step(state.arena)
    waiting = still_to_act(state.arena)
    prompt = say(f"control.prompt.{step}", teams=waiting)
    return Outlook(prompt, waiting, _MAIN_VERBS[step], _USUAL_VERBS, hints=_hints(state, say))


def _hints(state: State, say: Wording) -> dict[str, Hint]:
    teams = list(state.arena.teams)
    waiting = still_to_act(state.arena)
    names = GRAMMAR.names(state)
    labels = {who: _member_in_words(who, say) for who in names["member"]}
    labels |= {facing: say(f"term.facing.{facing}") for facing in FACINGS}
    dice = {
        number: f"{die.team}, {say(f'term.roll.{die.purpose}')}: {die.face}"
        for number, die in state.rerollable.items()
    }
    return {
        "team": Hint(teams, preset=waiting[0] if waiting else None),
        "teams": Hint(teams),
        "target": Hint(teams),
        "member": Hint(labels=labels),
        "aim": Hint(labels=labels),
        "shooter": Hint(labels=labels),
        "own": Hint(labels=labels),
        "inches": Hint(sample=0.0, least=0),
        "charge.inches": Hint(sample=0.01, least=0),
        "markers": Hint(sample=0, least=0),
        "degrees": Hint(least=0),
        "apprentices": Hint(sample=0, least=0),
        "number": Hint(list(dice), dice),
    }


def _member_in_words(who: str, say: Wording) -> str:
    """Words a member of the crew. A second of the same role has a number after that."""
    role = who.rstrip("0123456789")
    return f"{words_for_code(role.rstrip('-'), say)} {who.removeprefix(role)}".strip()
