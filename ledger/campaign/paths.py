"""The paths that a caller gives, as the data that an operation takes."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from ledger.files.given import GivenFile, read_file

if TYPE_CHECKING:
    from ledger.mail.submission import Submissions

PathLike = str | os.PathLike[str]


def optional_file(path: PathLike | None) -> GivenFile | None:
    return None if path is None else read_file(Path(path))


def submissions(paths: Iterable[PathLike]) -> "Submissions":
    from ledger.mail.mailboxes import submissions_in

    return submissions_in([Path(path) for path in paths])


def several(paths: Iterable[PathLike]) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | os.PathLike) else [Path(p) for p in paths]
