"""How names are compared."""

import re
import unicodedata
from collections.abc import Collection, Iterable

from events.errors import PitbookError

_MOST_NAMES_LISTED = 30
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


def known_name(what: str, typed: str, names: Collection[str]) -> str:
    """Returns the registered spelling of a name that a user gave, and refuses an unknown one."""
    typed = unicodedata.normalize("NFC", typed)
    if spelling := registered(typed, names) or registered(typed.replace("\u2019", "'"), names):
        return spelling
    message = f"There is no {what} {typed}."
    if meant := near_miss(typed, names):
        message += f" Did you mean {meant}?"
    elif names:
        listed = list(names)[:_MOST_NAMES_LISTED]
        if len(names) > _MOST_NAMES_LISTED:
            listed.append("...")
        message += f" There are: {', '.join(listed)}."
    raise PitbookError(message)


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
