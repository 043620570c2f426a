"""Line charts as static SVG. Each line is named at its end, so colour is never the only clue."""

import io
import re
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

from matplotlib import style
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import IdentityTransform

from projections.render.charts import STROKES, Chart, Line, Point, strokes_of

# Stand-ins, which each medium replaces by its own colours.
_INK, _GRID, _PAPER = "#010101", "#020202", "#fdfdfd"
_THEMES = {
    "screen": ("var(--ink)", "var(--rule)", "var(--paper)", "inherit"),
    "print": ("#1b1a17", "#d9d4c7", "#ffffff", "'Libertinus Serif'"),
}
_WIDTH, _FONT, _ROW, _LETTER, _TIE, _LONGEST_LABEL = 380, 10, 15, 5.9, 20, 16
_BELOW, _ABOVE = 22, 8
_DASHES = dict(zip(STROKES, ("-", (0, (3, 1.4)), (0, (1, 1.1)), (0, (5, 1, 1, 1))), strict=True))
_RING = {"marker": "o", "markerfacecolor": _PAPER, "markeredgewidth": 1.6, "markersize": 6.5}
_CROSS = {"marker": "X", "markersize": 10, "markeredgecolor": _PAPER}
_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "pitbook",
    "text.parse_math": False,
    "font.size": _FONT,
    "text.color": _INK,
    "lines.solid_capstyle": "round",
}


class _Renderer(RendererSVG):
    def get_text_width_height_descent(self, s: str, *_: Any, **__: Any) -> Any:
        """The reader's fonts set the text, so measuring it in matplotlib's is a waste."""
        return _LETTER * len(s), _FONT, 2


class _Scale(NamedTuple):
    """The values from `first` to `last` lie from `start` to `end`, which are in points."""

    first: float
    last: float
    start: float
    end: float

    def __call__(self, value: float) -> float:
        return self.start + (value - self.first) / (self.last - self.first) * (
            self.end - self.start
        )


class _Drawing:
    """Straight on the figure: matplotlib's Axes would double the time, for nothing that we use."""

    def __init__(self, chart: Chart, figure: Figure, height: float) -> None:
        self.chart, self.figure = chart, figure
        xs, ys = zip(*(point for line in chart.lines for point in line.points), strict=True)
        labels = 14 + _LETTER * max(len(_short(line.label)) for line in chart.lines)
        left, right = (labels + 14, labels + 14) if chart.places else (40, labels + _TIE)
        last = max(*xs, min(xs) + 1, *(x for x, _ in chart.ticks))
        self.x = _Scale(min(xs), last, left, _WIDTH - right)
        self.y = _Scale(min(ys), max(ys), _BELOW, height - _ABOVE)

    def draw(self) -> None:
        chart = self.chart
        for x, label in chart.ticks:
            self._text(label, self.x(x), self.y.start - 14, ha="center")
        if chart.places:
            self._frame_places()
        else:
            self._frame_amounts()
        for number, (line, stroke) in enumerate(zip(chart.lines, strokes_of(chart), strict=True)):
            self._plot(number, line, stroke)
        if not chart.places:
            self._label_ends()

    def _frame_places(self) -> None:
        lines = list(enumerate(self.chart.lines))
        starts = _rows(
            (line.points[0][1], n) for n, line in lines if line.points[0][0] == self.x.first
        )
        ends = _rows((line.points[-1][1], n) for n, line in lines if not line.breaks_off)
        lowest = max([self.y.last, *(row for row, _, _ in (*starts, *ends))])
        self.y = self.y._replace(first=lowest + 0.5, last=0.5)
        for x, _ in self.chart.ticks:
            self._rule([(self.x(x), self.y.start), (self.x(x), self.y.end)], _GRID)
        for row, place, n in starts:
            self._label(f"{self._name(n)}  {place:.0f}", self.y(row), -9, n)
        for row, place, n in ends:
            self._label(f"{place:.0f}  {self._name(n)}", self.y(row), 9, n)

    def _frame_amounts(self) -> None:
        unit, low = self.chart.unit, min(0, self.y.first)
        locator = MaxNLocator(5, steps=[1, 2, 5, 10], integer=True)
        values = [float(value) for value in locator.tick_values(low, max(unit, self.y.last))]
        self.y = self.y._replace(first=values[0], last=values[-1])
        for value in values:
            y, label = self.y(value), f"{value / unit:g}"
            self._label(label.replace(".", ",") if self.chart.decimal_comma else label, y, -6)
            self._rule([(self.x.start, y), (self.x.end, y)], _INK if low < 0 == value else _GRID)

    def _plot(self, number: int, line: Line, stroke: str) -> None:
        points = [(self.x(x), self.y(y)) for x, y in line.points]
        width = 2.2 if len(self.chart.lines) < 14 else 1.7
        marker = "o" if len(points) == 1 else ""
        self._ink(number, points, linewidth=width, linestyle=_DASHES[stroke], marker=marker)
        if marks := [
            at for at, (x, _) in zip(points, line.points, strict=True) if x in line.mishaps
        ]:
            self._ink(number, marks, linestyle="", zorder=3, **_RING)
        if line.breaks_off:
            self._ink(number, points[-1:], linestyle="", zorder=4, **_CROSS)

    def _label_ends(self) -> None:
        """Labels that would overlap are moved apart, and tied to their lines."""
        gap, edge = _FONT + 2, self.x.end
        ends = sorted((self.y(line.points[-1][1]), n) for n, line in enumerate(self.chart.lines))
        raised: list[float] = []
        for y, _ in ends:
            raised.append(max(y, raised[-1] + gap if raised else self.y.start))
        for above, (y, n) in enumerate(reversed(ends)):
            dot = (edge + _TIE, min(raised.pop(), self.y.end - above * gap))
            tie = [(self.x(self.chart.lines[n].points[-1][0]), y), (edge, y), dot]
            self._ink(n, tie, linewidth=0.6)
            self._ink(n, [dot], linestyle="", marker="o", markersize=5, markeredgewidth=0)
            self._label(self._name(n), dot[1], _TIE + 6, n)

    def _name(self, number: int) -> str:
        return _short(self.chart.lines[number].label)

    def _label(self, words: str, y: float, gap: float, number: int | None = None) -> None:
        """Beside the right edge or, with a negative gap, the left one."""
        edge, anchor = (self.x.end, "left") if gap > 0 else (self.x.start, "right")
        group = None if number is None else _group(number)
        self._text(words, edge + gap, y - 0.35 * _FONT, ha=anchor, gid=group)

    def _ink(self, number: int, points: list[Point], **looks: Any) -> None:
        self._line(points, color=self.chart.lines[number].colour, gid=_group(number), **looks)

    def _rule(self, points: list[Point], colour: str) -> None:
        self._line(points, color=colour, linewidth=0.8, zorder=1, solid_capstyle="butt")

    def _line(self, points: list[Point], **looks: Any) -> None:
        xs, ys = zip(*points, strict=True)
        self.figure.add_artist(Line2D(xs, ys, transform=IdentityTransform(), **looks))

    def _text(self, words: str, x: float, y: float, **looks: Any) -> None:
        self.figure.add_artist(Text(x, y, words, transform=IdentityTransform(), **looks))


def svg_of(chart: Chart, medium: Literal["screen", "print"], name: str = "chart") -> str:
    """`name` keeps its ids apart from those of other charts on the page."""
    least = min(250, 30 * len(chart.lines) + 40) if chart.places else 230
    height, svg = max(least, _ROW * len(chart.lines) + 40), io.StringIO()
    with style.context(["default", _STYLE]):
        figure = Figure(figsize=(_WIDTH / 72, height / 72), dpi=72, frameon=False)
        _Drawing(chart, figure, height).draw()
        renderer: Any = _Renderer(_WIDTH, height, svg, metadata={"Date": None})  # type: ignore[no-untyped-call]
        figure.draw(renderer)
        renderer.finalize()
    return _themed(svg.getvalue(), medium, name)


def _group(number: int) -> str:
    """The class of all that is drawn for a line, by which a page can pick it out."""
    return f"line-{number}"


def _rows(places: Iterable[tuple[float, int]]) -> list[tuple[float, float, int]]:
    """Row, place and line. Those who share a place are named one below the other."""
    rows, row = [], 0.0
    for place, number in sorted(places):
        rows.append((row := max(place, row + 1), place, number))
    return rows


def _short(label: str) -> str:
    if len(label) > _LONGEST_LABEL:
        label = label.rpartition(" ")[2]
    return label if len(label) <= _LONGEST_LABEL else f"{label[: _LONGEST_LABEL - 1]}\u2026"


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
