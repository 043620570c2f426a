"""The audit page and the SQL page. Their scripts do the rest."""

import hashlib
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any

from projections.core.report import Table
from projections.core.table_text import CONVERTED, ROUND_COLUMNS
from projections.core.wording import Wording, catalogue
from projections.render.document import Page, SiteFile, Span, Widget, text

AUDIT_PATH, SQL_PATH = "audit.html", "sql.html"
COMMON_SCRIPT = Path(__file__).with_name("common.js")
_WORKER = Path(__file__).with_name("worker.js")


def menu(say: Wording) -> list[Span]:
    return [Span(say("tools.audit.title"), AUDIT_PATH), Span(say("tools.sql.title"), SQL_PATH)]


def _page_scripts() -> list[Path]:
    return sorted(path for path in Path(__file__).parent.glob("*.js") if path != _WORKER)


@cache
def _scripts_folder() -> str:
    """It is named for its content, so that no browser runs an old script on a new page."""
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in _page_scripts()))
    return f"tools/scripts-{digest.hexdigest()[:12]}"


def scripts() -> Iterator[SiteFile]:
    yield SiteFile(f"tools/{_WORKER.name}", _WORKER.read_bytes)
    for path in _page_scripts():
        yield SiteFile(f"{_scripts_folder()}/{path.name}", path.read_bytes)


def live_words(say: Wording, *areas: str) -> dict[str, str]:
    """For a script, which knows only plain {fields}."""
    return {
        key.rpartition(".")[2]: say.template(key)
        for area in ("tools.live", *areas)
        for key in catalogue(say.folders, area.partition(".")[0])
        if key.startswith(f"{area}.")
    }


def _page(tool: str, name: str, data: dict[str, Any], say: Wording) -> Page:
    common = {"words": live_words(say, f"tools.{tool}.live"), "scripts": _scripts_folder()}
    widget = Widget(f"tools/{tool}.html", data | common)
    return Page(say(f"tools.{tool}.title"), text(name), [widget], confined=True)


def audit_page(name: str, say: Wording) -> Page:
    """It says nothing of the log, so a copy from a browser's cache is as good as a new one."""
    return _page("audit", name, {}, say)


def sql_page(
    name: str, questions: Mapping[str, str], schema: Table, hints: str, say: Wording
) -> Page:
    views = [
        {"name": view, "rows": [row[1:] for row in rows]}
        for view, rows in groupby(schema.rows, lambda row: row[0])
    ]
    titled = [(query.splitlines()[0].removeprefix("-- "), query) for query in questions.values()]
    csv = {"converted": CONVERTED.pattern, "rounds": sorted(ROUND_COLUMNS)}
    data = {"questions": titled, "views": views, "hints": hints, "csv": csv}
    return _page("sql", name, data, say)
