"""The engines of the site's tools, as its files. A new version needs a new hash beside it."""

import gzip
import io
import json
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from functools import cached_property, partial

from ledger.output.bytecode import compiled
from ledger.output.packages import Package, archive_of
from ledger.output.zipping import zipped
from projections.render.document import SiteFile

PYODIDE = Package(
    "npm", "pyodide", "314.0.8", "MPL-2.0",
    "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb",
)  # fmt: skip
_DUCKDB = Package(
    "npm", "@duckdb/duckdb-wasm", "1.32.0", "MIT",
    "13c29d80888b795cb493b281685d3d3e1738db2fad50d419e2884c6585789722",
)  # fmt: skip
_ARROW = Package(
    "npm", "apache-arrow", "17.0.0", "Apache-2.0",
    "3517f9ef256e9e5bf819f92652028545131660784c68818604e9025ec643b317",
)  # fmt: skip
_CHARTS = Package(
    "npm", "chart.js", "4.6.4", "MIT",
    "a04f842bfea01c4823062901f3ce7f7cb707cc2e8f54dce35061fe607ee15aa5",
)  # fmt: skip
# What reading a log and a sheet needs, in the versions of constraints.txt.
WHEELS = (
    Package(
        "pip", "msgspec", "0.23.0", "BSD-3-Clause",
        "1836f50ad87e7c56600b648a1b75c3bbcce62835cb1f489435fc5fee8d068831",
    ),
    Package(
        "pip", "chardet", "7.7.0", "0BSD",
        "11cf9b719ea3675a2a7d8a3071bbe4d7ea24b26bfe39a51588d515ddd05cacad",
    ),
    Package(
        "pip", "ftfy", "6.3.1", "Apache-2.0",
        "7c70eb532015cd2f9adb53f101fb6c7945988d023a085d127d1573dc49dd0083",
    ),
    Package(
        "pip", "wcwidth", "0.9.6", "MIT",
        "a1e564ff7fc57c735e8d798048c2be7ccad6f6e8caa5e2e44979ec56b98aa85c",
    ),
    Package(
        "pip", "email-validator", "2.4.0", "Unlicense",
        "4454e41c4e1c6b6caee34a1dc71d5e736791562be8fd179b02e298f796522684",
    ),
    Package(
        "pip", "idna", "3.22", "BSD-3-Clause",
        "31a31af1332d71003834bba75d6ace36b5c68932a27e803d745d3fb0e78988e4",
    ),
    Package(
        "pip", "webencodings", "0.6.1", "BSD-3-Clause",
        "7fab6269c8bf237c657876b52058ccb182e861518d1c695c1a9aaa8c1c105d5b",
    ),
)  # fmt: skip
# What the tools import on every visit, and is therefore compiled. Any other module works too.
_STANDARD_IMPORTS = (
    "datetime", "difflib", "hashlib", "html.parser", "importlib.resources", "pickle", "secrets",
    "statistics", "tomllib", "uuid",
)  # fmt: skip
_WHEEL_IMPORTS = ("msgspec", "chardet", "ftfy.bad_codecs")
PACKAGES = (PYODIDE, _DUCKDB, _ARROW, _CHARTS, *WHEELS)


def compressed(data: bytes) -> bytes:
    """For a .gzip file. Many hosts compress nothing, and some unpack what is called .gz."""
    return gzip.compress(data, 6, mtime=0)


def _pin(*packages: Package) -> str:
    return "-".join(package.sha256[:8] for package in packages)


class Engines:
    """Each lies in a folder named for its version, so that no browser mixes two."""

    @cached_property
    def _archives(self) -> dict[Package, bytes]:
        return {package: archive_of(package) for package in PACKAGES}

    def fetch(self) -> None:
        _ = self._archives

    def _member(self, package: Package, name: str) -> bytes:
        with tarfile.open(fileobj=io.BytesIO(self._archives[package])) as archive:
            member = next(own for own in archive if own.name == f"package/{name}")
            return (archive.extractfile(member) or io.BytesIO()).read()

    def _compressed(self, package: Package, name: str) -> bytes:
        return compressed(self._member(package, name))

    def _libraries(self) -> bytes:
        wheels = (zipfile.ZipFile(io.BytesIO(self._archives[wheel])) for wheel in WHEELS)
        source = zipped((name, wheel.read(name)) for wheel in wheels for name in wheel.namelist())
        return compiled(PYODIDE, source, _WHEEL_IMPORTS)

    def _standard_library(self) -> bytes:
        return compiled(PYODIDE, self._member(PYODIDE, "python_stdlib.zip"), _STANDARD_IMPORTS)

    def _duckdb(self) -> bytes:
        """Its module, given the one that it imports, as a plain script."""
        return b"\n".join(
            (
                self._member(_ARROW, "Arrow.es2015.min.js"),
                b";var duckdb = (function (module, require) {",
                self._member(_DUCKDB, "dist/duckdb-browser.cjs"),
                b"return module.exports; })({}, () => Arrow);",
            )
        )

    def _licences(self) -> bytes:
        listed = "".join(f"{package} ({package.licence})\n" for package in PACKAGES)
        note = "These are the work of their own authors, who publish their sources.\n\n"
        texts = (self._member(_ARROW, "LICENSE.txt"), self._member(_CHARTS, "LICENSE.md"))
        return b"\n\n".join(((note + listed).encode(), *texts))

    def files(self) -> Iterator[SiteFile]:
        python, sql = f"python-{_pin(PYODIDE)}", f"sql-{_pin(_DUCKDB, _ARROW, _CHARTS)}"
        folders = {"python": f"{python}/", "sql": f"{sql}/"}
        # Not every host knows that .mjs is a script.
        makers: dict[str, Callable[[], bytes]] = {
            f"{python}/pyodide.js": partial(self._member, PYODIDE, "pyodide.mjs"),
            f"{python}/pyodide.asm.js": partial(self._member, PYODIDE, "pyodide.asm.mjs"),
            f"{python}/lock.json": partial(self._member, PYODIDE, "pyodide-lock.json"),
            f"{python}/stdlib.zip": self._standard_library,
            f"{python}/engine.gzip": partial(self._compressed, PYODIDE, "pyodide.asm.wasm"),
            f"{python}/libraries.zip": self._libraries,
            f"{sql}/duckdb.js": self._duckdb,
            f"{sql}/worker.js": partial(self._member, _DUCKDB, "dist/duckdb-browser-eh.worker.js"),
            f"{sql}/engine.gzip": partial(self._compressed, _DUCKDB, "dist/duckdb-eh.wasm"),
            f"{sql}/chart.js": partial(self._member, _CHARTS, "dist/chart.umd.min.js"),
            "engines.json": json.dumps(folders).encode,
            "licences.txt": self._licences,
        }
        key = f"{_pin(*PACKAGES)} compiled for {_STANDARD_IMPORTS} {_WHEEL_IMPORTS}"
        return (SiteFile(f"tools/{name}", make, key) for name, make in makers.items())
