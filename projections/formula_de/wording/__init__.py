"""The words of the Formula Dé league."""

from pathlib import Path

from projections.formula_de.figures import figures
from projections.tabletop.explanation import FiguresWording


class LeagueWording(FiguresWording):
    folders = (*FiguresWording.folders, Path(__file__).parent)
    figures = staticmethod(figures)
