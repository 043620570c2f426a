"""Who gains and who loses when a race's result is corrected."""

from collections import defaultdict
from typing import Any

from events.formula_de.league import OfferMade, PastKept, PrizeAwarded, StandingSet
from projections.core.plays import Play
from projections.core.report import Report
from projections.core.sentences import in_words
from projections.core.wording import Wording
from projections.core.wording.errors import error_for
from projections.formula_de.scene import offers
from projections.formula_de.state.model import State
from projections.render.document import items, present, section
from projections.tabletop.view import View, listing

FIGURES = ("rank", "net", "gross", "xp", "free_plays")
# Each driver's latest figures, by season and name.
Figures = defaultdict[tuple[int, str], dict[str, int]]


class Difference:
    """Compares the old plays of an amendment with the new ones, round by round."""

    # Only a game by mail has sheets, whose lines an amendment can lose.
    lines_lost = 0

    def __init__(self, say: Wording) -> None:
        self._say = say
        self._old_figures: Figures = defaultdict(dict)
        self._new_figures: Figures = defaultdict(dict)
        self._notes: list[str] = []

    def add_round(self, old: Play, new: Play) -> None:
        """Takes the drivers' figures from the old and the new edition of one round.

        It also notes each sponsor's offer that only the new edition has, and each thing that a
        driver did which stays valid although he now lacks the XP or the offer for it.
        """
        _update_figures(self._old_figures, old)
        _update_figures(self._new_figures, new)
        old_offers = {(offer.driver, offer.sponsor) for offer in old.all(OfferMade)}
        for offer in new.all(OfferMade):
            if (offer.driver, offer.sponsor) not in old_offers:
                self._notes.append(in_words(offer, self._say))
        self._notes += [in_words(event, self._say) for event in new.all(PastKept)]

    def report(self, old: State, new: State) -> Report:
        """Shows whose figures change, and the notes. It adds the open offers if those change."""
        say = self._say
        changes = []
        rows = []
        for season, name in sorted(self._old_figures.keys() | self._new_figures.keys()):
            before = self._old_figures[season, name]
            after = self._new_figures[season, name]
            if before != after:
                changes.append({"season": season, "driver": name, "old": before, "new": after})
                cells = {key: _change(before.get(key), after.get(key)) for key in FIGURES}
                rows.append({"season": season, "driver": name} | cells)
        table = listing(rows, say) if rows else items([say("view.no_changes")])
        blocks = present(
            section(say("view.changes"), table),
            section(say("view.sponsors"), items(self._notes)),
        )
        open_offers = offers(new, say)
        if open_offers != offers(old, say):
            blocks += open_offers.blocks
        return View({"standings": changes, "notes": self._notes}, blocks).report()

    def compensation(self, old: State, new: State, reason: str) -> str:
        raise error_for("table.no_compensation").remedied_by("commit")

    def compensation_keys(self, old: State, new: State, reason: str) -> dict[str, Any]:
        return {}


def _update_figures(figures: Figures, play: Play) -> None:
    """Overwrites the drivers' figures with the standings and prizes of this play."""
    for standing in play.all(StandingSet):
        figures[standing.season, standing.driver] = {
            "rank": standing.rank,
            "net": standing.net,
            "gross": standing.gross,
            "xp": standing.xp,
            "free_plays": 0,
        }
    for prize in play.all(PrizeAwarded):
        figures[prize.season, prize.driver]["free_plays"] = prize.free_plays


def _change(old: int | None, new: int | None) -> str:
    """Writes a change like `5 > 3`, with a dash for a missing figure. It is empty for no change."""
    if old == new:
        return ""
    before = "-" if old is None else old
    after = "-" if new is None else new
    return f"{before} > {after}"
