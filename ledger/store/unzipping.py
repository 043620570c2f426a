"""Files from an archive that somebody else may have made."""

from typing import TYPE_CHECKING

from events.errors import PitbookError

if TYPE_CHECKING:
    from zipfile import ZipFile, ZipInfo

MAX_FILE_BYTES = 500_000_000
# A log packs to about a fifteenth. Only a file of a mail's size may be much emptier than that.
_MOST_PACKED, _SMALL = 100, 50_000_000


def require_sizes(members: "list[ZipInfo]", most_bytes: int, place: object) -> None:
    for member in members:
        limit = min(MAX_FILE_BYTES, max(_SMALL, _MOST_PACKED * member.compress_size))
        if member.file_size > limit:
            raise PitbookError(
                f"{place}: {member.filename} would unpack to {member.file_size // 10**6:,} MB. The "
                f"limit is {_MOST_PACKED} times its packed size, and {MAX_FILE_BYTES // 10**6} MB."
            )
    if sum(member.file_size for member in members) > most_bytes:
        most = f"{most_bytes // 10**6:,} MB"
        raise PitbookError(f"{place} would unpack to more than the limit of {most}.")


def unzipped(archive: "ZipFile", member: "ZipInfo") -> bytes:
    """Reading to the end would unpack all there is, whatever size the archive states."""
    with archive.open(member) as file:
        return file.read(member.file_size + 1)
