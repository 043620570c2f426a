"""What can be done on the grid, as data. A `line` plays it, and is None if the rules refuse."""

import math
from typing import Any, get_args

from events.wide_turns import outcomes as did
from events.wide_turns.terms import HEADINGS, Heading, Mark, Side, Square
from ledger.wide_turns.rules.turning import full_throw, may_rest_at
from ledger.wide_turns.trial import LineTrials
from projections.core.sentences import in_words
from projections.wide_turns.state import Piece, Turn
from projections.wide_turns.table_picture import Placement

Offer = dict[str, Any]
_FEET_OF_A_SQUARE = 5
# By manoeuvre, its verb and its flags.
_MANOEUVRES: dict[str, tuple[str, dict[str, bool]]] = {
    "overrun": ("overrun", {}),
    "rush": ("rush", {}),
    "rush_and_hurt": ("rush", {"hurt": True}),
    "aside": ("aside", {}),
    "ram": ("ram", {}),
}


def can_be_moved(trials: LineTrials, piece: Piece) -> bool:
    return not trials.of("put", piece=piece.name, x=0, y=0).refusal


def can_be_previewed(trials: LineTrials, piece: Piece) -> bool:
    return previewed_area(trials, piece, "left") is not None


def mark_offers(trials: LineTrials, piece: Piece) -> list[Offer]:
    """Returns each mark that a piece can have, with the line that puts it on or takes it off."""
    marks = []
    for mark in get_args(Mark):
        is_on = mark in piece.marks
        if line := trials.of("mark", piece=piece.name, mark=mark, off=is_on).allowed_line:
            marks.append({"label": trials.say(f"term.state.{mark}"), "is_on": is_on, "line": line})
    return marks


def previewed_area(trials: LineTrials, vehicle: Piece, side: Side) -> did.AreaFound | None:
    """Returns the area that a turn would sweep, or None if this piece cannot turn now."""
    if vehicle.profile.kind != "vehicle":
        return None
    return trials.of("area", vehicle=vehicle.name, side=side).first(did.AreaFound)


def preview_offer(trials: LineTrials, plan: did.AreaFound) -> Offer:
    """Returns what a turn would be like, with the lines that make it or record the preview."""
    look = trials.of("area", vehicle=plan.vehicle, side=plan.side)
    turn = trials.of("turn", vehicle=plan.vehicle, side=plan.side)
    without_swift = trials.of("turn", vehicle=plan.vehicle, side=plan.side, noswift=True)
    check = look.first(did.DcSet)
    letters = trials.state.letters
    return {
        "vehicle": plan.vehicle,
        "side": plan.side,
        "heading": plan.heading,
        "targets": [
            {"name": name, "letter": letters[name], "is_rammed": name in plan.rammed}
            for name in plan.targets
        ],
        "dc": check.dc if check else None,
        "dc_in_words": in_words(check, trials.say, look.events) if check else "",
        "skill": trials.state.pieces[plan.vehicle].profile.skill,
        "line": turn.allowed_line,
        "refused_because": turn.refusal.reason if turn.refusal else None,
        "line_without_swift": without_swift.allowed_line,
        "line_to_record": look.line,
    }


def move_offer(trials: LineTrials, placement: Placement) -> Offer:
    """Returns the line that puts a piece there, and the headings that make a difference to it."""
    piece, x, y, heading = placement
    new_heading = None if heading == piece.heading else heading
    is_unmoved = placement.box == piece.box and not new_heading
    has_a_front = piece.profile.kind == "vehicle" or piece.profile.width != piece.profile.length
    trial = trials.of("put", piece=piece.name, x=x, y=y, heading=new_heading)
    return {
        "x": x,
        "y": y,
        "heading": heading,
        "headings": list(HEADINGS) if has_a_front else [],
        "is_large": len(piece.box.squares) > 1,
        "line": None if is_unmoved else trial.allowed_line,
    }


def target_offer(trials: LineTrials, target: Piece) -> Offer:
    """Returns the manoeuvres that are possible against a piece in the way."""
    lines = {}
    hindrance = None
    for manoeuvre, (verb, flags) in _MANOEUVRES.items():
        trial = trials.of(verb, target=target.name, **flags)
        if not trial.refusal:
            lines[manoeuvre] = trial.line
        elif trial.refusal.reason == "cannot_step_aside":
            hindrance = trial.refusal.details["why"]
    return {
        "name": target.name,
        "letter": trials.state.letters[target.name],
        "cmd": target.profile.cmd,
        "lines": lines,
        "cannot_step_aside": hindrance,
    }


def resting_place(turn: Turn, vehicle: Piece, near: Square, heading: Heading) -> Placement:
    """Returns the allowed place whose south-west square is nearest to a square."""
    places = [Placement(vehicle, x, y, heading) for x, y in sorted(turn.plan.area.squares)]
    allowed = [place for place in places if may_rest_at(turn, place.box)]
    return min(allowed, key=lambda place: math.dist((place.x, place.y), near))


def rest_offer(trials: LineTrials, turn: Turn, placement: Placement) -> Offer:
    """Returns the line that lets the vehicle rest there, and who would be thrown.

    The `distances` are those at which a rider can hit an obstacle. The last is the whole throw.
    """
    vehicle, x, y, heading = placement
    throw = full_throw(turn)
    new_heading = None if heading == turn.plan.heading else heading
    return {
        "x": x,
        "y": y,
        "heading": heading,
        "headings": list(HEADINGS),
        "new_heading": new_heading,
        "is_wrecked": vehicle.wrecked,
        "thrown": list(vehicle.riders) if turn.stopped else [],
        "distances": [*range(0, throw, _FEET_OF_A_SQUARE), throw],
        "line": trials.of("rest", x=x, y=y, heading=new_heading).allowed_line,
    }
