"""How names are compared."""

import re
import unicodedata
from collections.abc import Collection, Iterable

_PLAIN_LETTERS = str.maketrans({"æ": "ae", "ø": "o", "ð": "d", "ł": "l"})


def name_key(name: str) -> str:
    """Returns the key by which names are compared, which disregards case."""
    return name.casefold()


def plain_key(name: str) -> str:
    """Returns a name without case and accents, as somebody might type it on another keyboard."""
    letters = unicodedata.normalize("NFKD", name_key(name).translate(_PLAIN_LETTERS))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def registered(name: str, names: Iterable[str]) -> str | None:
    """Returns the spelling that `name` has among `names`, or None if it is not among them."""
    key = name_key(name)
    return next((known for known in names if name_key(known) == key), None)


def near_miss(name: str, names: Iterable[str]) -> str | None:
    """Returns the name that was probably meant, if any. It serves only as a suggestion."""
    from difflib import get_close_matches

    by_key = {name_key(known): known for known in names}
    close = get_close_matches(name_key(name), by_key, n=1, cutoff=0.75)
    return by_key[close[0]] if close else None


def meant_by(typed: str, names: Collection[str]) -> list[str]:
    """Returns the names that fit best: whole, by a whole word, or by how a word begins."""
    key = name_key(typed)
    plain = plain_key(typed)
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
