"""Reads the dice that were rolled at the table, and typed in."""

import re

_NUMBERS = re.compile(r"[\s,]*(?:[0-9]{1,3}(?:[\s,]+|$))*")


def typed_faces(text: str) -> list[int]:
    """Returns the numbers in a text like "3 17" or "3, 17". Any other text gives none."""
    if not _NUMBERS.fullmatch(text):
        return []
    return [int(word) for word in text.replace(",", " ").split()]
