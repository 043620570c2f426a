"""Reads a typed line as an action. It checks syntax and names, and the rules judge the rest."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Generic, NamedTuple

from events.names import meant_by, name_key, near_miss
from events.tabletop import Abandon, Action
from ledger.files.faults import UnreadableError
from ledger.files.text import one_line, plain_punctuation
from ledger.tabletop.fields import Names, read_fields
from ledger.tabletop.terms import read_terms, whole_term
from ledger.tabletop.usage import Verb
from projections.tabletop.state import T
from projections.tabletop.vocabulary import Vocabulary
from projections.tabletop.wording import TableWording

MAX_LINE_LENGTH = 400
# These can be typed at any time and in any game. They are no actions.
PROMPT_COMMANDS = ("show", "undo", "help", "quit")
ABANDON = Verb(Abandon, "abandon", "", "abandon")
_MOST_DIGITS_ON_A_DIE = 3
_WORD = re.compile(r'"[^"]*"|\S+')
# Its one group is text in quotes, which is kept even if it has a `#`.
_QUOTED_OR_COMMENT = re.compile(r'((?<!\S)"[^"]*")|#.*')
_TO_PLAIN_QUOTES = str.maketrans(dict.fromkeys("\u201c\u201d\u201e\u2033", '"'))


def clean(line: str) -> str:
    """Returns a line without its `#` comment, and with plain quotes, dashes and spaces.

    A prompt command like `undo` comes back in English.
    """
    plain = plain_punctuation(one_line(line)).translate(_TO_PLAIN_QUOTES)
    return _with_english_command(_QUOTED_OR_COMMENT.sub(r"\1", plain).strip())


def _with_english_command(line: str) -> str:
    """Translates a line like `angre` or `hilfe schießen`, and returns any other as it is.

    A line with a digit may be a driver's name and a gear.
    """
    if not line or any(map(str.isdigit, line)):
        return line
    first_word, *others = line.split()
    words_for = partial(TableWording.vocabulary.words, "command")
    command = whole_term([first_word], ["help"] if others else PROMPT_COMMANDS, words_for)
    return " ".join([*command.english, *others]) if command and first_word.isalpha() else line


class Grammar(NamedTuple, Generic[T]):
    """All that can be typed in one game. Its methods take lines that are `clean`."""

    game_verbs: Sequence[Verb]
    names: Callable[[T], Names]
    # The verb that may be left out, so that a line starts with a name.
    implied: str = ""
    # Adds facts from the state to an action, so that a later correction cannot change them.
    completed: Callable[[Action, T], Action] = lambda action, _: action
    # The verbs of the first release, if they differ. Old logs may hold lines that only they read.
    first_verbs: Sequence[Verb] = ()
    vocabulary: Vocabulary = TableWording.vocabulary
    # Tells whether a new name in an action may have swallowed terms, as in `weather Spa regn 1`.
    # It must be false for every action that a release without terms could log.
    may_hide_terms: Callable[[Action, T], bool] = lambda _action, _state: False

    @property
    def verbs(self) -> dict[str, Verb]:
        """The game's verbs and `abandon`, by the word that they start with."""
        return {verb.word: verb for verb in (*self.game_verbs, ABANDON)}

    def read(self, line: str, state: T) -> Action:
        """Returns the action that a line means, or raises `UnreadableError`.

        English comes first, so that a line from a log of before the terms keeps its meaning.
        """
        try:
            action = self.read_english(line, state)
        except UnreadableError:
            return self._read_with_terms(line, state)
        if self.may_hide_terms(action, state):
            with suppress(UnreadableError):
                return self._read_with_terms(line, state)
        return action

    def read_english(self, line: str, state: T) -> Action:
        """Returns the action that a line means without any of the vocabulary's terms."""
        verb, words = self.split_off_verb(line, state)
        faces = _faces_in(line)
        fields = read_fields(verb, words, self.names(state))
        return self.completed(verb.action(**fields, text=line, faces=faces), state)

    def _read_with_terms(self, line: str, state: T) -> Action:
        verb, words = self._split_off_term(line, state) or self.split_off_verb(line, state)
        faces = _faces_in(line)
        fields = read_terms(verb, words, self.names(state), self.vocabulary)
        return self.completed(verb.action(**fields, text=line, faces=faces), state)

    def _split_off_term(self, line: str, state: T) -> tuple[Verb, list[str]] | None:
        """Returns the verb whose term begins a line, and the other words, if there is one."""
        _require_short(line)
        words = _words_in(line)
        if not words or not words[0][0].isalpha():
            return None
        # As in English, a capital tells a driver from a verb.
        name_words = name_key(" ".join(self._leading_names(state))).split()
        if not words[0].islower() and any(w.startswith(name_key(words[0])) for w in name_words):
            return None
        found = whole_term(words, self.verbs, partial(self.vocabulary.words, "verb"))
        return (self.verbs[found.english[0]], words[found.words_used :]) if found else None

    def split_off_verb(self, line: str, state: T) -> tuple[Verb, list[str]]:
        """Returns the verb of a line, and the words that are left for its fields."""
        _require_short(line)
        words = _words_in(line)
        first_word = words[0] if words else line
        verbs = self.verbs
        leading_names = self._leading_names(state)
        # A driver who is called Pit keeps his capital, and so is told from the verb `pit`.
        is_a_name = not first_word.islower() and (
            first_word in leading_names or _starts_with_one_of(line, leading_names)
        )
        if first_word.lower() in verbs and not is_a_name:
            verb = verbs[first_word.lower()]
            if not (verb.yields_to_names and self._fits_the_implied_verb(words, state)):
                return verb, words[1:]
        if self.implied and meant_by(first_word.strip('"'), leading_names):
            return verbs[self.implied], words
        if first_word.lower() in PROMPT_COMMANDS:
            raise UnreadableError("stands_alone", word=first_word.lower())
        terms = [term for verb in verbs for term in self.vocabulary.words("verb", verb)]
        meant = near_miss(first_word, [*verbs, *PROMPT_COMMANDS]) or near_miss(first_word, terms)
        raise UnreadableError("no_such_verb", word=first_word, meant=meant or "")

    def _fits_the_implied_verb(self, words: list[str], state: T) -> bool:
        """Tells whether the words are a whole action without its verb, such as `result 3`."""
        try:
            read_fields(self.verbs[self.implied], words, self.names(state))
        except UnreadableError:
            return False
        return True

    def verb_of(self, line: str, state: T) -> Verb | None:
        """Returns the verb of a line, or None if the line does not start with one."""
        try:
            by_term = self._split_off_term(line, state)
            if by_term and not self._is_english(line, state):
                return by_term[0]
            verb, _ = self.split_off_verb(line, state)
        except UnreadableError:
            return None
        return verb

    def _is_english(self, line: str, state: T) -> bool:
        try:
            self.read_english(line, state)
        except UnreadableError:
            return False
        return True

    def require_sound_form(self, line: str, state: T) -> None:
        """Raises `UnreadableError` for the faults that no earlier action could mend.

        These are a line that is too long, an unknown verb, and dice that are not numbers.
        """
        _require_short(line)
        # With an implied verb, an unknown first word may be the name of one who is yet to join.
        if not self.implied and not self._split_off_term(line, state):
            self.split_off_verb(line, state)
        _faces_in(line)

    def completions(
        self, typed: str, state: T, verbs: Collection[Verb], lang: str = "en"
    ) -> Iterator[str]:
        """Yields the words that could follow what is typed. A line starts with one of `verbs`."""
        if not typed.strip():
            for verb in verbs:
                yield self.vocabulary.shown("verb", verb.word, lang)
                if verb.word == self.implied:
                    yield from self._leading_names(state)
            return
        typed_verb = self.verb_of(clean(typed), state)
        if typed_verb is None:
            return
        names = self.names(state)
        for clause in typed_verb.clauses:
            if clause.keyword:
                yield self.vocabulary.shown("keyword", clause.keyword, lang)
            for slot in clause.slots:
                for name in names.get(slot.field, slot.choices):
                    yield self.vocabulary.shown_value(slot.field, name, lang)

    def _leading_names(self, state: T) -> Collection[str]:
        """Returns the names that can start a line in place of the implied verb."""
        if not self.implied:
            return ()
        first_field = self.verbs[self.implied].slots[0].field
        return self.names(state)[first_field]


def _require_short(line: str) -> None:
    if len(line) > MAX_LINE_LENGTH:
        raise UnreadableError("line_too_long", limit=MAX_LINE_LENGTH)


def _starts_with_one_of(line: str, names: Collection[str]) -> bool:
    return any(line == name or line.startswith(f"{name} ") for name in names)


def _words_in(line: str) -> list[str]:
    """Returns the words before `=`, without the commas between them. Quotes make one word."""
    before_the_dice, _, _ = line.partition("=")
    words = [word.rstrip(",;") for word in _WORD.findall(before_the_dice)]
    return [word for word in words if word]


def _faces_in(line: str) -> tuple[int, ...]:
    """Returns the numbers after `=`, which were rolled by hand."""
    _, _, dice = line.partition("=")
    faces = dice.replace(",", " ").split()
    for face in faces:
        if not (face.isascii() and face.isdigit() and len(face) <= _MOST_DIGITS_ON_A_DIE):
            raise UnreadableError("not_faces", words=" ".join(faces))
    return tuple(int(face) for face in faces)
