"""The words of Autoscooter."""

from pathlib import Path

from projections.autoscooter.figures import figures
from projections.tabletop.explanation import FiguresWording
from projections.tabletop.vocabulary import Vocabulary

_HERE = Path(__file__).parent
VOCABULARY = Vocabulary(
    (FiguresWording.folders[-1], _HERE, _HERE / "version_2"),
    {"heading": ("term.heading", "picture.heading"), "manoeuvre": ()},
)


class AutoscooterWording(FiguresWording):
    folders = (*FiguresWording.folders, _HERE)
    vocabulary = VOCABULARY
    figures = staticmethod(figures)


class AutoscooterWording2(AutoscooterWording):
    folders = (*AutoscooterWording.folders, Path(__file__).with_name("version_2"))
