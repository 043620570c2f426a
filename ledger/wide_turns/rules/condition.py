"""WT7 and WT12: a vehicle's size, the damage that it deals, and what damage does to a piece."""

from events.wide_turns import outcomes as did
from events.wide_turns.terms import Condition, Profile, Size
from ledger.tabletop.rules import Referee
from projections.wide_turns.state import Piece, State

_LEAST_SQUARES: dict[Size, int] = {"colossal": 21, "gargantuan": 13, "huge": 7, "large": 2}
RAMMING_DICE: dict[Size, int] = {"large": 1, "huge": 2, "gargantuan": 4, "colossal": 8}


def size_of(squares: int) -> Size:
    return next(size for size, least in _LEAST_SQUARES.items() if squares >= least)


def condition_of(profile: Profile, hp: int | None) -> Condition:
    """Returns what its hit points mean for a piece. For a creature, the game master decides."""
    if hp is None or profile.full_hp is None or profile.kind == "creature":
        return "sound"
    if hp > 0:
        return "broken" if 2 * hp < profile.full_hp else "sound"
    hulk = profile.kind == "vehicle" and hp > -profile.width * profile.length
    return "wrecked" if hulk else "destroyed"


def assess(referee: Referee[State], piece: Piece) -> None:
    was = piece.condition
    now = condition_of(piece.profile, piece.hp)
    if now != was:
        referee.record(did.ConditionChanged(piece.name, now, rule="WT12"))
        if piece.speed and (piece.wrecked or was == "sound"):
            feet = 0 if piece.wrecked else piece.speed // 2
            referee.record(did.SpeedSet(piece.name, feet, rule="WT12"))


def hurt(referee: Referee[State], piece: Piece, damage: int, rule: str) -> None:
    hardness = piece.profile.hardness
    taken = max(0, damage - hardness)
    hp = None if piece.hp is None else piece.hp - taken
    referee.record(did.Damaged(piece.name, damage, hardness, taken, hp, rule=rule))
    assess(referee, piece)
