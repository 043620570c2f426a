"""Compiles Python for the site's tools, which a browser would otherwise do on every visit.

Only the Python that will run the code can compile it, so Pyodide does that here, under Node.js.
"""

import hashlib
import io
import subprocess
import tarfile
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ledger.output import packages
from ledger.output.packages import FetchError, Package, archive_of
from ledger.store import disk

COMPILER = Path(__file__).with_name("compile.js")
_PATIENCE_SECONDS = 300
_MOST_KEPT = 10


def compiled(pyodide: Package, archive: bytes, only_for: Sequence[str] = ()) -> bytes:
    """Gives a ZIP file of modules with bytecode in place of their source.

    With `only_for`, it compiles only what Python's start and those modules import, since bytecode
    is the larger download. Where Node.js cannot run Pyodide, the source is given back.
    """
    facts = f"{pyodide.sha256} {only_for}".encode() + COMPILER.read_bytes() + archive
    kept = packages.cache_folder() / "bytecode" / hashlib.sha256(facts).hexdigest()
    with suppress(OSError):
        return kept.read_bytes()
    try:
        result = _compile(archive_of(pyodide), archive, only_for)
    except (FetchError, OSError, subprocess.SubprocessError):
        return archive
    with suppress(OSError):
        _keep(kept, result)
    return result


def _compile(pyodide: bytes, archive: bytes, only_for: Sequence[str]) -> bytes:
    with tempfile.TemporaryDirectory(prefix="pitbook-") as name:
        scratch = Path(name)
        unpack(pyodide, scratch)
        (scratch / "compile.mjs").write_bytes(COMPILER.read_bytes())
        (scratch / "source.zip").write_bytes(archive)
        command = [*packages.node(), "compile.mjs", *only_for]
        subprocess.run(
            command, cwd=scratch, capture_output=True, timeout=_PATIENCE_SECONDS, check=True
        )
        return (scratch / "compiled.zip").read_bytes()


def unpack(pyodide: bytes, folder: Path) -> None:
    """Writes the files of Pyodide's package, which has no subfolders, into a folder."""
    with tarfile.open(fileobj=io.BytesIO(pyodide)) as package:
        for member in package:
            if content := package.extractfile(member):
                (folder / Path(member.name).name).write_bytes(content.read())


def _keep(path: Path, data: bytes) -> None:
    """Every version of Pitbook adds a file, so the oldest go."""
    disk.make_folder(path.parent)
    disk.replace_file(path, data, durable=False)
    newest_first = sorted(path.parent.iterdir(), key=lambda own: -own.stat().st_mtime)
    for old in newest_first[_MOST_KEPT:]:
        old.unlink()
