"""How each event changes the state."""

from events.common import RoundAnnounced, RoundOpened
from events.errors import IntegrityError
from events.names import name_key
from events.turbo2000 import deals, drivers, master, notices, orders, race, teams, workshop
from events.turbo2000.money import TEAM_ACCOUNT, MoneyPaid
from events.turbo2000.terms import split_part
from projections.core.fold import Fold
from projections.turbo2000.state.model import Contract, Development, Driver, State, Team

_PREFIX_LENGTH = len(TEAM_ACCOUNT)


def _change_stock(team: Team, part: str, quantity: int) -> None:
    """Adds parts to a team's stock, or takes them away if `quantity` is negative."""
    held = team.stock.get(part, 0) + quantity
    if held > 0:
        team.stock[part] = held
    elif held == 0:
        del team.stock[part]
    else:
        raise IntegrityError(f"{team.name} does not have {-quantity} {part}")


def _round_opened(state: State, event: RoundOpened) -> None:
    """Notes which round is being played, and forgets what held only for the one before."""
    state.last_round = event.round
    state.senders = []
    state.final_ranks = []


def _sheet_received(state: State, event: orders.SheetReceived) -> None:
    """Notes who sent a sheet. A sheet ends the run of rounds played by a standing order."""
    state.senders.append(event.team)
    if team := state.teams.get(event.team):
        team.repeats = 0


def _entry_accepted(state: State, event: race.EntryAccepted) -> None:
    """Remembers the cars that a team has entered itself, for its standing order to repeat."""
    team = state.teams[event.team]
    is_entered_by_standing_order = team.repeats != 0
    if is_entered_by_standing_order:
        return
    is_first_car_of_round = team.entered_in != state.last_round
    if is_first_car_of_round:
        team.entered_in = state.last_round
        team.latest_entries = []
    team.latest_entries.append(event)


def _entry_repeated(state: State, event: race.EntryRepeated) -> None:
    """Notes for how many rounds in a row a standing order has entered a team's cars."""
    state.teams[event.team].repeats = event.running


def _standing_order_set(state: State, event: teams.StandingOrderSet) -> None:
    state.teams[event.team].standing_order = event.holds


def _handed_over(state: State, event: teams.TeamHandedOver | notices.TeamPassedOn) -> None:
    """Ends the standing order of a team that goes to another player."""
    # The team can be missing: a replayed round keeps a handover even if the team is gone by then.
    if team := state.teams.get(event.team):
        team.standing_order = False


def _deadline_moved(state: State, event: notices.DeadlineMoved) -> None:
    state.deadline = event.deadline


def _extension_granted(state: State, event: notices.ExtensionGranted) -> None:
    state.extensions[event.team] = event.deadline


def _round_announced(state: State, event: RoundAnnounced) -> None:
    """Forgets the teams' extended deadlines, which held only for the round before."""
    state.extensions = {}


def _contact_given(state: State, event: notices.ContactGiven | master.ContactNamed) -> None:
    """Notes the address to which sheets go. An empty one withdraws the address."""
    state.contact = event.contact
    state.is_contact_withdrawn = not event.contact


def _site_given(state: State, event: notices.SiteGiven) -> None:
    state.site = event.site


def _money_paid(state: State, event: MoneyPaid) -> None:
    """Books a payment on the cash of the payer and of the payee, as far as they are teams."""
    if event.payer.startswith(TEAM_ACCOUNT):
        state.teams[event.payer[_PREFIX_LENGTH:]].cash -= event.amount
    if event.payee.startswith(TEAM_ACCOUNT):
        state.teams[event.payee[_PREFIX_LENGTH:]].cash += event.amount


def _rules_set(state: State, event: teams.RulesSet) -> None:
    state.rules = event.rules


def _calendar_set(state: State, event: race.CalendarSet | notices.CalendarChanged) -> None:
    state.calendar = event.races


def _race_announced(state: State, event: race.RaceAnnounced | notices.RaceMended) -> None:
    state.race = event.race


def _team_joined(state: State, event: teams.TeamJoined) -> None:
    state.teams[event.team] = Team(event.team)
    state.eternal[event.team] = event.eternal
    state.makers[name_key(event.team)] = event.team


def _team_withdrew(state: State, event: teams.TeamWithdrew) -> None:
    del state.teams[event.team]


def _credit_limit_set(state: State, event: teams.CreditLimitSet) -> None:
    state.teams[event.team].own_credit_limit = event.limit


def _conditions_set(state: State, event: teams.ConditionsSet) -> None:
    state.teams[event.team].conditions = event.text


def _points_carried_over(state: State, event: teams.PointsCarriedOver) -> None:
    state.points[event.championship][event.name] = event.points


def _points_scored(state: State, event: teams.PointsScored) -> None:
    table = state.points[event.championship]
    table[event.name] = table.get(event.name, 0) + event.points
    state.eternal[event.team] += event.points


def _points_corrected(state: State, event: teams.PointsCorrected) -> None:
    """Books a correction of points. A name that is left with none drops out of its championship."""
    if event.championship == "eternal":
        state.eternal[event.name] += event.points
        return
    table = state.points[event.championship]
    table[event.name] = table.get(event.name, 0) + event.points
    if not table[event.name]:
        del table[event.name]


def _ranked(state: State, event: teams.ChampionshipRanked) -> None:
    state.final_ranks.append(event)


def _championships_closed(state: State, _: teams.ChampionshipsClosed) -> None:
    for table in state.points.values():
        table.clear()


def _parts_granted(state: State, event: workshop.PartsGranted) -> None:
    """Adds parts to a team's stock, and notes their maker so that no new team takes his name."""
    maker = split_part(event.part).maker
    state.makers.setdefault(name_key(maker), maker)
    _change_stock(state.teams[event.team], event.part, event.quantity)


def _parts_built(state: State, event: workshop.PartsBuilt) -> None:
    _change_stock(state.teams[event.team], event.part, event.quantity)


def _parts_gone(state: State, event: workshop.PartsEvent) -> None:
    _change_stock(state.teams[event.team], event.part, -event.quantity)


def _part_worn(state: State, event: workshop.PartWorn) -> None:
    """Replaces a part by its worn version, or by nothing if it is worn out."""
    team = state.teams[event.team]
    _change_stock(team, event.part, -1)
    if event.worn:
        _change_stock(team, event.worn, 1)


def _developed(state: State, event: workshop.DevelopmentEvent) -> None:
    """Sets a team's development of one kind of part. Level 0 means that it has none."""
    development = state.teams[event.team].development
    development[event.kind] = Development(event.level, event.digits)
    if not event.level:
        del development[event.kind]


def _deal_posted(state: State, event: deals.DealPosted) -> None:
    state.teams[event.team].deals.append(event)


def _deal_lapsed(state: State, event: deals.DealLapsed) -> None:
    team = state.teams[event.team]
    team.deals = [deal for deal in team.deals if deal.number != event.number]


def _delivered(state: State, event: deals.PartsDelivered) -> None:
    _change_stock(state.teams[event.seller], event.part, -event.quantity)
    _change_stock(state.teams[event.buyer], event.part, event.quantity)


def _driver_arrived(state: State, event: drivers.DriverArrived) -> None:
    state.drivers[event.driver] = Driver(event.driver, event.rating)
    state.driver_names[name_key(event.driver)] = event.driver


def _driver_rated(state: State, event: drivers.DriverRated) -> None:
    state.drivers[event.driver].rating = event.rating


def _driver_left(state: State, event: drivers.DriverLeft) -> None:
    del state.drivers[event.driver]


def _bid_published(state: State, event: drivers.BidPublished) -> None:
    bid = Contract(event.team, event.contract_year, event.salary)
    state.drivers[event.driver].published_bid = bid


def _bid_lapsed(state: State, event: drivers.BidLapsed) -> None:
    state.drivers[event.driver].published_bid = None


def _contract_awarded(state: State, event: drivers.ContractAwarded) -> None:
    """Signs the driver, which settles the published bid for that year."""
    driver = state.drivers[event.driver]
    year = event.contract_year
    driver.contracts[year] = Contract(event.team, year, event.salary)
    if driver.published_bid and driver.published_bid.year == year:
        driver.published_bid = None


def _contract_ended(state: State, event: drivers.ContractEnded) -> None:
    del state.drivers[event.driver].contracts[event.contract_year]


FOLD = Fold(
    State,
    {
        RoundOpened: _round_opened,
        MoneyPaid: _money_paid,
        orders.SheetReceived: _sheet_received,
        race.CalendarSet: _calendar_set,
        race.RaceAnnounced: _race_announced,
        race.EntryAccepted: _entry_accepted,
        race.EntryRepeated: _entry_repeated,
        notices.DeadlineMoved: _deadline_moved,
        notices.ExtensionGranted: _extension_granted,
        RoundAnnounced: _round_announced,
        master.ContactNamed: _contact_given,
        notices.RaceMended: _race_announced,
        notices.CalendarChanged: _calendar_set,
        notices.ContactGiven: _contact_given,
        notices.SiteGiven: _site_given,
        notices.TeamPassedOn: _handed_over,
        teams.TeamHandedOver: _handed_over,
        teams.StandingOrderSet: _standing_order_set,
        teams.RulesSet: _rules_set,
        teams.TeamJoined: _team_joined,
        teams.TeamWithdrew: _team_withdrew,
        teams.CreditLimitSet: _credit_limit_set,
        teams.ConditionsSet: _conditions_set,
        teams.PointsCarriedOver: _points_carried_over,
        teams.PointsScored: _points_scored,
        teams.PointsCorrected: _points_corrected,
        teams.ChampionshipRanked: _ranked,
        teams.ChampionshipsClosed: _championships_closed,
        workshop.PartsGranted: _parts_granted,
        workshop.PartsBuilt: _parts_built,
        workshop.PartsTaken: _parts_gone,
        workshop.PartsScrapped: _parts_gone,
        workshop.PartWorn: _part_worn,
        workshop.DevelopmentStarted: _developed,
        workshop.DevelopmentAdvanced: _developed,
        workshop.DevelopmentCorrected: _developed,
        deals.DealPosted: _deal_posted,
        deals.DealLapsed: _deal_lapsed,
        deals.PartsDelivered: _delivered,
        drivers.DriverArrived: _driver_arrived,
        drivers.DriverRated: _driver_rated,
        drivers.DriverLeft: _driver_left,
        drivers.BidPublished: _bid_published,
        drivers.BidLapsed: _bid_lapsed,
        drivers.ContractAwarded: _contract_awarded,
        drivers.ContractEnded: _contract_ended,
    },
)
