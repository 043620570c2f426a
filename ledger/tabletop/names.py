"""Names that people make up, and the short ways in which they type them later."""

import re
from collections.abc import Collection, Sequence
from difflib import SequenceMatcher

from events.names import plain_key
from ledger.files.text import one_line, plain_punctuation

MAX_NAME_LENGTH = 40
# These have a meaning in a typed line. The last stands for a character that could not be read.
_FORBIDDEN_IN_A_NAME = re.compile('[/#:=",\ufffd]')
_MOST_CHARACTERS_QUOTED = 60
_LEAST_SIMILARITY = 0.8
# Shorter names that differ in one letter, like Ola and Ole, are usually two people.
_SHORTEST_NAME_WITH_A_TYPO = 4


def tidy_name(typed: str) -> str:
    """Returns a name on one line, with plain spaces, dashes and apostrophes."""
    return plain_punctuation(one_line(typed))


def is_valid_name(name: str) -> bool:
    """Tells whether a name is short enough, and cannot be taken for a number, dice or a comment."""
    has_a_letter = any(character.isalpha() for character in name)
    return has_a_letter and len(name) <= MAX_NAME_LENGTH and not _FORBIDDEN_IN_A_NAME.search(name)


def quoted_name(name: str) -> str:
    """Returns an invalid name as a message shows it: in quotes, and cut off if it is very long."""
    return repr(name[:_MOST_CHARACTERS_QUOTED])


def names_begun_by(words: Sequence[str], names: Collection[str]) -> list[str]:
    """Returns the names whose words begin with these, in order: `Ola N` finds Ola Nordmann."""
    beginnings = [plain_key(word).rstrip(".") for word in words]
    return [name for name in names if _words_begin_with(plain_key(name).split(), beginnings)]


def _words_begin_with(words: list[str], beginnings: list[str]) -> bool:
    if len(words) < len(beginnings):
        return False
    pairs = zip(words, beginnings, strict=False)
    return all(word.startswith(beginning) for word, beginning in pairs)


def look_alike(first_name: str, second_name: str) -> bool:
    """Tells whether one name may be a mistyped or shortened form of the other.

    Names with different numbers, like Team 1 and Team 2, never look alike.
    """
    first = plain_key(first_name)
    second = plain_key(second_name)
    if re.findall("[0-9]+", first) != re.findall("[0-9]+", second):
        return False
    first_words = set(re.findall(r"\w+", first))
    second_words = set(re.findall(r"\w+", second))
    is_shortened = first_words <= second_words or second_words <= first_words
    has_swapped_letters = sorted(first) == sorted(second)
    if is_shortened or has_swapped_letters or _has_one_wrong_letter(first, second):
        return True
    matcher = SequenceMatcher(None, first, second)
    # The quick ratio is never lower than the true one, so it can rule a pair out cheaply.
    return matcher.quick_ratio() >= _LEAST_SIMILARITY and matcher.ratio() >= _LEAST_SIMILARITY


def _has_one_wrong_letter(first: str, second: str) -> bool:
    """Tells whether two names differ in just one letter, and are long enough for a typo."""
    if len(first) != len(second) or len(first) < _SHORTEST_NAME_WITH_A_TYPO:
        return False
    differing = [index for index, letter in enumerate(first) if letter != second[index]]
    return len(differing) == 1
