"""The things that a verb asks for: each of its fields and flags."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, Literal, NamedTuple

from msgspec import inspect, structs

from ledger.tabletop.fields import FREE_TEXT_FIELDS, Names
from ledger.tabletop.outlook import Hint, Outlook
from ledger.tabletop.usage import Slot, Verb
from projections.core.wording import Wording
from projections.tabletop.wording import table_wording

FACES = "faces"
Kind = Literal["choice", "flag", "whole", "measure", "span", "name", "text"]


class Input(NamedTuple):
    field: str
    # A flag has no slot.
    slot: Slot | None
    optional: bool
    hint: Hint
    # The values that it can have. It is None if they cannot be listed.
    choices: Sequence[Any] | None

    @property
    def many(self) -> bool:
        return self.slot is not None and self.slot.many

    @property
    def kind(self) -> Kind:
        if self.slot is None:
            return "flag"
        if self.choices is not None:
            return "choice"
        if isinstance(self.slot.sort, inspect.IntType):
            return "span" if self.hint.is_span else "whole"
        if isinstance(self.slot.sort, inspect.FloatType):
            return "measure"
        return "text" if self.field in FREE_TEXT_FIELDS else "name"

    def label(self, verb: Verb, say: Wording) -> str:
        keys = (f"control.field_of.{verb.word}.{self.field}", f"control.field.{self.field}")
        return first_wording(keys, say) or self.field

    def label_of(self, value: Any, say: Wording) -> str:
        """Returns the words for one of its values. A name that a player made up stays as it is."""
        if value in self.hint.labels:
            return self.hint.labels[value]
        if self.slot and self.slot.choices:
            return words_for_code(value, say, self.field)
        return say.measure(value) if isinstance(value, float) else str(value)


def inputs_of(verb: Verb, names: Names, outlook: Outlook) -> list[Input]:
    """Returns what a verb asks for, in the order of its usage line."""
    inputs = []
    for clause in verb.clauses:
        if not clause.slots:
            inputs.append(Input(clause.keyword, None, True, Hint(), [True]))
        for slot in clause.slots:
            general_hint = outlook.hints.get(slot.field, Hint())
            hint = outlook.hints.get(f"{verb.word}.{slot.field}", general_hint)
            choices = _choices_of(slot, hint, names)
            inputs.append(Input(slot.field, slot, clause.optional, hint, choices))
    if verb.word in outlook.with_dice:
        inputs.append(Input(FACES, Slot(FACES, inspect.IntType(), many=True), False, Hint(), None))
    return inputs


def _choices_of(slot: Slot, hint: Hint, names: Names) -> Sequence[Any] | None:
    if hint.choices is not None:
        return hint.choices
    if slot.choices:
        return slot.choices
    if slot.field in names and isinstance(slot.sort, inspect.StrType):
        return list(names[slot.field])
    return None


@cache
def defaults_of(verb: Verb) -> Mapping[str, Any]:
    """Returns, by field, what an action has in a field that is left out."""
    return {field.name: field.default for field in structs.fields(verb.action)}


def label_of_verb(verb: Verb, say: Wording) -> str:
    return first_wording([f"control.verb.{verb.word}"], say) or verb.word


def words_for_code(code: str, say: Wording, field: str = "code") -> str:
    """Returns the words for one of a game's fixed choices, such as "north"."""
    if label := first_wording([f"control.choice.{code}"], say):
        return label
    # The vocabulary has the rulebook's terms under old rules too.
    terms = table_wording(say).vocabulary.value_words(field, code, say.lang)
    if terms and say.lang != "en":
        return terms[0]
    return first_wording((f"term.{field}.{code}", f"term.code.{code}"), say) or code


def first_wording(keys: Sequence[str], say: Wording) -> str:
    """Returns the words of the first key that the wording has, or "" if it has none of them."""
    for key in keys:
        if say.templates(key):
            return say(key)
    return ""
