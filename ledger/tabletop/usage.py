"""The form of an action, written as its help shows it.

    hit OTHER [STOPS...]          a word in capitals is the action's field of that name
    move INCHES [at X Y] [oil]    brackets are optional; a word with no field after it sets a flag

Fields before the first keyword go by position. Keywords come after them, in any order.
"""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from msgspec import inspect

from events.base import tag_of
from events.tabletop import Action

# A clause in brackets, a keyword with its fields, or one field that goes by position.
_CLAUSE = re.compile(r"\[.*?\]|[a-z]+(?: [A-Z_.]+)*|[A-Z_.]+")


class Slot(NamedTuple):
    """The place of one field in a usage line. It takes `many` values if it ends in dots."""

    field: str
    # The type of one value.
    sort: inspect.Type
    many: bool

    @property
    def label(self) -> str:
        """The field as help and refusals write it."""
        return self.field.upper()

    @property
    def choices(self) -> tuple[str, ...]:
        """The words that the field can hold, if its type lists them."""
        if type(self.sort) is not inspect.LiteralType:
            return ()
        return tuple(str(value) for value in self.sort.values)


class Clause(NamedTuple):
    """A part of a usage line, like `[at X Y]`. One that goes by position has no keyword."""

    keyword: str
    slots: tuple[Slot, ...]
    optional: bool


@dataclass(frozen=True)
class Verb:
    """How one sort of action is typed. Its usage line is both its help and its parser."""

    action: type[Action]
    usage: str
    rule: str
    example: str
    # Reads the fields from the words and the known names, if the usage line cannot say how.
    own_reader: Callable[[list[str], Mapping[str, Collection[str]]], dict[str, Any]] | None = None
    # Whether logs are older than the verb, so that its word may begin a name in one of their lines.
    yields_to_names: bool = False

    @property
    def word(self) -> str:
        return self.usage.split()[0]

    @property
    def help_key(self) -> str:
        """The wording's key for what the verb does: `verb.go` for an action tagged `act.go`."""
        tag = tag_of(self.action)
        return tag.replace("act.", "verb.") if "." in tag else f"verb.{self.word}"

    @cached_property
    def clauses(self) -> list[Clause]:
        """The parts of the usage line after the verb itself."""
        struct: Any = inspect.type_info(self.action)
        field_types = {field.name: field.type for field in struct.fields}
        _, _, after_the_verb = self.usage.partition(" ")
        clauses = []
        for written in _CLAUSE.findall(after_the_verb):
            words = written.strip("[]").split()
            keyword = words.pop(0) if words[0].islower() else ""
            slots = tuple(_slot(word, field_types) for word in words)
            clauses.append(Clause(keyword, slots, optional=written.startswith("[")))
        return clauses

    @property
    def slots(self) -> list[Slot]:
        return [slot for clause in self.clauses for slot in clause.slots]


def _slot(word: str, field_types: dict[str, inspect.Type]) -> Slot:
    """Returns the slot for a word of a usage line, like `STOPS...`.

    The slot's sort is the type of one value: `int` for a field of `int | None` or of `tuple[int,
    ...]`.
    """
    field = word.rstrip(".").lower()
    sort = field_types[field]
    if isinstance(sort, inspect.UnionType):
        sort = sort.types[0]
    if isinstance(sort, inspect.VarTupleType):
        sort = sort.item_type
    return Slot(field, sort, many=word.endswith("..."))
