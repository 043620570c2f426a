"""How names are compared."""

import re
import unicodedata
from collections.abc import Collection, Iterable

from events.errors import PitbookError

_PLAIN_LETTERS = str.maketrans({"æ": "ae", "ø": "o", "ð": "d", "ł": "l"})


def name_key(name: str) -> str:
    """The same for any two spellings of a name: they are compared without regard to case."""
    return name.casefold()


def plain_key(name: str) -> str:
    """Without case and accents, as somebody might type the name on another keyboard."""
    letters = unicodedata.normalize("NFKD", name_key(name).translate(_PLAIN_LETTERS))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def registered(name: str, names: Iterable[str]) -> str | None:
    """The spelling of `name` that stands among `names`."""
    key = name_key(name)
    return next((known for known in names if name_key(known) == key), None)


def near_miss(name: str, names: Iterable[str]) -> str | None:
    """The name that was probably meant. It is for suggestions only: nothing is corrected by it."""
    from difflib import get_close_matches

    by_key = {name_key(known): known for known in names}
    close = get_close_matches(name_key(name), by_key, n=1, cutoff=0.75)
    return by_key[close[0]] if close else None


def known_name(what: str, typed: str, names: Collection[str]) -> str:
    """The registered spelling of a name that was given to a command."""
    typed = unicodedata.normalize("NFC", typed)
    if found := registered(typed, names) or registered(typed.replace("\u2019", "'"), names):
        return found
    if meant := near_miss(typed, names):
        raise PitbookError(f"There is no {what} {typed}. Did you mean {meant}?")
    listed = ", ".join(list(names)[:30]) + (", ..." if len(names) > 30 else "")
    raise PitbookError(f"There is no {what} {typed}." + f" There are: {listed}." * bool(names))


def meant_by(typed: str, names: Collection[str]) -> list[str]:
    """The names that fit best: whole, by a whole word, or by how one of their words begins."""
    key, plain = name_key(typed), plain_key(typed)
    if whole := [name for name in names if name_key(name) == key]:
        return whole
    if not any(map(str.isalpha, typed)):
        return []
    for fits in (
        lambda name: name == plain,
        lambda name: plain in re.split("[ -]", name),
        lambda name: re.search(f"(?:^|[ -]){re.escape(plain)}", name),
    ):
        if found := [name for name in names if fits(plain_key(name))]:
            return found
    return []
