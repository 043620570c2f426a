"""Money as people write it. What could be read in two ways is not read at all."""

import re
from decimal import Decimal
from functools import lru_cache

from ledger.files.faults import UnreadableError

_CURRENCY = re.compile(r"\ADM\.?:? ?| ?(?<!T)DM\.?\Z", re.IGNORECASE)
_WHOLE = re.compile(
    r"(?P<digits>[0-9]+|[1-9][0-9]{0,2}(?P<group>[., '])[0-9]{3}(?:(?P=group)[0-9]{3})*)"
    r"(?:(?P<point>[.,]) ?(?:--?|(?P<pfennigs>00)))?"
)
_SCALED = re.compile(
    r"(?P<number>[0-9]+(?:[.,][0-9]{1,2})?|0[.,][0-9]{3}) ?"
    r"(?:(?P<thousand>k|tdm|tsd\.?|tausend|thousand)|mio\.?|mill?\.?|million(?:en|s)?)",
    re.IGNORECASE,
)


@lru_cache(maxsize=4096)
def read_amount(typed: str, limit: int) -> int:
    text = _CURRENCY.sub("", typed.strip())
    if whole := _WHOLE.fullmatch(text):
        # 1.200.00 is no 1,200 and no pfennigs: a digit is missing.
        if whole["pfennigs"] and whole["point"] == whole["group"]:
            raise UnreadableError("doubtful_amount", amount=typed)
        # Neither is 600.00 likely to be 600.
        if whole["pfennigs"] and len(whole["digits"]) <= 3:
            raise UnreadableError("doubtful_amount", amount=typed)
        value = Decimal(re.sub(r"\D", "", whole["digits"]))
    elif scaled := _SCALED.fullmatch(text):
        factor = 1_000 if scaled["thousand"] else 1_000_000
        value = Decimal(scaled["number"].replace(",", ".")) * factor
    else:
        raise UnreadableError("doubtful_amount", amount=typed)
    if value > limit:
        raise UnreadableError("amount_too_large", limit=limit)
    return int(value)
