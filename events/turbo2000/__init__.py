"""The events of Turbo 2000."""

from events.base import Event, events_in
from events.turbo2000 import (
    deals,
    drivers,
    lots,
    master,
    money,
    notices,
    orders,
    race,
    refit,
    remarks,
    teams,
    workshop,
)

EVENTS: tuple[type[Event], ...] = events_in(
    lots, money, remarks, orders, master, race, teams, workshop, deals, drivers, refit, notices
)
TEAM_FIELDS = ("team", "seller", "buyer", "poster", "account_holders")
OPENING_EVENTS = (
    *(teams.RulesSet, race.CalendarSet, race.RaceAnnounced, money.MoneyPaid, deals.DealPosted),
    *(teams.TeamJoined, teams.TeamWithdrew, teams.CreditLimitSet, teams.ConditionsSet),
    *(
        teams.PointsCarriedOver,
        teams.PastRanked,
        workshop.PartsGranted,
        workshop.DevelopmentStarted,
    ),
    *(drivers.DriverArrived, drivers.ContractAwarded, drivers.BidPublished),
)
