"""Compares a gazette's text with a player's copy of it.

The copy is the gazette if it has the same letters, however it is wrapped or quoted.
Two things prove a change. One is a line below the gazette's heading whose words or figures the
gazette does not have at that place. The other is a copy that looks whole, but lacks a line.
Of any other copy, and of one that is less than half as long as the gazette, nothing is claimed.
"""

import re
import unicodedata
from collections.abc import Iterable
from itertools import accumulate, groupby
from typing import NamedTuple

from ledger.files.text import normalise, plain_punctuation

# White space, the mark of a quoted line, and the dot that a site puts between links.
_GAP = re.compile(r"[\s>\xb7]+")
# These would show the letters that follow in another order.
_DIRECTION_OVERRIDES = re.compile("[\u202d\u202e]")
# What survives any encoding: plain letters, digits, and the sign and punctuation of a figure.
_PLAIN_SIGN = re.compile(r"[A-Za-z0-9]|(?<!\w)[+-](?=[0-9])|(?<=[0-9])[.,](?=[0-9])")
# What a player or his mail program may put into a copy.
_INSERTED_MARK = re.compile(
    r"""
    \.\.\. | \u2026               # dots, where he has left something out
    | ^[>|\s]* [\[(<] \D* [\])>] \s*$  # a line in brackets that says so, such as [snip]
    | ^[>|\s]* (?i:snip|schnipp) \s*$  # the same without brackets
    | <(?:https?|mailto):\S*>      # the link that Outlook adds to an address
    """,
    re.VERBOSE,
)
# A mail address or a link. Web hosts disguise the first, and mail servers rewrite the second.
_ADDRESS = re.compile(r"\w@[\w-]+\.\w|https?://")
# Whatever may be used to quote a line, such as "|" or ":".
_LEADING_MARKS = re.compile(r"^[^\w=]+")
_MOST_LETTERS_QUOTED = 200


class Difference(NamedTuple):
    """A line of the gazette, and the line that a copy has in its place."""

    expected: str
    found: str


def letters_of(text: str) -> str:
    """Returns the text without the gaps between its words, which wrapping and quoting change."""
    return _GAP.sub("", text)


def as_seen(text: str) -> str:
    """Returns the text as a reader sees it, without invisible characters."""
    return normalise(_DIRECTION_OVERRIDES.sub("[reversed]", text))


class GazetteText:
    """The true text of a gazette. `heading` is the line by which a copy shows where it begins."""

    def __init__(self, text: str, heading: str = "") -> None:
        self._text = as_seen(text)
        self._heading = letters_of(as_seen(heading))
        self._lines = [line.strip() for line in self._text.split("\n") if letters_of(line)]
        self.letters = letters_of(self._text)

    def start_in(self, copy: str) -> int | None:
        """Returns where the gazette begins in a text that ends with it, and otherwise None."""
        copy_letters = letters_of(copy)
        if not copy_letters.endswith(self.letters):
            return None
        start = _position_of_letter(len(copy_letters) - len(self.letters), copy)
        # Gaps between digits must match too, since "1 23" has the same letters as "12 3".
        if not self._gaps_between_digits() <= _gaps(copy[start:]):
            return None
        return start

    def is_changed_in(self, copy: str) -> bool:
        """Tells whether the copy has the heading, and below it a line that the gazette lacks."""
        lines = self._lines_from_heading(copy)
        if not _has_foreign_line(lines, self._lines):
            return False
        # Some programs drop an accented letter, which the test above allows for. Others drop only
        # its accent, so the test is made again without accents.
        return _has_foreign_line(map(_without_accents, lines), map(_without_accents, self._lines))

    def is_whole_in(self, copy: str) -> bool:
        """Tells whether the copy has all the gazette's lines, with nothing put between them.

        Only plain letters and figures are compared, and lines with an address are skipped.
        """
        runs = groupby(self._lines, key=lambda line: bool(_ADDRESS.search(line)))
        passages = ["\n".join(lines) for has_address, lines in runs if not has_address]
        copy_signs = _plain_signs(copy)
        return all(_plain_signs(passage) in copy_signs for passage in passages)

    def has_lines_dropped_in(self, copy: str) -> bool:
        """Tells whether the copy looks like the whole gazette, and yet lacks some of its lines.

        A player may openly shorten a gazette. So the answer is no if the copy is quoted, marks a
        gap, or has at most half of the lines.
        """
        lines = self._lines_from_heading(copy)
        if not lines or _quote_marks(lines[0]):
            return False
        added_lines = [line for line in lines if letters_of(line) not in self.letters]
        if any(_INSERTED_MARK.search(line) for line in added_lines):
            return False
        if 2 * self.count_lines_in(copy) <= len(self._lines):
            return False
        true_lines = self._lines_from_heading(self._text)
        if _has_all_lines(copy, true_lines):
            return False
        return not _has_all_lines(_without_accents(copy), map(_without_accents, true_lines))

    def count_lines_in(self, copy: str) -> int:
        """Returns how many of the gazette's lines the copy has."""
        copy_letters = letters_of(copy)
        return len([line for line in self._lines if letters_of(line) in copy_letters])

    def has_heading_in(self, copy: str) -> bool:
        return bool(self._lines_from_heading(copy))

    def _lines_from_heading(self, copy: str) -> list[str]:
        """Returns the copy's lines from the heading on, or none if it lacks the heading."""
        lines = copy.split("\n")
        headings = [index for index, line in enumerate(lines) if self._is_heading(line)]
        # A ruled line can stand both above and below the title.
        headings_needed = len([line for line in self._lines if self._is_heading(line)])
        if headings_needed == 0 or len(headings) < headings_needed:
            return []
        lines = lines[headings[-headings_needed] :]
        # In a reply, the lines that are not quoted like the heading are the player's own.
        return [line for line in lines if _quote_marks(line).startswith(_quote_marks(lines[0]))]

    def _is_heading(self, line: str) -> bool:
        return _LEADING_MARKS.sub("", letters_of(line)) == self._heading

    def first_difference(self, copy: str) -> Difference:
        """Returns the first line of the gazette that the copy does not have letter for letter."""
        copy_letters = letters_of(copy)
        start = max(0, copy_letters.find(letters_of(self._lines[0])))
        gaps_needed = {start + gap for gap in self._gaps_between_digits()}
        lost_gaps = gaps_needed - _gaps(copy)
        for line in self._lines:
            letters = letters_of(line)
            end = start + len(letters)
            if copy_letters[start:end] != letters or not lost_gaps.isdisjoint(range(start, end)):
                return Difference(line, _line_with_letter(start, copy))
            start = end
        return Difference("", _line_with_letter(start, copy))

    def _gaps_between_digits(self) -> set[int]:
        """Returns the places in `letters` where the gazette has a gap between two digits."""
        inner_gaps = _gaps(self._text) - {0, len(self.letters)}
        return {gap for gap in inner_gaps if self.letters[gap - 1 : gap + 1].isdecimal()}


def last_foreign_line(copy: str, gazettes: Iterable[GazetteText]) -> str | None:
    """Returns the last line of the copy that stands in none of these texts, if there is one."""
    true_letters = [gazette.letters for gazette in gazettes]
    for line in reversed(copy.split("\n")):
        if not any(letters_of(line) in letters for letters in true_letters):
            return _for_quoting(line)
    return None


def _has_all_lines(copy: str, true_lines: Iterable[str]) -> bool:
    """Tells whether the copy has the plain signs of each true line that holds no address."""
    copy_signs = _plain_signs(copy)
    lines = (line for line in true_lines if not _ADDRESS.search(line))
    return all(_plain_signs(line) in copy_signs for line in lines)


def _has_foreign_line(copy_lines: Iterable[str], true_lines: Iterable[str]) -> bool:
    """Tells whether the copy has a line that the true text lacks at that place.

    Each line is looked for after the previous match, so lines may be left out but not moved. Only
    plain letters and figures are compared.
    """
    true_signs = ""
    # Where the true text has a line with an address, the copy may have anything.
    places_of_addresses: list[range] = []
    for line in true_lines:
        start = len(true_signs)
        true_signs += _plain_signs(line)
        if _ADDRESS.search(line):
            places_of_addresses.append(range(start, len(true_signs)))
    position = 0
    for line in copy_lines:
        for piece in _INSERTED_MARK.split(line):
            signs = _plain_signs(piece)
            start = true_signs.find(signs, position)
            if start >= 0:
                position = start + len(signs)
            elif not any(position in place for place in places_of_addresses):
                return True
    return False


def _quote_marks(line: str) -> str:
    """Returns the marks, such as ">>", with which a quoted line begins."""
    unquoted = line.lstrip(">| ")
    return line.removesuffix(unquoted).replace(" ", "")


def _plain_signs(text: str) -> str:
    """Returns only the text's ASCII letters and its figures, which survive any encoding."""
    return "".join(_PLAIN_SIGN.findall(plain_punctuation(text)))


def _without_accents(text: str) -> str:
    """Splits each accent off its letter, so that `_plain_signs` keeps the bare letter."""
    return unicodedata.normalize("NFD", text)


def _gaps(text: str) -> set[int]:
    """Returns, for each gap between the text's words, how many letters stand before it."""
    return set(accumulate(len(word) for word in _GAP.split(text)))


def _position_of_letter(letter_index: int, text: str) -> int:
    """Turns an index into `letters_of(text)` into an index into `text`."""
    position = letter_index
    for gap in _GAP.finditer(text):
        if gap.start() > position:
            break
        position += len(gap[0])
    return position


def _line_with_letter(letter_index: int, text: str) -> str:
    """Returns the line of `text` that holds the letter with this index in `letters_of(text)`."""
    line_start = text.rfind("\n", 0, _position_of_letter(letter_index, text)) + 1
    return _for_quoting(text[line_start:].partition("\n")[0])


def _for_quoting(line: str) -> str:
    return " ".join(line.strip(" >").split())[:_MOST_LETTERS_QUOTED]
