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
_TIMEOUT_SECONDS = 300
_MOST_FILES_CACHED = 10


def compiled(pyodide: Package, archive: bytes, only_for: Sequence[str] = ()) -> bytes:
    """Returns a ZIP file of modules with bytecode in place of their source.

    With `only_for`, it compiles only what Python's start and those modules import, since bytecode
    is the larger download. Where Node.js cannot run Pyodide, it returns the archive as it is.
    """
    all_inputs = f"{pyodide.sha256} {only_for}".encode() + COMPILER.read_bytes() + archive
    cache_file = packages.cache_folder() / "bytecode" / hashlib.sha256(all_inputs).hexdigest()
    with suppress(OSError):
        return cache_file.read_bytes()
    try:
        compiled_archive = _run_compiler(archive_of(pyodide), archive, only_for)
    except (FetchError, OSError, subprocess.SubprocessError):
        return archive
    with suppress(OSError):
        _store_in_cache(cache_file, compiled_archive)
    return compiled_archive


def _run_compiler(pyodide: bytes, archive: bytes, only_for: Sequence[str]) -> bytes:
    """Runs compile.js in a temporary folder, and returns the ZIP file that it makes."""
    with tempfile.TemporaryDirectory(prefix="pitbook-") as name:
        scratch = Path(name)
        unpack(pyodide, scratch)
        (scratch / "compile.mjs").write_bytes(COMPILER.read_bytes())
        (scratch / "source.zip").write_bytes(archive)
        command = [*packages.node_command(), "compile.mjs", *only_for]
        subprocess.run(
            command, cwd=scratch, capture_output=True, timeout=_TIMEOUT_SECONDS, check=True
        )
        return (scratch / "compiled.zip").read_bytes()


def unpack(pyodide: bytes, folder: Path) -> None:
    """Writes the files of Pyodide's package, which has no subfolders, into a folder."""
    with tarfile.open(fileobj=io.BytesIO(pyodide)) as package:
        for member in package:
            if content := package.extractfile(member):
                (folder / Path(member.name).name).write_bytes(content.read())


def _store_in_cache(path: Path, data: bytes) -> None:
    """Writes the file, and removes the oldest beside it, since each version of Pitbook adds one."""
    disk.make_folder(path.parent)
    disk.replace_file(path, data, durable=False)
    newest_first = sorted(path.parent.iterdir(), key=lambda file: -file.stat().st_mtime)
    for old_file in newest_first[_MOST_FILES_CACHED:]:
        old_file.unlink()
