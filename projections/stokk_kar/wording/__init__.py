"""The words of Stokk Kar."""

from pathlib import Path
from types import MappingProxyType

from projections.stokk_kar.figures import figures
from projections.tabletop.explanation import FiguresWording
from projections.tabletop.vocabulary import Vocabulary
from projections.tabletop.wording.codes import TranslatedCodes

_HERE = Path(__file__).parent
VOCABULARY = Vocabulary(
    (FiguresWording.folders[-1], _HERE, _HERE / "version_2", _HERE / "version_3"),
    {
        **dict.fromkeys(
            ("weight", "weapon", "second", "crew", "member", "shooter"), ("term.code",)
        ),
        **dict.fromkeys(("advantages", "drawbacks"), ("term.code",)),
        **dict.fromkeys(("facing", "own"), ("term.facing",)),
        "aim": ("term.facing", "term.code"),
        "ground": ("term.ground",),
        "mission": ("term.mission",),
    },
)


class StokkKarWording(FiguresWording):
    folders = (*FiguresWording.folders, _HERE)
    vocabulary = VOCABULARY
    coded_details = MappingProxyType(
        {"who": "member", "role": "crew", "what": "advantages", "aims": "aim"}
    )
    figures = staticmethod(figures)


class StokkKarWording2(TranslatedCodes, StokkKarWording):
    folders = (*StokkKarWording.folders, Path(__file__).with_name("version_2"))
    coded = ("who", "seat", "weapon", "second", "weight", "crew", "advantages", "drawbacks")


class StokkKarWording3(StokkKarWording2):
    folders = (*StokkKarWording2.folders, Path(__file__).with_name("version_3"))
