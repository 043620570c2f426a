"""Who gains and who loses when a race's result is corrected."""

from collections import defaultdict

from events.errors import PitbookError
from events.formula_de.league import OfferMade, PastKept, PrizeAwarded, StandingSet
from projections.core.plays import Play
from projections.core.report import Report
from projections.core.sentences import in_words
from projections.core.wording import Wording
from projections.formula_de.scene import offers
from projections.formula_de.state.model import State
from projections.render.document import items, present, section
from projections.tabletop.view import View, listing

_FIGURES = ("rank", "net", "gross", "xp", "free_plays")
# By season and driver.
Figures = defaultdict[tuple[int, str], dict[str, int]]


class Difference:
    lines_lost = 0

    def __init__(self, say: Wording) -> None:
        self.say = say
        self.old: Figures = defaultdict(dict)
        self.new: Figures = defaultdict(dict)
        self.notes: list[str] = []

    def add_round(self, old: Play, new: Play) -> None:
        for figures, play in ((self.old, old), (self.new, new)):
            for row in play.all(StandingSet):
                figures[row.season, row.driver] = {key: getattr(row, key, 0) for key in _FIGURES}
            for prize in play.all(PrizeAwarded):
                figures[prize.season, prize.driver]["free_plays"] = prize.free_plays
        had = {(offer.driver, offer.sponsor) for offer in old.all(OfferMade)}
        fresh = [offer for offer in new.all(OfferMade) if (offer.driver, offer.sponsor) not in had]
        self.notes += (in_words(event, self.say) for event in (*fresh, *new.all(PastKept)))

    def report(self, old: State, new: State) -> Report:
        say, changes, rows = self.say, [], []
        for season, name in sorted(self.old.keys() | self.new.keys()):
            was, now = self.old[season, name], self.new[season, name]
            if was != now:
                changes.append({"season": season, "driver": name, "old": was, "new": now})
                figures = {key: _change(was.get(key), now.get(key)) for key in _FIGURES}
                rows.append({"season": season, "driver": name} | figures)
        open_offers = offers(new, say)
        blocks = present(
            section(say("view.changes"), listing(rows, say) or items([say("view.no_changes")])),
            section(say("view.sponsors"), items(self.notes)),
            *(open_offers.blocks if open_offers != offers(old, say) else ()),
        )
        return View({"standings": changes, "notes": self.notes}, blocks).report()

    def compensation(self, old: State, new: State, reason: str) -> str:
        raise PitbookError("Compensation does not fit a league.").remedied_by("commit")


def _change(old: int | None, new: int | None) -> str:
    return "" if old == new else f"{'-' if old is None else old} > {'-' if new is None else new}"
