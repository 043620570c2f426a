"""WT4 to WT10: overrun, bull rush and ram, one for each target."""

from typing import Literal

from events.wide_turns import actions
from events.wide_turns import outcomes as did
from ledger.tabletop.rules import Aim, Referee, d, require
from ledger.wide_turns.rules.area import sizes_smaller
from ledger.wide_turns.rules.condition import RAMMING_DICE, hurt
from ledger.wide_turns.rules.turning import complete_if_clear, current_turn, succeeds
from projections.wide_turns.state import Piece, State, Turn

_CLEAR_MARGIN = 5
_RAM_DICE = 2


def _facing(state: State, name: str, *, rammed: bool) -> tuple[Turn, Piece, Piece]:
    turn, vehicle = current_turn(state, "WT4")
    require(name in turn.waiting, "WT4", "no_target", target=name, targets=turn.waiting)
    reason = "is_overrun" if rammed else "is_rammed"
    require((name in turn.plan.rammed) == rammed, "WT4", reason, target=name)
    return turn, vehicle, state.pieces[name]


def _margin(
    referee: Referee[State], target: Piece, manoeuvre: Literal["overrun", "rush"]
) -> int | None:
    """Rolls a manoeuvre, and returns by how much it beats the target's CMD, or None if it fails."""
    turn, vehicle = current_turn(referee.state, "WT6")
    cmd = target.profile.cmd
    aim = Aim(lambda face: succeeds(face, face + turn.bonus, cmd))
    roll = referee.roll(d(20), manoeuvre, vehicle.name, "WT6", aim)
    total = roll + turn.bonus
    success = succeeds(roll, total, cmd)
    referee.record(
        did.ManoeuvreRolled(
            vehicle.name, target.name, manoeuvre, roll, total, cmd, success, rule="WT6"
        )
    )
    return max(0, total - cmd) if success else None


def _damage(referee: Referee[State], vehicle: Piece, *, doubled: bool = False, ram: int = 0) -> int:
    rolls, extra = (
        tuple(referee.roll(d(8), "damage", vehicle.name, "WT7") for _ in range(count))
        for count in (RAMMING_DICE[vehicle.profile.size], ram)
    )
    total = sum(rolls) * (2 if doubled else 1) + sum(extra)
    referee.record(did.DamageRolled(vehicle.name, rolls, total, doubled, extra, rule="WT7"))
    return total


def overrun(referee: Referee[State], action: actions.Overrun) -> None:
    _, vehicle, target = _facing(referee.state, action.target, rammed=False)
    if (margin := _margin(referee, target, "overrun")) is not None:
        clear = margin >= _CLEAR_MARGIN
        ram = _RAM_DICE if vehicle.profile.ram else 0
        hurt(referee, target, _damage(referee, vehicle, doubled=clear, ram=ram), "WT8")
        if clear and target.profile.kind == "creature":
            referee.record(did.Marked(target.name, "prone", True, rule="WT8"))
    complete_if_clear(referee)


def step_aside(referee: Referee[State], action: actions.StepAside) -> None:
    _, vehicle, target = _facing(referee.state, action.target, rammed=False)
    hindrances = {
        "no_creature": target.profile.kind != "creature",
        "too_small": sizes_smaller(target, vehicle) >= 2,
        "impaired": bool(target.marks),
        "improved": vehicle.profile.improved,
    }
    for why, hinders in hindrances.items():
        require(not hinders, "WT8", "cannot_step_aside", target=target.name, why=why)
    referee.record(did.SteppedAside(vehicle.name, target.name, rule="WT8"))
    complete_if_clear(referee)


def bull_rush(referee: Referee[State], action: actions.BullRush) -> None:
    turn, vehicle, target = _facing(referee.state, action.target, rammed=False)
    require(not target.profile.immobile, "WT9", "immobile", target=target.name)
    require(turn.swift != "spent", "WT5", "no_swift")
    if turn.swift == "free":
        referee.record(did.SwiftUsed(vehicle.name, rule="WT5"))
    if (margin := _margin(referee, target, "rush")) is not None:
        referee.record(did.Pushed(target.name, 5 + margin // 5 * 5, rule="WT9"))
        if action.hurt and margin >= _CLEAR_MARGIN:
            hurt(referee, target, _damage(referee, vehicle), "WT9")
    complete_if_clear(referee)


def ram(referee: Referee[State], action: actions.Ram) -> None:
    turn, vehicle, target = _facing(referee.state, action.target, rammed=True)
    referee.record(did.Rammed(vehicle.name, target.name, rule="WT10"))
    hurt(referee, target, damage := _damage(referee, vehicle), "WT10")
    deep = target.profile.solid and len(target.box.squares & turn.plan.area.squares) > 1
    if deep or not vehicle.profile.ram:
        hurt(referee, vehicle, damage // 2, "WT10")
    if target.profile.solid and not target.wrecked and not turn.stopped:
        referee.record(did.StopCaused(vehicle.name, target.name, rule="WT10"))
    complete_if_clear(referee)
