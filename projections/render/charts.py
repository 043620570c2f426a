"""What a line chart shows. `chart_drawing.py` draws it."""

from collections import Counter

from msgspec import Struct

# Mid-tones, which stand out on light and on dark paper. Neighbours are far apart in hue.
PALETTE = (
    *("#d7263d", "#1f77d0", "#2a9d4b", "#e88a00", "#8e5bd0", "#00a3a3", "#d6479b", "#8c6d31"),
    *("#7a9a01", "#5566e0", "#e4572e", "#6b7f8e", "#b5179e", "#0f8b6d", "#c2a000", "#3fa7e0"),
    *("#a8484f", "#4f7d3a", "#f07f9a", "#7d6b9e", "#c77d4f", "#3d7a99", "#59b87a", "#9c9478"),
)
# The kinds of stroke, by their names in CSS.
STROKES = ("solid", "dashed", "dotted", "double")

Point = tuple[float, float]


def colour_of(number: int) -> str:
    """Returns the colour with this number. After the last, the colours repeat."""
    return PALETTE[number % len(PALETTE)]


class Line(Struct):
    """One line of a chart.

    A ring marks each point whose x is in `mishaps`. A line that `breaks_off` ends in a cross.
    """

    label: str
    colour: str
    points: list[Point]
    mishaps: list[float] = []
    breaks_off: bool = False


class Chart(Struct):
    """A chart of places or of amounts. `ticks` has the labels of the x axis, each with its x.

    With `places`, y is a position, with 1 at the top. Otherwise it is shown in `unit`s.
    """

    lines: list[Line]
    ticks: list[tuple[float, str]]
    places: bool = False
    unit: int = 1
    decimal_comma: bool = False


def strokes_of(chart: Chart) -> list[str]:
    """Returns a kind of stroke for each line, such as "solid" or "dashed".

    Lines of the same colour, like those of team-mates, get different kinds.
    """
    times_used: Counter[str] = Counter()
    strokes = []
    for line in chart.lines:
        strokes.append(STROKES[times_used[line.colour] % len(STROKES)])
        times_used[line.colour] += 1
    return strokes
