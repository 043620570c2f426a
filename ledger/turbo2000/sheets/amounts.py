"""Reads money as people write it. What could be read in two ways is not read at all."""

import re
from decimal import Decimal
from functools import lru_cache

from ledger.files.faults import UnreadableError

# "DM" before or after the amount, but not the end of "TDM".
_CURRENCY = re.compile(r"\ADM\.?:? ?| ?(?<!T)DM\.?\Z", re.IGNORECASE)
_WRITTEN_OUT = re.compile(
    r"(?P<digits>[0-9]+"  # 1200000
    r"|[1-9][0-9]{0,2}(?P<group>[., '])[0-9]{3}(?:(?P=group)[0-9]{3})*)"  # 1.200.000
    r"(?:(?P<point>[.,]) ?(?:--?|(?P<pfennigs>00)))?"  # It may end in ",-" or ",00".
)
# "600k" or "1,2 Mio.". Three decimals could be a group of thousands, unless they follow a zero.
_ABBREVIATED = re.compile(
    r"(?P<number>[0-9]+(?:[.,][0-9]{1,2})?|0[.,][0-9]{3}) ?"
    r"(?:(?P<thousand>k|tdm|tsd\.?|tausend|thousand)|mio\.?|mill?\.?|million(?:en|s)?)",
    re.IGNORECASE,
)


@lru_cache(maxsize=4096)
def read_amount(typed: str, limit: int) -> int:
    """Returns the amount in DM. Raises `UnreadableError` if it is doubtful or above the limit."""
    text = _CURRENCY.sub("", typed.strip())
    if written_out := _WRITTEN_OUT.fullmatch(text):
        if _may_lack_a_zero(written_out):
            raise UnreadableError("doubtful_amount", amount=typed)
        value = Decimal(re.sub(r"\D", "", written_out["digits"]))
    elif abbreviated := _ABBREVIATED.fullmatch(text):
        factor = 1_000 if abbreviated["thousand"] else 1_000_000
        value = Decimal(abbreviated["number"].replace(",", ".")) * factor
    else:
        raise UnreadableError("doubtful_amount", amount=typed)
    if value > limit:
        raise UnreadableError("amount_too_large", limit=limit)
    return int(value)


def _may_lack_a_zero(amount: re.Match[str]) -> bool:
    """Tells whether a final "00" is more likely a mistyped "000", as in 1.200.00 or 600.00."""
    if not amount["pfennigs"]:
        return False
    point_also_groups_thousands = amount["point"] == amount["group"]
    is_below_thousand = len(amount["digits"]) <= 3
    return point_also_groups_thousands or is_below_thousand
