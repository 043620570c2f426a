"""Mail addresses in free text."""

import re

_MAIL_ADDRESS = re.compile(
    r"[A-Za-z0-9_+'-][A-Za-z0-9_.+'-]{0,63}@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+"
)


def mail_addresses(text: str) -> list[str]:
    return [address.lower() for address in _MAIL_ADDRESS.findall(text)]
