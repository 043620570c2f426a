"""The lines of a text that are no part of a sheet, as a receipt lists them."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from ledger.turbo2000.sheets.fields import (
    ENTRY_KEYS,
    MAX_LINE_LENGTH,
    MAX_SHOWN_LENGTH,
    ORDER_KEYS,
    PERSONAL_KEYS,
    STRAY,
    Field,
)
from ledger.turbo2000.sheets.password_hiding import without_passwords

PHONE_OR_SITE = re.compile(r"[+(0][0-9 ()/.-]{6,}|(?:www\.|https?:)\S+")
# A receipt shows so many characters of a line that was passed over.
BEGINNING_LENGTH = 60

# "ours" is for a line that Pitbook itself has written: see returned_mail.py.
Why = Literal[
    "prose", "signature", "after_closing", "quoted", "attachment", "ours", "after_press", "private"
]  # fmt: skip


class PassedOver(NamedTuple):
    """A line that was not read as part of a sheet, and why."""

    line: int
    why: Why
    # How it begins, for the receipt.
    text: str
    has_keyword: bool = False
    # The text of each order that it would have given.
    orders: tuple[str, ...] = ()
    # Whether it is a quote without a `>`.
    unmarked: bool = False
    # All of it, if the sender has written it himself.
    words: str = ""


def filled_in_orders(fields: Iterable[Field]) -> tuple[str, ...]:
    """Returns the text of each field that is an order, and not a blank line of the form."""
    return tuple(field.text for field in fields if _is_filled_in_order(field))


def _is_filled_in_order(field: Field) -> bool:
    """Tells whether a field gives an order, and is no blank line of the form or mere prose.

    Most orders have a figure. One that needs none counts only with its keyword in capitals.
    """
    if field.key in ("contact", "press", "standing"):
        return bool(field.value) and field.label.isupper()
    if field.key not in (*ORDER_KEYS, *ENTRY_KEYS, "training"):
        return False
    return bool(re.search("[0-9]", field.value)) and not PHONE_OR_SITE.fullmatch(field.raw)


def as_prose(field: Field, why: Why = "prose") -> PassedOver:
    """Returns the record of a field that is not read as an order, with the sender's words."""
    return PassedOver(field.line, why, beginning_of(field), words=words_of(field))


def words_of(field: Field) -> str:
    """Returns what was typed, with any comment, but without a password."""
    return without_passwords(f"{field.label} {field.raw}".strip()[:MAX_SHOWN_LENGTH])


def beginning_of(field: Field) -> str:
    """Returns the first characters of a field, for a receipt to show.

    If the field may hold a name, an address or a password, only its keyword is returned.
    """
    may_be_password = field.key == STRAY and field.label
    if field.key in PERSONAL_KEYS or may_be_password:
        return field.label
    return without_passwords(field.text[:MAX_LINE_LENGTH])[:BEGINNING_LENGTH]
