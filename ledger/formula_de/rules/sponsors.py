"""FD28 and FD29: sponsors. A league without a table of them has none of this."""

from typing import Literal

from events.formula_de import actions, league
from ledger.core.steps import Step
from ledger.formula_de.rules.dice import D20
from ledger.formula_de.rules.experience import decay, spend
from ledger.formula_de.rules.members import require_driver
from ledger.tabletop.rules import Aim, Referee, require, require_no_match
from projections.formula_de.state.model import State


def held_in_category(state: State, name: str, sponsor: str) -> str | None:
    category = state.sponsors[sponsor].category
    return next(
        (s for s in state.drivers[name].deals if state.sponsors[s].category == category), None
    )


@Step
def roll_for_offer(referee: Referee[State], name: str, place: int) -> None:
    if referee.state.sponsor_table:
        needed = referee.state.rules.offer_chances[:place][-1]
        roll = referee.roll(D20, "offer", name, "FD28", Aim(lambda face: face <= needed))
        referee.record(league.OfferRolled(name, roll, needed, roll <= needed, rule="FD28"))
        if roll <= needed:
            make_offer(referee, name)


def make_offer(
    referee: Referee[State], name: str, *, champions: bool = False, first: bool = True
) -> None:
    state = referee.state
    rule = "FD30" if champions else "FD28"
    roll = referee.roll(D20, "sponsor", name, rule)
    listed = state.sponsors[state.sponsor_table[roll - 1]]
    prices = (league.Price(state.rules.champions_races, 0),) if champions else listed.prices
    may_swap = first and held_in_category(state, name, listed.sponsor) is not None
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
    """Signs a deal that was offered. It stands even if a correction takes its offer away."""
    state = referee.state
    name = action.driver
    sponsor = action.sponsor
    races = action.races
    offers = _offers(referee, name, sponsor)
    terms = [(p.xp, offer.champions) for offer in offers for p in offer.prices if p.races == races]
    if not terms:
        durations = [price.races for offer in offers for price in offer.prices]
        require(referee.replaying, "FD29", "no_such_duration", sponsor=sponsor, durations=durations)
        referee.record(league.PastKept(name, "offer", rule="FD29"))
        terms = [(p.xp, False) for p in state.sponsors[sponsor].prices if p.races == races]
    price, champions = min(terms, default=(0, True))
    _conclude(referee, name, sponsor, league.Price(races, price), champions=champions)


def roll_offer_again(referee: Referee[State], action: actions.RollOffer) -> None:
    """Rolls for a driver's offer with the table's dice, in place of those rolled for an import."""
    state = referee.state
    name = action.driver
    last = referee.state.season.last_race
    require_no_match(state, "FD28")
    require_driver(referee, name)
    require(state.sponsor_table, "FD28", "no_sponsors")
    require(action.faces, "FD28", "own_dice_needed", driver=name)
    places = [placing.place for placing in last.placings if placing.driver == name] if last else []
    require(places or referee.replaying, "FD28", "did_not_start", driver=name)
    end_offers(
        referee, [offer for offer in state.drivers[name].offers if not offer.champions], "replaced"
    )
    for place in filter(None, places):
        roll_for_offer(referee, name, place)


def make_deal(referee: Referee[State], action: actions.MakeDeal) -> None:
    """Enters a deal made at the table. It needs no offer, and ends any that Pitbook has rolled."""
    state = referee.state
    name = action.driver
    sponsor = action.sponsor
    require_no_match(state, "FD29")
    require_driver(referee, name)
    prices = {price.races: price.xp for price in state.sponsors[sponsor].prices}
    require(
        action.races in prices, "FD29", "no_such_duration", sponsor=sponsor, durations=[*prices]
    )
    end_offers(
        referee, [offer for offer in state.drivers[name].offers if not offer.champions], "replaced"
    )
    price = league.Price(action.races, prices[action.races])
    _conclude(referee, name, sponsor, price, champions=False)


def _conclude(
    referee: Referee[State], name: str, sponsor: str, price: league.Price, *, champions: bool
) -> None:
    state = referee.state
    races = price.races
    spend(referee, name, price.xp, "sponsor", "FD29")
    held = held_in_category(state, name, sponsor)
    total = races + state.drivers[name].deals.get(sponsor, 0)
    replaces = None if held == sponsor else held
    referee.record(league.DealSigned(name, sponsor, races, total, champions, replaces, rule="FD29"))


def open_offers(state: State) -> list[league.OfferMade]:
    return [offer for driver in state.drivers.values() for offer in driver.offers]


def end_offers(
    referee: Referee[State], offers: list[league.OfferMade], how: Literal["lapsed", "replaced"]
) -> None:
    for offer in offers:
        referee.record(
            league.OfferEnded(offer.driver, offer.sponsor, offer.champions, how, rule="FD28")
        )


@Step
def let_offers_lapse(referee: Referee[State]) -> None:
    end_offers(referee, open_offers(referee.state), "lapsed")


@Step
def run_down_deals(referee: Referee[State], name: str) -> None:
    """Shortens a driver's deals after a race. It follows his XP, which counts his missed races."""
    driver = referee.state.drivers[name]
    for sponsor, races in list(driver.deals.items()):
        if used := decay(races, driver.missed) if driver.missed else 1:
            referee.record(league.DealShortened(name, sponsor, races - used, rule="FD29"))
