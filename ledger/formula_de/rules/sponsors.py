"""FD28 and FD29: sponsors. A league without a table of them has none of this."""

from events.formula_de import actions, league
from ledger.core.steps import Step
from ledger.formula_de.rules.dice import D20
from ledger.formula_de.rules.experience import decay, spend
from ledger.formula_de.rules.members import require_driver
from ledger.tabletop.rules import Referee, require, require_no_match
from projections.formula_de.state.model import State


def _held_in_category(state: State, name: str, sponsor: str) -> str | None:
    category = state.sponsors[sponsor].category
    return next(
        (s for s in state.drivers[name].deals if state.sponsors[s].category == category), None
    )


@Step
def roll_for_offer(referee: Referee[State], name: str, place: int) -> None:
    if referee.state.sponsors:
        needed = referee.state.rules.offer_chances[:place][-1]
        roll = referee.roll(D20, "offer", name, "FD28")
        referee.record(league.OfferRolled(name, roll, needed, roll <= needed, rule="FD28"))
        if roll <= needed:
            make_offer(referee, name)


def make_offer(
    referee: Referee[State], name: str, *, champions: bool = False, first: bool = True
) -> None:
    state, rule = referee.state, "FD30" if champions else "FD28"
    roll = referee.roll(D20, "sponsor", name, rule)
    listed = list(state.sponsors.values())[roll - 1]
    prices = (league.Price(state.rules.champions_races, 0),) if champions else listed.prices
    may_swap = first and _held_in_category(state, name, listed.sponsor) is not None
    referee.record(
        league.OfferMade(name, listed.sponsor, roll, prices, may_swap, champions, rule=rule)
    )


def _offers(referee: Referee[State], name: str, sponsor: str) -> list[league.OfferMade]:
    require_no_match(referee.state, "FD28")
    require_driver(referee, name)
    offers = [offer for offer in referee.state.drivers[name].offers if offer.sponsor == sponsor]
    require(offers or referee.replaying, "FD28", "no_offer", driver=name, sponsor=sponsor)
    return offers


def swap(referee: Referee[State], action: actions.Swap) -> None:
    name = action.driver
    offers = [offer for offer in _offers(referee, name, action.sponsor) if offer.may_swap]
    require(offers or referee.replaying, "FD28", "no_swap", driver=name, sponsor=action.sponsor)
    for offer in offers[:1]:
        referee.record(
            league.OfferEnded(name, offer.sponsor, offer.champions, "swapped", rule="FD28")
        )
        make_offer(referee, name, champions=offer.champions, first=False)


def sign(referee: Referee[State], action: actions.Sign) -> None:
    """A deal that was signed stands, even if a correction takes its offer away."""
    state, name, sponsor, races = referee.state, action.driver, action.sponsor, action.races
    offers = _offers(referee, name, sponsor)
    terms = [(p.xp, offer.champions) for offer in offers for p in offer.prices if p.races == races]
    if not terms:
        durations = [price.races for offer in offers for price in offer.prices]
        require(referee.replaying, "FD29", "no_such_duration", sponsor=sponsor, durations=durations)
        referee.record(league.PastKept(name, "offer", rule="FD29"))
        terms = [(p.xp, False) for p in state.sponsors[sponsor].prices if p.races == races]
    price, champions = min(terms, default=(0, True))
    spend(referee, name, price, "sponsor", "FD29")
    held, total = (
        _held_in_category(state, name, sponsor),
        races + state.drivers[name].deals.get(sponsor, 0),
    )
    replaces = None if held == sponsor else held
    referee.record(league.DealSigned(name, sponsor, races, total, champions, replaces, rule="FD29"))


@Step
def let_offers_lapse(referee: Referee[State]) -> None:
    for name, driver in referee.state.drivers.items():
        for offer in list(driver.offers):
            referee.record(
                league.OfferEnded(name, offer.sponsor, offer.champions, "lapsed", rule="FD28")
            )


@Step
def run_down_deals(referee: Referee[State], name: str) -> None:
    """After his XP was settled, which has counted the races that he missed."""
    driver = referee.state.drivers[name]
    for sponsor, races in list(driver.deals.items()):
        if used := decay(races, driver.missed) if driver.missed else 1:
            referee.record(league.DealShortened(name, sponsor, races - used, rule="FD29"))
