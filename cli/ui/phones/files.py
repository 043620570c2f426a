"""The scripts and stylesheets that a phone may load. It can ask for no other file."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from projections.render.html import STYLESHEET
from projections.replay import reveal

_OWN = Path(__file__).with_name("static")
_OF_THE_PAGE = Path(__file__).parents[1] / "static"


def _readers(folder: Path, *names: str) -> dict[str, Callable[[], str]]:
    return {name: partial((folder / name).read_text, encoding="utf-8") for name in names}


# By a file's name, the function that returns its text. Stylesheets are loaded in this order.
FILES: dict[str, Callable[[], str]] = {
    **_readers(STYLESHEET.parent, STYLESHEET.name),
    **_readers(_OF_THE_PAGE, "order_pad.css", "order_pad.js", "order_board.js"),
    "reveal.css": reveal.stylesheet,
    "reveal.js": reveal.script,
    **_readers(_OWN, "phone.css", "phone.js", "connection.js", "keeping.js", "reveals.js"),
}
