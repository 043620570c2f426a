"""What `publish --tools` adds to a site, beside the engines."""

import tempfile
from contextlib import closing
from functools import partial
from pathlib import Path

from ledger.core.history import History
from ledger.output.bytecode import compiled
from ledger.output.database import Warehouse
from ledger.output.engines import PYODIDE, compressed
from ledger.output.zipping import zipped
from ledger.store.cache import SOURCE_ROOT, hash_of_sources, sources
from projections.core.fold import S
from projections.core.wording import Wording
from projections.render.document import Page, Site, SiteFile
from projections.tools import pages
from projections.warehouse.portable import write_portable
from projections.warehouse.schema import HINTS, Schema

_PROGRAM = tuple(
    f"{package}/**/*.{suffix}"
    for package in ("events", "ledger", "projections")
    for suffix in ("py", "toml")
)


def with_tools(site: Site, history: History[S], say: Wording) -> Site:
    seal = history.log.commits[-1].seal
    files = [
        *pages.scripts(),
        SiteFile("tools/pitbook.zip", _program, hash_of_sources(*_PROGRAM)),
        SiteFile("tools/database.gzip", partial(_database, history), seal),
        SiteFile(pages.SQL_PATH, partial(_sql_page, site.name, history, say), seal),
        SiteFile(pages.AUDIT_PATH, partial(pages.audit_page, site.name, say)),
    ]
    return site._replace(
        menu=[*site.menu, *pages.menu(say)], files=[*site.files, *files], has_tools=True
    )


def _program() -> bytes:
    paths = sources(*_PROGRAM)
    source = zipped((path.relative_to(SOURCE_ROOT).as_posix(), path.read_bytes()) for path in paths)
    return compiled(PYODIDE, source)


def _database(history: History[S]) -> bytes:
    with closing(Warehouse(history)) as warehouse, tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "campaign.duckdb"
        warehouse.use(lambda database: write_portable(database.path, path))
        return compressed(path.read_bytes())


def _sql_page(name: str, history: History[S], say: Wording) -> Page:
    schema = Schema(history.game.sql)
    with closing(Warehouse(history)) as warehouse:
        described = warehouse.use(lambda database: database.query(schema.describing_query))
    hints = HINTS.read_text(encoding="utf-8")
    return pages.sql_page(name, schema.questions(), described, hints, say)
