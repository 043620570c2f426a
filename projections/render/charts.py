"""Line charts as static SVG. Each line is named at its end, so colour is never the only clue."""

import io
import re
from collections import Counter
from typing import TYPE_CHECKING, Any, Literal

from msgspec import Struct

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.text import Text
    from matplotlib.transforms import Transform

# Mid-tones, which stand out on light and on dark paper. Neighbours are far apart in hue.
PALETTE = (
    *("#d7263d", "#1f77d0", "#2a9d4b", "#e88a00", "#8e5bd0", "#00a3a3", "#d6479b", "#8c6d31"),
    *("#7a9a01", "#5566e0", "#e4572e", "#6b7f8e", "#b5179e", "#0f8b6d", "#c2a000", "#3fa7e0"),
    *("#a8484f", "#4f7d3a", "#f07f9a", "#7d6b9e", "#c77d4f", "#3d7a99", "#59b87a", "#9c9478"),
)
# Stand-ins, which each medium replaces by its own colours.
_INK, _GRID, _PAPER = "#010101", "#020202", "#fdfdfd"
_THEMES = {
    "screen": ("var(--ink)", "var(--rule)", "var(--paper)", "inherit"),
    "print": ("#1b1a17", "#d9d4c7", "#ffffff", "'Libertinus Serif'"),
}
_WIDTH, _FONT, _ROW, _LETTER, _TIE, _LONGEST_LABEL = 380, 10, 15, 5.9, 20, 16
# By their names in CSS.
_STROKES: dict[str, Any] = {
    "solid": "-",
    "dashed": (0, (3, 1.4)),
    "dotted": (0, (1, 1.1)),
    "double": (0, (5, 1, 1, 1)),
}
_GRID_LINES: dict[str, Any] = {"color": _GRID, "linewidth": 0.8, "zorder": 1, "clip_on": False}
_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "pitbook",
    "text.parse_math": False,
    "font.size": _FONT,
    "text.color": _INK,
    "lines.solid_capstyle": "round",
}


Point = tuple[float, float]


def colour_of(number: int) -> str:
    return PALETTE[number % len(PALETTE)]


class Line(Struct):
    """`mishaps` has the x of each one. A line that `breaks_off` ends in a cross."""

    label: str
    colour: str
    points: list[Point]
    mishaps: list[float] = []
    breaks_off: bool = False


class Chart(Struct):
    """With `places`, y is a position, with 1 at the top. Otherwise it is shown in `unit`s."""

    lines: list[Line]
    ticks: list[tuple[float, str]]
    places: bool = False
    unit: int = 1
    decimal_comma: bool = False


def strokes_of(chart: Chart) -> list[str]:
    """Lines of one colour, such as team-mates', differ in their stroke."""
    seen, strokes = Counter[str](), []
    for line in chart.lines:
        strokes.append(list(_STROKES)[seen[line.colour] % len(_STROKES)])
        seen[line.colour] += 1
    return strokes


def _group(chart: Chart, line: Line) -> str:
    """The class of all that is drawn for a line, by which a page can pick it out."""
    return f"line-{next(n for n, own in enumerate(chart.lines) if own is line)}"


def svg_of(chart: Chart, medium: Literal["screen", "print"], name: str = "chart") -> str:
    """`name` keeps its ids apart from those of other charts on the page."""
    from matplotlib import style
    from matplotlib.backends.backend_svg import RendererSVG
    from matplotlib.figure import Figure

    class Renderer(RendererSVG):
        def get_text_width_height_descent(self, s: str, *_: Any, **__: Any) -> Any:
            """The reader's fonts set the text, so measuring it in matplotlib's is a waste."""
            return _LETTER * len(s), _FONT, 2

    height = max(
        min(250, 30 * len(chart.lines) + 40) if chart.places else 230, _ROW * len(chart.lines) + 40
    )
    drawing = io.StringIO()
    with style.context(["default", _STYLE]):
        figure = Figure(figsize=(_WIDTH / 72, height / 72), dpi=72, frameon=False)
        labels = 14 + _LETTER * max(len(_short(line.label)) for line in chart.lines)
        left = labels + 14 if chart.places else 40
        right = labels + (14 if chart.places else _TIE)
        box = (left / _WIDTH, 22 / height, 1 - (left + right) / _WIDTH, 1 - 30 / height)
        _draw(figure.add_axes(box), chart, height - 30)
        renderer: Any = Renderer(_WIDTH, height, drawing, metadata={"Date": None})  # type: ignore[no-untyped-call]
        figure.draw(renderer)
        renderer.finalize()
    return _themed(drawing.getvalue(), medium, name)


def _short(label: str) -> str:
    if len(label) > _LONGEST_LABEL:
        label = label.rpartition(" ")[2]
    return label if len(label) <= _LONGEST_LABEL else f"{label[: _LONGEST_LABEL - 1]}\u2026"


def _draw(axes: "Axes", chart: Chart, height: float) -> None:
    # Matplotlib's own ticks take longer than all the rest.
    axes.set_axis_off()
    for x, label in chart.ticks:
        _text(axes, label, axes.get_xaxis_transform(), (x, 0), (0, -14), "center")
    xs, ys = zip(*(point for line in chart.lines for point in line.points), strict=True)
    axes.set_xlim(min(xs), max(*xs, min(xs) + 1, *(x for x, _ in chart.ticks)))
    for line, stroke in zip(chart.lines, strokes_of(chart), strict=True):
        _plot(axes, line, _group(chart, line), stroke, 2.2 if len(chart.lines) < 14 else 1.7)
    if chart.places:
        across = axes.get_xaxis_transform()
        axes.vlines([x for x, _ in chart.ticks], 0, 1, transform=across, **_GRID_LINES)
        starts = [(line.points[0][1], line) for line in chart.lines if line.points[0][0] == min(xs)]
        ends = [(line.points[-1][1], line) for line in chart.lines if not line.breaks_off]
        lowest = max(
            *ys,
            _label_places(axes, chart, starts, "left"),
            _label_places(axes, chart, ends, "right"),
        )
        axes.set_ylim(lowest + 0.5, 0.5)
    else:
        _scale(axes, chart, min(0, *ys), max(chart.unit, *ys))
        _label_ends(axes, chart, height)


def _plot(axes: "Axes", line: Line, group: str, stroke: str, width: float) -> None:
    xs, ys = zip(*line.points, strict=True)
    ink: dict[str, Any] = {"color": line.colour, "clip_on": False, "gid": group}
    axes.plot(
        xs,
        ys,
        linewidth=width,
        linestyle=_STROKES[stroke],
        marker="o" if len(xs) == 1 else "",
        **ink,
    )
    if marks := [(x, y) for x, y in line.points if x in line.mishaps]:
        ring: dict[str, Any] = {
            "markerfacecolor": _PAPER,
            "markeredgewidth": 1.6,
            "markersize": 6.5,
            "zorder": 3,
        }
        axes.plot(*zip(*marks, strict=True), "o", **ring, **ink)
    if line.breaks_off:
        axes.plot(xs[-1], ys[-1], "X", markersize=10, markeredgecolor=_PAPER, zorder=4, **ink)


def _label(axes: "Axes", label: str, group: str, y: float, side: str, gap: float = 9) -> None:
    right = side == "right"
    shift, anchor = (gap if right else -gap, -0.35 * _FONT), "left" if right else "right"
    _text(axes, label, axes.get_yaxis_transform(), (right, y), shift, anchor).set_gid(group)


def _text(
    axes: "Axes", words: str, frame: "Transform", at: Point, shift: Point, anchor: str
) -> "Text":
    from matplotlib.transforms import Affine2D

    return axes.text(*at, words, transform=frame + Affine2D().translate(*shift), ha=anchor)


def _label_places(axes: "Axes", chart: Chart, places: list[tuple[float, Line]], side: str) -> float:
    """Those who share a place are named one below the other. Returns the lowest row."""
    row = 0.0
    for place, line in sorted(places, key=lambda item: item[0]):
        row, words = max(place, row + 1), [f"{place:.0f}", _short(line.label)]
        _label(
            axes,
            "  ".join(words if side == "right" else words[::-1]),
            _group(chart, line),
            row,
            side,
        )
    return row


def _scale(axes: "Axes", chart: Chart, low: float, high: float) -> None:
    from matplotlib.ticker import MaxNLocator

    locator = MaxNLocator(5, steps=[1, 2, 5, 10], integer=True)
    values = [float(value) for value in locator.tick_values(low, high)]
    labels = [f"{value / chart.unit:g}" for value in values]
    for value, label in zip(values, labels, strict=True):
        _label(
            axes, label.replace(".", ",") if chart.decimal_comma else label, "", value, "left", 6
        )
    axes.set_ylim(values[0], values[-1])
    axes.hlines(values, 0, 1, transform=axes.get_yaxis_transform(), **_GRID_LINES)
    if low < 0:
        axes.axhline(0, color=_INK, linewidth=0.8)


def _label_ends(axes: "Axes", chart: Chart, height: float) -> None:
    """Labels that would overlap are moved apart, and tied to their lines."""
    (low, high), (start, end) = axes.get_ylim(), axes.get_xlim()
    point = (end - start) / (axes.get_position().width * _WIDTH)
    gap = (high - low) * (_FONT + 2) / height
    lines = sorted(chart.lines, key=lambda line: line.points[-1][1])
    places: list[float] = []
    for line in lines:
        places.append(max(line.points[-1][1], places[-1] + gap if places else low))
    for n, line in enumerate(reversed(lines)):
        y = min(places[-1 - n], high - n * gap)
        group = _group(chart, line)
        ink: dict[str, Any] = {
            "color": line.colour,
            "clip_on": False,
            "scalex": False,
            "gid": group,
        }
        (last_x, last_y), dot = line.points[-1], end + _TIE * point
        axes.plot([last_x, end, dot], [last_y, last_y, y], linewidth=0.6, **ink)
        axes.plot(dot, y, "o", markersize=5, markeredgewidth=0, **ink)
        _label(axes, _short(line.label), group, y, "right", _TIE + 6)


def _themed(svg: str, medium: str, name: str) -> str:
    """Only tags are touched. Matplotlib escapes the text between them."""
    ink, grid, paper, font = _THEMES[medium]

    def retouch(tag: re.Match[str]) -> str:
        themed = tag[0].replace(_INK, ink).replace(_GRID, grid).replace(_PAPER, paper)
        themed = re.sub(r'font-family: [^;"]*', f"font-family: {font}", themed)
        themed = themed.replace('<g id="line-', '<g class="line-')
        themed = re.sub(r'<g id="[^"]*"', "<g", themed)
        return re.sub(r'(\bid="|href="#|url\(#)', rf"\1{name}-", themed)

    drawing = re.sub(
        r"(?s)<metadata>.*?</metadata>|<style.*?</style>", "", svg[svg.index("<svg") :]
    )
    return re.sub(r"<[^>]+>", retouch, drawing)
