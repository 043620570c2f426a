"""The words of Autoscooter."""

from pathlib import Path

from projections.autoscooter.figures import figures
from projections.tabletop.explanation import FiguresWording


class AutoscooterWording(FiguresWording):
    folders = (*FiguresWording.folders, Path(__file__).parent)
    figures = staticmethod(figures)


class AutoscooterWording2(AutoscooterWording):
    folders = (*AutoscooterWording.folders, Path(__file__).with_name("version_2"))
