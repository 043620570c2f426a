"""The words of wide turns."""

from pathlib import Path

from projections.tabletop.explanation import FiguresWording
from projections.wide_turns.figures import figures


class WideTurnsWording(FiguresWording):
    folders = (*FiguresWording.folders, Path(__file__).parent)
    figures = staticmethod(figures)
