"""Whose turn it is in Stokk Kar, and which controls come first."""

from itertools import chain
from typing import get_args

from events.stokk_kar.profiles import FACINGS
from events.stokk_kar.terms import Ground, Mission, role_of
from ledger.stokk_kar.turns import A_NUDGE, Turns
from ledger.stokk_kar.verbs import GRAMMAR
from ledger.tabletop.controls.inputs import words_for_code
from ledger.tabletop.game import TableGame
from ledger.tabletop.outlook import Hint, Outlook
from projections.core.wording import Wording
from projections.stokk_kar.state.model import State
from projections.stokk_kar.wording import StokkKarWording3

# By the step of the match, the verb that a team uses on its turn.
_VERB_OF_A_TURN = {"movement": "move", "shooting": "shoot", "attack": "charge"}
_USUAL_VERBS = (
    *("move", "shoot", "charge", "touch", "walk", "drive", "spy", "cheer", "swerve", "oil"),
    *("repair", "board", "flag", "hold", "points", "end"),
)


def outlook(game: TableGame[State], state: State, say: Wording) -> Outlook:
    # The choices have the rulebook's own terms, which only the newest version's wording has.
    say = StokkKarWording3(say.lang)
    if not state.playing:
        return _between_matches(state, say)
    turns = Turns(game, state)
    main = ["next", "fight"]
    if turns.step == "setup":
        main.append("board")
    if turns.waiting:
        main.append(_VERB_OF_A_TURN[turns.step])
    hints = _hints(state, say) | _hints_of_turns(state, turns, say)
    # The hints for a shot have been tried already.
    untried = ["shoot"]
    return Outlook(
        _prompt(state, turns, say), turns.waiting, main, _USUAL_VERBS, hints=hints, untried=untried
    )


def _between_matches(state: State, say: Wording) -> Outlook:
    missions = get_args(Mission)
    hints = {
        "rounds": Hint(sample=1, least=1),
        "mission": Hint(
            missions,
            labels={mission: say(f"term.mission.{mission}") for mission in missions},
            notes={mission: say(f"control.goal.{mission}") for mission in missions},
            preset=missions[0],
        ),
    }
    if len(state.garage) < 2:
        return Outlook(say("control.prompt.team"), usual=["team"], hints=hints)
    usual = ["mission", "team", "ally"]
    prompt = say("control.prompt.start")
    return Outlook(prompt, main=["start"], usual=usual, hints=hints, untried=["start"])


def _prompt(state: State, turns: Turns, say: Wording) -> str:
    if turns.waiting:
        team, *others = turns.waiting
        return say(f"control.prompt.{turns.step}", team=team, others=others)
    if any(team.now.contacts for team in state.arena.running):
        return say("control.prompt.contact")
    return say(f"control.prompt.{'done' if turns.step in _VERB_OF_A_TURN else turns.step}")


def _hints(state: State, say: Wording) -> dict[str, Hint]:
    arena = state.arena
    teams = list(dict.fromkeys([*arena.order, *arena.teams]))
    labels = {who: _member_in_words(who, say) for who in GRAMMAR.names(state)["member"]}
    labels |= {facing: say(f"term.facing.{facing}") for facing in FACINGS}
    grounds = get_args(Ground)
    dice = {
        number: f"{die.team}, {say(f'term.roll.{die.purpose}')}: {die.face}"
        for number, die in state.rerollable.items()
    }
    structure = {name: f"{team.car.health}/{team.full_sp}" for name, team in arena.teams.items()}
    running = [team.name for team in arena.running]
    return {
        "team": Hint(teams),
        "teams": Hint(teams),
        "target": Hint(teams),
        "member": Hint(labels=labels),
        "facing": Hint(FACINGS, labels),
        "own": Hint(FACINGS, labels),
        "ground": Hint(grounds, {ground: _ground_in_words(ground, say) for ground in grounds}),
        "inches": Hint(sample=0.0, least=0),
        "charge.inches": Hint(sample=A_NUDGE, least=0),
        "markers": Hint(sample=0, least=0),
        "degrees": Hint(least=0),
        "apprentices": Hint(sample=0, least=0),
        "number": Hint(list(dice), dice),
        "shoot.target": Hint(running),
        "sp.team": Hint(teams, notes=structure),
        "sp.sp": Hint(least=0, most=max(team.full_sp for team in arena.teams.values())),
    }


def _hints_of_turns(state: State, turns: Turns, say: Wording) -> dict[str, Hint]:
    """Returns the hints for moves, shots and charges. The team on turn is chosen beforehand."""
    running = state.arena.running
    names = [team.name for team in running]
    inches_left = {
        team.name: say("control.inches_left", inches=max(0, team.car.allowance - team.car.gone))
        for team in running
    }
    shooters = list(dict.fromkeys(chain.from_iterable(map(turns.shooters_of, names))))
    aims = list(dict.fromkeys(chain.from_iterable(map(turns.aims_at, names))))
    labels = {who: _member_in_words(who, say) for who in (*shooters, *aims)}
    labels |= {facing: say(f"term.facing.{facing}") for facing in FACINGS}
    hints = {
        "move.team": Hint(names, notes=inches_left),
        # A car that has swerved charges in the movement phase, with the inches that it has gone.
        "charge.team": Hint(names, notes=inches_left if turns.step == "attack" else {}),
        "shoot.team": Hint([name for name in names if turns.shooters_of(name)]),
        "shooter": Hint(shooters, labels),
        "aim": Hint(aims, labels),
    }
    if turns.waiting:
        key = f"{_VERB_OF_A_TURN[turns.step]}.team"
        hints[key] = hints[key]._replace(preset=turns.waiting[0])
    return hints


def _ground_in_words(ground: str, say: Wording) -> str:
    return say("control.choice.oil" if ground == "oil" else f"term.ground.{ground}")


def _member_in_words(who: str, say: Wording) -> str:
    """Words a member of the crew. A second of the same role has a number after that."""
    role = role_of(who)
    return f"{words_for_code(role, say, 'member')} {who.removeprefix(role)}".strip()
