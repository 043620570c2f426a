"""A typed line to an action of a table game. Syntax and names only: the rules judge the rest."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import takewhile
from typing import Any, Generic, NamedTuple

from msgspec import inspect

from events.names import meant_by, name_key, near_miss, registered
from events.tabletop import Abandon, Action
from ledger.files.faults import UnreadableError
from ledger.files.text import one_line, plain_punctuation
from ledger.tabletop.names import names_begun_by, new_name
from ledger.tabletop.usage import Clause, Slot, Verb
from projections.tabletop.state import T

MAX_LINE_LENGTH = 400
ALWAYS = ("show", "undo", "help", "quit")
ABANDON = Verb(Abandon, "abandon", "", "abandon")
_WORD = re.compile(r'"[^"]*"|\S+')
_QUOTED_OR_COMMENT = re.compile(r'((?<!\S)"[^"]*")|#.*')
_QUOTES = str.maketrans(dict.fromkeys("\u201c\u201d\u201e\u2033", '"'))
_WHOLE = re.compile(r"[-+]?[0-9]{1,4}")
_PAIR = re.compile(r"\(?(-?[0-9]+)[-,](-?[0-9]+)\)?")
_MEASURE = re.compile(r'([0-9]{1,3}(?:[.,][0-9]{1,2})?)(?:"|in)?')
_LONGEST_NAME_IN_WORDS = 5
# These fields take the rest of a line.
_FREE_TEXT = ("reason", "report")

# By field, the names that it can hold. A text field that is not listed takes a new name.
Names = Mapping[str, Collection[str]]


def clean(line: str) -> str:
    """Without its comment, and without what a word processor has put in."""
    plain = plain_punctuation(one_line(line)).translate(_QUOTES)
    return _QUOTED_OR_COMMENT.sub(r"\1", plain).strip()


class Grammar(NamedTuple, Generic[T]):
    own_verbs: Sequence[Verb]
    names: Callable[[T], Names]
    # The verb that may be left out, so that a line starts with a name.
    implied: str = ""
    # Adds to an action what is not typed, and yet must stay as it was at the table.
    completed: Callable[[Action, T], Action] = lambda action, _: action
    # Those of the first release, where they differ: its logs may hold lines that only they read.
    first_verbs: Sequence[Verb] = ()

    @property
    def verbs(self) -> dict[str, Verb]:
        return {verb.word: verb for verb in (*self.own_verbs, ABANDON)}

    def verb_of(self, line: str, state: T) -> tuple[Verb, list[str]]:
        """The verb of a clean line, and the words that are left for its fields."""
        if len(line) > MAX_LINE_LENGTH:
            raise UnreadableError("line_too_long", limit=MAX_LINE_LENGTH)
        words = [w.rstrip(",;") for w in _WORD.findall(line.partition("=")[0]) if w.strip(",;")]
        first = words[0] if words else line
        verbs = self.verbs
        implied = verbs.get(self.implied)
        leading = self.names(state)[implied.slots[0].field] if implied else ()
        # A driver who is called Pit keeps his capital.
        is_name = first in leading or any(f"{line} ".startswith(f"{name} ") for name in leading)
        if first.lower() in verbs and (first.islower() or not is_name):
            return verbs[first.lower()], words[1:]
        if implied and meant_by(first.strip('"'), leading):
            return implied, words
        if first.lower() in ALWAYS:
            raise UnreadableError("stands_alone", word=first.lower())
        meant = near_miss(first, [*verbs, *ALWAYS])
        raise UnreadableError("no_such_verb", word=first, meant=meant or "")

    def read(self, line: str, state: T) -> Action:
        verb, words = self.verb_of(line, state)
        faces = line.partition("=")[2].replace(",", " ").split()
        if not all(face.isascii() and face.isdigit() and len(face) < 4 for face in faces):
            raise UnreadableError("not_faces", words=" ".join(faces))
        fields = _fields(verb, words, self.names(state))
        return self.completed(verb.action(**fields, text=line, faces=tuple(map(int, faces))), state)

    def completions(self, before: str, state: T, verbs: Collection[Verb]) -> Iterator[str]:
        """The words that could follow `before`."""
        names = self.names(state)
        if not before.strip():
            for verb in verbs:
                yield verb.word
                yield from names[verb.slots[0].field] if verb.word == self.implied else ()
            return
        with suppress(UnreadableError):
            for clause in self.verb_of(clean(before), state)[0].clauses:
                yield from filter(None, [clause.keyword])
                for slot in clause.slots:
                    yield from names.get(slot.field, slot.choices)


def _fields(verb: Verb, words: list[str], names: Names) -> dict[str, Any]:
    """Only a line that makes no sense word by word is searched for shortened names of several."""
    try:
        fields = _Reader(verb, [*words], names, loosely=False).fields()
    except UnreadableError:
        with suppress(UnreadableError):
            return _Reader(verb, words, names, loosely=True).fields()
        raise
    listed = (
        fields.get(slot.field, ()) for slot in verb.slots if slot.many and slot.field in names
    )
    if any(len(set(own)) < len(own) for own in listed):
        return _Reader(verb, words, names, loosely=True).fields()
    return fields


class _Reader:
    def __init__(self, verb: Verb, words: list[str], names: Names, *, loosely: bool) -> None:
        self.verb, self.words, self.names, self.loosely = verb, words, names, loosely
        self.keywords = {clause.keyword: clause for clause in verb.clauses if clause.keyword}
        self.found: dict[str, Any] = {slot.field: () for slot in verb.slots if slot.many}
        # Why an optional field was passed over. If a word is left, that is the likely cause.
        self.passed: dict[int, UnreadableError] = {}

    def fields(self) -> dict[str, Any]:
        for clause in self.verb.clauses:
            if not clause.keyword:
                self._clause(clause, optional=clause.optional)
        given: set[str] = set()
        while self.words:
            if (keyword := self.words[0].lower()) not in self.keywords.keys() - given:
                left = UnreadableError("surplus_word", word=self.words[0])
                raise self.passed.get(len(self.words), left)
            given.add(self.words.pop(0).lower())
            self._clause(self.keywords[keyword], optional=False)
        for keyword, clause in self.keywords.items():
            if not (clause.optional or keyword in given):
                raise UnreadableError("missing_word", what=keyword)
        return self.found

    def _clause(self, clause: Clause, *, optional: bool) -> None:
        if not clause.slots:
            self.found[clause.keyword] = True
        for slot in clause.slots:
            values = [self._maybe(slot) if optional else self._value(slot)]
            while slot.many and values[-1] is not None:
                values.append(self._maybe(slot))
            if values[0] is None:
                return
            self.found[slot.field], optional = tuple(values[:-1]) if slot.many else values[0], False

    def _maybe(self, slot: Slot) -> Any:
        if not self.words or self.words[0].lower() in self.keywords:
            return None
        try:
            return self._value(slot)
        except UnreadableError as error:
            self.passed.setdefault(len(self.words), error)
            return None

    def _value(self, slot: Slot) -> Any:
        """Takes the words that it uses, and none if it fails."""
        what = slot.field.upper()
        if not self.words:
            raise UnreadableError("missing_word", what=what)
        word, taken = self.words[0], 1
        value: Any
        if isinstance(slot.sort, inspect.IntType):
            if pair := _PAIR.fullmatch(word):
                self.words[:1] = pair.groups()
            if not _WHOLE.fullmatch(self.words[0]):
                raise UnreadableError("not_whole", what=what, word=word)
            value = int(self.words[0])
        elif isinstance(slot.sort, inspect.FloatType):
            if not (measure := _MEASURE.fullmatch(word)):
                raise UnreadableError("not_a_measure", what=what, word=word)
            value = float(measure[1].replace(",", "."))
        elif slot.field in _FREE_TEXT:
            value, taken = " ".join(self.words).strip('"'), len(self.words)
        elif slot.choices or slot.field in self.names:
            value, taken = self._one_of(slot.choices or self.names[slot.field], what)
        else:
            value, taken = self._new_name(slot, what)
        del self.words[:taken]
        return value

    def _one_of(self, names: Collection[str], what: str) -> tuple[str, int]:
        for count in range(min(len(self.words), _LONGEST_NAME_IN_WORDS), 1, -1):
            if whole := registered(" ".join(self.words[:count]), names):
                return whole, count
            if self.loosely and len(begun := names_begun_by(self.words[:count], names)) == 1:
                return begun[0], count
        word = self.words[0].strip('"')
        fitting = meant_by(word, names)
        if len(fitting) == 1:
            return fitting[0], 1
        listed = ", ".join(sorted(fitting or names, key=name_key)[:30])
        reason = "ambiguous_name" if fitting else "unknown_name" if names else "no_names"
        raise UnreadableError(reason, what=what, word=word, names=listed)

    def _new_name(self, slot: Slot, what: str) -> tuple[str, int]:
        """Where nothing else can follow, a name of several words needs no quotes."""
        by_position = [own for c in self.verb.clauses if not c.keyword for own in c.slots]
        is_last = slot == (by_position or self.verb.slots)[-1] and not slot.many
        words = self.words[:1]
        if is_last and (self.loosely or not self.keywords):
            words += takewhile(lambda word: word.lower() not in self.keywords, self.words[1:])
        try:
            return new_name(" ".join(words).strip('"')), len(words)
        except ValueError as error:
            raise UnreadableError("not_a_name", what=what, word=" ".join(words)) from error
