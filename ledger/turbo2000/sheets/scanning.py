"""Goes through a text line by line, and gives the fields that its sender wrote himself."""

import re
from collections.abc import Iterator

from ledger.files.text import printable
from ledger.mail.armour import without_armour
from ledger.mail.quoting import quoted_lines
from ledger.turbo2000.sheets import former_press, press
from ledger.turbo2000.sheets.closings import STARTS_LIKE_CLOSING, is_closing
from ledger.turbo2000.sheets.fields import (
    CLOSING,
    STRAY,
    Cutter,
    Field,
    begins_with_keyword,
    has_keyword,
)
from ledger.turbo2000.sheets.manner import Manner
from ledger.turbo2000.sheets.own_letters import lines_of_ours
from ledger.turbo2000.sheets.passed_over import (
    PassedOver,
    filled_in_orders,
)

_SPLIT_KEYWORD = re.compile(r"(?<!\S)(?:rennabschnitt|section) *\Z", re.IGNORECASE)


def fields_in(
    text: str, cutter: Cutter, passed_over: list[PassedOver], manner: Manner
) -> Iterator[Field]:
    lines = [printable(line) for line in text.split("\n")]
    if not manner.as_formerly:
        lines = without_armour(lines)
    quoted = quoted_lines(
        lines, _is_sheet_line, in_mail=manner.in_mail, needs_sender=not manner.as_formerly
    )
    ours = lines_of_ours(lines)
    not_own = quoted | ours
    carried = ""
    press_ends = 0
    last = Field(STRAY, 0)
    for index, typed in enumerate(lines):
        line, number = typed.strip(), index + 1
        if not line or line.startswith("#") or index < press_ends:
            continue
        if index in quoted:
            passed_over.append(_quoted(line[:500], number, is_ours=index in ours))
        elif index in ours:
            passed_over.append(PassedOver(number, "ours", ""))
        elif _closes(line, last if last.line == index else None, manner):
            yield Field(CLOSING, number, raw=line)
        else:
            # A wrapped line may end between RENNABSCHNITT and its number.
            whole = f"{carried} {line}" if carried else typed
            split = _SPLIT_KEYWORD.search(whole, max(0, len(whole) - 30))
            carried = split[0] if split and cutter.run_together else ""
            fields = list(cutter.cut(number, whole.removesuffix(carried)))
            if last.key == "press" and cutter.run_together and not manner.as_formerly:
                _mark_signature(fields)
            last = fields[-1] if fields else last
            if fields and last.key == "press" and not cutter.run_together:
                press_ends, left_out = _read_press(last, lines, not_own, manner)
                fields += left_out
            yield from fields


def _closes(line: str, above: Field | None, manner: Manner) -> bool:
    """Whether a line is a closing. `above` is the field that ends the line above it."""
    if has_keyword(line) or " an alle" in line:
        return False
    if manner.as_formerly:
        return bool(STARTS_LIKE_CLOSING.match(line))
    is_value = above and above.key in ("team", "deal") and not above.raw
    return is_closing(" ".join(line.split())) and not is_value


def _mark_signature(fields: list[Field]) -> None:
    """Where line breaks are lost, the press goes on in stray lines, but not in a signature."""
    if fields and fields[0].key == STRAY and press.is_signature_line(fields[0].raw):
        fields[0].follows_press = True


def _read_press(
    item: Field, lines: list[str], not_own: set[int], manner: Manner
) -> tuple[int, list[Field]]:
    """Adds the further lines to it. Gives the index of the next line, and the lines left out."""
    if manner.as_formerly:
        return former_press.with_further_lines(item, lines, not_own), []
    printed, left_out = press.press_lines(
        item, lines, not_own, ends_at_gap=manner.press_ends_at_gap
    )
    item.raw = press.as_paragraphs(item.raw, [lines[index] for index in printed])
    texts = ((index + 1, " ".join(lines[index].split())) for index in left_out)
    return left_out.stop, [
        Field(STRAY, number, raw=text, follows_press=True)
        for number, text in texts
        if text and not text.startswith("#")
    ]


def _is_sheet_line(line: str) -> bool:
    return begins_with_keyword(line) or has_keyword(line)


def _quoted(line: str, number: int, *, is_ours: bool) -> PassedOver:
    bare = re.sub(r"\A(?:\w*> ?)+", "", line)
    can_order = begins_with_keyword(bare) and not is_ours
    orders = filled_in_orders(Cutter().cut(number, bare)) if can_order else ()
    return PassedOver(number, "quoted", "", has_keyword(line), orders, unmarked=bare == line)
