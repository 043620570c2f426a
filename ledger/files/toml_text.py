"""What tomllib does not say about a TOML text: where its keys stand, and how to mend a line."""

import re
from collections import Counter

from ledger.files.faults import Key

# tomllib's time and memory grow with the square of a key's parts.
MOST_DOTS = 100
# One part of a dotted key: bare, in double quotes, or in single quotes.
_KEY_PART = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
_DEEP_KEY = re.compile(rf"(?:\.{_KEY_PART}){{{MOST_DOTS + 1}}}")

# A line like `[rules]` or `[[race.bonus]]  # a comment`.
_HEADER = re.compile(r"\s*(?P<brackets>\[\[?)\s*(?P<key>[\w. ]+?)\s*\]\]?\s*(?:#.*)?")
# That pattern is slow on a long line.
_TOO_LONG_FOR_A_HEADER = 200
_ASSIGNMENT = re.compile(r"""(?P<key>[\w\s"'.-]{1,200})=""")

# By the name of each hint, what a faulty line has if the hint fits it. The first that fits counts.
_HINTS = {
    # Typographic quotes.
    "quotes": "[\u201c\u201d\u201e\u2018\u2019]",
    # A space that only looks like a plain one.
    "space": "[\xa0\u202f\u2009\u3000]",
    # = 15.1.2027, = 15/1/27 or = 2027/1/15
    "date": r"=\s*(?:\d\d?[./-] ?\d\d?[./-] ?\d\d(?:\d\d)?(?!\d)|\d{4}[./-]\d\d?[./-]\d)",
    # = 1.500.000 or = 1,500
    "number": r"=[^\"'#]*\d[.,' ]\d{3}(?!\d)",
    "backslash": r"\\",
    # = Ford or = 2/3
    "text": r"=\s*(?:[^\W\d]|\d+/)",
    # A quote that is not closed on its line.
    "lines": r"""=\s*(?:"[^"]*|'[^']*)\Z""",
}
_BEGINS_TEXT = re.compile(r"""[\w\s.-]{1,200}=\s*(?P<quote>["'])""")
_THREE_QUOTES = re.compile("\"\"\"|'''")


def line_of_deep_key(text: str) -> int | None:
    """Returns the line of the first key with more than `MOST_DOTS` dots, or None without one."""
    deep_key = _DEEP_KEY.search(text)
    if deep_key is None:
        return None
    return text.count("\n", 0, deep_key.start()) + 1


def line_of_unclosed_text(lines: list[str]) -> int | None:
    """Returns the line of three quotes that begin a text which never ends, if there is one."""
    opening_line = None
    for number, line in enumerate(lines, 1):
        if _opens_or_closes_long_string(line):
            opening_line = None if opening_line else number
    return opening_line


def _is_prose(line: str) -> bool:
    """Tells whether a line has words, and is meant as no key, table or comment."""
    is_toml = line.lstrip().startswith(("#", "[")) or re.match(r"\s*[\w.-]+\s*=", line)
    return bool(line.strip()) and not is_toml


def _begins_paragraphs(line: str, later_lines: list[str]) -> bool:
    """Tells whether a line begins a text in plain quotes that goes on below it."""
    beginning = _BEGINS_TEXT.match(line)
    if not beginning or _THREE_QUOTES.search(line):
        return False
    next_line = next((later for later in later_lines if later.strip()), "")
    return _is_prose(next_line) or next_line.strip() == beginning["quote"]


def _is_stray_paragraph(line: str, earlier_lines: list[str]) -> bool:
    """Tells whether a line is prose that stands below the end of a text."""
    line_before = next((earlier for earlier in reversed(earlier_lines) if earlier.strip()), "")
    return _is_prose(line) and "=" not in line and line_before.rstrip().endswith(('"', "'"))


def syntax_hint(lines: list[str], number: int) -> str | None:
    """Returns the name of the hint that fits the line which is not valid TOML, if one does."""
    faulty_line = lines[number - 1]
    # These come first, since prose can have whatever the other hints look for.
    if _begins_paragraphs(faulty_line, lines[number:]):
        return "lines"
    if _is_stray_paragraph(faulty_line, lines[: number - 1]):
        return "stray_paragraph"
    for hint, pattern in _HINTS.items():
        if re.search(pattern, faulty_line):
            return hint
    return None


def key_lines(text: str) -> dict[Key, int]:
    """Returns the line on which each table and key first stands.

    It does not look into inline tables and lists.
    """
    finder = _KeyFinder()
    in_long_string = False
    for number, line in enumerate(text.split("\n"), 1):
        if not in_long_string:
            finder.read(line, number)
        if _opens_or_closes_long_string(line):
            in_long_string = not in_long_string
    return finder.lines


def _opens_or_closes_long_string(line: str) -> bool:
    is_comment = line.lstrip().startswith("#")
    triple_quotes = line.count('"""') + line.count("'''")
    return not is_comment and triple_quotes % 2 == 1


class _KeyFinder:
    """Notes the line of each key, while it is shown a file's lines from top to bottom."""

    def __init__(self) -> None:
        self.lines: dict[Key, int] = {}
        self._open_table: Key = ()
        # How often each [[table]] has stood so far.
        self._repeats: Counter[Key] = Counter()

    def read(self, line: str, number: int) -> None:
        header = _HEADER.fullmatch(line) if len(line) < _TOO_LONG_FOR_A_HEADER else None
        if header:
            self._read_header(header["key"], number, is_repeated=header["brackets"] == "[[")
        elif assignment := _ASSIGNMENT.match(line):
            self._read_assignment(assignment["key"], number)

    def _read_header(self, dotted_key: str, number: int, *, is_repeated: bool) -> None:
        """Notes the line of a header such as `[rules]`, and makes its table the open one.

        `is_repeated` is for double brackets. The key of such a table has its index: the first
        [[race.bonus]] below the second [[race]] is ("race", 1, "bonus", 0).
        """
        names = [name.strip() for name in dotted_key.split(".")]
        table: Key = ()
        for depth, name in enumerate(names, 1):
            table += (name,)
            self.lines.setdefault(table, number)
            if is_repeated and depth == len(names):
                self._repeats[table] += 1
            if self._repeats[table]:
                latest_index = self._repeats[table] - 1
                table += (latest_index,)
        self.lines.setdefault(table, number)
        self._open_table = table

    def _read_assignment(self, dotted_key: str, number: int) -> None:
        """Notes the line of a key in the open table. `a.b = 1` is the line of `a` and `a.b`."""
        key = self._open_table
        for name in dotted_key.split("."):
            key += (name.strip(" \t\"'"),)
            self.lines.setdefault(key, number)
