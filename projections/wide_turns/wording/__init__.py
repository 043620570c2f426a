"""The words of wide turns."""

from pathlib import Path

from projections.tabletop.explanation import FiguresWording
from projections.tabletop.wording.codes import TranslatedCodes
from projections.wide_turns.figures import figures


class WideTurnsWording(FiguresWording):
    folders = (*FiguresWording.folders, Path(__file__).parent)
    figures = staticmethod(figures)


class WideTurnsWording2(TranslatedCodes, WideTurnsWording):
    folders = (*WideTurnsWording.folders, Path(__file__).with_name("version_2"))


class WideTurnsWording3(WideTurnsWording2):
    folders = (*WideTurnsWording2.folders, Path(__file__).with_name("version_3"))
