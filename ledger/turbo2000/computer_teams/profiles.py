"""Who the computer teams are."""

from typing import NamedTuple

from events.turbo2000.terms import Kind

_NAMES = (
    "Adler", "Biber", "Condor", "Dachs", "Elster", "Falke", "Gepard", "Habicht", "Iltis", "Jaguar",
    "Kranich", "Luchs", "Marder", "Nashorn", "Otter", "Puma", "Qualle", "Rabe", "Sperber", "Tapir",
    "Uhu",
)  # fmt: skip


class Profile(NamedTuple):
    """How one computer team plays. A careless team overpays, borrows and dares too much."""

    name: str
    number: int
    cars: int
    makes: Kind | None = None
    careless: bool = False


class _Role(NamedTuple):
    cars: int
    makes: Kind | None = None
    careless: bool = False


# In this order, even a handful of teams has a maker of each kind.
_ROLES = (
    _Role(cars=1, makes="R"),
    _Role(cars=1, makes="W"),
    _Role(cars=1, makes="M"),
    _Role(cars=2),
    _Role(cars=2, careless=True),
    _Role(cars=0, makes="M"),
    _Role(cars=1),
    _Role(cars=1, makes="R"),
    _Role(cars=1, makes="W"),
    _Role(cars=1),
)


def profiles(count: int) -> list[Profile]:
    """Returns the first `count` computer teams. When the roles run out, they start again."""
    teams = []
    for index in range(count):
        role = _ROLES[index % len(_ROLES)]
        teams.append(Profile(_name(index), index + 1, role.cars, role.makes, role.careless))
    return teams


def _name(index: int) -> str:
    """Returns a team's name. When the names run out, they come again: Adler2, Biber2, ..."""
    times_used, position = divmod(index, len(_NAMES))
    if times_used == 0:
        return _NAMES[position]
    return f"{_NAMES[position]}{times_used + 1}"
