"""What rules version 2 plays differently."""

from ledger.core.steps import HasReplacements
from ledger.formula_de.rules import grid, season, sponsors
from ledger.formula_de.rules.turns import Ref
from projections.formula_de.state.model import Driver


def _let_offers_lapse(referee: Ref) -> None:
    """Ends the open offers, except the champion's (FD30)."""
    offers = sponsors.open_offers(referee.state)
    sponsors.end_offers(referee, [offer for offer in offers if not offer.champions], "lapsed")


def _end_season(referee: Ref) -> None:
    """Ends the last champion's offer, as the season that it was for is over (FD30)."""
    offers = sponsors.open_offers(referee.state)
    sponsors.end_offers(referee, [offer for offer in offers if offer.champions], "lapsed")
    season.end_season.as_in_version_1(referee)


def _rank_after_absence(_: HasReplacements, driver: Driver) -> int | None:
    """Returns the newer of a driver's entered rank and his last final place (FD7)."""
    return driver.newest_rank


REPLACEMENTS = {
    **sponsors.let_offers_lapse.replaced_by(_let_offers_lapse),
    **season.end_season.replaced_by(_end_season),
    **grid.rank_after_absence.replaced_by(_rank_after_absence),
}
