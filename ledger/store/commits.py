"""The format of one commit file: a header, events, and a seal."""

import hashlib
import re
from collections.abc import Sequence

import msgspec

from events.errors import LogError, NewerPitbookError

FORMAT = 1
# No hash covers this line, so it has no slack: it is compact JSON, or spaced throughout.
_SEAL_LINE = re.compile(rb'\{"type":(?:"seal","sha256":| "seal", "sha256": )"([0-9a-f]{64})"\}\n')
_ROUND_OPENED = re.compile(rb'\n\{ ?"type": ?"round\.opened"')
RESTORE_HINT = "Put back an intact copy of that file, from a backup or from a player's log/."


class Header(
    msgspec.Struct, frozen=True, gc=False, omit_defaults=True, tag="commit", tag_field="type"
):
    format: int
    number: int
    previous: str | None
    time: str
    game: str
    rounds: tuple[str, ...]
    retracts: str = ""
    # In a commit of several rounds: by round, the one that it takes back.
    undoes: dict[str, str] = {}

    def retracted_by(self, label: str) -> str:
        return self.undoes.get(label, self.retracts)


class _AnyFormat(msgspec.Struct):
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


def seal_up(header: Header, rounds: Sequence[bytes]) -> tuple[bytes, Commit]:
    """The bytes of a commit that holds these encoded rounds."""
    pieces = [msgspec.json.encode(header) + b"\n", *rounds]
    digest, spans, position = hashlib.sha256(pieces[0]), [], len(pieces[0])
    for lines in rounds:
        digest.update(lines)
        spans.append(Span(position, position + len(lines), lines.count(b"\n")))
        position += len(lines)
    seal = digest.hexdigest()
    pieces.append(b'{"type":"seal","sha256":"%s"}\n' % seal.encode())
    return b"".join(pieces), Commit(header, seal, tuple(spans))


def inspect(number: int, data: bytes, *, sealed: bool = True) -> Commit:
    """Checks a commit file's seal and header, and finds its rounds.

    An audit reads a commit whose seal is broken all the same, to say which event was changed.
    """
    where = f"commit {number} (log/{file_name(number)})"
    body_end = data.rfind(b"\n", 0, -1) + 1
    seal = hashlib.sha256(memoryview(data)[:body_end]).hexdigest()
    stated = _SEAL_LINE.fullmatch(data, body_end)
    body_start = data.find(b"\n") + 1
    if sealed and (not stated or stated[1].decode() != seal):
        raise LogError(f"{where} {_damage(data, stated, seal)}")
    header = _header(where, data[:body_start])
    if header.number != number:
        raise LogError(f"{where} calls itself commit {header.number}. {RESTORE_HINT}")
    starts = [body_start]
    if len(header.rounds) > 1:
        starts += [match.start() + 1 for match in _ROUND_OPENED.finditer(data, body_start)]
        if len(starts) != len(header.rounds):
            raise LogError(f"{where} lists {len(header.rounds)} rounds, and holds {len(starts)}.")
    bounds = zip(starts, [*starts[1:], body_end], strict=True)
    return Commit(header, seal, tuple(Span(a, b, data.count(b"\n", a, b)) for a, b in bounds))


def _header(where: str, line: bytes) -> Header:
    try:
        found = msgspec.json.decode(line, type=_AnyFormat).format
        if found != FORMAT:
            raise NewerPitbookError(
                f"{where} has format {found}, and this Pitbook reads format {FORMAT}. "
                "It was written by a newer Pitbook: please upgrade."
            )
        return msgspec.json.decode(line, type=Header)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise LogError(f"{where} has no valid first line: {error}. {RESTORE_HINT}") from error


def _damage(data: bytes, stated: re.Match[bytes] | None, seal: str) -> str:
    if data.endswith(b"}\r\n"):
        return (
            "has Windows line ends (CRLF), which break its seal. Git or an editor has changed "
            "them. Get the files again with `git clone -c core.autocrlf=false`, and keep the "
            "campaign's .gitattributes, or convert them back to LF."
        )
    if not stated:
        return f"does not end in a seal: it was cut short or damaged. {RESTORE_HINT}"
    return (
        f"was changed after it was sealed: expected the hash {stated[1].decode()}, "
        f"found {seal}. {RESTORE_HINT}"
    )
