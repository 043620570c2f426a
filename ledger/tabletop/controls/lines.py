"""Writes the line that a person would type for a verb and the values of its fields."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Generic

from events.tabletop import Action
from ledger.files.faults import UnreadableError
from ledger.tabletop.controls.inputs import FACES, Input, defaults_of
from ledger.tabletop.grammar import Grammar, clean
from ledger.tabletop.names import is_valid_name, tidy_name
from ledger.tabletop.usage import Verb
from projections.core.wording import Wording
from projections.tabletop.state import T

_WHOLE_NUMBER = re.compile(r"[-+]?[0-9]{1,4}")
_MEASURE = re.compile(r"[0-9]{1,3}([.,][0-9]{1,2})?")
_BETWEEN_NUMBERS = re.compile(r"[\s,;]+")
_BETWEEN_NAMES = re.compile(r"[,\n]")


class LineWriter(Generic[T]):
    """Writes lines for one verb. It reads each back, so that no name is taken for another word."""

    def __init__(
        self, verb: Verb, inputs: Sequence[Input], grammar: Grammar[T], state: T, say: Wording
    ) -> None:
        self._verb = verb
        self._inputs = {asked.field: asked for asked in inputs}
        self._defaults = defaults_of(verb)
        self._grammar = grammar
        self._state = state
        self._say = say

    def line_for(self, given: Mapping[str, Any]) -> str:
        """Returns the plainest line that means these values, or raises `PitbookError`.

        A value may be given as the text of a form's field. An empty one counts as left out.
        """
        for field in given.keys() - self._inputs.keys():
            raise self._say.refusal("control.fault.no_such_field", field=field)
        values = self._values_from(given)
        for line in self._candidates(values):
            if self._means(line, values):
                return line
        raise self._say.refusal("control.fault.cannot_be_written")

    def _values_from(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """Returns the values as the action holds them, without those that are its defaults."""
        values = {}
        for field, asked in self._inputs.items():
            parts = [self._value_of(asked, part) for part in _parts_of(given.get(field), asked)]
            if len(parts) > 1 and not asked.many:
                raise self._fault("only_one", asked)
            if not parts:
                if not asked.optional:
                    raise self._fault("missing", asked)
                continue
            value = tuple(parts) if asked.many else parts[0]
            if not asked.optional or value != self._defaults.get(field):
                values[field] = value
        for clause in self._verb.clauses:
            left_out = [slot.field for slot in clause.slots if slot.field not in values]
            if 0 < len(left_out) < len(clause.slots):
                raise self._fault("missing", self._inputs[left_out[0]])
        return values

    def _value_of(self, asked: Input, part: Any) -> Any:
        if asked.kind == "flag":
            return True
        typed = tidy_name(str(part))
        if asked.kind == "choice":
            for choice in asked.choices or ():
                if str(choice) in (part, typed):
                    return choice
            raise self._fault("no_such_choice", asked, typed)
        if asked.kind in ("whole", "span"):
            if not _WHOLE_NUMBER.fullmatch(typed):
                raise self._fault("not_whole", asked, typed)
            return int(typed)
        if asked.kind == "measure":
            if not _MEASURE.fullmatch(typed):
                raise self._fault("not_a_measure", asked, typed)
            return float(typed.replace(",", "."))
        if asked.kind == "name" and not is_valid_name(typed):
            raise self._fault("not_a_name", asked, typed)
        return typed

    def _fault(self, reason: str, asked: Input, typed: str = "") -> Exception:
        return self._say.refusal_worded_by(
            lambda say: say(
                f"control.fault.{reason}", label=asked.label(self._verb, say), typed=typed
            )
        )

    def _candidates(self, values: Mapping[str, Any]) -> Iterator[str]:
        """Yields ways to write the values, with the plainest first."""
        for with_quotes in (False, True):
            words = []
            for clause in self._verb.clauses:
                fields = [slot.field for slot in clause.slots] if clause.slots else [clause.keyword]
                if fields[0] not in values:
                    continue
                if clause.keyword:
                    words.append(clause.keyword)
                for slot in clause.slots:
                    words += _words_of(values[slot.field], self._inputs[slot.field], with_quotes)
            if FACES in values:
                words += ["=", *map(str, values[FACES])]
            if self._verb.word == self._grammar.implied:
                yield " ".join(words)
            yield " ".join([self._verb.word, *words])

    def _means(self, line: str, values: Mapping[str, Any]) -> bool:
        try:
            action = self._grammar.read(line, self._state)
        except UnreadableError:
            return False
        if clean(line) != line or type(action) is not self._verb.action:
            return False
        return action == self._action_of(values, line)

    def _action_of(self, values: Mapping[str, Any], line: str) -> Action:
        fields: dict[str, Any] = {field: () for field, asked in self._inputs.items() if asked.many}
        for field, value in values.items():
            # A clause that can be typed several times is written once, but its field is a tuple.
            is_one_of_many = self._defaults[field] == () and not isinstance(value, tuple)
            fields[field] = (value,) if is_one_of_many else value
        action = self._verb.action(**fields, text=line)
        return self._grammar.completed(action, self._state)


def _parts_of(given: Any, asked: Input) -> list[Any]:
    """Returns the single values in what was given for a field. One text can hold several."""
    parts = []
    for part in given if isinstance(given, list | tuple) else [given]:
        if isinstance(part, str) and asked.many and asked.kind != "choice":
            separator = _BETWEEN_NAMES if asked.kind == "name" else _BETWEEN_NUMBERS
            parts += separator.split(part)
        elif part is not None and part is not False:
            parts.append(part)
    return [part for part in parts if str(part).strip()]


def _words_of(value: Any, asked: Input, with_quotes: bool) -> list[str]:
    if asked.kind == "span":
        return ["-".join(map(str, value))]
    is_a_fixed_choice = bool(asked.slot and asked.slot.choices)
    words = []
    for part in value if asked.many else [value]:
        if isinstance(part, float):
            words.append(f"{part:g}")
        elif isinstance(part, str) and with_quotes and not is_a_fixed_choice:
            words.append(f'"{part}"')
        else:
            words.append(str(part))
    return words
