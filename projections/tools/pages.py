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

AUDIT_PATH = "audit.html"
SQL_PATH = "sql.html"
COMMON_SCRIPT = Path(__file__).with_name("common.js")
_WORKER = Path(__file__).with_name("worker.js")


def menu(say: Wording) -> list[Span]:
    """Returns the links to the two pages, for the site's menu."""
    return [Span(say("tools.audit.title"), AUDIT_PATH), Span(say("tools.sql.title"), SQL_PATH)]


def _page_scripts() -> list[Path]:
    return sorted(path for path in Path(__file__).parent.glob("*.js") if path != _WORKER)


@cache
def _scripts_folder() -> str:
    """Returns a folder named for the scripts' content, so that no new page runs an old script."""
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in _page_scripts()))
    return f"tools/scripts-{digest.hexdigest()[:12]}"


def scripts() -> Iterator[SiteFile]:
    """Yields the scripts that a site needs for the two pages."""
    yield SiteFile(f"tools/{_WORKER.name}", _WORKER.read_bytes)
    for path in _page_scripts():
        yield SiteFile(f"{_scripts_folder()}/{path.name}", path.read_bytes)


def live_words(say: Wording, *areas: str) -> dict[str, str]:
    """Returns the sentences of these areas for a script, each by the last part of its key.

    A script can fill in only plain {fields}.
    """
    words = {}
    for area in ("tools.live", *areas):
        file_name = area.partition(".")[0]
        for key in catalogue(say.folders, file_name):
            if key.startswith(f"{area}."):
                words[key.rpartition(".")[2]] = say.template(key)
    return words


def _page(tool: str, name: str, data: dict[str, Any], say: Wording) -> Page:
    common = {"words": live_words(say, f"tools.{tool}.live"), "scripts": _scripts_folder()}
    widget = Widget(f"tools/{tool}.html", data | common)
    return Page(say(f"tools.{tool}.title"), text(name), [widget], confined=True)


def audit_page(name: str, say: Wording) -> Page:
    """Returns the audit page. It says nothing of the log, so an old copy of it does no harm."""
    return _page("audit", name, {}, say)


def sql_page(
    name: str, questions: Mapping[str, str], schema: Table, hints: str, say: Wording
) -> Page:
    """Returns the SQL page. Each of the ready-made `questions` has its title in a first comment."""
    views = [
        {"name": view, "rows": [row[1:] for row in rows]}
        for view, rows in groupby(schema.rows, lambda row: row[0])
    ]
    titled_queries = [
        (query.splitlines()[0].removeprefix("-- "), query) for query in questions.values()
    ]
    csv = {"converted": CONVERTED.pattern, "rounds": sorted(ROUND_COLUMNS)}
    data = {"questions": titled_queries, "views": views, "hints": hints, "csv": csv}
    return _page("sql", name, data, say)
