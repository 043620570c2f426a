"""Finds mail addresses in free text. An address is taken whole or not at all."""

import re
from functools import lru_cache

_WORD = re.compile(r"""[^\s<>,;:()\[\]"\u201c\u201d\u201e]+""")
_LONGEST_ADDRESS = 254


def mail_addresses(text: str) -> list[str]:
    """Returns the valid addresses in the text, in lower case."""
    addresses = []
    for word in _WORD.findall(text):
        if "@" not in word or len(word) > _LONGEST_ADDRESS:
            continue
        if address := _as_address(word):
            addresses.append(address)
    return addresses


def first_address(text: str) -> str:
    """Returns the first valid mail address in the text, or "" if there is none.

    Where a player has given several addresses, Pitbook writes to this one.
    """
    addresses = mail_addresses(text)
    return addresses[0] if addresses else ""


@lru_cache(maxsize=4096)
def _as_address(word: str) -> str | None:
    """Returns the address without the punctuation around it, or None if the word is no address."""
    import email_validator  # It is slow to import.

    word = word.rstrip(".!?")
    is_enclosed = word[0] == word[-1] and word[0] in "'*"
    if is_enclosed:
        word = word[1:-1]
    try:
        address = email_validator.validate_email(
            word, check_deliverability=False, test_environment=True
        )
    except email_validator.EmailNotValidError:
        return None
    return address.normalized.lower()


def for_sending(address: str) -> tuple[str, str]:
    """Splits an address into its user and its domain. The domain is in ASCII, for the server."""
    import email_validator

    parts = email_validator.validate_email(
        address, check_deliverability=False, test_environment=True
    )
    return parts.local_part, parts.ascii_domain
