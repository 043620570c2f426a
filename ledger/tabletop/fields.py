"""Reads the words after a verb as the fields of its action."""

import re
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from msgspec import inspect

from events.names import meant_by, name_key, registered
from ledger.files.faults import UnreadableError
from ledger.tabletop.names import is_valid_name, names_begun_by, tidy_name
from ledger.tabletop.usage import Clause, Slot, Verb

_WHOLE_NUMBER = re.compile(r"[-+]?[0-9]{1,4}")
# Two numbers in one word: 1-4, 2,3 or (-1,2).
_PAIR_OF_NUMBERS = re.compile(r"\(?(-?[0-9]+)[-,](-?[0-9]+)\)?")
# A distance in inches: 8, 3.5, 3,5" or 4in.
_MEASURE = re.compile(r'([0-9]{1,3}(?:[.,][0-9]{1,2})?)(?:"|in)?')
_LONGEST_NAME_IN_WORDS = 5
_MOST_NAMES_LISTED = 30
# These fields take the rest of a line.
FREE_TEXT_FIELDS = ("reason", "report")

# By field, the names that it can hold. A text field that is not listed takes a new name.
Names = Mapping[str, Collection[str]]


def read_fields(
    verb: Verb, words: list[str], names: Names, reader: "Callable[..., FieldReader] | None" = None
) -> dict[str, Any]:
    """Returns the values of the verb's fields, or raises `UnreadableError`.

    The words are first read strictly. If that fails or names somebody twice, they are read
    loosely: several words can then be one shortened name, like `Ola N`, or one new name.
    """
    if verb.own_reader:
        return verb.own_reader(words, names)
    reader = reader if reader else FieldReader
    try:
        fields = reader(verb, words, names, loosely=False).read()
    except UnreadableError:
        with suppress(UnreadableError):
            return reader(verb, words, names, loosely=True).read()
        raise
    for slot in verb.slots:
        if slot.many and slot.field in names:
            listed_names = fields[slot.field]
            if len(set(listed_names)) < len(listed_names):
                return reader(verb, words, names, loosely=True).read()
    return fields


class Value(NamedTuple):
    """The value that was read for a field, and how many of the typed words it took."""

    value: Any
    words_used: int = 1


class FieldReader:
    """One attempt to read typed words as a verb's fields. It uses up the words from the front."""

    def __init__(self, verb: Verb, words: list[str], names: Names, *, loosely: bool) -> None:
        self._verb = verb
        self._words = list(words)
        self._names = names
        self._loosely = loosely
        self._keywords = {clause.keyword: clause for clause in verb.clauses if clause.keyword}
        self._fields: dict[str, Any] = {slot.field: () for slot in verb.slots if slot.many}
        # Why an optional field was passed over, by the number of words that were left then.
        # If that word is never used, this is the likely cause.
        self._passed_over: dict[int, UnreadableError] = {}

    def read(self) -> dict[str, Any]:
        """Returns the values by field. It reads the fields by position, then those by keyword."""
        for clause in self._verb.clauses:
            if not clause.keyword:
                self._read_clause(clause, optional=clause.optional)
        unused_keywords = dict(self._keywords)
        while self._words:
            found = self._keyword_in(self._words)
            if not found or found.value not in unused_keywords:
                surplus = UnreadableError("surplus_word", word=self._words[0])
                raise self._passed_over.get(len(self._words), surplus)
            del self._words[: found.words_used]
            self._read_clause(unused_keywords.pop(found.value), optional=False)
        for keyword, clause in unused_keywords.items():
            if not clause.optional:
                raise UnreadableError("missing_word", what=keyword)
        return self._fields

    def _read_clause(self, clause: Clause, *, optional: bool) -> None:
        """Reads the fields of a clause. Once its first field is there, the others must follow.

        A keyword without fields is a flag, and is set to True.
        """
        if not clause.slots:
            self._fields[clause.keyword] = True
        for index, slot in enumerate(clause.slots):
            value = self._take_if_there(slot) if optional and index == 0 else self._take(slot)
            if value is None:
                return
            if slot.many:
                values = [value]
                while (value := self._take_if_there(slot)) is not None:
                    values.append(value)
                value = tuple(values)
            self._fields[slot.field] = value

    def _take_if_there(self, slot: Slot) -> Any:
        """Takes a value for the slot, or returns None if the next word is not one."""
        if not self._words or self._keyword_in(self._words):
            return None
        try:
            return self._take(slot)
        except UnreadableError as error:
            self._passed_over.setdefault(len(self._words), error)
            return None

    def _take(self, slot: Slot) -> Any:
        """Returns a value for the slot, and uses up its words. If it fails, it uses up none."""
        if not self._words:
            raise UnreadableError("missing_word", what=slot.label)
        if isinstance(slot.sort, inspect.IntType):
            value, words_used = self._whole_number(slot)
        elif isinstance(slot.sort, inspect.FloatType):
            value, words_used = self._measure(slot)
        elif slot.field in FREE_TEXT_FIELDS:
            value, words_used = self._rest_of_the_line()
        elif slot.choices:
            value, words_used = self._known_name(slot, slot.choices)
        elif slot.field in self._names:
            value, words_used = self._known_name(slot, self._names[slot.field])
        else:
            value, words_used = self._new_name(slot)
        del self._words[:words_used]
        return value

    def _keyword_in(self, words: list[str]) -> Value | None:
        """Returns the keyword with which the words begin, if they do."""
        keyword = words[0].lower()
        return Value(keyword) if keyword in self._keywords else None

    def _whole_number(self, slot: Slot) -> Value:
        """Reads a number. A pair like `1-4` is first split into two words."""
        typed = self._words[0]
        if pair := _PAIR_OF_NUMBERS.fullmatch(typed):
            self._words[:1] = pair.groups()
        if not _WHOLE_NUMBER.fullmatch(self._words[0]):
            raise UnreadableError("not_whole", what=slot.label, word=typed)
        return Value(int(self._words[0]))

    def _measure(self, slot: Slot) -> Value:
        """Reads a distance in inches, with a decimal point or a decimal comma."""
        measure = _MEASURE.fullmatch(self._words[0])
        if not measure:
            raise UnreadableError("not_a_measure", what=slot.label, word=self._words[0])
        return Value(float(measure[1].replace(",", ".")))

    def _rest_of_the_line(self) -> Value:
        """Reads all the remaining words as one text."""
        return Value(" ".join(self._words).strip('"'), len(self._words))

    def _known_name(self, slot: Slot, names: Collection[str]) -> Value:
        """Reads the next words as one of `names`, or raises `UnreadableError`.

        It first tries several words together, as many as possible. Then it tries the next word
        alone, which may be just the beginning of a name.
        """
        most_words = min(len(self._words), _LONGEST_NAME_IN_WORDS)
        for count in range(most_words, 1, -1):
            words = self._words[:count]
            if whole_name := registered(" ".join(words), names):
                return Value(whole_name, count)
            if self._loosely:
                begun_names = names_begun_by(words, names)
                if len(begun_names) == 1:
                    return Value(begun_names[0], count)
        word = self._words[0].strip('"')
        fitting_names = meant_by(word, names)
        if len(fitting_names) == 1:
            return Value(fitting_names[0])
        details = {"what": slot.label, "word": word}
        if fitting_names:
            raise UnreadableError("ambiguous_name", names=_listed(fitting_names), **details)
        if names:
            raise UnreadableError("unknown_name", names=_listed(names), **details)
        raise UnreadableError("no_names", **details)

    def _new_name(self, slot: Slot) -> Value:
        """Reads a name that is new to the game, such as that of a driver who joins.

        A name of several words needs quotes, unless it is the last field. Then it takes the words
        up to the next keyword. If the verb has keywords, only a loose reading does that.
        """
        words = self._words[:1]
        if self._is_last_field(slot) and (self._loosely or not self._keywords):
            for index, word in enumerate(self._words[1:], 1):
                if self._keyword_in(self._words[index:]):
                    break
                words.append(word)
        typed = " ".join(words)
        name = tidy_name(typed.strip('"'))
        if not is_valid_name(name):
            raise UnreadableError("not_a_name", what=slot.label, word=typed)
        return Value(name, len(words))

    def _is_last_field(self, slot: Slot) -> bool:
        """Tells whether a slot takes one value, and is the last of those that go by position.

        If none of the verb's slots goes by position, the last of all its slots counts.
        """
        slots_by_position: list[Slot] = []
        for clause in self._verb.clauses:
            if not clause.keyword:
                slots_by_position += clause.slots
        slots = slots_by_position if slots_by_position else self._verb.slots
        return slot == slots[-1] and not slot.many


def _listed(names: Collection[str]) -> str:
    """Returns the names for a message: in alphabetical order, and cut off if there are many."""
    return ", ".join(sorted(names, key=name_key)[:_MOST_NAMES_LISTED])
