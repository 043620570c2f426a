"""Splits valid TOML into its headers, assignments, comments and blank lines."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from ledger.files.faults import Key

_STRING = (
    r'"""(?:[^"\\]++|\\.|"(?!""))*+"{3,5}'
    r"|'''(?:[^']++|'(?!''))*+'{3,5}"
    r'|"(?:[^"\\]++|\\.)*+"'
    r"|'[^']*+'"
)
# Strings and comments are matched whole, so that no sign in them is taken for TOML's own.
_TOKEN = re.compile(rf"{_STRING}|#[^\n]*|[][{{}}=\n]", re.DOTALL)


@dataclass
class Statement:
    """One line of a file or, if a value goes on, several."""

    kind: Literal["header", "assignment", "comment", "blank"]
    text: str
    # The table whose header is this line, or the nearest above it. A [[table]] has its index.
    section: Key = ()
    # The whole key of a header or an assignment.
    key: Key = ()
    # Where the value of an assignment begins and ends in `text`.
    value_span: tuple[int, int] = (0, 0)

    @property
    def is_code(self) -> bool:
        return self.kind in ("header", "assignment")


def statements_of(text: str) -> list[Statement]:
    """Returns the statements of a text that ends in a line break. Joined, they are that text."""
    statements = list(_split(text))
    section: Key = ()
    repeats: Counter[Key] = Counter()
    for statement in statements:
        if statement.kind == "header":
            section = _key_of_header(statement.text, repeats)
            statement.key = section
        elif statement.kind == "assignment":
            value_start, _ = statement.value_span
            statement.key = (*section, *_names_in(statement.text[:value_start] + "0"))
        statement.section = section
    return statements


def _split(text: str) -> Iterator[Statement]:
    start = 0
    open_brackets = 0
    value_start = 0
    comment = ""
    for token in _TOKEN.finditer(text):
        sign = token[0]
        if sign in ("[", "{"):
            open_brackets += 1
        elif sign in ("]", "}"):
            open_brackets -= 1
        elif open_brackets:
            continue
        elif sign == "=":
            value_start = token.end() - start
        elif sign.startswith("#"):
            comment = sign
        elif sign == "\n":
            yield _statement(text[start : token.end()], value_start, comment)
            start = token.end()
            value_start = 0
            comment = ""


def _statement(text: str, after_equals_sign: int, comment: str) -> Statement:
    code = text.removesuffix(f"{comment}\n").rstrip(" \t")
    if after_equals_sign:
        value = code[after_equals_sign:].lstrip(" \t")
        return Statement("assignment", text, value_span=(len(code) - len(value), len(code)))
    if code:
        return Statement("header", text)
    return Statement("comment" if comment else "blank", text)


def _key_of_header(header: str, repeats: Counter[Key]) -> Key:
    """Returns a header's key. `repeats` counts how often each [[table]] has stood so far."""
    names = _names_in(header)
    key: Key = ()
    for depth, name in enumerate(names, 1):
        key += (name,)
        if depth == len(names) and header.lstrip().startswith("[["):
            repeats[key] += 1
        if repeats[key]:
            key += (repeats[key] - 1,)
    return key


def _names_in(line: str) -> list[str]:
    """Returns the parts of the dotted key in a header, or in the assignment of a number."""
    names = []
    table = tomllib.loads(line)
    while isinstance(table, dict) and table:
        [(name, table)] = table.items()
        names.append(name)
    return names
