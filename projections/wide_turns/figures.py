"""The figures that decided an event and are not in it, for `explain.figures.*`."""

from collections.abc import Sequence

from msgspec.structs import asdict

from events.base import Event
from events.wide_turns import outcomes as did
from projections.core.wording import Wording
from projections.tabletop.explanation import Fields, latest
from projections.wide_turns.state import Piece, State, Turn


def figures(event: Event, state: State, earlier: Sequence[Event], say: Wording) -> Fields:
    pieces = state.pieces
    match event:
        case did.AreaFound() if event.targets:
            caught = [say("explain.caught", **_of(pieces[name])) for name in event.targets]
            return _of(pieces[event.vehicle]) | {"case": "caught", "caught": caught}
        case did.DcSet() | did.CheckRolled() | did.TurnBegan():
            return _of(pieces[event.vehicle])
        case did.ManoeuvreRolled():
            natural = event.roll if event.roll in (1, 20) else None
            bonus, margin = event.total - event.roll, max(0, event.total - event.cmd)
            case = event.manoeuvre if event.success else "failed"
            return {"case": case, "bonus": bonus, "margin": margin, "natural": natural}
        case did.DamageRolled():
            return _of(pieces[event.vehicle]) | {"dice": len(event.rolls)}
        case did.Rammed() if pieces[event.vehicle].profile.ram and state.turn:
            return {"case": "fitted", "deep": _solid_squares(pieces[event.target], state.turn)}
        case did.Damaged():
            rolled = latest(did.DamageRolled, earlier)
            return asdict(rolled) | {"case": "own" if event.piece == rolled.vehicle else "dealt"}
        case did.ConditionChanged():
            piece = pieces[event.piece]
            return _of(piece) | {"case": piece.profile.kind}
        case did.SpeedSet(rule="WT12") if event.feet:
            return {"case": "broken", "was": pieces[event.vehicle].speed}
        case did.StopCaused():
            return _of(pieces[event.target])
        case did.Thrown() if state.turn:
            speed = state.turn.speed
            return {"speed": speed, "throw": speed // 2, "cut": speed // 2 - event.feet}
        case did.ReflexRolled():
            return {"bonus": event.total - event.roll}
    return {}


def _of(piece: Piece) -> Fields:
    return asdict(piece.profile) | {
        "name": piece.name,
        "hp": piece.hp,
        "speed": piece.speed,
        "squares": len(piece.box.squares),
        "broken": piece.condition == "broken",
    }


def _solid_squares(target: Piece, turn: Turn) -> int:
    return len(target.box.squares & turn.plan.area.squares) if target.profile.solid else 0
