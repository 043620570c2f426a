"""Files, folders and mailboxes, taken apart into single texts and mails."""

import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ledger.files.faults import RefusalError
from ledger.files.text import printable, read_bytes, read_text

if TYPE_CHECKING:
    from ledger.mail.reading import Mail

MAX_MBOX_BYTES = 500_000_000
MAX_MAILS = 20_000
# What file managers and editors leave in folders.
_CLUTTER = ("thumbs.db", "desktop.ini")
_MBOX = re.compile(rb"From [^\r\n]*\r?\n[\w-]+:")
_HEADERS = re.compile(rb"(?:\xef\xbb\xbf)?(?:[\w-]+:[^\r\n]*\r?\n(?:[ \t][^\r\n]*\r?\n)*)+")
_MAIL_FIELD = re.compile(rb"(?im)^(?:received|return-path|message-id|mime-version|content-type):")
_FROM_AND_DATE = re.compile(rb"(?ims)(?=.*^from:[^\n]*@)(?=.*^date:)")
_HTML = re.compile(r"\s*<(?:!doctype html|html)\b", re.IGNORECASE)


class Item(NamedTuple):
    """A text file or a mail. In a folder, its place among the others means nothing."""

    source: str
    content: "str | Mail"
    in_folder: bool
    # Of a text file: changes whenever the file is saved again.
    stamp: str = ""


def open_post(paths: Sequence[Path]) -> Iterator[Item | RefusalError]:
    seen: set[Path] = set()
    for given in paths:
        files = _files_in(given) if given.is_dir() else [given]
        if not files:
            yield RefusalError(given, "empty_folder")
        for path in files:
            if (resolved := path.resolve()) not in seen:
                seen.add(resolved)
                try:
                    yield from _items_in(path, in_folder=path != given)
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


def _items_in(path: Path, *, in_folder: bool) -> Iterator[Item | RefusalError]:
    source = printable(str(path))
    # A pipe can be read only once, so it is taken to be text.
    start = _start_of(path) if path.is_file() else b""
    if _MBOX.match(start):
        yield from _mails_in_mbox(path, source)
    elif path.suffix.lower() == ".eml" or _looks_like_mail(start):
        from ledger.mail.reading import MAX_MAIL_BYTES, read_mail

        yield Item(source, read_mail(read_bytes(path, MAX_MAIL_BYTES), source), in_folder)
    elif _HTML.match(text := read_text(path)):
        from ledger.mail.reading import text_of_html

        yield Item(source, text_of_html(text, source), in_folder)
    else:
        yield Item(
            source, text, in_folder, f"{printable(str(path.resolve()))} {path.stat().st_mtime_ns}"
        )


def _start_of(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(65536)
    except OSError as error:
        raise RefusalError(path, "cannot_read", cause=error.strerror or str(error)) from error


def _looks_like_mail(start: bytes) -> bool:
    headers = _HEADERS.match(start)
    return bool(headers and (_MAIL_FIELD.search(headers[0]) or _FROM_AND_DATE.match(headers[0])))


def _mails_in_mbox(path: Path, source: str) -> Iterator[Item | RefusalError]:
    import mailbox

    from ledger.mail.reading import MAX_MAIL_BYTES, read_mail

    if path.stat().st_size > MAX_MBOX_BYTES:
        raise RefusalError(path, "too_large", megabytes=MAX_MBOX_BYTES // 1_000_000)
    with closing(mailbox.mbox(path, create=False)) as box:
        if len(box) > MAX_MAILS:
            raise RefusalError(path, "too_many_mails", limit=MAX_MAILS)
        for number, key in enumerate(box.iterkeys(), 1):
            name = f"{source}#{number}"
            with closing(box.get_file(key)) as file:
                raw = re.sub(rb"(?m)^>(>*From )", rb"\1", file.read(MAX_MAIL_BYTES + 1))
            try:
                yield Item(name, read_mail(raw, name), in_folder=True)
            except RefusalError as refusal:
                yield refusal
