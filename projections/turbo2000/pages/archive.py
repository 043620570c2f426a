"""Which gazettes a site must have: every edition of every round, named for that round."""

from collections.abc import Callable, Iterator, Mapping

from events.common import START
from projections.core.archive import Archive, SiteGazette
from projections.turbo2000.pages.names import round_path
from projections.turbo2000.state import State


class RoundArchive(Archive[State]):
    def title(self, label: str) -> str:
        return label

    def full_title(self, label: str) -> str:
        if label == START:
            return self.say("paper.opening")
        return f"{self.say('paper.column.round')} {label}"

    def race_name(self, label: str, state_before: Callable[[], State]) -> str:
        return "" if label == START else state_before().race.name

    def first_path(self, label: str, after: State) -> str:
        return round_path("gazettes", label)

    def on_site(self, editions: Mapping[str, int]) -> Iterator[SiteGazette]:
        """Yields every edition of every round. `editions` says how many each round has had."""
        for label, latest in editions.items():
            for superseded in range(1, latest):
                yield SiteGazette(round_path("gazettes", label, superseded), label, superseded)
            yield SiteGazette(round_path("gazettes", label), label, latest)
