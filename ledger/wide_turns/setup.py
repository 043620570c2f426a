"""The setup of wide turns: the pieces that stand on the grid from the start."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import Field, WithJsonSchema

from events.base import Event
from events.names import registered
from events.tabletop import SETUP
from events.wide_turns import actions
from events.wide_turns.outcomes import RiderAdded
from events.wide_turns.terms import Heading, HouseRules, Size
from ledger.core.game import RoundInputs
from ledger.files.faults import Key
from ledger.files.given import GivenFile
from ledger.files.house_rules import with_rules_table
from ledger.files.toml_file import TomlFile, TomlTable
from ledger.tabletop.setup import Name, TableSetup, illegal_as_fault, opening, or_its_term
from ledger.wide_turns.rules.pieces import FARTHEST, LONGEST_SIDE, MOST_PIECES, NewPiece, added
from projections.hosting.wording.files import file_wording
from projections.wide_turns.wording import VOCABULARY, WideTurnsWording

_LARGEST = 9999


def _described_as(least: int, most: int) -> WithJsonSchema:
    """Returns an annotation that puts these bounds into the JSON schema, for forms to use.

    It does not check them, since the game's rules do that.
    """
    return WithJsonSchema({"type": "integer", "minimum": least, "maximum": most})


_Whole = Annotated[int, Field(ge=-_LARGEST, le=_LARGEST)]
_Coordinate = Annotated[_Whole, _described_as(-FARTHEST, FARTHEST)]
_Side = Annotated[_Whole, _described_as(1, LONGEST_SIDE)]
_Length = Annotated[_Whole, _described_as(2, LONGEST_SIDE)]
_Count = Annotated[_Whole, _described_as(0, _LARGEST)]
_Positive = Annotated[_Whole, _described_as(1, _LARGEST)]
_Heading = Annotated[Heading, or_its_term(Heading, "heading", VOCABULARY)]
_Size = Annotated[Size, or_its_term(Size, "size", VOCABULARY)]


class Piece(TomlTable):
    topic = "piece"

    name: Name
    x: _Coordinate
    y: _Coordinate


class Vehicle(Piece):
    topic = "vehicle"

    width: _Side
    length: _Length
    heading: _Heading
    hp: _Positive
    hardness: _Count
    cmb: _Whole
    skill: _Whole
    speed: _Count
    acceleration: _Positive
    full: _Positive | None = None
    cmd: _Whole | None = None
    ram: bool = False
    improved: bool = False
    alchemical: bool = False
    magic: bool = False
    riders: dict[Name, _Whole] = {}


class Creature(Piece):
    topic = "creature"

    size: _Size
    cmd: _Whole
    hp: _Positive | None = None
    impaired: bool = False


class Object(Piece):
    topic = "object"

    size: _Size
    hp: _Positive
    hardness: _Count
    cmd: _Whole = 0
    across: _Side | None = None
    up: _Side | None = None
    immobile: bool = False


class Setup(TableSetup):
    vehicle: list[Vehicle] = []
    creature: list[Creature] = []
    object: list[Object] = []


def read_setup(given: GivenFile | None) -> RoundInputs:
    """Returns the events that start a campaign, or raises the faults of its setup."""
    file = TomlFile(given, file_wording(WideTurnsWording))
    setup = file.load(with_rules_table(Setup, HouseRules))
    return opening(setup, file, _game_events(setup, file))


def _game_events(setup: Setup, file: TomlFile) -> Iterator[Event]:
    """Yields the pieces and their riders, and notes each that the rules do not allow."""
    taken_names: list[str] = []
    for number, (key, piece) in enumerate(_pieces_by_key(setup).items(), 1):
        if number > MOST_PIECES:
            file.refuse(key, "setup.too_many_pieces", limit=MOST_PIECES)
            return
        with illegal_as_fault(file, key, WideTurnsWording):
            yield added(_action_that_adds(piece), taken_names)
        taken_names.append(piece.name)
        if not isinstance(piece, Vehicle):
            continue
        for rider, reflex in piece.riders.items():
            if registered(rider, taken_names):
                file.refuse((*key, "riders"), "setup.name_taken", name=rider)
            taken_names.append(rider)
            yield RiderAdded(rider, piece.name, reflex, rule=SETUP)


def _pieces_by_key(setup: Setup) -> dict[Key, Piece]:
    """Returns the vehicles, creatures and objects in that order, by their keys in the file."""
    pieces: dict[Key, Piece] = {}
    for table in ("vehicle", "creature", "object"):
        for index, piece in enumerate(getattr(setup, table)):
            pieces[table, index] = piece
    return pieces


def _action_that_adds(piece: Piece) -> NewPiece:
    """Returns the action that would put this piece on the grid, if it were typed."""
    fields = piece.model_dump(exclude={"riders"})
    if isinstance(piece, Vehicle):
        return actions.AddVehicle(**fields)
    if isinstance(piece, Creature):
        return actions.AddCreature(**fields)
    return actions.AddObject(**fields)
