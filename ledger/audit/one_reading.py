"""Finds lines of JSON that programs read differently.

With such a line, the audit and SQL would each see another log.
"""

import json
from collections.abc import Iterator, Sequence

import msgspec

from events.base import MAX_INTEGER
from ledger.core.game_checks import Discrepancy

# A quick search for long numbers: this turns every digit into 0, and all that can stand before a
# number into a colon.
_NUMBERS_AS_ZEROS = bytes.maketrans(b"123456789,[-", b"000000000:::")
_LONG_NUMBER = b":" + b"0" * len(str(MAX_INTEGER))
_MOST_LETTERS_QUOTED = 500


def ambiguous_lines(lines: bytes, records: Sequence[msgspec.Struct]) -> Iterator[Discrepancy]:
    """Yields the lines of JSON that another program might read differently than Pitbook.

    `records` are what Pitbook has read from the lines. A line may have extra spaces.
    """
    usual_form = msgspec.json.Encoder().encode_lines(records)
    # The quick case: the lines are just as Pitbook writes them, and no number can be too large.
    if lines == usual_form and not _may_have_long_number(lines):
        return
    usual_lines = usual_form.split(b"\n")[:-1]
    for index, line in enumerate(lines.split(b"\n")[:-1]):
        expected = usual_lines[index].decode() if index < len(usual_lines) else None
        if expected is None or not _is_one_clear_object(line):
            quoted = line.decode(errors="replace")[:_MOST_LETTERS_QUOTED]
            yield Discrepancy(index, "reading", expected, quoted)


def _is_one_clear_object(line: bytes) -> bool:
    # For some programs, a carriage return ends a line.
    if b"\r" in line:
        return False
    try:
        return isinstance(read_strictly(line.decode()), dict)
    except (ValueError, RecursionError):
        return False


def read_strictly(text: str) -> object:
    """Reads JSON. Raises ValueError for a repeated key, or an integer beyond `MAX_INTEGER`."""
    return json.loads(text, object_pairs_hook=_table_without_repeats, parse_int=_safe_integer)


def _table_without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    table = dict(pairs)
    if len(table) < len(pairs):
        raise ValueError("a key stands twice")
    return table


def _safe_integer(digits: str) -> int:
    number = int(digits)
    if abs(number) > MAX_INTEGER:
        raise ValueError("a number is too large")
    return number


def _may_have_long_number(lines: bytes) -> bool:
    return _LONG_NUMBER in lines.translate(_NUMBERS_AS_ZEROS)
