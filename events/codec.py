"""Events to JSON Lines and back."""

import operator
from collections.abc import Iterable, Sequence
from functools import reduce
from typing import Any

import msgspec

from events import common
from events.base import Event, events_in

_ENCODER = msgspec.json.Encoder()


class UnreadableEventError(ValueError):
    def __init__(self, index: int, cause: str) -> None:
        super().__init__(cause)
        self.index = index


class Codec:
    """Reads the common events and those of one game."""

    def __init__(self, game_events: Iterable[type[Event]]) -> None:
        self.types = (*events_in(common), *game_events)
        self.union: Any = reduce(operator.or_, self.types)
        self._decoder: msgspec.json.Decoder[Any] = msgspec.json.Decoder(self.union)

    def decode(self, lines: bytes) -> list[Event]:
        try:
            return self._decoder.decode_lines(lines)
        except (msgspec.DecodeError, UnicodeDecodeError):
            # The bulk decoder doesn't say where it failed.
            return [self._decode_line(*numbered) for numbered in enumerate(lines.split(b"\n")[:-1])]

    def _decode_line(self, index: int, line: bytes) -> Event:
        try:
            event: Event = self._decoder.decode(line)
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise UnreadableEventError(index, str(error)) from error
        return event


def encode(events: Sequence[Event]) -> bytes:
    return _ENCODER.encode_lines(events)


def plain(value: object) -> Any:
    """Converts a value to dicts, lists, strings and numbers: exactly what its JSON holds."""
    return msgspec.json.decode(_ENCODER.encode(value))
