"""The words of wide turns."""

from collections.abc import Sequence
from pathlib import Path
from types import MappingProxyType

from events.base import Event, tag_of
from events.wide_turns.actions import is_preview
from events.wide_turns.outcomes import AreaFound, DcSet
from projections.tabletop.explanation import FiguresWording
from projections.tabletop.vocabulary import Vocabulary
from projections.tabletop.wording.codes import TranslatedCodes
from projections.wide_turns.figures import figures

_HERE = Path(__file__).parent
VOCABULARY = Vocabulary(
    (FiguresWording.folders[-1], _HERE, _HERE / "version_2", _HERE / "version_3"),
    {
        "size": ("term.size",),
        "heading": ("term.heading",),
        "side": ("term.side",),
        "mark": ("term.state",),
        "switch": (),
    },
)


class WideTurnsWording(FiguresWording):
    folders = (*FiguresWording.folders, _HERE)
    vocabulary = VOCABULARY
    coded_details = MappingProxyType({"mark": "mark"})
    figures = staticmethod(figures)
    # The reports of rules versions 1 and 2 switch this off, since they must not change.
    tells_previews = True

    def key_of(self, event: Event, its_round: Sequence[Event]) -> str:
        """Returns the key of an event's template, which differs if the turn is only looked at."""
        if self.tells_previews and isinstance(event, AreaFound | DcSet) and is_preview(its_round):
            return f"preview.{tag_of(event)}"
        return super().key_of(event, its_round)


class WideTurnsWording2(TranslatedCodes, WideTurnsWording):
    folders = (*WideTurnsWording.folders, Path(__file__).with_name("version_2"))


class WideTurnsWording3(WideTurnsWording2):
    folders = (*WideTurnsWording2.folders, Path(__file__).with_name("version_3"))
