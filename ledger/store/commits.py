"""The format of one commit file: a header, events, and a seal."""

import hashlib
import re
from collections.abc import Sequence

import msgspec

from events.errors import NewerPitbookError
from ledger.store.damage import DamagedCommitError
from projections.core.wording.errors import error_for

FORMAT = 1
# No hash covers the seal's own line, so only two spellings pass: with no spaces, or with all.
_SEAL_LINE = re.compile(rb'\{"type":(?:"seal","sha256":| "seal", "sha256": )"([0-9a-f]{64})"\}\n')
_ROUND_OPENED = re.compile(rb'\n\{ ?"type": ?"round\.opened"')


class Header(
    msgspec.Struct, frozen=True, gc=False, omit_defaults=True, tag="commit", tag_field="type"
):
    """The first line of a commit."""

    format: int
    number: int
    # The seal of the commit before it. The first commit has none.
    previous: str | None
    time: str
    game: str
    rounds: tuple[str, ...]
    # In a commit of one round: the round that it takes back, if any.
    retracts: str = ""
    # In a commit of several rounds: by round, the one that it takes back.
    undoes: dict[str, str] = {}

    def retracted_by(self, label: str) -> str:
        """Returns the label of the round that the round `label` undoes, or "" if it is no undo."""
        return self.undoes.get(label, self.retracts)


class _AnyFormat(msgspec.Struct):
    """As much of a header as every future format will have."""

    format: int


class Span(msgspec.Struct, frozen=True, gc=False, array_like=True):
    """Where the events of one round lie in a commit file."""

    start: int
    end: int
    events: int


class Commit(msgspec.Struct, frozen=True, gc=False, array_like=True):
    """A commit whose seal has been checked. One that holds no round has a single span."""

    header: Header
    seal: str
    spans: tuple[Span, ...]

    @property
    def number(self) -> int:
        return self.header.number


def file_name(number: int) -> str:
    return f"{number:06d}.jsonl"


def damaged_commit(number: int, reason: str, /, **details: object) -> DamagedCommitError:
    """Returns the error about a commit. `reason` is a key of the wording's `damage.commit`."""
    return DamagedCommitError(path_of(number), _title(number), f"commit.{reason}", **details)


def path_of(number: int) -> str:
    """Returns where a commit lies in a campaign's folder."""
    return f"log/{file_name(number)}"


def _title(number: int) -> str:
    return f"commit {number} ({path_of(number)})"


def seal_up(header: Header, rounds: Sequence[bytes]) -> tuple[bytes, Commit]:
    """Makes a commit of a header and each round's lines of events, and adds the seal.

    Returns the bytes of the commit's file, and the commit.
    """
    first_line = msgspec.json.encode(header) + b"\n"
    digest = hashlib.sha256(first_line)
    spans = []
    position = len(first_line)
    for lines in rounds:
        digest.update(lines)
        spans.append(Span(position, position + len(lines), lines.count(b"\n")))
        position += len(lines)
    seal = digest.hexdigest()
    last_line = b'{"type":"seal","sha256":"%s"}\n' % seal.encode()
    return b"".join([first_line, *rounds, last_line]), Commit(header, seal, tuple(spans))


def inspect(number: int, data: bytes, *, sealed: bool = True) -> Commit:
    """Checks a commit file's seal and header, and finds its rounds. A fault raises `LogError`.

    With `sealed=False`, the seal is not checked. An audit reads a commit with a broken seal in that
    way, to say which event was changed.
    """
    # The first line is the header, the last is the seal, and the events lie between them.
    events_start = data.find(b"\n") + 1
    events_end = data.rfind(b"\n", 0, -1) + 1
    seal = hashlib.sha256(memoryview(data)[:events_end]).hexdigest()
    if sealed:
        _require_seal(number, data[events_end:], seal)
    header = _read_header(number, data[:events_start])
    if header.number != number:
        raise damaged_commit(number, "wrong_number", stated=header.number)
    starts = [events_start]
    if len(header.rounds) > 1:
        starts += [match.start() + 1 for match in _ROUND_OPENED.finditer(data, events_start)]
        if len(starts) != len(header.rounds):
            raise damaged_commit(
                number, "wrong_rounds", listed=len(header.rounds), held=len(starts)
            )
    spans = []
    for start, end in zip(starts, [*starts[1:], events_end], strict=True):
        spans.append(Span(start, end, data.count(b"\n", start, end)))
    return Commit(header, seal, tuple(spans))


def _require_seal(number: int, last_line: bytes, seal: str) -> None:
    """Raises unless a commit's last line states this seal, which is the hash of the other lines."""
    if last_line.endswith(b"}\r\n"):
        raise damaged_commit(number, "windows_line_ends")
    match = _SEAL_LINE.fullmatch(last_line)
    if not match:
        raise damaged_commit(number, "no_seal")
    stated_seal = match[1].decode()
    if stated_seal != seal:
        raise damaged_commit(number, "changed", expected=stated_seal, found=seal)


def _read_header(number: int, line: bytes) -> Header:
    """Decodes a commit's first line. Raises if it is damaged, or has an unknown format."""
    try:
        stated_format = msgspec.json.decode(line, type=_AnyFormat).format
        if stated_format != FORMAT:
            raise error_for(
                "store.newer_format",
                NewerPitbookError,
                commit=_title(number),
                stated=stated_format,
                known=FORMAT,
            )
        return msgspec.json.decode(line, type=Header)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise damaged_commit(number, "no_header", error=str(error)) from error
