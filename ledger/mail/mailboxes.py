"""Files, folders and mailboxes, taken apart into submissions."""

import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from ledger.files.faults import RefusalError
from ledger.files.given import MAX_FILE_BYTES, GivenFile, read_file
from ledger.files.text import printable
from ledger.mail.submission import Submission

if TYPE_CHECKING:
    import mailbox

MAX_MBOX_BYTES = 500_000_000
MAX_MAILS = 20_000
# What file managers and editors leave in folders.
_CLUTTER = ("thumbs.db", "desktop.ini")
# Not every program escapes a line of text that begins with "From ".
_MBOX = re.compile(rb"From (?:[^\r\n]*\d:\d\d[^\r\n]*|\S*) ?\r?\n[\w-]+:")
# A Maildir's flags for trash and drafts. Windows has another sign for the colon.
_DISCARDED = re.compile(r"[:;!]2,[A-Z]*[DT][A-Za-z]*\Z")


def submissions_in(paths: Sequence[Path]) -> Iterator[Submission | RefusalError]:
    """What cannot be read is among them as a refusal, so that it stops nothing else."""
    seen: set[Path] = set()
    for given in paths:
        files = _files_in(given) if given.is_dir() else [given]
        if not files:
            yield RefusalError(given, "empty_folder")
        for path in files:
            if (resolved := path.resolve()) not in seen:
                seen.add(resolved)
                try:
                    yield from _submissions_in_file(path, in_folder=path != given)
                except RefusalError as refusal:
                    yield refusal


def _is_maildir(folder: Path) -> bool:
    return (folder / "cur").is_dir() and (folder / "new").is_dir()


def _files_in(folder: Path) -> list[Path]:
    files = []
    for path in sorted(folder.iterdir()):
        clutter = path.name.startswith((".", "~$")) or path.name.endswith("~")
        if clutter or path.name.lower() in _CLUTTER:
            continue
        # The rest of a Maildir is mail still being delivered, and the server's own files.
        if _is_maildir(folder) and path.name not in ("cur", "new"):
            continue
        if path.is_file():
            files.append(path)
        elif path.is_dir() and not path.is_symlink():
            files += _files_in(path)
    return files


def _submissions_in_file(path: Path, *, in_folder: bool) -> Iterator[Submission]:
    source, data = printable(str(path)), read_file(path).data
    # A pipe can be read only once, so it is no mailbox.
    if _MBOX.match(data) and path.is_file():
        yield from _mails_in_mbox(path, source)
    else:
        yield Submission(
            GivenFile(source, data),
            is_mail=path.suffix.lower() == ".eml",
            in_folder=in_folder,
            deleted=bool(_DISCARDED.search(path.name)),
            stamp=f"{printable(str(path.resolve()))} {path.stat().st_mtime_ns}",
        )


def _mails_in_mbox(path: Path, source: str) -> Iterator[Submission]:
    import mailbox

    if path.stat().st_size > MAX_MBOX_BYTES:
        raise RefusalError(path, "too_large", megabytes=MAX_MBOX_BYTES // 1_000_000)
    with closing(mailbox.mbox(path, create=False)) as box:
        if len(box) > MAX_MAILS:
            raise RefusalError(path, "too_many_mails", limit=MAX_MAILS)
        for number, raw in enumerate(_whole_mails(box), 1):
            yield Submission(GivenFile(f"{source}#{number}", raw), is_mail=True, in_folder=True)


def _whole_mails(box: "mailbox.mbox") -> Iterator[bytes]:
    pieces: list[bytes] = []
    for key in box.iterkeys():
        with closing(box.get_file(key, from_=True)) as file:
            piece = file.read(MAX_FILE_BYTES + 1000)
        if _MBOX.match(piece):
            yield from [b"\n".join(pieces)] * bool(pieces)
            pieces, piece = [], piece.partition(b"\n")[2]
        pieces.append(re.sub(rb"(?m)^>(>*From )", rb"\1", piece))
    yield b"\n".join(pieces)
