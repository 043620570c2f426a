"""Names as they appear in addresses and account names."""

import hashlib
import re
import unicodedata
from functools import cache

from events.names import name_key


@cache
def slug(name: str) -> str:
    """Safe in any file system and address, and different for different names."""
    key = name_key(name)
    if re.fullmatch("[a-z0-9]+", key):
        return key
    letters = re.findall(
        "[a-z0-9]+", unicodedata.normalize("NFKD", key).encode("ascii", "ignore").decode()
    )
    return "-".join([*letters, hashlib.sha256(key.encode()).hexdigest()[:6]])
