"""Cuts the lines of a sheet into fields, wherever its line breaks have ended up."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from ledger.files.text import plain_punctuation
from ledger.turbo2000.sheets.closings import CLOSING_WITHIN_LINE

ORDER_SHEET, ENTRY_SHEET, STRAY, CLOSING = "order_sheet", "entry_sheet", "stray", "closing"
ADDENDUM = "addendum"
MAX_LINE_LENGTH = 200
HEADINGS = (ORDER_SHEET, ENTRY_SHEET, ADDENDUM)
PERSONAL = ("player", "address", "password", "new_password")
ORDER_KEYS = ("scrap", "build", "develop", "deal", "contact", "bid", "press", "standing")
ENTRY_KEYS = ("W", "M", "R", "F", "performance", "qualifying", "section")
# Their words are the player's own, whatever keywords are among them.
FREE_TEXT = ("contact", "press", *PERSONAL)
# No value of these begins with a word, or else a blank form may end in them.
_WITHOUT_WORDS = (
    "round",
    "performance",
    "qualifying",
    "section",
    "training",
    "standing",
    *HEADINGS,
)

_KEYWORDS = {
    "player": "spieler(?:in)?|player",
    "address": "add?resse|address|anschrift",
    "team": "rennstall|team",
    "round": "rennen|runde|race|round",
    "scrap": "elimination|scrap",
    "build": "bau|build",
    "develop": "entwicklung|develop(?:ment)?",
    "deal": "gesch(?:ae|[\xe4a\ufffd?])fte?|deals?",
    "contact": "kontakte?|contacts?",
    "press": "presse|press",
    "standing": "dauerauftrag|standing order",
    "bid": "vertrag|contract",
    "training": "training",
    "W": "w|wagen|chassis",
    "M": "m|motor|engine",
    "R": "r|reifen|t[yi]res",
    "F": "f|fahrer|driver",
    "performance": "leistungspunkte|performance(?: points)?",
    "qualifying": "qualifi[kc]ation|qualifying",
    "section": "(?:(?:renn)?abschnitt|section) ?(?P<number>[0-9]{1,2})",
}
_KEYWORD = re.compile(
    r"(?<![^\s*])(?:"
    r"(?:(?P<order_sheet>zugabgabeblatt|order ?sheet)|(?P<entry_sheet>rennmeldeblatt|entry ?sheet)"
    r"|(?P<addendum>nachtrag|addendum))"
    r"(?![\w-])\**:?"
    # A password is kept out of the log even where its colon is forgotten.
    r"|(?:(?P<new_password>neues (?:kenn|pass)wort|new password)"
    r"|(?P<password>kennwort|passwor[td]|pw(?= ?:)))(?![\w-])"
    r"(?: (?:ist?|lautet)(?![\w-]))?\** ?[:=]?"
    r"|(?:" + "|".join(f"(?P<{key}>{words})" for key, words in _KEYWORDS.items()) + r")\** ?:)",
    re.IGNORECASE,
)
_ADDRESSEE = re.compile(r" (?:an|to) \Z", re.IGNORECASE)
_SPACED_HYPHEN = re.compile(r"(?<=\w) ?- ?(?=\w)")
_BID_TAIL = re.compile(r"(?:jahr|year) ?:", re.IGNORECASE)
_ORNAMENT = " *=_-~+.|[]()\u2022\xb7\u25aa\u25e6\u2013"
_NOTHING = re.compile(r"keine?|nichts|none|nothing", re.IGNORECASE)
_HEADING_NOTE = re.compile(r" ?\([^()]*\)")
# What may follow NACHTRAG in its line: "zu meinem Zug", "for round 2/3:".
_ADDENDUM_TO = re.compile(r"(?i) (?:zu[mr]?|f\xfcr|to|for|of|von|runde|round)(?: [\w/]+){1,4}:?")


def has_keyword(line: str) -> bool:
    return any(mark[0].isupper() and len(mark[0]) > 2 for mark in _KEYWORD.finditer(line))


def mentions_order(text: str) -> bool:
    orders = ("scrap", "build", "develop", "deal", "bid", "training", "standing")
    return any(mark.lastgroup in orders for mark in _KEYWORD.finditer(text))


@dataclass(slots=True)
class Field:
    """A keyword and what follows it; or a heading, a closing formula, or stray text."""

    key: str
    line: int
    label: str = ""
    raw: str = ""
    number: int = 0
    indented: bool = False
    # Stray text under the press, which is not printed with it.
    follows_press: bool = False

    @property
    def text(self) -> str:
        """As typed, less the comment."""
        return f"{self.label} {self._uncommented}".strip()

    @property
    def value(self) -> str:
        return _value_of(self.key, self._uncommented)

    @property
    def _uncommented(self) -> str:
        return self.raw if self.key in FREE_TEXT else self.raw.partition("#")[0].strip()


@lru_cache(maxsize=4096)
def _value_of(key: str, typed: str) -> str:
    if key in FREE_TEXT:
        enclosed = re.fullmatch(r"\*+ ?([^*]*?) ?\*+|\*\* (.*)", typed)
        return (enclosed[1] or enclosed[2] or "") if enclosed else typed
    value = " ".join(plain_punctuation(typed).replace("*", " ").split())
    # After a kind, a dash stands for no amount. Anywhere else it is a name's hyphen.
    if key not in ("build", "develop") and (" -" in value or "- " in value):
        value = _SPACED_HYPHEN.sub("-", value)
    return value if value.strip("-_./ ") and not _NOTHING.fullmatch(value) else ""


def field_of(text: str) -> Field:
    """From its own `text`, which is not cut again: where it ends depended on the lines around."""
    mark = _KEYWORD.match(text)
    return _opened_by(mark, 0, text[mark.end() :].strip()) if mark else Field(STRAY, 0, raw=text)


def _opened_by(mark: re.Match[str], line: int, raw: str = "") -> Field:
    key = "section" if mark["section"] else str(mark.lastgroup)
    return Field(key, line, mark[0], raw, int(mark["number"] or 0))


def _gives_password(before: Field, mark: re.Match[str], rest: str) -> bool:
    """And doesn't just speak of one. `rest` is the line from the field before."""
    starts_line = before.key == STRAY and not rest.partition(mark[0])[0].strip(_ORNAMENT)
    has_colon = mark[0].endswith((":", "="))
    if mark[0].isupper():
        return has_colon or starts_line
    return has_colon and (starts_line or before.key not in (STRAY, "contact", "press"))


def _may_be_secret(word: str, after: str) -> bool:
    """A contact is published. "Passwort vergessen" belongs to it, and "Kennwort: geheim" not."""
    has_colon = word.endswith((":", "="))
    if len(after.split()) == 1 and after[-1] not in "?!.":
        return has_colon or not after.strip().isalpha() or not after.islower()
    return has_colon and word.isupper()


def password_marks(text: str) -> list[re.Match[str]]:
    """Each word for a password, with its colon if it has one."""
    return [mark for mark in _KEYWORD.finditer(text) if str(mark.lastgroup).endswith("password")]


def without_passwords(line: str) -> str:
    """Hides what follows the word for a password, up to the next field."""
    marks = list(_KEYWORD.finditer(line))
    for number, mark in enumerate(marks):
        if str(mark.lastgroup).endswith("password") and line[mark.end() :].strip():
            # A password may itself have a keyword in it, but hardly one in capitals.
            fields = (later for later in marks[number + 1 :] if later[0].isupper())
            rest = next((line[later.start() :] for later in fields), "")
            return f"{line[: mark.end()]} *** {without_passwords(rest[:2000])}".rstrip()
    return line


def begins_with_keyword(line: str) -> bool:
    return bool(_KEYWORD.match(line.lstrip(_ORNAMENT)))


class Cutter:
    """Remembers whether line breaks were lost, which decides where a contact's free text ends."""

    def __init__(self, *, as_formerly: bool = False) -> None:
        self.run_together = False
        self._as_formerly = as_formerly
        self._in_deal = False
        self._tail = ""

    def cut(self, number: int, typed: str) -> Iterator[Field]:
        line = " ".join(typed.split())
        field, start = Field(STRAY, number, indented=typed.startswith(" ")), 0
        for mark in _KEYWORD.finditer(line):
            opened = _opened_by(mark, number)
            if not self._starts_field(field, opened.key, mark, line, start):
                continue
            if opened.key.endswith("password") and not _gives_password(field, mark, line[start:]):
                # It may be one all the same, so it is kept out of the log as stray text is.
                opened = Field(STRAY, number, mark[0])
            self.run_together |= field.key in HEADINGS
            yield from self._finish(field, line[start : mark.start()])
            field, start = opened, mark.end()
            self._in_deal = field.key == "deal"
        yield from self._finish(field, line[start:])
        self._tail = f" {line[-4:]}"

    def _starts_field(
        self, current: Field, key: str, mark: re.Match[str], line: str, start: int
    ) -> bool:
        """Tells a keyword from the same word in a sentence, a contact or a team's name."""
        before = line[max(start, mark.start() - 300) : mark.start()]
        after = line[mark.end() : mark.end() + 300]
        if self._in_deal and _ADDRESSEE.search(before if start else f"{self._tail} {before}"):
            return False
        if "#" in before and current.key not in FREE_TEXT:
            return False
        if key == ADDENDUM and self._as_formerly:
            return False
        if current.key == "press":
            return mark[0].isupper() and (self.run_together or key.endswith("password"))
        if key == ADDENDUM:
            return self._is_addendum(current, mark[0], before, after)
        if key in HEADINGS:
            return self._is_heading(mark[0], before, after)
        if current.key == "contact":
            return self._ends_contact(key, mark[0], before, after)
        if self.run_together:
            return True
        if current.key in PERSONAL and not mark[0].isupper():
            return key.endswith("password") and mark[0].endswith(":")
        if current.key == STRAY and before.strip(_ORNAMENT):
            return len(key) > 1 and (mark[0].isupper() or key.endswith("password"))
        # `W:` inside BAU is a kind, and inside an address it is anything.
        return len(key) > 1 or current.key not in ("build", "develop", *PERSONAL[1:])

    def _is_heading(self, word: str, before: str, after: str) -> bool:
        after = _HEADING_NOTE.sub("", after)
        alone = not before.strip(_ORNAMENT) and not after.strip(_ORNAMENT + "0123456789/")
        ends_line = self.run_together and word.isupper() and not after
        following = _KEYWORD.match(after.lstrip(_ORNAMENT + "/,"))
        if following and following.lastgroup == ADDENDUM:
            return not self._as_formerly
        return alone or ends_line or bool(_KEYWORD.match(after.lstrip(" *")))

    def _is_addendum(self, current: Field, word: str, before: str, after: str) -> bool:
        """Unlike the other headings, this is a word of everyday use, and could be a team's name."""
        if current.key not in (STRAY, *HEADINGS):
            return self.run_together and word.isupper() and self._is_heading(word, before, after)
        starts_line = not before.strip(_ORNAMENT)
        says_to_what = starts_line and _ADDENDUM_TO.fullmatch(after.rstrip(_ORNAMENT))
        return bool(says_to_what) or self._is_heading(word, before, after)

    def _ends_contact(self, key: str, word: str, before: str, after: str) -> bool:
        closed = before.strip().endswith("*") and before.count("*") % 2 == 0
        next_on_form = key == "bid" and bool(_BID_TAIL.search(after))
        if key.endswith("password") and not closed:
            return _may_be_secret(word, after)
        return closed or next_on_form or (word.isupper() and self.run_together)

    def _finish(self, field: Field, raw: str) -> Iterator[Field]:
        closing = self._closing_in(field, raw)
        field.raw = (raw[: closing.start()] if closing else raw).strip()
        if field.key != STRAY or field.label or field.raw.strip(_ORNAMENT):
            yield field
        if closing:
            yield Field(CLOSING, field.line, raw=raw[closing.start() :].strip())

    def _closing_in(self, field: Field, raw: str) -> re.Match[str] | None:
        """A closing is a line of its own, unless the line breaks are lost. It is never a value."""
        if field.key in (STRAY, "contact", "press", "password", "new_password"):
            return None
        closing = CLOSING_WITHIN_LINE.search(raw)
        if self._as_formerly or not closing:
            return closing
        if not self.run_together:
            return None
        is_value = closing.start() == 0 and field.key not in _WITHOUT_WORDS
        return None if is_value else closing
