"""Names as they appear in addresses and account names."""

import hashlib
import re
import unicodedata
from functools import cache

from events.names import name_key

_PLAIN_WORD = re.compile("[a-z0-9]+")
_HASH_LETTERS = 6


@cache
def slug(name: str) -> str:
    """Returns a form of the name that is safe in any file system and address.

    Any name that is more than one word of plain letters and digits gets a short hash at its end, so
    that different names stay different.
    """
    key = name_key(name)
    if _PLAIN_WORD.fullmatch(key):
        return key
    without_accents = unicodedata.normalize("NFKD", key).encode("ascii", "ignore").decode()
    short_hash = hashlib.sha256(key.encode()).hexdigest()[:_HASH_LETTERS]
    return "-".join([*_PLAIN_WORD.findall(without_accents), short_hash])
