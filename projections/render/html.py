"""Pages as HTML. Autoescaping keeps players' text text."""

from functools import cache
from itertools import count
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from projections.render.charts import Chart, svg_of
from projections.render.document import Page, Site, Words

_FOLDER = Path(__file__).parent
STYLESHEET = _FOLDER / "templates" / "paper.css"


@cache
def _environment() -> Environment:
    return Environment(
        loader=FileSystemLoader([_FOLDER / "templates", _FOLDER.parent]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )


def html_of(page: Page, say: Words, site: Site | None = None, path: str = "") -> str:
    """Without a site, the page needs no other file, and has no links."""
    numbers = count(1)

    def chart(figure: Chart) -> Markup:
        return Markup(svg_of(figure, "screen", f"chart{next(numbers)}"))

    template = _environment().get_template("page.html")
    root = "../" * path.count("/") if site else None
    return template.render(page=page, say=say, site=site, path=path, root=root, chart=chart)
