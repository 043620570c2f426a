"""Names that people make up, and the short ways in which they type them later."""

import re
from collections.abc import Collection, Sequence
from difflib import SequenceMatcher

from events.names import plain_key
from ledger.files.text import one_line, plain_punctuation

MAX_NAME_LENGTH = 40
_ALIKE = 0.8


def new_name(typed: str) -> str:
    """Raises ValueError. A name must not be mistaken for a number, dice or a comment."""
    name = plain_punctuation(one_line(typed))
    unfit = re.search('[/#:=",\ufffd]', name) or not any(map(str.isalpha, name))
    if unfit or len(name) > MAX_NAME_LENGTH:
        raise ValueError(
            f'a name has a letter, at most {MAX_NAME_LENGTH} characters, and none of / # : = " and '
            f"comma, not {name[:60]!r}"
        )
    return name


def begun_by(words: Sequence[str], names: Collection[str]) -> list[str]:
    """The names whose words begin with these, in their order: `Ola N` for Ola Nordmann."""
    typed = [plain_key(word).rstrip(".") for word in words]
    return [
        name
        for name in names
        if len(own := plain_key(name).split()) >= len(typed)
        and all(map(str.startswith, own, typed))
    ]


def look_alike(one: str, other: str) -> bool:
    """Whether two names may be one, mistyped or shortened. Numbers tell names apart."""
    a, b = plain_key(one), plain_key(other)
    if re.findall("[0-9]+", a) != re.findall("[0-9]+", b):
        return False
    words, others = (set(re.findall(r"\w+", name)) for name in (a, b))
    one_letter = len(a) == len(b) > 3 and sum(map(str.__ne__, a, b)) == 1
    if one_letter or words <= others or others <= words or sorted(a) == sorted(b):
        return True
    matcher = SequenceMatcher(None, a, b)
    return matcher.quick_ratio() >= _ALIKE and matcher.ratio() >= _ALIKE
