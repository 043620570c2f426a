"""The lines of a text that are no part of a sheet, as a receipt lists them."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from ledger.turbo2000.sheets.fields import (
    ENTRY_KEYS,
    ORDER_KEYS,
    PERSONAL,
    STRAY,
    Field,
    without_passwords,
)

PHONE_OR_SITE = re.compile(r"[+(0][0-9 ()/.-]{6,}|(?:www\.|https?:)\S+")

Why = Literal[
    "prose", "signature", "after_closing", "quoted", "attachment", "ours", "after_press", "private"
]  # fmt: skip


class PassedOver(NamedTuple):
    """`orders` has what it would have ordered. A quote is `unmarked` where it has no `>`.

    `text` is its beginning, for the receipt. `words` has all of it, if the sender wrote it himself.
    """

    line: int
    why: Why
    text: str
    has_keyword: bool = False
    orders: tuple[str, ...] = ()
    unmarked: bool = False
    words: str = ""


def filled_in_orders(fields: Iterable[Field]) -> tuple[str, ...]:
    """The text of those that are filled in."""

    def is_filled(item: Field) -> bool:
        if item.key in ("contact", "press", "standing"):
            return bool(item.value) and item.label.isupper()
        has_figure = re.search("[0-9]", item.value) and not PHONE_OR_SITE.fullmatch(item.raw)
        return item.key in (*ORDER_KEYS, *ENTRY_KEYS, "training") and bool(has_figure)

    return tuple(item.text for item in fields if is_filled(item))


def as_prose(item: Field, why: Why = "prose") -> PassedOver:
    return PassedOver(item.line, why, beginning_of(item), words=words_of(item))


def words_of(item: Field) -> str:
    """What was typed, comments too, but no password."""
    return without_passwords(f"{item.label} {item.raw}".strip()[:2000])


def beginning_of(item: Field) -> str:
    if item.key in PERSONAL or (item.key == STRAY and item.label):
        return item.label
    return without_passwords(item.text[:200])[:60]
