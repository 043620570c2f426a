"""Records what happens between races."""

from events.formula_de import league
from projections.core.recorders import ByEvent
from projections.formula_de.state.model import Driver, Score, Season, State

RECORDERS = records = ByEvent()


@records
def _rules(state: State, event: league.RulesSet) -> None:
    state.rules = event.rules


@records
def _sponsor(state: State, event: league.SponsorListed) -> None:
    state.sponsors[event.sponsor] = event


@records
def _season_began(state: State, event: league.SeasonBegan) -> None:
    state.season = Season(event.season)


@records
def _joined(state: State, event: league.DriverJoined) -> None:
    place = event.last_season
    state.drivers[event.driver] = Driver(event.xp, event.rank, place, place, event.missed)


@records
def _left(state: State, event: league.DriverLeft | league.DriverReturned) -> None:
    state.drivers[event.driver].left = type(event) is league.DriverLeft


@records
def _ranked(state: State, event: league.DriverRanked) -> None:
    state.drivers[event.driver].rank = event.rank


@records
def _classified(state: State, event: league.RaceClassified) -> None:
    state.season.starters.append(event.starters)
    state.season.last_race, state.season.standings = event, []


@records
def _scored(state: State, event: league.PointsScored) -> None:
    state.season.scores.setdefault(event.driver, []).append(Score(event.points, event.status))


@records
def _earned(state: State, event: league.XpEarned) -> None:
    driver = state.drivers[event.driver]
    driver.xp, driver.missed, driver.left = event.xp, 0, False


@records
def _decayed(state: State, event: league.XpDecayed) -> None:
    driver = state.drivers[event.driver]
    driver.xp, driver.missed = event.xp, event.missed


@records
def _spent(state: State, event: league.XpSpent) -> None:
    state.drivers[event.driver].xp = event.xp


@records
def _standing(state: State, event: league.StandingSet) -> None:
    state.season.standings.append(event)
    state.season.ranks.setdefault(event.driver, []).append((event.race, event.rank))


@records
def _offered(state: State, event: league.OfferMade) -> None:
    state.drivers[event.driver].offers.append(event)


def _drop_offer(driver: Driver, event: league.OfferEnded | league.DealSigned) -> None:
    ended = (event.sponsor, event.champions)
    driver.offers = [offer for offer in driver.offers if (offer.sponsor, offer.champions) != ended]


@records
def _offer_ended(state: State, event: league.OfferEnded) -> None:
    _drop_offer(state.drivers[event.driver], event)


@records
def _signed(state: State, event: league.DealSigned) -> None:
    driver = state.drivers[event.driver]
    _drop_offer(driver, event)
    if event.replaces:
        del driver.deals[event.replaces]
    driver.deals[event.sponsor] = event.total


@records
def _shortened(state: State, event: league.DealShortened) -> None:
    deals = state.drivers[event.driver].deals
    deals[event.sponsor] = event.races
    if not event.races:
        del deals[event.sponsor]


@records
def _prize(state: State, event: league.PrizeAwarded) -> None:
    state.season.prizes[event.driver] = event.free_plays


@records
def _season_ended(state: State, event: league.SeasonEnded) -> None:
    state.season.over, state.season_endings[event.season] = True, state.action
    for name, driver in state.drivers.items():
        driver.last_season = event.ranks.get(name)
        driver.last_place = driver.last_season or driver.last_place
