"""Reads a line that has German or Norwegian words, or the words that reports print.

A line comes here only if it cannot be read in English, so no term changes what an old line means.
"""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple

from msgspec import inspect

from events.names import meant_by, name_key, registered
from ledger.files.faults import UnreadableError
from ledger.tabletop.fields import FieldReader, Names, Value, read_fields
from ledger.tabletop.usage import Slot, Verb
from projections.tabletop.vocabulary import Vocabulary, term_key

_LONGEST_TERM_IN_WORDS = 10
# Anything shorter would make a slip in an English line into a German word.
_SHORTEST_BEGINNING = 3
_STARTS_LIKE_A_NUMBER = re.compile(r"[-+(]?[0-9]")


class NoSuchChoiceError(UnreadableError):
    """A word is none of a field's values, or several. The refusal lists `codes` as terms."""

    def __init__(self, reason: str, slot: Slot, word: str, codes: Iterable[str]) -> None:
        self.field = slot.field
        self.codes = sorted(codes, key=name_key)
        super().__init__(reason, what=slot.label, word=word, names=", ".join(self.codes))


class Found(NamedTuple):
    """The English words that some typed words can stand for, and how many typed words those are."""

    english: list[str]
    words_used: int


def whole_term(
    words: Sequence[str], english: Iterable[str], terms_for: Callable[[str], list[str]]
) -> Found | None:
    """Finds the longest term with which the words begin. It may be written as one word."""
    keys = {each: [term_key(term) for term in terms_for(each)] for each in english}
    for typed, count in _beginnings(words):
        fitting = [
            each
            for each, its_keys in keys.items()
            if any(typed in (key, key.replace(" ", "")) for key in its_keys)
        ]
        if fitting:
            return Found(fitting, count)
    return None


def _begun_term(
    words: Sequence[str], english: Iterable[str], terms_for: Callable[[str], list[str]]
) -> Found | None:
    """Finds the terms of which the first words are a part, from the start of one of its words."""
    keys = {each: [f" {term_key(term)}" for term in terms_for(each)] for each in english}
    for typed, count in _beginnings(words):
        fitting = [each for each in keys if any(f" {typed}" in key for key in keys[each])]
        if fitting and len(typed) >= _SHORTEST_BEGINNING:
            return Found(fitting, count)
    return None


def _beginnings(words: Sequence[str]) -> list[tuple[str, int]]:
    """Returns the key of the first so many words, and their count, with the most words first."""
    counts = range(min(len(words), _LONGEST_TERM_IN_WORDS), 0, -1)
    return [(term_key(" ".join(words[:count])), count) for count in counts]


def read_terms(
    verb: Verb, words: list[str], names: Names, vocabulary: Vocabulary
) -> dict[str, Any]:
    """Returns the values of the verb's fields, or raises `UnreadableError`."""
    if verb.own_reader:
        return verb.own_reader(_with_english_keywords(verb, words, names, vocabulary), names)
    return read_fields(verb, words, names, partial(_TermReader, vocabulary=vocabulary))


def _with_english_keywords(
    verb: Verb, words: list[str], names: Names, vocabulary: Vocabulary
) -> list[str]:
    """Returns the words with the verb's keywords in English. Names stay as they are."""
    keywords = [clause.keyword for clause in verb.clauses if clause.keyword]
    terms = [term for keyword in keywords for term in vocabulary.words("keyword", keyword)]
    own_names = _own_names(verb, names, vocabulary)
    english = []
    while words:
        count = _length_of_name(words, own_names)
        # `pa` is short for Paul, and only `på` is the keyword then.
        if not count and words[0] not in terms and meant_by(words[0], own_names):
            count = 1
        found = None if count else _keyword_term(words, keywords, vocabulary)
        count = found.words_used if found else max(count, 1)
        english += found.english if found else words[:count]
        words = words[count:]
    return english


def _keyword_term(
    words: list[str], keywords: Iterable[str], vocabulary: Vocabulary
) -> Found | None:
    """Finds the keyword with which the words begin. A word in quotes is never one."""
    if words[0].startswith('"'):
        return None
    return whole_term(words, keywords, partial(vocabulary.words, "keyword"))


def _own_names(verb: Verb, names: Names, vocabulary: Vocabulary) -> list[str]:
    """Returns the names that people have made up, and that the verb's fields can hold."""
    fields = [slot.field for slot in verb.slots if slot.field not in vocabulary.tables]
    return [name for field in fields for name in names.get(field, ())]


def _length_of_name(words: list[str], names: Collection[str]) -> int:
    """Counts the words of the whole name with which the words begin. It is 0 if there is none."""
    for count in range(min(len(words), _LONGEST_TERM_IN_WORDS), 0, -1):
        if registered(" ".join(words[:count]), names):
            return count
    return 0


def _is_a_number(slot: Slot) -> bool:
    return isinstance(slot.sort, inspect.IntType | inspect.FloatType)


class _TermReader(FieldReader):
    """Reads fields like `FieldReader`, but takes terms for keywords and values too."""

    def __init__(
        self, verb: Verb, words: list[str], names: Names, *, loosely: bool, vocabulary: Vocabulary
    ) -> None:
        super().__init__(verb, words, names, loosely=loosely)
        self._vocabulary = vocabulary

    def _keyword_in(self, words: list[str]) -> Value | None:
        english = super()._keyword_in(words)
        found = _keyword_term(words, self._keywords, self._vocabulary)
        # A longer term may begin with the English keyword, as "Explosive Munition" does.
        if not found or (english and found.words_used == 1):
            return english
        [keyword] = found.english
        slots = self._keywords[keyword].slots
        # "Sol" in "Costa del Sol" is part of a name, and so is that of a team called "Runden".
        if slots and _is_a_number(slots[0]):
            is_keyword = self._is_followed_by_a_number(words, found.words_used)
        else:
            own_names = _own_names(self._verb, self._names, self._vocabulary)
            is_keyword = not (self._takes_a_list_of_names() and _length_of_name(words, own_names))
        return Value(keyword, found.words_used) if is_keyword else None

    def _takes_a_list_of_names(self) -> bool:
        return any(slot.many and slot.field in self._names for slot in self._verb.slots)

    @staticmethod
    def _is_followed_by_a_number(words: list[str], count: int) -> bool:
        return len(words) > count and bool(_STARTS_LIKE_A_NUMBER.match(words[count]))

    def _measure(self, slot: Slot) -> Value:
        """Reads a distance, with its unit if that follows: `4 Zoll`."""
        measure = super()._measure(slot)
        unit = whole_term(self._words[1:], [slot.label], partial(self._vocabulary.words, "field"))
        return Value(measure.value, 1 + unit.words_used) if unit else measure

    def _known_name(self, slot: Slot, names: Collection[str]) -> Value:
        """Reads a whole term, or else an English word, or else a part of a term."""
        if slot.field not in self._vocabulary.tables:
            return super()._known_name(slot, names)
        terms_for = partial(self._vocabulary.value_words, slot.field)
        words = self._words_for(slot)
        whole = whole_term(words, names, terms_for)
        begun = _begun_term(words, names, terms_for)
        # "Öl" is a whole term, but "Öl auf der Straße" goes on.
        found = begun if begun and begun.words_used > (whole.words_used if whole else 1) else whole
        if not found:
            try:
                return super()._known_name(slot, names)
            except UnreadableError:
                found = begun
        if found and len(found.english) == 1:
            return Value(found.english[0], found.words_used)
        raise self._refusal(slot, names, found)

    def _words_for(self, slot: Slot) -> list[str]:
        """Returns the words that a term can be in. A number that the next field needs is not.

        So in `Spion 2 6` the second spy walks 6 inches, and in `Spion 2` the first walks 2.
        """
        slots = self._verb.slots
        later_slots = slots[slots.index(slot) + 1 :]
        if later_slots and _is_a_number(later_slots[0]):
            for index, word in enumerate(self._words):
                is_a_number = _STARTS_LIKE_A_NUMBER.match(word)
                if is_a_number and not self._is_followed_by_a_number(self._words, index + 1):
                    return self._words[:index]
        return self._words

    def _refusal(self, slot: Slot, codes: Collection[str], found: Found | None) -> UnreadableError:
        word = self._words[0].strip('"')
        fitting = found.english if found else meant_by(word, codes)
        if fitting:
            return NoSuchChoiceError("ambiguous_name", slot, word, fitting)
        return NoSuchChoiceError("unknown_name", slot, word, codes)
