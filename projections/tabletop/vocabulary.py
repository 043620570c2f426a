"""The words that can be typed in each language, in place of a game's English ones."""

import re

_PUNCTUATION = re.compile("[,.!?\N{HORIZONTAL ELLIPSIS}]")


def set_off(term: str) -> str:
    """Returns a term as it stands in a list: in quotes, if it has punctuation of its own."""
    return f"\u201e{term}\u201c" if _PUNCTUATION.search(term) else term
