"""Unpacks files from an archive that somebody else may have made."""

from typing import TYPE_CHECKING

from projections.core.wording.errors import error_for

if TYPE_CHECKING:
    from zipfile import ZipFile, ZipInfo

MAX_FILE_BYTES = 500_000_000
# A log packs to about a fifteenth of its size. A file that packs far better is refused, unless it
# is no larger than a mail can be.
_MOST_TIMES_PACKED_SIZE = 100
_BYTES_ALWAYS_ALLOWED = 50_000_000
_MEGABYTE = 1_000_000


def require_sizes(members: "list[ZipInfo]", most_bytes: int, place: object) -> None:
    """Refuses an archive if one of these files would unpack to too much, or all of them would.

    `most_bytes` is the limit for all together. `place` is what the message calls the archive.
    """
    for member in members:
        plausible_size = max(_BYTES_ALWAYS_ALLOWED, _MOST_TIMES_PACKED_SIZE * member.compress_size)
        if member.file_size > min(plausible_size, MAX_FILE_BYTES):
            raise error_for(
                "store.member_too_large",
                place=place,
                file=member.filename,
                megabytes=member.file_size // _MEGABYTE,
                times=_MOST_TIMES_PACKED_SIZE,
                limit=MAX_FILE_BYTES // _MEGABYTE,
            )
    if sum(member.file_size for member in members) > most_bytes:
        raise error_for("store.archive_too_large", place=place, limit=most_bytes // _MEGABYTE)


def unzipped(archive: "ZipFile", member: "ZipInfo") -> bytes:
    """Unpacks one file, but no further than the size that the archive states for it.

    A forged archive can state a small size for a huge file. A plain `read()` would unpack all of
    that into memory.
    """
    with archive.open(member) as file:
        # Asking for one more byte reaches the file's end, where its checksum is checked.
        return file.read(member.file_size + 1)
