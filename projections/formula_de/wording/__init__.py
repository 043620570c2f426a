"""The words of the Formula Dé league."""

from pathlib import Path

from msgspec.structs import asdict

from events.base import Event
from events.formula_de.actions import RaceReported
from events.formula_de.terms import Placing
from events.languages import ALL_LANGUAGES
from projections.formula_de.figures import figures, figures_of_version_2
from projections.tabletop.explanation import FiguresWording


class LeagueWording(FiguresWording):
    folders = (*FiguresWording.folders, Path(__file__).parent)
    languages = ALL_LANGUAGES
    figures = staticmethod(figures)

    def fields_in_words(self, event: Event) -> dict[str, object]:
        if isinstance(event, RaceReported):
            return {"placings": [self._placing(placing) for placing in event.placings]}
        return super().fields_in_words(event)

    def _placing(self, placing: Placing) -> str:
        return self("term.Placing" if placing.place else "term.absent", **asdict(placing))


class LeagueWording2(LeagueWording):
    folders = (*LeagueWording.folders, Path(__file__).with_name("version_2"))
    figures = staticmethod(figures_of_version_2)


class LeagueWording3(LeagueWording2):
    folders = (*LeagueWording2.folders, Path(__file__).with_name("version_3"))
