"""The words of Autoscooter."""

from pathlib import Path

from projections.autoscooter.figures import figures
from projections.tabletop.explanation import FiguresWording


class AutoscooterWording(FiguresWording):
    folders = (*FiguresWording.folders, Path(__file__).parent)
    figures = staticmethod(figures)
