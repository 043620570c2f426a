"""The events of Turbo 2000."""

from events.base import Event, events_in
from events.turbo2000 import (
    deals,
    drivers,
    lots,
    master,
    money,
    orders,
    race,
    remarks,
    teams,
    workshop,
)

EVENTS: tuple[type[Event], ...] = events_in(
    lots, money, remarks, orders, master, race, teams, workshop, deals, drivers
)
TEAM_FIELDS = ("team", "seller", "buyer", "poster", "account_holders")
