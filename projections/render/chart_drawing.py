"""Draws line charts as static SVG. Each line is named at its end, so colour is not the only clue.

All lengths are in points. On the figure, y counts upwards from the bottom edge.
"""

import io
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

from matplotlib import style
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import IdentityTransform

from projections.render import chart_themes
from projections.render.charts import Chart, Line, Point, strokes_of

_POINTS_PER_INCH = 72
_WIDTH = 380
_MARGIN_BELOW = 22
_MARGIN_ABOVE = 8
_MARGIN_FOR_AMOUNTS = 40
_FONT_SIZE = 10
_LETTER_WIDTH = 5.9
_DESCENT = 2
# Text looks centred on a height if its baseline lies so far below that.
_CENTRE_TO_BASELINE = 0.35 * _FONT_SIZE

_LONGEST_LABEL = 16
_LABEL_PADDING = 14
_PLACE_WIDTH = 14
_TICK_LABEL_DROP = 14
_PLACE_LABEL_GAP = 9
_AMOUNT_LABEL_GAP = 6
_LEAST_LABEL_DISTANCE = _FONT_SIZE + 2
# A leader is the thin line that leads from the end of a line to its label.
_LEADER_WIDTH = 20

_AMOUNTS_HEIGHT = 230
_PLACES_HEIGHT = 250
_HEIGHT_AROUND_ROWS = 40
_TIGHT_ROW_HEIGHT = 15
_ROOMY_ROW_HEIGHT = 30
# From so many lines on, they are drawn thinner.
_MANY_LINES = 14

_DASH_PATTERNS = {
    "solid": "-",
    "dashed": (0, (3, 1.4)),
    "dotted": (0, (1, 1.1)),
    "double": (0, (5, 1, 1, 1)),
}
_RING = {
    "marker": "o",
    "markerfacecolor": chart_themes.PAPER,
    "markeredgewidth": 1.6,
    "markersize": 6.5,
}
_CROSS = {"marker": "X", "markersize": 10, "markeredgecolor": chart_themes.PAPER}
_DOT = {"marker": "o", "markersize": 5, "markeredgewidth": 0}
_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "pitbook",
    "text.parse_math": False,
    "font.size": _FONT_SIZE,
    "text.color": chart_themes.INK,
    "lines.solid_capstyle": "round",
}


def svg_of(chart: Chart, medium: Literal["screen", "print"], name: str = "chart") -> str:
    """Draws a chart. `name` keeps its ids apart from those of other charts on the page."""
    height = _height_of(chart)
    inches = (_WIDTH / _POINTS_PER_INCH, height / _POINTS_PER_INCH)
    svg = io.StringIO()
    with style.context(["default", _STYLE]):
        figure = Figure(figsize=inches, dpi=_POINTS_PER_INCH, frameon=False)
        _Drawing(chart, figure, height).draw()
        renderer: Any = _Renderer(_WIDTH, height, svg, metadata={"Date": None})  # type: ignore[no-untyped-call]
        figure.draw(renderer)
        renderer.finalize()
    return chart_themes.themed(svg.getvalue(), medium, name)


def _height_of(chart: Chart) -> int:
    """Returns the usual height for this kind of chart, or more if its labels need that."""
    rows = len(chart.lines)
    if chart.places:
        usual_height = min(_PLACES_HEIGHT, _ROOMY_ROW_HEIGHT * rows + _HEIGHT_AROUND_ROWS)
    else:
        usual_height = _AMOUNTS_HEIGHT
    return max(usual_height, _TIGHT_ROW_HEIGHT * rows + _HEIGHT_AROUND_ROWS)


class _Renderer(RendererSVG):
    """Matplotlib's SVG renderer, made faster by not measuring text."""

    def get_text_width_height_descent(self, s: str, *_: Any, **__: Any) -> Any:
        """Estimates a text's size from its length.

        Measuring it would be a waste, since the reader's browser shows it in another font anyway.
        """
        return _LETTER_WIDTH * len(s), _FONT_SIZE, _DESCENT


class _Axis(NamedTuple):
    """The values from `first` to `last` lie on the figure from `start` to `end`."""

    first: float
    last: float
    start: float
    end: float

    def position(self, value: float) -> float:
        """Returns where on the figure a value lies along this axis."""
        fraction = (value - self.first) / (self.last - self.first)
        return self.start + fraction * (self.end - self.start)


class _PlaceLabel(NamedTuple):
    """The label of the line with index `number`, in a chart of places.

    It shows `place`, and is drawn at the height of `row`. The two differ where lines are tied.
    """

    row: float
    place: float
    number: int


class _Drawing:
    """Draws a chart straight on a figure, since matplotlib's Axes would double the time.

    A line's `number` is its index in the chart's lines.
    """

    def __init__(self, chart: Chart, figure: Figure, height: float) -> None:
        self._chart = chart
        self._figure = figure
        self._names = [_shortened(line.label) for line in chart.lines]

        label_width = _LABEL_PADDING + _LETTER_WIDTH * max(len(name) for name in self._names)
        if chart.places:
            left_margin = label_width + _PLACE_WIDTH
            right_margin = label_width + _PLACE_WIDTH
        else:
            left_margin = _MARGIN_FOR_AMOUNTS
            right_margin = label_width + _LEADER_WIDTH

        xs = []
        ys = []
        for line in chart.lines:
            xs += [x for x, _ in line.points]
            ys += [y for _, y in line.points]
        # The axis is at least 1 long, and reaches to the last tick.
        last_x = max(*xs, min(xs) + 1, *(x for x, _ in chart.ticks))
        self._x = _Axis(min(xs), last_x, left_margin, _WIDTH - right_margin)
        self._y = _Axis(min(ys), max(ys), _MARGIN_BELOW, height - _MARGIN_ABOVE)

    def draw(self) -> None:
        """Draws the whole chart: the labels of the x axis, the frame, and the named lines."""
        chart = self._chart
        for x, label in chart.ticks:
            self._add_text(label, self._x.position(x), _MARGIN_BELOW - _TICK_LABEL_DROP, "center")
        if chart.places:
            self._draw_frame_of_places()
        else:
            self._draw_frame_of_amounts()
        strokes = strokes_of(chart)
        for number, line in enumerate(chart.lines):
            self._draw_line(number, line, strokes[number])
        if not chart.places:
            self._label_line_ends()

    def _draw_frame_of_places(self) -> None:
        """Draws the frame of a chart of places, and fits the y axis to it.

        The frame has an upright grid line at each tick. It names the lines with their first place
        on the left, and with their last place on the right.
        """
        first_places = []
        last_places = []
        for number, line in enumerate(self._chart.lines):
            first_x, first_place = line.points[0]
            _, last_place = line.points[-1]
            if first_x == self._x.first:
                first_places.append((first_place, number))
            if not line.breaks_off:
                last_places.append((last_place, number))
        left_labels = _place_labels(first_places)
        right_labels = _place_labels(last_places)

        # Place 1 is at the top, and half a row stays free at either end.
        bottom_row = max([self._y.last, *(label.row for label in left_labels + right_labels)])
        self._y = self._y._replace(first=bottom_row + 0.5, last=0.5)

        for tick, _ in self._chart.ticks:
            x = self._x.position(tick)
            self._add_grid_line([(x, self._y.start), (x, self._y.end)], chart_themes.GRID)
        for row, place, number in left_labels:
            words = f"{self._names[number]}  {place:.0f}"
            self._label_left(words, self._y.position(row), _PLACE_LABEL_GAP, _css_class(number))
        for row, place, number in right_labels:
            words = f"{place:.0f}  {self._names[number]}"
            self._label_right(words, self._y.position(row), _PLACE_LABEL_GAP, _css_class(number))

    def _draw_frame_of_amounts(self) -> None:
        """Widens the y axis to round amounts, 0 among them, and draws a grid line at each."""
        unit = self._chart.unit
        lowest = min(0, self._y.first)
        highest = max(unit, self._y.last)
        locator = MaxNLocator(5, steps=[1, 2, 5, 10], integer=True)
        amounts = [float(amount) for amount in locator.tick_values(lowest, highest)]
        self._y = self._y._replace(first=amounts[0], last=amounts[-1])

        for amount in amounts:
            y = self._y.position(amount)
            label = f"{amount / unit:g}"
            if self._chart.decimal_comma:
                label = label.replace(".", ",")
            self._label_left(label, y, _AMOUNT_LABEL_GAP)
            divides_plus_from_minus = amount == 0 and lowest < 0
            colour = chart_themes.INK if divides_plus_from_minus else chart_themes.GRID
            self._add_grid_line([(self._x.start, y), (self._x.end, y)], colour)

    def _draw_line(self, number: int, line: Line, stroke: str) -> None:
        """Draws a line, with a ring at each mishap, and a cross where it breaks off."""
        points = [self._position(point) for point in line.points]
        width = 2.2 if len(self._chart.lines) < _MANY_LINES else 1.7
        # A line of one point would not be seen without a marker.
        marker = "o" if len(points) == 1 else ""
        dashes = _DASH_PATTERNS[stroke]
        self._add_in_colour(number, points, linewidth=width, linestyle=dashes, marker=marker)

        mishaps = [self._position((x, y)) for x, y in line.points if x in line.mishaps]
        if mishaps:
            self._add_in_colour(number, mishaps, linestyle="", zorder=3, **_RING)
        if line.breaks_off:
            self._add_in_colour(number, points[-1:], linestyle="", zorder=4, **_CROSS)

    def _label_line_ends(self) -> None:
        """Names each line at the right edge. A thin line leads from its end to its name.

        Names that would overlap are moved apart.
        """
        ends = [self._position(line.points[-1]) for line in self._chart.lines]
        lowest_first = sorted(range(len(ends)), key=lambda number: ends[number][1])
        heights = _spread_out([ends[number][1] for number in lowest_first], self._y)
        for number, height in zip(reversed(lowest_first), reversed(heights), strict=True):
            end_x, end_y = ends[number]
            dot = (self._x.end + _LEADER_WIDTH, height)
            self._add_in_colour(number, [(end_x, end_y), (self._x.end, end_y), dot], linewidth=0.6)
            self._add_in_colour(number, [dot], linestyle="", **_DOT)
            gap = _LEADER_WIDTH + _AMOUNT_LABEL_GAP
            self._label_right(self._names[number], height, gap, _css_class(number))

    def _position(self, point: Point) -> Point:
        """Returns where on the figure a point of a line lies."""
        x, y = point
        return self._x.position(x), self._y.position(y)

    def _label_left(self, words: str, y: float, gap: float, css_class: str | None = None) -> None:
        self._add_text(words, self._x.start - gap, y - _CENTRE_TO_BASELINE, "right", css_class)

    def _label_right(self, words: str, y: float, gap: float, css_class: str) -> None:
        self._add_text(words, self._x.end + gap, y - _CENTRE_TO_BASELINE, "left", css_class)

    def _add_in_colour(self, number: int, points: list[Point], **properties: Any) -> None:
        """Adds a path or markers that belong to the line with this number, in its colour."""
        colour = self._chart.lines[number].colour
        self._add_path(points, color=colour, gid=_css_class(number), **properties)

    def _add_grid_line(self, points: list[Point], colour: str) -> None:
        """Adds a thin line of the grid, behind all else."""
        self._add_path(points, color=colour, linewidth=0.8, zorder=1, solid_capstyle="butt")

    def _add_path(self, points: list[Point], **properties: Any) -> None:
        xs, ys = zip(*points, strict=True)
        self._figure.add_artist(Line2D(xs, ys, transform=IdentityTransform(), **properties))

    def _add_text(
        self, words: str, x: float, y: float, align: str, css_class: str | None = None
    ) -> None:
        text = Text(x, y, words, transform=IdentityTransform(), ha=align, gid=css_class)
        self._figure.add_artist(text)


def _css_class(number: int) -> str:
    """Returns the CSS class of all that is drawn for the chart's line with this index.

    A page uses the class to highlight that line.
    """
    return f"{chart_themes.LINE_CLASS_PREFIX}{number}"


def _place_labels(places: Iterable[tuple[float, int]]) -> list[_PlaceLabel]:
    """Returns a label for each pair of a place and a line's index, from the best place down.

    A label is in the row of its place. If that row is taken, as in a tie, it gets the next free
    one.
    """
    labels = []
    row = 0.0
    for place, number in sorted(places):
        row = max(place, row + 1)
        labels.append(_PlaceLabel(row, place, number))
    return labels


def _spread_out(heights: list[float], axis: _Axis) -> list[float]:
    """Moves ascending heights apart, so that labels at them neither overlap nor leave the axis."""
    raised = []
    floor = axis.start
    for height in heights:
        raised.append(max(height, floor))
        floor = raised[-1] + _LEAST_LABEL_DISTANCE
    # Raising may have pushed the upper ones over the top.
    lowered = []
    for labels_above, height in enumerate(reversed(raised)):
        ceiling = axis.end - labels_above * _LEAST_LABEL_DISTANCE
        lowered.append(min(height, ceiling))
    return lowered[::-1]


def _shortened(label: str) -> str:
    """Returns a label that is not too long: the whole, or its last word, or the start of that."""
    if len(label) <= _LONGEST_LABEL:
        return label
    last_word = label.rpartition(" ")[2]
    if len(last_word) <= _LONGEST_LABEL:
        return last_word
    return f"{last_word[: _LONGEST_LABEL - 1]}…"
