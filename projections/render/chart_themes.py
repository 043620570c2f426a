"""Fits the SVG that matplotlib writes to the page that shows it: its colours, font and ids."""

import re
from typing import NamedTuple

# A chart is drawn in these stand-ins, which each medium replaces by its own colours.
INK = "#010101"
GRID = "#020202"
PAPER = "#fdfdfd"
LINE_CLASS_PREFIX = "line-"

_METADATA_OR_STYLE = re.compile(r"<metadata>.*?</metadata>|<style.*?</style>", re.DOTALL)
_TAG = re.compile(r"<[^>]+>")
_FONT_FAMILY = re.compile(r'font-family: [^;"]*')
_GROUP_WITH_ID = re.compile(r'<g id="[^"]*"')
# An id follows each of these: where it is given, and where it is referred to.
_BEFORE_AN_ID = re.compile(r'(\bid="|href="#|url\(#)')


class _Theme(NamedTuple):
    ink: str
    grid: str
    paper: str
    font: str


_THEMES = {
    "screen": _Theme("var(--ink)", "var(--rule)", "var(--paper)", "inherit"),
    "print": _Theme("#1b1a17", "#d9d4c7", "#ffffff", "'Libertinus Serif'"),
}


def themed(svg_file: str, medium: str, name: str) -> str:
    """Turns an SVG file from matplotlib into an `svg` element for "screen" or "print".

    The element gets that medium's colours and font, and its ids start with `name`. Only tags are
    changed. The text of a label cannot be mistaken for a tag, since matplotlib escapes it.
    """
    theme = _THEMES[medium]

    def themed_tag(match: re.Match[str]) -> str:
        tag = match[0].replace(INK, theme.ink).replace(GRID, theme.grid).replace(PAPER, theme.paper)
        tag = _FONT_FAMILY.sub(f"font-family: {theme.font}", tag)
        # Matplotlib cannot write a class, so a line's groups carry theirs as an id. Those ids are
        # turned into classes, and the ids of all other groups are dropped.
        tag = tag.replace(f'<g id="{LINE_CLASS_PREFIX}', f'<g class="{LINE_CLASS_PREFIX}')
        tag = _GROUP_WITH_ID.sub("<g", tag)
        return _BEFORE_AN_ID.sub(rf"\1{name}-", tag)

    element = svg_file[svg_file.index("<svg") :]
    return _TAG.sub(themed_tag, _METADATA_OR_STYLE.sub("", element))
