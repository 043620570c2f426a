"""Goes through a text line by line, and finds the fields that its sender wrote himself."""

import re
from collections.abc import Iterator

from ledger.files.text import printable
from ledger.mail.armour import without_armour
from ledger.mail.quoting import quoted_lines
from ledger.turbo2000.sheets import former_press, press
from ledger.turbo2000.sheets.closings import STARTS_LIKE_CLOSING, is_closing
from ledger.turbo2000.sheets.fields import CLOSING, STRAY, Cutter, Field
from ledger.turbo2000.sheets.keywords import begins_with_keyword, has_keyword
from ledger.turbo2000.sheets.manner import Manner
from ledger.turbo2000.sheets.passed_over import PassedOver, filled_in_orders
from ledger.turbo2000.sheets.returned_mail import returned_lines

_ENDS_IN_SECTION = re.compile(r"(?<!\S)(?:rennabschnitt|section) *\Z", re.IGNORECASE)
_CHARACTERS_SEARCHED_FOR_SECTION = 30
_QUOTE_MARKS = re.compile(r"\A(?:\w*> ?)+")
_LONGEST_QUOTED_LINE = 500


class Scanner:
    """Reads one text, once. It adds each line that repeats earlier mail to `passed_over`."""

    def __init__(self, text: str, manner: Manner) -> None:
        lines = [printable(line) for line in text.split("\n")]
        if not manner.as_formerly:
            lines = without_armour(lines)
        self.passed_over: list[PassedOver] = []
        self._lines = lines
        self._manner = manner
        self._cutter = Cutter(as_formerly=manner.as_formerly)
        # The indexes of the lines that are quoted, of those that Pitbook wrote, and of both.
        self._quoted = quoted_lines(
            lines, _is_sheet_line, in_mail=manner.in_mail, needs_sender=not manner.as_formerly
        )
        self._returned = returned_lines(lines)
        self._repeated = self._quoted | self._returned
        self._last_field = Field(STRAY, 0)
        self._index_after_press = 0
        self._carried_keyword = ""

    @property
    def run_together(self) -> bool:
        """Tells whether the lines so far show that the text has lost its line breaks."""
        return self._cutter.run_together

    def fields(self) -> Iterator[Field]:
        """Yields the fields that the sender wrote himself, from top to bottom.

        Lines that repeat earlier mail go to `passed_over` instead.
        """
        for index, typed in enumerate(self._lines):
            line = typed.strip()
            number = index + 1
            was_read_with_press = index < self._index_after_press
            if not line or line.startswith("#") or was_read_with_press:
                continue
            if index in self._quoted:
                self.passed_over.append(_as_quote(line, number, index in self._returned))
            elif index in self._returned:
                self.passed_over.append(PassedOver(number, "ours", ""))
            elif self._is_closing(line, number):
                yield Field(CLOSING, number, raw=line)
            else:
                yield from self._fields_of_line(typed, number)

    def _is_closing(self, line: str, number: int) -> bool:
        """Tells whether the line closes the mail, as "Best regards" does.

        A team can have a name like "Ciao". So a line is no closing if it is a deal "an alle" (to
        all), or if it gives the value that a team's or a deal's keyword right above it lacks.
        """
        if has_keyword(line) or " an alle" in line:
            return False
        if self._manner.as_formerly:
            return bool(STARTS_LIKE_CLOSING.match(line))
        above = self._last_field
        lacks_value = above.key in ("team", "deal") and not above.raw
        is_value_of_line_above = lacks_value and above.line == number - 1
        return is_closing(" ".join(line.split())) and not is_value_of_line_above

    def _fields_of_line(self, typed: str, number: int) -> list[Field]:
        """Cuts a line into fields. If the last is PRESSE, its further lines are read with it."""
        fields = list(self._cutter.cut(number, self._with_whole_keywords(typed)))
        if not fields:
            return []
        is_below_press = self._last_field.key == "press"
        if is_below_press and self.run_together and not self._manner.as_formerly:
            _keep_signature_out_of_press(fields[0])
        self._last_field = fields[-1]
        if self._last_field.key == "press" and not self.run_together:
            fields += self._read_rest_of_press(self._last_field)
        return fields

    def _with_whole_keywords(self, typed: str) -> str:
        """Returns the line, mended where a wrap has parted RENNABSCHNITT from its number.

        That word is taken off the end of one line, and put before the next in the next call. This
        is done only in a text that has lost its own line breaks.
        """
        line = f"{self._carried_keyword} {typed.strip()}" if self._carried_keyword else typed
        search_start = max(0, len(line) - _CHARACTERS_SEARCHED_FOR_SECTION)
        section = _ENDS_IN_SECTION.search(line, search_start)
        self._carried_keyword = section[0] if section and self.run_together else ""
        return line.removesuffix(self._carried_keyword)

    def _read_rest_of_press(self, press_field: Field) -> list[Field]:
        """Adds the lines below PRESSE to the text of `press_field`, as far as they are printed.

        Returns the rest of the passage, such as a signature, as stray fields. It also sets
        `_index_after_press`, so that none of these lines is read again.
        """
        lines = self._lines
        if self._manner.as_formerly:
            self._index_after_press = former_press.add_further_lines(
                press_field, lines, self._repeated
            )
            return []
        printed, left_out = press.further_lines(
            press_field, lines, self._repeated, ends_at_gap=self._manner.press_ends_at_gap
        )
        press_field.raw = press.as_paragraphs(press_field.raw, [lines[index] for index in printed])
        self._index_after_press = left_out.stop
        strays = []
        for index in left_out:
            text = " ".join(lines[index].split())
            if text and not text.startswith("#"):
                strays.append(Field(STRAY, index + 1, raw=text, follows_press=True))
        return strays


def _keep_signature_out_of_press(field: Field) -> None:
    """Sets `follows_press` on a stray field that looks like a line of a signature.

    In a text that has lost its line breaks, it would otherwise be joined to the press, and printed.
    """
    if field.key == STRAY and press.is_signature_line(field.raw):
        field.follows_press = True


def _is_sheet_line(line: str) -> bool:
    return begins_with_keyword(line) or has_keyword(line)


def _as_quote(line: str, number: int, is_from_pitbook: bool) -> PassedOver:
    """Returns the record of a quoted line that is not read, with any orders that stand in it."""
    line = line[:_LONGEST_QUOTED_LINE]
    text = _QUOTE_MARKS.sub("", line)
    orders: tuple[str, ...] = ()
    if begins_with_keyword(text) and not is_from_pitbook:
        orders = filled_in_orders(Cutter().cut(number, text))
    return PassedOver(number, "quoted", "", has_keyword(line), orders, unmarked=text == line)
