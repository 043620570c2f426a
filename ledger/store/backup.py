"""A whole campaign in one ZIP file, and back."""

import io
import re
import shutil
import zipfile
import zlib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from events.errors import PitbookError
from ledger.store import disk, standing
from ledger.store.cache import NO_CACHE
from ledger.store.commits import file_name
from ledger.store.folder import Folder, writing
from ledger.store.log import Log, is_commit_name
from ledger.store.private import Private, encoded
from ledger.store.source import LogFolder
from ledger.store.unzipping import require_sizes, unzipped

MAX_UNPACKED_BYTES = 2_000_000_000
# It holds the last commit's seal, so that a backup that lacks commits is noticed.
_MARK = "pitbook-backup.txt"
_PRIVATE_NAME = re.compile(r"private(?:/[A-Za-z0-9_][A-Za-z0-9_.-]*){1,3}")
_OF_THIS_COPY = re.compile(r"private/(?:cache/.*|lock|post/lock|post/last-pass\.json)")
BROKEN_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, KeyError, ValueError)


class Backup(NamedTuple):
    """A backup that is to be read, on disk or in memory."""

    name: str
    source: Path | BinaryIO

    @classmethod
    def at(cls, path: Path) -> "Backup":
        if not path.is_file():
            raise PitbookError(f"There is no file {path}.")
        return cls(str(path), path)


def _checked_log(folder: Folder) -> Log:
    log = Log(LogFolder(folder), NO_CACHE)
    log.refresh()
    return log


def back_up(folder: Folder, target: Path) -> None:
    with writing(folder), folder.locked():
        packed = packed_campaign(folder, target, "restored", {})
    write_backup(target, packed)


def packed_campaign(
    folder: Folder, target: Path, kind: standing.Kind, replaced: Mapping[str, bytes]
) -> bytes:
    """Packs a backup that may be written to `target`. The caller holds the writers' lock.

    Whoever unpacks it has a copy of that `kind`. `replaced` has other bytes for files of private/.
    """
    folder.require_outside(target)
    log = _checked_log(folder)
    if target.exists() and _seal_of(target) not in {commit.seal for commit in log.commits}:
        raise PitbookError(
            f"{target} exists, and is no earlier backup of this campaign. Choose another name."
        )
    mark = encoded([standing.Standing(kind, len(log.commits))])
    written = {f"private/{name}": data for name, data in {**replaced, standing.FILE: mark}.items()}
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        archive.writestr(_MARK, f"{log.commits[-1].seal}\n")
        commit_files = (folder.log / file_name(commit.number) for commit in log.commits)
        for path in (*commit_files, *sorted(folder.private.rglob("*"))):
            name = path.relative_to(folder.root).as_posix()
            is_left_out = name in written or _OF_THIS_COPY.fullmatch(name)
            if path.is_file() and _belongs_in_backup(name) and not is_left_out:
                archive.write(path, name)
        for name, data in written.items():
            archive.writestr(name, data)
    return packed.getvalue()


def write_backup(target: Path, packed: bytes) -> None:
    try:
        disk.replace_file(target, packed, disk.OWNER_ONLY)
    except OSError as error:
        raise PitbookError(f"Cannot write {target}: {error.strerror}.") from error


def _belongs_in_backup(name: str) -> bool:
    in_log = name.startswith("log/") and is_commit_name(name.removeprefix("log/"))
    return in_log or _PRIVATE_NAME.fullmatch(name) is not None


def _seal_of(backup: Path | BinaryIO) -> str | None:
    """Returns the last seal that a backup names, or None if it is no backup."""
    with (
        suppress(OSError, *BROKEN_ZIP),
        zipfile.ZipFile(backup) as zipped,
        zipped.open(_MARK) as mark,
    ):
        return mark.read(100).decode().strip()
    return None


def restore(backup: Backup, folder: Folder) -> None:
    """Unpacks and checks under a temporary name inside the folder. log/ gets its name last."""
    if (seal := _seal_of(backup.source)) is None:
        raise PitbookError(
            f"{backup.name} is not a backup made by `pitbook backup`, or is damaged."
        )
    root = folder.root
    was_there = root.exists()
    if was_there and (not root.is_dir() or any(root.iterdir())):
        raise PitbookError(
            f"{root} is not empty. Restore into a new folder: nothing is overwritten."
        )
    draft = Folder(disk.temporary_name(root))
    with writing(folder):
        try:
            draft.lay_out()
            _unpack(backup, draft)
            commits = _checked_log(draft).commits
            if [commit.seal for commit in commits[-1:]] != [seal]:
                raise PitbookError(f"{backup.name} is damaged: its log is incomplete.")
            private = Private(draft.private)
            # The backups of earlier releases do not say that they are one.
            if not standing.standing_of(private):
                standing.set_standing(private, standing.Standing("restored", len(commits)))
            for path in sorted(draft.root.iterdir(), key=lambda path: path == draft.log):
                path.rename(root / path.name)
                disk.sync_folder(root)
        finally:
            shutil.rmtree(draft.root, ignore_errors=True)
            if not was_there:
                with suppress(OSError):
                    root.rmdir()


def _unpack(backup: Backup, folder: Folder) -> None:
    try:
        with zipfile.ZipFile(backup.source) as archive:
            members = [m for m in archive.infolist() if not m.is_dir() and m.filename != _MARK]
            if foreign := [
                member.filename for member in members if not _belongs_in_backup(member.filename)
            ]:
                raise PitbookError(f"{backup.name} holds {foreign[0]!r}, which no backup does.")
            require_sizes(members, MAX_UNPACKED_BYTES, backup.name)
            for member in members:
                path = folder.root / member.filename
                is_secret = member.filename.startswith("private/")
                disk.make_folder(path.parent, 0o700)
                disk.replace_file(
                    path, unzipped(archive, member), disk.OWNER_ONLY if is_secret else 0o666
                )
    except BROKEN_ZIP as error:
        raise PitbookError(f"{backup.name} is damaged: {error}.") from error
