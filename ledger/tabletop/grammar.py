"""Reads a typed line as an action. It checks syntax and names, and the rules judge the rest."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Generic, NamedTuple

from events.names import meant_by, near_miss
from events.tabletop import Abandon, Action
from ledger.files.faults import UnreadableError
from ledger.files.text import one_line, plain_punctuation
from ledger.tabletop.fields import Names, read_fields
from ledger.tabletop.usage import Verb
from projections.tabletop.state import T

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
    """Returns a line without its `#` comment, and with plain quotes, dashes and spaces."""
    plain = plain_punctuation(one_line(line)).translate(_TO_PLAIN_QUOTES)
    return _QUOTED_OR_COMMENT.sub(r"\1", plain).strip()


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

    @property
    def verbs(self) -> dict[str, Verb]:
        """The game's verbs and `abandon`, by the word that they start with."""
        return {verb.word: verb for verb in (*self.game_verbs, ABANDON)}

    def read(self, line: str, state: T) -> Action:
        """Returns the action that a line means, or raises `UnreadableError`."""
        verb, words = self.split_off_verb(line, state)
        faces = _faces_in(line)
        fields = read_fields(verb, words, self.names(state))
        return self.completed(verb.action(**fields, text=line, faces=faces), state)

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
        meant = near_miss(first_word, [*verbs, *PROMPT_COMMANDS])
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
            verb, _ = self.split_off_verb(line, state)
        except UnreadableError:
            return None
        return verb

    def require_sound_form(self, line: str, state: T) -> None:
        """Raises `UnreadableError` for the faults that no earlier action could mend.

        These are a line that is too long, an unknown verb, and dice that are not numbers.
        """
        _require_short(line)
        # With an implied verb, an unknown first word may be the name of one who is yet to join.
        if not self.implied:
            self.split_off_verb(line, state)
        _faces_in(line)

    def completions(self, typed: str, state: T, verbs: Collection[Verb]) -> Iterator[str]:
        """Yields the words that could follow what is typed. A line starts with one of `verbs`."""
        if not typed.strip():
            for verb in verbs:
                yield verb.word
                if verb.word == self.implied:
                    yield from self._leading_names(state)
            return
        typed_verb = self.verb_of(clean(typed), state)
        if typed_verb is None:
            return
        names = self.names(state)
        for clause in typed_verb.clauses:
            if clause.keyword:
                yield clause.keyword
            for slot in clause.slots:
                yield from names.get(slot.field, slot.choices)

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
