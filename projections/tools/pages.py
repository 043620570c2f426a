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
    """Returns the links to the audit page and the SQL page, for the site's menu."""
    return [Span(say("tools.audit.title"), AUDIT_PATH), Span(say("tools.sql.title"), SQL_PATH)]


def _page_scripts() -> list[Path]:
    """Returns the scripts that the pages load themselves, which are all but the web worker."""
    return sorted(path for path in Path(__file__).parent.glob("*.js") if path != _WORKER)


@cache
def _scripts_folder() -> str:
    """Returns the site's folder for the pages' scripts.

    Its name has a hash of the scripts, so that no new page runs an old script from a cache.
    """
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in _page_scripts()))
    return f"tools/scripts-{digest.hexdigest()[:12]}"


def scripts() -> Iterator[SiteFile]:
    """Yields the scripts that a site needs for the audit page and the SQL page."""
    yield SiteFile(f"tools/{_WORKER.name}", _WORKER.read_bytes)
    for path in _page_scripts():
        yield SiteFile(f"{_scripts_folder()}/{path.name}", path.read_bytes)


def live_words(say: Wording, *areas: str) -> dict[str, str]:
    """Returns the `script_words` of these areas, and those that every tool needs."""
    return script_words(say, "tools.live", *areas)


def script_words(say: Wording, *areas: str) -> dict[str, str]:
    """Returns the templates that a page's script fills in, each by the last part of its key.

    They are those whose keys start with one of the `areas`. A script can fill in only plain
    {fields}, without formats.
    """
    words = {}
    for area in areas:
        file_name = area.partition(".")[0]
        for key in catalogue(say.folders, file_name):
            if key.startswith(f"{area}."):
                words[key.rpartition(".")[2]] = say.template(key)
    return words


def _page(tool: str, site_name: str, data: dict[str, Any], say: Wording) -> Page:
    """Makes the page of the tool "audit" or "sql". `data` is handed to its template."""
    common = {"words": live_words(say, f"tools.{tool}.live"), "scripts": _scripts_folder()}
    widget = Widget(f"tools/{tool}.html", data | common)
    return Page(say(f"tools.{tool}.title"), text(site_name), [widget], confined=True)


def audit_page(site_name: str, say: Wording) -> Page:
    """Returns the audit page. It holds no data from the log, so a stale copy still works."""
    return _page("audit", site_name, {}, say)


def sql_page(
    site_name: str, questions: Mapping[str, Any], schema: Table, hints: str, say: Wording
) -> Page:
    """Returns the page on which a visitor runs SQL queries.

    `questions` has the ready-made questions, and the words for their answers. The rows of `schema`
    describe the views, and each starts with its view's name. `hints` is the SQL that finds likely
    mistakes in a query.
    """
    views = [
        {"name": view, "rows": [row[1:] for row in rows]}
        for view, rows in groupby(schema.rows, lambda row: row[0])
    ]
    titled_queries = [(question["title"], question["query"]) for question in questions["questions"]]
    # An English page shows the columns' own names, which a visitor can use in his next query.
    ready_made = None if say.lang == "en" else questions
    # With these, the page's CSV guards the same cells as `as_spreadsheet` does.
    csv = {"converted": CONVERTED.pattern, "rounds": sorted(ROUND_COLUMNS)}
    data = {
        "questions": titled_queries,
        "views": views,
        "hints": hints,
        "csv": csv,
        "ready_made": ready_made,
    }
    return _page("sql", site_name, data, say)
