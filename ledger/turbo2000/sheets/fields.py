"""Cuts the lines of a sheet into fields, wherever its line breaks have ended up."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from ledger.files.text import plain_punctuation
from ledger.turbo2000.sheets.closings import CLOSING_WITHIN_LINE
from ledger.turbo2000.sheets.keywords import KEYWORD, ORNAMENT

MAX_LINE_LENGTH = 200
# Of a long text, no more than this is searched for passwords, and so no more is shown.
MAX_SHOWN_LENGTH = 2000

# The keys that a field can have.
ORDER_SHEET = "order_sheet"
ENTRY_SHEET = "entry_sheet"
ADDENDUM = "addendum"
STRAY = "stray"
CLOSING = "closing"
HEADINGS = (ORDER_SHEET, ENTRY_SHEET, ADDENDUM)
PASSWORD_KEYS = ("password", "new_password")
PERSONAL_KEYS = ("player", "address", *PASSWORD_KEYS)
# These say who sends a sheet, and for which round.
SENDER_KEYS = (*PERSONAL_KEYS, "team", "round")
SPENDING_KEYS = ("build", "develop")
ORDER_KEYS = ("scrap", "build", "develop", "deal", "contact", "bid", "press", "standing")
COMPONENT_KEYS = ("W", "M", "R", "F")
ENTRY_KEYS = (*COMPONENT_KEYS, "performance", "qualifying", "section")
# These hold the player's own words, whatever keywords are among them.
FREE_TEXT_KEYS = ("contact", "press", *PERSONAL_KEYS)
# A farewell right after one of these keywords is a closing, and not the keyword's value. For each,
# either no value begins with a word, or it can be the last keyword of a blank form.
_KEYS_BEFORE_FAREWELL = (
    "round",
    "performance",
    "qualifying",
    "section",
    "training",
    "standing",
    *HEADINGS,
)

# So many characters before and after a keyword decide whether it starts a field.
_CONTEXT_LENGTH = 300
_ENDS_BEFORE_ADDRESSEE = re.compile(r" (?:an|to) \Z", re.IGNORECASE)
_SPACED_HYPHEN = re.compile(r"(?<=\w) ?- ?(?=\w)")
_YEAR_OF_BID = re.compile(r"(?:jahr|year) ?:", re.IGNORECASE)
_NOTHING = re.compile(r"keine?|nichts|none|nothing", re.IGNORECASE)
_NOTE_IN_BRACKETS = re.compile(r" ?\([^()]*\)")
# What may follow NACHTRAG in its line: "zu meinem Zug", "for round 2/3:".
_ADDENDUM_TO = re.compile(r"(?i) (?:zu[mr]?|f\xfcr|to|for|of|von|runde|round)(?: [\w/]+){1,4}:?")
_IN_ASTERISKS = re.compile(r"\*+ ?([^*]*?) ?\*+")
# What is left of a bold keyword, as in "**PRESSE:** text".
_AFTER_BOLD_KEYWORD = re.compile(r"\*\* (.*)")


@dataclass(slots=True)
class Field:
    """A keyword and what follows it; or a heading, a closing formula, or stray text."""

    key: str
    line: int
    # The keyword as it was typed. Stray text has one only if it follows a word for a password.
    label: str = ""
    # What follows the keyword, with any comment.
    raw: str = ""
    # The number of a race's section.
    number: int = 0
    indented: bool = False
    # Whether it is stray text under the press, which is not printed with it.
    follows_press: bool = False

    @property
    def text(self) -> str:
        """Returns the keyword and its value as they were typed, without a comment."""
        return f"{self.label} {self._uncommented}".strip()

    @property
    def value(self) -> str:
        """Returns the value without comment and decoration. That of a blank field is empty."""
        return _value_of(self.key, self._uncommented)

    @property
    def _uncommented(self) -> str:
        return self.raw if self.key in FREE_TEXT_KEYS else self.raw.partition("#")[0].strip()


@lru_cache(maxsize=4096)
def _value_of(key: str, typed: str) -> str:
    """Tidies a field's value. A row of dashes, or a word like "none", leaves nothing."""
    if key in FREE_TEXT_KEYS:
        decorated = _IN_ASTERISKS.fullmatch(typed) or _AFTER_BOLD_KEYWORD.fullmatch(typed)
        return decorated[1] if decorated else typed
    value = " ".join(plain_punctuation(typed).replace("*", " ").split())
    # "Turbo - R10" becomes "Turbo-R10". But in "BAU: W - M 300.000", the dash means no amount.
    if key not in SPENDING_KEYS and (" -" in value or "- " in value):
        value = _SPACED_HYPHEN.sub("-", value)
    is_blank = not value.strip("-_./ ") or _NOTHING.fullmatch(value)
    return "" if is_blank else value


def field_of(text: str) -> Field:
    """Turns the `text` of a field, such as "BAU: W 600.000", back into a field.

    All after the first keyword is its value, even further keywords. Whether those begin a field was
    decided when the sheet was read, with the lines around it.
    """
    keyword = KEYWORD.match(text)
    if not keyword:
        return Field(STRAY, 0, raw=text)
    return _field_opened_by(keyword, 0, text[keyword.end() :].strip())


def _field_opened_by(keyword: re.Match[str], line: int, raw: str = "") -> Field:
    key = "section" if keyword["section"] else str(keyword.lastgroup)
    return Field(key, line, keyword[0], raw, int(keyword["number"] or 0))


def mentions_order(text: str) -> bool:
    """Tells whether the text has an order's keyword anywhere, in capitals or not."""
    keys = ("scrap", "build", "develop", "deal", "bid", "training", "standing")
    return any(keyword.lastgroup in keys for keyword in KEYWORD.finditer(text))


def password_marks(text: str) -> list[re.Match[str]]:
    """Finds each word for a password, with its colon if it has one."""
    return [keyword for keyword in KEYWORD.finditer(text) if keyword.lastgroup in PASSWORD_KEYS]


class _Keyword(NamedTuple):
    """A keyword where it stands in a line. It may start a field, or be a word like any other."""

    key: str
    label: str
    # The text before it, back to the start of the current field, and the text after it.
    before: str
    after: str


class Cutter:
    """Cuts the lines of one text into fields, from the first line to the last.

    `run_together` turns true once a keyword follows a heading in the same line. The text has then
    lost its line breaks, so a keyword in the middle of a line is more likely to start a field.
    """

    def __init__(self, *, as_formerly: bool = False) -> None:
        self.run_together = False
        self._as_formerly = as_formerly
        self._in_deal = False
        # The last few characters of the line above, to see if a deal was wrapped after its "an".
        self._end_of_last_line = ""

    def cut(self, number: int, typed: str) -> Iterator[Field]:
        """Yields the fields of the line with that number."""
        line = " ".join(typed.split())
        field = Field(STRAY, number, indented=typed.startswith(" "))
        value_start = 0
        for match in KEYWORD.finditer(line):
            next_field = _field_opened_by(match, number)
            before = line[max(value_start, match.start() - _CONTEXT_LENGTH) : match.start()]
            after = line[match.end() : match.end() + _CONTEXT_LENGTH]
            keyword = _Keyword(next_field.key, next_field.label, before, after)
            if not self._starts_field(keyword, field):
                continue
            is_password = keyword.key in PASSWORD_KEYS
            if is_password and not _gives_password(keyword.label, field, line[value_start:]):
                # A password may follow all the same. As stray text, it is kept out of the log.
                next_field = Field(STRAY, number, keyword.label)
            if field.key in HEADINGS:
                self.run_together = True
            yield from self._finish(field, line[value_start : match.start()])
            field = next_field
            value_start = match.end()
            self._in_deal = field.key == "deal"
        yield from self._finish(field, line[value_start:])
        self._end_of_last_line = f" {line[-4:]}"

    def _starts_field(self, keyword: _Keyword, current: Field) -> bool:
        """Tells whether the keyword starts a new field, and is not just a word in `current`."""
        if self._in_deal and self._is_addressee(keyword, current):
            return False
        is_in_comment = "#" in keyword.before and current.key not in FREE_TEXT_KEYS
        if is_in_comment:
            return False
        if keyword.key == ADDENDUM and self._as_formerly:
            return False
        if current.key == "press":
            # The press is free text, so few keywords can end it within its line.
            return keyword.label.isupper() and (self.run_together or keyword.key in PASSWORD_KEYS)
        if keyword.key == ADDENDUM:
            return self._is_addendum(keyword, current)
        if keyword.key in HEADINGS:
            return self._is_heading(keyword)
        if current.key == "contact":
            return self._ends_contact(keyword)
        return self.run_together or _starts_field_in_intact_text(keyword, current)

    def _is_addressee(self, keyword: _Keyword, current: Field) -> bool:
        """Tells whether the keyword is a team's name in a deal, as in "Ford an Motor: Biete"."""
        before = keyword.before
        is_first_in_line = not current.label
        if is_first_in_line:
            before = f"{self._end_of_last_line} {before}"
        return bool(_ENDS_BEFORE_ADDRESSEE.search(before))

    def _is_heading(self, keyword: _Keyword) -> bool:
        """Tells whether a word like ZUGABGABEBLATT is a heading here, and not in a sentence.

        It is a heading if it has its line to itself, apart from a round, or if a keyword follows
        it.
        """
        after = _NOTE_IN_BRACKETS.sub("", keyword.after)
        next_keyword = KEYWORD.match(after.lstrip(ORNAMENT + "/,"))
        if next_keyword and next_keyword.lastgroup == ADDENDUM:
            return not self._as_formerly
        starts_line = not keyword.before.strip(ORNAMENT)
        only_round_follows = not after.strip(ORNAMENT + "0123456789/")
        if starts_line and only_round_follows:
            return True
        ends_wrapped_line = self.run_together and not after
        if ends_wrapped_line and keyword.label.isupper():
            return True
        return bool(KEYWORD.match(after.lstrip(" *")))

    def _is_addendum(self, keyword: _Keyword, current: Field) -> bool:
        """Tells whether the word NACHTRAG (addendum) is a heading here.

        Unlike the other headings, it is a word of everyday use, and could be a team's name.
        """
        is_within_value = current.key not in (STRAY, *HEADINGS)
        if is_within_value:
            return self.run_together and keyword.label.isupper() and self._is_heading(keyword)
        starts_line = not keyword.before.strip(ORNAMENT)
        if starts_line and _ADDENDUM_TO.fullmatch(keyword.after.rstrip(ORNAMENT)):
            return True
        return self._is_heading(keyword)

    def _ends_contact(self, keyword: _Keyword) -> bool:
        """Tells whether the keyword ends a KONTAKTE field, whose free text may have any word."""
        before = keyword.before
        follows_closing_asterisk = before.strip().endswith("*") and before.count("*") % 2 == 0
        if follows_closing_asterisk:
            return True
        if keyword.key in PASSWORD_KEYS:
            return _may_be_secret(keyword)
        # On the form, the bids come right after the contacts.
        is_bid = keyword.key == "bid" and bool(_YEAR_OF_BID.search(keyword.after))
        return is_bid or (keyword.label.isupper() and self.run_together)

    def _finish(self, field: Field, raw: str) -> Iterator[Field]:
        """Sets the field's value to `raw`, and yields the field unless it is empty stray text.

        If a closing such as "Regards" stands in `raw`, it is cut off and yielded as a further
        field.
        """
        closing = self._closing_in(field, raw)
        value_end = closing.start() if closing else len(raw)
        field.raw = raw[:value_end].strip()
        is_empty = field.key == STRAY and not field.label and not field.raw.strip(ORNAMENT)
        if not is_empty:
            yield field
        if closing:
            yield Field(CLOSING, field.line, raw=raw[value_end:].strip())

    def _closing_in(self, field: Field, raw: str) -> re.Match[str] | None:
        """Finds a closing such as "Regards" in `raw`, the text after the field's keyword.

        Only a text that has lost its line breaks can have one there, though the first releases
        looked in any text. If the word can be the field's value, such as a team "Ciao", it is none.
        """
        if field.key in (STRAY, "contact", "press", *PASSWORD_KEYS):
            return None
        closing = CLOSING_WITHIN_LINE.search(raw)
        if self._as_formerly or not closing:
            return closing
        if not self.run_together:
            return None
        is_value = closing.start() == 0 and field.key not in _KEYS_BEFORE_FAREWELL
        return None if is_value else closing


def _starts_field_in_intact_text(keyword: _Keyword, current: Field) -> bool:
    """Tells whether the keyword starts a field, in a text that still has its line breaks."""
    is_password = keyword.key in PASSWORD_KEYS
    if current.key in PERSONAL_KEYS and not keyword.label.isupper():
        return is_password and keyword.label.endswith(":")
    is_in_sentence = current.key == STRAY and bool(keyword.before.strip(ORNAMENT))
    if keyword.key in COMPONENT_KEYS:
        # Within BAU, `W:` says what an amount is for. In an address or a password, it is just text.
        return not (is_in_sentence or current.key in (*SPENDING_KEYS, "address", *PASSWORD_KEYS))
    if is_in_sentence:
        return keyword.label.isupper() or is_password
    return True


def _gives_password(label: str, current: Field, rest_of_line: str) -> bool:
    """Tells whether a word like KENNWORT introduces a password, and is not just talk about one.

    `label` is that word as it was typed. `current` is the field before it, and `rest_of_line` is
    the line from the start of that field's value.
    """
    starts_line = current.key == STRAY and not rest_of_line.partition(label)[0].strip(ORNAMENT)
    has_colon = label.endswith((":", "="))
    if label.isupper():
        return has_colon or starts_line
    return has_colon and (starts_line or current.key not in (STRAY, "contact", "press"))


def _may_be_secret(keyword: _Keyword) -> bool:
    """Tells whether a word like "Kennwort", within a KONTAKTE field, may introduce a password.

    That field is published, so it must end before a password. "Passwort vergessen" (password
    forgotten) is only talk, but "Kennwort: geheim" gives one.
    """
    has_colon = keyword.label.endswith((":", "="))
    after = keyword.after
    one_word_follows = len(after.split()) == 1 and not after.endswith(("?", "!", "."))
    if one_word_follows:
        is_ordinary_word = after.strip().isalpha() and after.islower()
        return has_colon or not is_ordinary_word
    return has_colon and keyword.label.isupper()
