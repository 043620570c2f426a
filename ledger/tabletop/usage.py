"""The form of an action, written as its help shows it.

    hit OTHER [STOPS...]          a word in capitals is the action's field of that name
    move INCHES [at X Y] [oil]    brackets are optional; a word with no field after it sets a flag

Fields before the first keyword go by position. Keywords come after them, in any order.
"""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from msgspec import inspect

from events.base import tag_of
from events.tabletop import Action


class Slot(NamedTuple):
    field: str
    sort: inspect.Type
    many: bool

    @property
    def choices(self) -> tuple[str, ...]:
        return tuple(map(str, self.sort.values)) if type(self.sort) is inspect.LiteralType else ()


class Clause(NamedTuple):
    keyword: str
    slots: tuple[Slot, ...]
    optional: bool


@dataclass(frozen=True)
class Verb:
    """Its help is `verb.<tag>` in the wording, by what follows `act.` in the action's tag."""

    action: type[Action]
    usage: str
    rule: str
    example: str

    @property
    def word(self) -> str:
        return self.usage.split()[0]

    @property
    def key(self) -> str:
        tag = tag_of(self.action)
        return tag.replace("act.", "verb.") if "." in tag else f"verb.{self.word}"

    @cached_property
    def clauses(self) -> list[Clause]:
        struct: Any = inspect.type_info(self.action)
        sorts = {field.name: field.type for field in struct.fields}
        clauses = []
        for piece in re.findall(
            r"\[.*?\]|[a-z]+(?: [A-Z_.]+)*|[A-Z_.]+", self.usage.partition(" ")[2]
        ):
            words = piece.strip("[]").split()
            keyword = words.pop(0) if words[0].islower() else ""
            slots = (_slot(word, sorts[word.rstrip(".").lower()]) for word in words)
            clauses.append(Clause(keyword, tuple(slots), piece.startswith("[")))
        return clauses

    @property
    def slots(self) -> list[Slot]:
        return [slot for clause in self.clauses for slot in clause.slots]


def _slot(word: str, sort: inspect.Type) -> Slot:
    if isinstance(sort, inspect.UnionType):
        sort = sort.types[0]
    if isinstance(sort, inspect.VarTupleType):
        sort = sort.item_type
    return Slot(word.rstrip(".").lower(), sort, word.endswith("..."))
