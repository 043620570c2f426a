"""Which rule judges which action, and rerolls (SK19), which judge one again."""

from collections.abc import Iterator

from events.errors import IllegalActionError
from events.stokk_kar import actions as act
from events.stokk_kar.outcomes import RerollUsed
from events.stokk_kar.terms import DRIVER
from events.tabletop import Action
from ledger.stokk_kar.rules import corrections, crew, movement, ramming, rounds, shooting, teams
from ledger.stokk_kar.rules.derby import Derby
from ledger.stokk_kar.rules.harm import SPARES, fill_seats
from ledger.tabletop.rules import Referee, Rulebook, SecondChance, by_action, offered, require
from projections.stokk_kar.state.model import State

_DEEDS = by_action(
    *(rounds.next_phase, rounds.end, rounds.capture, rounds.hold, rounds.give_points),
    corrections.correct_structure,
    *(crew.board, crew.begin_repair, crew.send_spy),
    *(movement.take_wheel, movement.move, movement.walk),
    *(movement.swerve, movement.cheer, movement.spill_oil),
    *(shooting.shoot, ramming.charge, ramming.touch, ramming.fight),
)


def _play(referee: Referee[State], deed: act.Deed, rerolled: str = "") -> None:
    require(referee.state.playing, "SK20", "no_match")
    derby = Derby(referee, rerolled)
    _DEEDS[type(deed)](derby, deed)
    fill_seats(derby)


def reroll(referee: Referee[State], action: act.Reroll) -> None:
    state = referee.state
    name = action.team
    attempt = referee.state.attempt
    require(state.playing, "SK20", "no_match")
    require(name in state.arena.teams, "SK19", "not_playing", team=name)
    if not (attempt and 1 <= action.number <= len(attempt.shown)):
        raise IllegalActionError("SK19", "no_such_die", count=len(attempt.shown) if attempt else 0)
    die = attempt.dice[attempt.shown[action.number - 1]]
    require(not die.rerolled, "SK19", "rerolled")
    usable = state.luck_of(name, die)
    require(usable, "SK19", "no_reroll", team=name, other=die.team)
    referee.record(RerollUsed(name, usable[0], die.key, die.purpose, die.face, rule="SK19"))
    _play(referee, attempt.deed, die.key)


def rerolls_on_offer(state: State) -> Iterator[SecondChance]:
    """Yields each die of the last action once for each team that can have it rolled again."""
    for number, die in state.rerollable.items():
        for name in state.rerolls:
            if usable := state.luck_of(name, die):
                action = act.Reroll(name, number)
                price = {"team": name, "luck": usable[0]}
                yield SecondChance(die.key, die.face, die.purpose, die.team, action, price)


def possible(state: State) -> list[type[Action]]:
    if not state.playing:
        with_two_teams = (act.Ally, act.Start, act.StartMadeUp)
        return offered({act.BuildTeam: True, with_two_teams: len(state.garage) > 1})
    arena = state.arena
    running = state.arena.running
    moving = arena.phase == "movement"
    attacking = arena.phase == "attack" and not arena.fought
    roles = {team.models[who].role for team in running for who in team.pit_crew}
    traits = {
        trait
        for team in running
        for build in [state.garage[team.name].build]
        for trait in (*build.advantages, *build.drawbacks)
    }
    return offered(
        {
            (act.Next, act.CorrectStructure): True,
            act.End: rounds.may_end(arena),
            act.Board: roles & SPARES.keys(),
            act.SendSpy: moving and "spy" in roles and arena.position < 0,
            act.Cheer: moving and "cheerleader" in roles,
            act.TakeWheel: (moving or attacking) and not all(t.alive(DRIVER) for t in running),
            act.Move: moving or attacking,
            act.Walk: moving,
            act.Swerve: moving and "unwelcome" in traits,
            act.SpillOil: (moving or attacking) and "oil" in traits,
            act.Repair: arena.round and "mechanic" in roles,
            act.Shoot: arena.phase == "shooting",
            act.Charge: attacking or (moving and any(team.now.swerved for team in running)),
            (act.Touch, act.Fight): attacking,
            act.Capture: arena.mission == "flags",
            act.Hold: arena.mission == "markers",
            act.GivePoints: arena.mission == "made-up",
            act.Reroll: state.rerollable,
        }
    )


RULEBOOK: Rulebook[State] = Rulebook(
    by_action(teams.build_team, teams.ally, rounds.start, rounds.start_made_up, reroll, _play),
    possible,
    second_chances=rerolls_on_offer,
)
