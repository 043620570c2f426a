"""The words of the Formula Dé league."""

from collections.abc import Sequence
from pathlib import Path
from types import MappingProxyType

from msgspec.structs import asdict

from events.base import Event
from events.formula_de.actions import RaceReported
from events.formula_de.league import SponsorsAnnounced
from events.formula_de.terms import Placing
from events.languages import ALL_LANGUAGES
from projections.formula_de.figures import figures, figures_of_version_2
from projections.formula_de.sponsor_terms import terms_in_words
from projections.tabletop.explanation import FiguresWording
from projections.tabletop.vocabulary import Vocabulary

_HERE = Path(__file__).parent
VOCABULARY = Vocabulary(
    (FiguresWording.folders[-1], _HERE, _HERE / "version_2", _HERE / "version_3"),
    {"part": ("term.wear",), "sort": ("term.sort",), "roll": ("term.roll",)},
)


class LeagueWording(FiguresWording):
    folders = (*FiguresWording.folders, _HERE)
    vocabulary = VOCABULARY
    coded_details = MappingProxyType({"rolls": "roll"})
    languages = ALL_LANGUAGES
    figures = staticmethod(figures)

    def key_of(self, event: Event, its_round: Sequence[Event]) -> str:
        if isinstance(event, SponsorsAnnounced) and (event.renamed or event.mended):
            return "event.sponsors.announced_mended"
        return super().key_of(event, its_round)

    def fields_in_words(self, event: Event) -> dict[str, object]:
        if isinstance(event, SponsorsAnnounced):
            return {"details": " ".join(self._mendings(event))}
        if isinstance(event, RaceReported):
            return {"placings": [self._placing(placing) for placing in event.placings]}
        return super().fields_in_words(event)

    def _mendings(self, event: SponsorsAnnounced) -> list[str]:
        """Returns a sentence for each sponsor who was renamed, and for each with new terms."""
        sentences = [
            self("sponsors.renamed", old=old_name, new=new_name)
            for old_name, new_name in event.renamed.items()
        ]
        mended = [sponsor for sponsor in event.sponsors if sponsor.sponsor in event.mended]
        return sentences + [terms_in_words(sponsor, self) for sponsor in mended]

    def _placing(self, placing: Placing) -> str:
        return self("term.Placing" if placing.place else "term.absent", **asdict(placing))


class LeagueWording2(LeagueWording):
    folders = (*LeagueWording.folders, Path(__file__).with_name("version_2"))
    figures = staticmethod(figures_of_version_2)


class LeagueWording3(LeagueWording2):
    folders = (*LeagueWording2.folders, Path(__file__).with_name("version_3"))
