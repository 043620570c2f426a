"""The words of Stokk Kar."""

from pathlib import Path

from projections.stokk_kar.figures import figures
from projections.tabletop.explanation import FiguresWording
from projections.tabletop.wording.codes import TranslatedCodes


class StokkKarWording(FiguresWording):
    folders = (*FiguresWording.folders, Path(__file__).parent)
    figures = staticmethod(figures)


class StokkKarWording2(TranslatedCodes, StokkKarWording):
    folders = (*StokkKarWording.folders, Path(__file__).with_name("version_2"))
    coded = ("who", "seat", "weapon", "second", "weight", "crew", "advantages", "drawbacks")


class StokkKarWording3(StokkKarWording2):
    folders = (*StokkKarWording2.folders, Path(__file__).with_name("version_3"))
