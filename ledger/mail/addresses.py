"""Mail addresses in free text. One is taken whole or not at all."""

import re
from functools import lru_cache

_WORD = re.compile(r"""[^\s<>,;:()\[\]"\u201c\u201d\u201e]+""")
_LONGEST = 254


def mail_addresses(text: str) -> list[str]:
    words = (word for word in _WORD.findall(text) if "@" in word and len(word) <= _LONGEST)
    return [address for word in words if (address := _valid(word))]


def first_address(text: str) -> str:
    """The one that a letter goes to. It is empty if the text has none."""
    return next(iter(mail_addresses(text)), "")


@lru_cache(maxsize=4096)
def _valid(word: str) -> str | None:
    import email_validator  # It is slow to import.

    word = word.rstrip(".!?")
    word = word[1:-1] if word[0] == word[-1] and word[0] in "'*" else word
    try:
        found = email_validator.validate_email(
            word, check_deliverability=False, test_environment=True
        )
    except email_validator.EmailNotValidError:
        return None
    return found.normalized.lower()


def for_sending(address: str) -> tuple[str, str]:
    """Its user, and its domain as mail servers write it."""
    import email_validator

    found = email_validator.validate_email(
        address, check_deliverability=False, test_environment=True
    )
    return found.local_part, found.ascii_domain
