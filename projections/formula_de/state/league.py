"""Records what happens between races."""

from msgspec.structs import replace

from events.formula_de import league
from events.formula_de.terms import race_label
from events.tabletop import MatchAbandoned
from projections.core.recorders import ByEvent
from projections.formula_de.state.model import (
    Driver,
    Score,
    Season,
    SponsorChange,
    State,
    XpCorrection,
)

records = ByEvent()


@records
def _rules_set(state: State, event: league.RulesSet) -> None:
    state.rules = event.rules


@records
def _sponsor_listed(state: State, event: league.SponsorListed) -> None:
    state.sponsors[event.sponsor] = league.Sponsor(
        event.sponsor, event.category, event.prices, event.benefit, event.extra, event.pit_bonus
    )
    state.sponsor_table.append(event.sponsor)


@records
def _sponsors_announced(state: State, event: league.SponsorsAnnounced) -> None:
    """Sets the table. The round after an announcement repeats it, which must change nothing."""
    for old_name, new_name in event.renamed.items():
        _rename_sponsor(state, old_name, new_name)
    change = SponsorChange(state.latest_race, event)
    if change not in state.sponsor_changes:
        state.sponsor_changes.append(change)
    state.sponsors |= {listed.sponsor: listed for listed in event.sponsors}
    state.sponsor_table = [listed.sponsor for listed in event.sponsors]


def _rename_sponsor(state: State, old_name: str, new_name: str) -> None:
    def renamed(name: str) -> str:
        return new_name if name == old_name else name

    state.sponsors.pop(old_name, None)
    state.renamed_sponsors = {
        former: renamed(name) for former, name in state.renamed_sponsors.items()
    }
    state.renamed_sponsors[old_name] = new_name
    for driver in state.drivers.values():
        driver.deals = {renamed(name): races for name, races in driver.deals.items()}
        driver.offers = [replace(offer, sponsor=renamed(offer.sponsor)) for offer in driver.offers]


@records
def _circuit_listed(state: State, event: league.CircuitListed) -> None:
    state.circuits[event.circuit] = event


@records
def _race_located(state: State, event: league.RaceLocated) -> None:
    state.venues[race_label(event.season, event.race)] = event


@records
def _race_cancelled(state: State, event: league.RaceCancelled) -> None:
    state.cancelled.append(race_label(event.season, event.race))


@records
def _match_abandoned(state: State, event: MatchAbandoned) -> None:
    state.venues.pop(event.match, None)


@records
def _driver_renamed(state: State, event: league.DriverRenamed) -> None:
    driver = state.drivers[event.driver]
    driver.former_names = event.former
    driver.offers = [replace(offer, driver=event.name) for offer in driver.offers]
    # The dict is built anew, so that the driver keeps his position in it.
    names = [event.name if name == event.driver else name for name in state.drivers]
    state.drivers = dict(zip(names, state.drivers.values(), strict=True))
    state.season.rename({event.driver: event.name})


@records
def _season_began(state: State, event: league.SeasonBegan) -> None:
    state.season = Season(event.season)


@records
def _driver_joined(state: State, event: league.DriverJoined) -> None:
    state.drivers[event.driver] = Driver(
        xp=event.xp,
        rank=event.rank,
        last_season=event.last_season,
        last_place=event.last_season,
        missed=event.missed,
    )


@records
def _driver_left_or_returned(
    state: State, event: league.DriverLeft | league.DriverReturned
) -> None:
    state.drivers[event.driver].left = type(event) is league.DriverLeft


@records
def _driver_ranked(state: State, event: league.DriverRanked) -> None:
    driver = state.drivers[event.driver]
    driver.rank = event.rank
    driver.has_outlived_rank = False


@records
def _race_classified(state: State, event: league.RaceClassified) -> None:
    """Adds the race to the season, and empties the standings for the events that follow."""
    state.season.races.append(event.race)
    state.season.starters.append(event.starters)
    state.season.last_race = event
    state.season.standings = []


@records
def _points_scored(state: State, event: league.PointsScored) -> None:
    state.season.scores.setdefault(event.driver, []).append(Score(event.points, event.status))


@records
def _xp_earned(state: State, event: league.XpEarned) -> None:
    """Sets a driver's XP. He has raced for them, so he counts as present and as a member."""
    driver = state.drivers[event.driver]
    driver.xp = event.xp
    driver.missed = 0
    driver.left = False


@records
def _xp_decayed(state: State, event: league.XpDecayed) -> None:
    driver = state.drivers[event.driver]
    driver.xp = event.xp
    driver.missed = event.missed


@records
def _xp_spent(state: State, event: league.XpSpent) -> None:
    state.drivers[event.driver].xp = event.xp


@records
def _xp_corrected(state: State, event: league.XpCorrected) -> None:
    driver = state.drivers[event.driver]
    driver.xp = event.xp
    if event.amount:
        driver.xp_corrections.append(XpCorrection(state.latest_race, event.amount, event.reason))


@records
def _standing_set(state: State, event: league.StandingSet) -> None:
    state.season.standings.append(event)
    state.season.ranks.setdefault(event.driver, []).append((event.race, event.rank))


@records
def _offer_made(state: State, event: league.OfferMade) -> None:
    state.drivers[event.driver].offers.append(event)


def _drop_offer(driver: Driver, event: league.OfferEnded | league.DealSigned) -> None:
    """Removes the offer that has ended or was signed."""
    ended = (event.sponsor, event.champions)
    driver.offers = [offer for offer in driver.offers if (offer.sponsor, offer.champions) != ended]


@records
def _offer_ended(state: State, event: league.OfferEnded) -> None:
    _drop_offer(state.drivers[event.driver], event)


@records
def _deal_signed(state: State, event: league.DealSigned) -> None:
    driver = state.drivers[event.driver]
    _drop_offer(driver, event)
    if event.replaces:
        del driver.deals[event.replaces]
    driver.deals[event.sponsor] = event.total


@records
def _deal_shortened(state: State, event: league.DealShortened) -> None:
    """Sets the races that a deal has left, and ends the deal if there are none."""
    deals = state.drivers[event.driver].deals
    deals[event.sponsor] = event.races
    if not event.races:
        del deals[event.sponsor]


@records
def _prize_awarded(state: State, event: league.PrizeAwarded) -> None:
    state.season.prizes[event.driver] = event.free_plays


@records
def _season_ended(state: State, event: league.SeasonEnded) -> None:
    """Ends the season, and gives each driver his final place in it."""
    state.season.over = True
    state.season_endings[event.season] = state.action
    for name, driver in state.drivers.items():
        driver.last_season = event.ranks.get(name)
        if driver.last_season:
            driver.last_place = driver.last_season
        if name in event.ranks:
            driver.has_outlived_rank = True
