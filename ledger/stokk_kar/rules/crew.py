"""SK4: spares, mechanics and spies."""

from events.stokk_kar import actions
from events.stokk_kar import outcomes as did
from events.stokk_kar.terms import role_of
from ledger.stokk_kar.rules.derby import Derby
from ledger.stokk_kar.rules.harm import SPARES
from ledger.tabletop.rules import require, roll_off
from projections.stokk_kar.state.model import Team


def board(derby: Derby, action: actions.Board) -> None:
    team = derby.team(action.team, "SK4")
    who = action.member
    require(who in team.pit_crew, "SK4", "not_afoot", team=team.name, who=who)
    require(role_of(who) in SPARES, "SK4", "no_spare")
    derby.record(did.SpareBoarded(team.name, who, rule="SK4"))


def _helpers(team: Team) -> int:
    apprentices = (team.models[who] for who in team.pit_crew if role_of(who) == "apprentice")
    return sum(not model.moved for model in apprentices)


def _undisturbed(team: Team) -> bool:
    if not team.alive("mechanic"):
        return False
    return not (team.car.moved or team.car.gone or team.models["mechanic"].moved)


def begin_repair(derby: Derby, action: actions.Repair) -> None:
    require(derby.arena.round, "SK4", "not_begun")
    team = derby.team(action.team, "SK4")
    require(team.alive("mechanic"), "SK4", "lacks", team=team.name, what="mechanic")
    require(_undisturbed(team), "SK4", "no_full_round", team=team.name)
    helpers = _helpers(team) if action.apprentices is None else action.apprentices
    require(0 <= helpers <= _helpers(team), "SK4", "apprentices", most=_helpers(team))
    derby.record(did.RepairBegun(team.name, helpers, rule="SK4"))


def end_repair(derby: Derby, team: Team) -> None:
    if team.now.apprentices is not None:
        done = _undisturbed(team)
        gain = 1 + min(team.now.apprentices, _helpers(team)) if done else 0
        sp = min(team.full_sp, team.car.health + gain)
        derby.record(did.RepairEnded(team.name, done, sp, rule="SK4"))


def send_spy(derby: Derby, action: actions.SendSpy) -> None:
    derby.require_phase("SK4", "movement")
    team, target = (derby.team(name, "SK4") for name in (action.team, action.target))
    require(derby.arena.position < 0, "SK4", "spy_too_late")
    require(team.side != target.side, "SK4", "no_enemy", team=team.name, other=target.name)
    derby.use(team, "spy", "SK4", target.name)
    if len(derby.arena.spies) > 1:
        earlier = derby.arena.spy_rolls

        def roll(name: str, n: int) -> int:
            kept = earlier.get(name, ())
            return kept[n] if n < len(kept) else derby.roll(name, "spy", "SK4", n)

        rolls = roll_off(list(derby.arena.spies), roll)
        derby.record(did.SpiesOrdered(tuple(rolls), tuple(rolls.values()), rule="SK4"))
