"""The figures that decided an event and are not in it, for `explain.figures.*`."""

from collections.abc import Sequence

from msgspec.structs import asdict

from events.base import Event
from events.wide_turns import outcomes as did
from events.wide_turns.actions import is_preview
from projections.core.wording import Wording
from projections.tabletop.explanation import Fields, latest
from projections.wide_turns.state import Piece, State, Turn


def figures(event: Event, state: State, earlier: Sequence[Event], say: Wording) -> Fields:
    """Returns the figures that decided an event, or an empty dict if it needs none."""
    pieces = state.pieces
    match event:
        case did.AreaFound() if event.targets:
            caught = [say("explain.caught", **_of_piece(pieces[name])) for name in event.targets]
            case = "previewed" if is_preview(earlier) else "caught"
            return _of_piece(pieces[event.vehicle]) | {"case": case, "caught": caught}
        case did.DcSet() | did.CheckRolled() | did.TurnBegan():
            return _of_piece(pieces[event.vehicle])
        case did.ManoeuvreRolled():
            return {
                "case": event.manoeuvre if event.success else "failed",
                "bonus": event.total - event.roll,
                "margin": max(0, event.total - event.cmd),
                "natural": event.roll if event.roll in (1, 20) else None,
            }
        case did.DamageRolled():
            return _of_piece(pieces[event.vehicle]) | {"dice": len(event.rolls)}
        case did.Rammed() if pieces[event.vehicle].profile.ram and state.turn:
            return {"case": "fitted", "deep": _solid_squares(pieces[event.target], state.turn)}
        case did.Damaged():
            damage_roll = latest(did.DamageRolled, earlier)
            case = "own" if event.piece == damage_roll.vehicle else "dealt"
            return asdict(damage_roll) | {"case": case}
        case did.ConditionChanged():
            piece = pieces[event.piece]
            return _of_piece(piece) | {"case": piece.profile.kind}
        case did.SpeedSet(rule="WT12") if event.feet:
            return {"case": "broken", "was": pieces[event.vehicle].speed}
        case did.StopCaused():
            return _of_piece(pieces[event.target])
        case did.Thrown() if state.turn:
            full_throw = state.turn.speed // 2
            return {"speed": state.turn.speed, "throw": full_throw, "cut": full_throw - event.feet}
        case did.ReflexRolled():
            return {"bonus": event.total - event.roll}
    return {}


def _of_piece(piece: Piece) -> Fields:
    """Returns a piece's fixed figures, together with its current hit points, speed and state."""
    return asdict(piece.profile) | {
        "name": piece.name,
        "hp": piece.hp,
        "speed": piece.speed,
        "squares": len(piece.box.squares),
        "broken": piece.condition == "broken",
    }


def _solid_squares(target: Piece, turn: Turn) -> int:
    """Counts the target's squares that lie in the turning area, or gives 0 if it is not solid."""
    if not target.profile.solid:
        return 0
    return len(target.box.squares & turn.plan.area.squares)
