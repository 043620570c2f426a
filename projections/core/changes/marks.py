"""Blocks that show two versions of something, with the differences marked."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Literal, NamedTuple

from msgspec.structs import replace

from projections.core.wording import Wording
from projections.render.document import (
    Block,
    Columns,
    Prose,
    Section,
    Span,
    Text,
    Widget,
    columns,
    present,
    section,
    table,
    text,
)

# A word or a number like 60.000, a line break, a run of spaces, or any other single sign.
_TOKEN = re.compile(r"\w+(?:[.,]\d+)*|\n| +|.")


class Sides(NamedTuple):
    """The titles of the two versions that are compared, such as "Edition 1" and "Edition 2"."""

    old: str
    new: str


def mark_styles() -> Widget:
    """Returns the block with the styles of the marks. A page with marks needs it once."""
    return Widget("core/changes/marks.html", {})


def marked_lines(
    old_lines: Sequence[str], new_lines: Sequence[str], sides: Sides, say: Wording
) -> Block | None:
    """Shows two versions of some lines, and marks the words that only one of them has.

    It returns None if the two are the same.
    """
    if old_lines == new_lines:
        return None
    old_text: Text = []
    new_text: Text = []
    # Lines are matched first, since matching all the words at once is slow for long lists of dice.
    for _, old_run, new_run in _runs(old_lines, new_lines):
        for is_same, old_tokens, new_tokens in _runs(_tokens(old_run), _tokens(new_run)):
            old_text += _spans_of(old_tokens, "code" if is_same else "removed")
            new_text += _spans_of(new_tokens, "code" if is_same else "inserted")
    return Columns([_card(sides.old, old_text, say), _card(sides.new, new_text, say)], "cards")


def _runs(
    old: Sequence[str], new: Sequence[str]
) -> list[tuple[bool, Sequence[str], Sequence[str]]]:
    """Splits two lists into pairs of runs, and says of each pair whether its runs are the same."""
    opcodes = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return [
        (tag == "equal", old[old_start:old_end], new[new_start:new_end])
        for tag, old_start, old_end, new_start, new_end in opcodes
    ]


def _tokens(lines: Sequence[str]) -> list[str]:
    return _TOKEN.findall("".join(f"{line}\n" for line in lines))


def _spans_of(tokens: Sequence[str], style: Literal["code", "removed", "inserted"]) -> Text:
    return [Span("".join(tokens), style=style)] if tokens else []


def _card(title: str, lines: Text, say: Wording) -> Section:
    nothing = text(Span(say("changes.no_lines"), style="faint"))
    return Section(text(title), [Prose(lines if lines else nothing, "code")])


def side_by_side(
    title: str, old_rows: Sequence[Text], new_rows: Sequence[Text], sides: Sides, say: Wording
) -> Section | None:
    """Shows two versions of a list as the two columns of a table, and marks the rows that differ.

    One table keeps them side by side even on a phone. It is folded if no row differs.
    """
    rows = []
    for old_row, new_row in zip_longest(old_rows, new_rows, fillvalue=text("\N{EN DASH}")):
        if _words_of(old_row) == _words_of(new_row):
            rows.append((old_row, new_row))
        else:
            rows.append((_marked(old_row), _marked(new_row)))
    is_same = list(map(_words_of, old_rows)) == list(map(_words_of, new_rows))
    if is_same:
        title = say("changes.same", title=title)
    return section(title, table("ll", sides, rows), folded=is_same)


def _words_of(row: Text) -> list[str]:
    return [span.text for span in row]


def _marked(row: Text) -> Text:
    """Returns a row that is marked as differing. Spans with a style of their own keep it."""
    return [span if span.style else replace(span, style="differs") for span in row]


def differing_first(comparisons: Sequence[Section | None]) -> list[Block]:
    """Arranges the results of `side_by_side`: those that differ in columns, and then the others."""
    sections = [comparison for comparison in comparisons if comparison]
    differing = [comparison for comparison in sections if not comparison.folded]
    same = [comparison for comparison in sections if comparison.folded]
    return present(columns(*differing), *same)
