"""A campaign's folder, and the lock that its writers share."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from events.errors import PitbookError
from ledger.store import disk

LOCK_WAIT_SECONDS = 30
POST_SETTINGS = "post.toml"
_GIT_FILES = {
    ".gitignore": ("/private/", "/cache/"),
    ".gitattributes": ("/log/** -text",),
}


@dataclass(frozen=True)
class Folder:
    root: Path

    @property
    def log(self) -> Path:
        return self.root / "log"

    @property
    def private(self) -> Path:
        return self.root / "private"

    @property
    def cache(self) -> Path:
        return self.root / "cache"

    @property
    def post_settings(self) -> Path:
        return self.private / POST_SETTINGS

    def lay_out(self) -> None:
        # Git must be told to keep out before there is anything secret.
        disk.make_folder(self.root)
        for name, wanted in _GIT_FILES.items():
            path = self.root / name
            present = path.read_bytes() if path.exists() else b""
            missing = [
                line.encode() for line in wanted if line.encode() not in present.splitlines()
            ]
            if missing:
                disk.replace_file(path, b"\n".join([*present.splitlines(), *missing, b""]))
        disk.make_folder(self.private, 0o700)
        disk.make_folder(self.log)

    def require_outside(self, path: Path) -> None:
        """For what Pitbook writes on request: log/ is handed to players, and the rest is ours."""
        for inside in (self.log, self.private, self.cache):
            if path.resolve().is_relative_to(inside.resolve()):
                raise PitbookError(f"{path} must not lie in {inside}. Choose another place.")

    def require_private(self) -> None:
        if not self.private.is_dir():
            raise PitbookError(
                f"{self.private} is missing: this copy of the campaign can be read, not played."
            ).remedied_by("private_folder")

    @contextmanager
    def locked(self) -> Iterator[None]:
        import filelock  # It is slow to import, and readers need no lock.

        self.require_private()
        try:
            with filelock.FileLock(self.private / "lock", timeout=LOCK_WAIT_SECONDS):
                disk.sweep(self.private)
                disk.sweep(self.log)
                yield
        except filelock.Timeout as error:
            raise PitbookError(
                "Another pitbook command is writing to this campaign. Try again when it is done."
            ) from error


@contextmanager
def writing(folder: Folder) -> Iterator[None]:
    """Turns a failing disk into a message that says what to do."""
    try:
        yield
    except OSError as error:
        raise PitbookError(
            f"Cannot write to {folder.root}: {error.strerror or error}. Nothing is half stored."
        ).remedied_by("disk") from error
