"""Finds the sheets in a text, and sets aside what is not part of any."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from events.turbo2000.terms import KINDS
from ledger.files.faults import RefusalError
from ledger.files.text import printable
from ledger.mail.armour import without_armour
from ledger.mail.quoting import quoted_lines
from ledger.turbo2000.sheets import former_press, press
from ledger.turbo2000.sheets.closings import STARTS_LIKE_CLOSING, is_closing
from ledger.turbo2000.sheets.fields import (
    ADDENDUM,
    CLOSING,
    ENTRY_SHEET,
    HEADINGS,
    ORDER_SHEET,
    PERSONAL,
    STRAY,
    Cutter,
    Field,
    begins_with_keyword,
    has_keyword,
    without_passwords,
)
from ledger.turbo2000.sheets.manner import Manner
from ledger.turbo2000.sheets.own_letters import lines_of_ours
from ledger.turbo2000.sheets.strays import join_continuations, looks_like_order, meant_keyword

MAX_SHEET_LINES = 200
MAX_SHEETS = 1000
UNTITLED = "untitled"
ORDER_KEYS = ("scrap", "build", "develop", "deal", "contact", "bid", "press", "standing")
ENTRY_KEYS = ("W", "M", "R", "F", "performance", "qualifying", "section")
_PHONE_OR_SITE = re.compile(r"[+(0][0-9 ()/.-]{6,}|(?:www\.|https?:)\S+")
_ADDENDUM_NOTE = re.compile(r"\b(?:nachtrag|addendum)\b", re.IGNORECASE)
_DENIAL = re.compile(r"\b(?:kein\w*|nicht|no|not)\b", re.IGNORECASE)
_SPLIT_KEYWORD = re.compile(r"(?<!\S)(?:rennabschnitt|section) *\Z", re.IGNORECASE)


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


@dataclass
class Sheet:
    heading: str
    line: int
    fields: list[Field] = field(default_factory=list)
    run_together: bool = False
    untitled: bool = False
    is_addendum: bool = False

    def has(self, *keys: str) -> bool:
        return any(field.key in keys for field in self.fields)


def find_sheets(text: str, source: str, manner: Manner) -> tuple[list[Sheet], list[PassedOver]]:
    sheets: list[Sheet] = []
    passed_over: list[PassedOver] = []
    cutter = Cutter(as_formerly=manner.as_formerly)
    sheet: Sheet | None = None
    signed_off = False
    passwords: list[Field] = []
    # What stands above the first RENNSTALL belongs to its sheet, if that has no heading.
    loose: list[Field] = []
    for item in _fields(text, cutter, passed_over, manner):
        if len(sheets) > MAX_SHEETS:
            raise RefusalError(source, "too_many_sheets", limit=MAX_SHEETS)
        if item.key in HEADINGS:
            sheet, signed_off = _begin_sheet(item, sheets, manner), False
        elif item.key.endswith("password") and (sheet is None or signed_off):
            passwords.append(item)
        elif sheet and _continues_spending(sheet, item):
            sheet.fields[-1].raw += f" {item.key} {item.raw}"
        elif signed_off or _signs_off(sheet, item):
            # A greeting at the top of a letter doesn't end it.
            sheet, signed_off = None, bool(sheets)
            passed_over.append(_after_closing(item))
        elif heading := _implied_heading(sheet, item):
            sheets.append(sheet := _untitled(heading, item, [] if sheets else loose))
        elif sheet is None:
            loose.append(item)
        else:
            sheet.fields.append(item)
            sheet.run_together = cutter.run_together
            if len(sheet.fields) > MAX_SHEET_LINES:
                raise RefusalError(source, "sheet_too_long", sheet.line, limit=MAX_SHEET_LINES)
    passed_over += [_prose(item)._replace(orders=_orders([item])) for item in loose]
    for sheet in sheets:
        sheet.fields = join_continuations(
            sheet.fields, sheet.run_together, as_formerly=manner.as_formerly
        )
        if not manner.as_formerly:
            passed_over += _finish_press(sheet)
        passed_over += _drop_trailing_prose(sheet)
        sheet.fields += passwords[:2]
    return sheets, sorted(passed_over)


def _begin_sheet(heading: Field, sheets: list[Sheet], manner: Manner) -> Sheet:
    """Adds a sheet. NACHTRAG and ZUGABGABEBLATT, one right after the other, are one heading."""
    if heading.key == ENTRY_SHEET:
        sheets.append(Sheet(ENTRY_SHEET, heading.line))
        return sheets[-1]
    is_addendum = heading.key == ADDENDUM
    if not manner.as_formerly and _ADDENDUM_NOTE.search(heading.raw):
        is_addendum = True
    before = sheets[-1] if sheets else None
    is_bare_heading = before and before.heading == ORDER_SHEET and not before.fields
    if before and is_bare_heading and before.is_addendum != is_addendum:
        before.is_addendum = True
    else:
        sheets.append(Sheet(ORDER_SHEET, heading.line, is_addendum=is_addendum))
    return sheets[-1]


def _finish_press(sheet: Sheet) -> list[PassedOver]:
    """Makes one text of all its lines PRESSE, and gives what is left out of that."""
    left_out = [_prose(item, "after_press") for item in sheet.fields if item.follows_press]
    paragraphs = [item for item in sheet.fields if item.key == "press" and item.value.strip("-_ ")]
    for item in paragraphs:
        public = press.without_private_words(item.raw, run_together=sheet.run_together)
        if public != item.raw:
            left_out.append(PassedOver(item.line, "private", _difference(item.raw, public)))
            item.raw = public
    if len(paragraphs) > 1:
        paragraphs[0].raw = "\n".join(item.value for item in paragraphs)
    further = {id(item) for item in paragraphs[1:]}
    sheet.fields = [f for f in sheet.fields if not f.follows_press and id(f) not in further]
    return left_out


def _difference(typed: str, public: str) -> str:
    """How the words begin that were taken out, unless they may be a password."""
    shown = without_passwords(typed)
    pairs = enumerate(zip(shown, public, strict=False))
    start = next((place for place, (one, other) in pairs if one != other), len(public))
    return " ".join(shown[start:].split())[:60]


def _untitled(heading: str, first: Field, loose: list[Field]) -> Sheet:
    """It takes from `loose` the fields that stand right above it."""
    fields = [first]
    while loose and loose[-1].key != STRAY and len(fields) < MAX_SHEET_LINES:
        fields.insert(0, loose.pop())
    if heading == UNTITLED and any(item.key in ORDER_KEYS for item in fields):
        heading = ORDER_SHEET
    sheet = Sheet(heading, fields[0].line, fields, untitled=heading != ENTRY_SHEET)
    if heading != ENTRY_SHEET and any(_speaks_of_addendum(item.raw) for item in loose[-2:]):
        sheet.heading = ORDER_SHEET
        sheet.untitled = False
        sheet.is_addendum = True
    return sheet


def _speaks_of_addendum(text: str) -> bool:
    """Above a sheet without a heading, "one small addendum:" is one, and so is a typo in it."""
    is_named = _ADDENDUM_NOTE.search(text) or meant_keyword(text) in ("NACHTRAG", "ADDENDUM")
    return bool(is_named) and not _DENIAL.search(text)


def _orders(fields: Iterable[Field]) -> tuple[str, ...]:
    """The text of those that are filled in."""

    def is_filled(item: Field) -> bool:
        if item.key in ("contact", "press", "standing"):
            return bool(item.value) and item.label.isupper()
        has_figure = re.search("[0-9]", item.value) and not _PHONE_OR_SITE.fullmatch(item.raw)
        return item.key in (*ORDER_KEYS, *ENTRY_KEYS, "training") and bool(has_figure)

    return tuple(item.text for item in fields if is_filled(item))


def _signs_off(sheet: Sheet | None, item: Field) -> bool:
    return item.key == CLOSING or (sheet is not None and _is_signature(sheet, item))


def _after_closing(item: Field) -> PassedOver:
    is_order = item.key in (*ORDER_KEYS, *ENTRY_KEYS, "training") and item.key != "contact"
    if is_order and not _PHONE_OR_SITE.fullmatch(item.raw):
        return PassedOver(item.line, "after_closing", _shown(item), orders=_orders([item]))
    return _prose(item, "signature")


def _prose(item: Field, why: Why = "prose") -> PassedOver:
    return PassedOver(item.line, why, _shown(item), words=words_of(item))


def words_of(item: Field) -> str:
    """What was typed, comments too, but no password."""
    return without_passwords(f"{item.label} {item.raw}".strip()[:2000])


def _fields(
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
    orders = _orders(Cutter().cut(number, bare)) if can_order else ()
    return PassedOver(number, "quoted", "", has_keyword(line), orders, unmarked=bare == line)


def _continues_spending(sheet: Sheet, item: Field) -> bool:
    """`W: 600.000` on the line under `BAU:` is a kind, and no car's chassis."""
    spending = bool(sheet.fields) and sheet.fields[-1].key in ("build", "develop")
    return (
        spending
        and item.key in KINDS
        and not re.search(r"[WMR] ?[0-9]|\+", item.value.replace("DM", ""))
    )


def _is_signature(sheet: Sheet, item: Field) -> bool:
    """A signature has fields too: `M: 0171 ...`, or `Kontakt:` and `Team:` under a name."""
    if len(item.key) == 1:
        return bool(_PHONE_OR_SITE.fullmatch(item.raw))
    if item.key not in ("contact", "address", "team") or item.label.isupper():
        return False
    under_prose = bool(sheet.fields) and sheet.fields[-1].key == STRAY
    under_prose = under_prose and not looks_like_order(sheet.fields[-1].raw)
    shouting = all(own.label.isupper() for own in sheet.fields if own.label)
    personal = item.key == "contact" and re.search(r"@|[0-9]{5}", item.raw)
    if personal and sheet.fields and sheet.fields[-1].key == "press":
        return True
    return under_prose and sheet.has("team") and bool(shouting or personal)


def _shown(item: Field) -> str:
    if item.key in PERSONAL or (item.key == STRAY and item.label):
        return item.label
    return without_passwords(item.text[:200])[:60]


def _implied_heading(sheet: Sheet | None, item: Field) -> str | None:
    """The sheet that a field begins where the heading was left out."""
    if sheet is None:
        starts = item.key in (*PERSONAL, "team", "round") and item.label.isupper()
        return UNTITLED if starts or item.key == "team" else None
    if item.key == "W" and sheet.has("W"):
        return ENTRY_SHEET
    if item.key in ENTRY_KEYS and sheet.heading == ORDER_SHEET:
        return ENTRY_SHEET
    if item.key == "team" and sheet.has("team") and sheet.has(*ORDER_KEYS, *ENTRY_KEYS):
        return UNTITLED
    if sheet.heading == UNTITLED and item.key in (*ORDER_KEYS, *ENTRY_KEYS):
        sheet.heading = ORDER_SHEET if item.key in ORDER_KEYS else ENTRY_SHEET
    return None


def _drop_trailing_prose(sheet: Sheet) -> list[PassedOver]:
    """Text between fields is a faulty line. After the last, it is one only if it looks like one."""
    last = max((n for n, item in enumerate(sheet.fields) if item.key != STRAY), default=-1)
    trailing = sheet.fields[last + 1 :]
    sheet.fields[last + 1 :] = [item for item in trailing if looks_like_order(item.raw)]
    return [_prose(item) for item in trailing if not looks_like_order(item.raw)]
