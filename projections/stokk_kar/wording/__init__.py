"""The words of Stokk Kar."""

from pathlib import Path

from projections.stokk_kar.figures import figures
from projections.tabletop.explanation import FiguresWording


class StokkKarWording(FiguresWording):
    folders = (*FiguresWording.folders, Path(__file__).parent)
    figures = staticmethod(figures)
