"""The audit page and the SQL page. Their scripts do the rest."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from pathlib import Path
from typing import Any

from projections.core.report import Table
from projections.core.table_text import CONVERTED, ROUND_COLUMNS
from projections.core.wording import Wording, catalogue
from projections.render.document import Page, Site, SiteFile, Span, Widget, text

AUDIT_PATH, SQL_PATH = "audit.html", "sql.html"
COMMON_SCRIPT = Path(__file__).with_name("common.js")


def menu(say: Wording) -> list[Span]:
    return [Span(say("tools.audit.title"), AUDIT_PATH), Span(say("tools.sql.title"), SQL_PATH)]


def scripts() -> Iterator[SiteFile]:
    for path in sorted(Path(__file__).parent.glob("*.js")):
        yield SiteFile(f"tools/{path.name}", path.read_bytes)


def live_words(say: Wording, *areas: str) -> dict[str, str]:
    """For a script, which knows only plain {fields}."""
    return {
        key.rpartition(".")[2]: say.template(key)
        for area in ("tools.live", *areas)
        for key in catalogue(say.folders, area.partition(".")[0])
        if key.startswith(f"{area}.")
    }


def _page(tool: str, name: str, data: dict[str, Any], say: Wording) -> Page:
    widget = Widget(f"tools/{tool}.html", data | {"words": live_words(say, f"tools.{tool}.live")})
    return Page(say(f"tools.{tool}.title"), text(name), [widget], confined=True)


def audit_page(site: Site, say: Wording) -> Page:
    gazettes = [(file.path, *file.gazette) for file in site.files if file.gazette]
    return _page("audit", site.name, {"gazettes": gazettes}, say)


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
