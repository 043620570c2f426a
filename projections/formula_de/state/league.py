"""Records what happens between races."""

from msgspec.structs import replace

from events.formula_de import league
from events.formula_de.terms import race_label
from events.tabletop import MatchAbandoned
from projections.core.recorders import ByEvent
from projections.formula_de.state.model import Driver, Score, Season, State

RECORDERS = records = ByEvent()


@records
def _rules(state: State, event: league.RulesSet) -> None:
    state.rules = event.rules


@records
def _sponsor(state: State, event: league.SponsorListed) -> None:
    state.sponsors[event.sponsor] = league.Sponsor(
        event.sponsor, event.category, event.prices, event.benefit, event.extra, event.pit_bonus
    )
    state.sponsor_table.append(event.sponsor)


@records
def _sponsors_announced(state: State, event: league.SponsorsAnnounced) -> None:
    state.sponsors |= {own.sponsor: own for own in event.sponsors}
    state.sponsor_table = [own.sponsor for own in event.sponsors]


@records
def _circuit(state: State, event: league.CircuitListed) -> None:
    state.circuits[event.circuit] = event


@records
def _located(state: State, event: league.RaceLocated) -> None:
    state.venues[race_label(event.season, event.race)] = event


@records
def _cancelled(state: State, event: league.RaceCancelled) -> None:
    state.cancelled.append(race_label(event.season, event.race))


@records
def _abandoned(state: State, event: MatchAbandoned) -> None:
    state.venues.pop(event.match, None)


@records
def _renamed(state: State, event: league.DriverRenamed) -> None:
    driver = state.drivers[event.driver]
    driver.former_names = event.former
    driver.offers = [replace(offer, driver=event.name) for offer in driver.offers]
    state.drivers = {event.name if n == event.driver else n: d for n, d in state.drivers.items()}
    state.season.rename({event.driver: event.name})


@records
def _season_began(state: State, event: league.SeasonBegan) -> None:
    state.season = Season(event.season)


@records
def _joined(state: State, event: league.DriverJoined) -> None:
    place = event.last_season
    state.drivers[event.driver] = Driver(event.xp, event.rank, place, place, missed=event.missed)


@records
def _left(state: State, event: league.DriverLeft | league.DriverReturned) -> None:
    state.drivers[event.driver].left = type(event) is league.DriverLeft


@records
def _ranked(state: State, event: league.DriverRanked) -> None:
    driver = state.drivers[event.driver]
    driver.rank, driver.has_outlived_rank = event.rank, False


@records
def _classified(state: State, event: league.RaceClassified) -> None:
    state.season.races.append(event.race)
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
def _spent(state: State, event: league.XpSpent | league.XpCorrected) -> None:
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
        driver.has_outlived_rank |= name in event.ranks
