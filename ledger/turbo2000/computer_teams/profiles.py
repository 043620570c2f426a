"""Who the computer teams are."""

from typing import NamedTuple

from events.turbo2000.terms import Kind

_NAMES = (
    *(
        "Adler",
        "Biber",
        "Condor",
        "Dachs",
        "Elster",
        "Falke",
        "Gepard",
        "Habicht",
        "Iltis",
        "Jaguar",
    ),
    *("Kranich", "Luchs", "Marder", "Nashorn", "Otter", "Puma", "Qualle", "Rabe", "Sperber"),
    *("Tapir", "Uhu"),
)


class Profile(NamedTuple):
    """A careless team overpays, borrows and dares too much."""

    name: str
    number: int
    cars: int
    makes: Kind | None = None
    careless: bool = False


# In this order, even a handful of teams has a maker of each kind.
_ROLES: tuple[tuple[int, Kind | None, bool], ...] = (
    (1, "R", False),
    (1, "W", False),
    (1, "M", False),
    (2, None, False),
    (2, None, True),
    (0, "M", False),
    (1, None, False),
    (1, "R", False),
    (1, "W", False),
    (1, None, False),
)


def profiles(count: int) -> list[Profile]:
    def name(n: int) -> str:
        lap, index = divmod(n, len(_NAMES))
        return f"{_NAMES[index]}{lap + 1 if lap else ''}"

    return [Profile(name(n), n + 1, *_ROLES[n % len(_ROLES)]) for n in range(count)]
