"""WT2 to WT4: the turning area, where the turn ends, and who is caught."""

from events.wide_turns.outcomes import AreaFound
from events.wide_turns.terms import AHEAD, HEADINGS, SIZES, Box, Side
from projections.wide_turns.state import Piece, State


def sizes_smaller(target: Piece, vehicle: Piece) -> int:
    return SIZES.index(vehicle.profile.size) - SIZES.index(target.profile.size)


def area_of(state: State, vehicle: Piece, side: Side) -> AreaFound:
    width = vehicle.profile.width
    length = vehicle.profile.length
    heading = HEADINGS[(HEADINGS.index(vehicle.heading) + (1 if side == "right" else -1)) % 4]
    (ax, ay) = AHEAD[vehicle.heading]
    (tx, ty) = AHEAD[heading]
    # Its front square on the outer flank.
    x, y = max(vehicle.box.squares, key=lambda s: s[0] * (ax - tx) + s[1] * (ay - ty))

    def rows_from(first: int) -> Box:
        near = (x + ax * first, y + ay * first)
        far = (x + ax * length + tx * (length - 1), y + ay * length + ty * (length - 1))
        (west, east), (south, north) = (sorted(pair) for pair in zip(near, far, strict=True))
        return Box(west, south, east - west + 1, north - south + 1)

    area = rows_from(1)
    end = rows_from(length - width + 1)
    there = (piece for piece in state.pieces.values() if piece.condition != "destroyed")
    caught = [piece for piece in there if piece.box.squares & area.squares]
    targets = tuple(piece.name for piece in caught)
    rammed = tuple(p.name for p in caught if p.profile.solid or sizes_smaller(p, vehicle) <= 0)
    return AreaFound(vehicle.name, side, area, end, heading, targets, rammed, length, rule="WT2")
