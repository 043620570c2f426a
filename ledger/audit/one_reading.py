"""Where JSON readers disagree, the audit and SQL would each see a log of their own."""

import json
from collections.abc import Iterator, Sequence

import msgspec

from events.base import MAX_INTEGER
from ledger.core.game import Discrepancy

_SHAPES = bytes.maketrans(b"123456789,[-", b"000000000:::")
_LONG_NUMBER = b":" + b"0" * len(str(MAX_INTEGER))


def ambiguities(lines: bytes, read_as: Sequence[msgspec.Struct]) -> Iterator[Discrepancy]:
    """The lines that another reader might not take for these. Spacing is free."""
    usual = msgspec.json.Encoder().encode_lines(read_as)
    if lines == usual and _LONG_NUMBER not in lines.translate(_SHAPES):
        return
    expected = usual.split(b"\n")[:-1]
    for index, line in enumerate(lines.split(b"\n")[:-1]):
        own = expected[index].decode() if index < len(expected) else None
        try:
            # A carriage return ends a line for some readers.
            if own and b"\r" not in line and isinstance(only_reading(line.decode()), dict):
                continue
        except (ValueError, RecursionError):
            pass
        yield Discrepancy(index, "reading", own, line.decode(errors="replace")[:500])


def only_reading(text: str) -> object:
    """Raises ValueError where a key stands twice, or a number is beyond some readers."""
    return json.loads(text, object_pairs_hook=_without_repeats, parse_int=_exact)


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    if len(table := dict(pairs)) < len(pairs):
        raise ValueError("a key stands twice")
    return table


def _exact(digits: str) -> int:
    if abs(number := int(digits)) > MAX_INTEGER:
        raise ValueError("a number is too large")
    return number
