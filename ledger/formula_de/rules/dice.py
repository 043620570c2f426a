"""FD1: the dice."""

from ledger.tabletop.rules import Die, d

D20 = d(20)
GEAR_DICE = {
    gear: Die(f"gear{gear}", tuple(faces))
    for gear, faces in enumerate(
        [
            (1, 2),
            (2, 3, 3, 4, 4, 4),
            (4, 5, 6, 6, 7, 7, 8, 8),
            range(7, 13),
            range(11, 21),
            range(21, 31),
        ],
        1,
    )
}


def gear_of(die_name: str) -> int | None:
    return int(die_name[-1]) if die_name.startswith("gear") else None


def die_named(name: str) -> Die:
    return GEAR_DICE[gear] if (gear := gear_of(name)) else d(int(name[1:]))


def is_top_roll(gear: int, roll: int) -> bool:
    """Tells whether a roll strains the engine (FD11) and calls for a weather check (FD9)."""
    return (gear, roll) in ((5, 20), (6, 30))
