"""The setup of wide turns: the pieces that stand on the grid from the start."""

from collections.abc import Iterator
from functools import partial
from typing import Annotated

from pydantic import Field

from events.base import Event
from events.names import registered
from events.tabletop import SETUP
from events.wide_turns import actions
from events.wide_turns.outcomes import RiderAdded
from events.wide_turns.terms import Heading, HouseRules, Size
from ledger.files.toml_file import TomlFile, TomlTable
from ledger.tabletop.setup import Name, TableSetup, judged, opening
from ledger.wide_turns.rules.pieces import MOST_PIECES, added
from projections.wide_turns.wording import WideTurnsWording

_Whole = Annotated[int, Field(ge=-9999, le=9999)]


class Piece(TomlTable):
    name: Name
    x: _Whole
    y: _Whole


class Vehicle(Piece):
    width: _Whole
    length: _Whole
    heading: Heading
    hp: _Whole
    hardness: _Whole
    cmb: _Whole
    skill: _Whole
    speed: _Whole
    acceleration: _Whole
    full: _Whole | None = None
    cmd: _Whole | None = None
    ram: bool = False
    improved: bool = False
    alchemical: bool = False
    magic: bool = False
    riders: dict[Name, _Whole] = {}


class Creature(Piece):
    size: Size
    cmd: _Whole
    hp: _Whole | None = None
    impaired: bool = False


class Object(Piece):
    size: Size
    hp: _Whole
    hardness: _Whole
    cmd: _Whole = 0
    across: _Whole | None = None
    up: _Whole | None = None
    immobile: bool = False


class Setup(TableSetup):
    vehicle: list[Vehicle] = []
    creature: list[Creature] = []
    object: list[Object] = []


def _events(setup: Setup, file: TomlFile) -> Iterator[Event]:
    names: list[str] = []
    sorts = {
        "vehicle": actions.AddVehicle,
        "creature": actions.AddCreature,
        "object": actions.AddObject,
    }
    tables = [(kind, n, piece) for kind in sorts for n, piece in enumerate(getattr(setup, kind))]
    for kind, index, _ in tables[MOST_PIECES : MOST_PIECES + 1]:
        file.fault((kind, index), f"the grid holds at most {MOST_PIECES} pieces.")
    for kind, index, piece in tables[:MOST_PIECES]:
        with judged(file, (kind, index), WideTurnsWording):
            yield added(sorts[kind](**piece.model_dump(exclude={"riders"})), names)
        names.append(piece.name)
        for rider, reflex in getattr(piece, "riders", {}).items():
            if registered(rider, names):
                file.fault((kind, index, "riders"), f"the name {rider} is taken.")
            names.append(rider)
            yield RiderAdded(rider, piece.name, reflex, rule=SETUP)


read_setup = partial(opening, model=Setup, house_rules=HouseRules, own_events=_events)
