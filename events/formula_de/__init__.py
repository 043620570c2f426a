"""The events of the Formula Dé league."""

from events.base import events_in
from events.formula_de import actions, league, race
from events.tabletop import TableLaid

EVENTS = events_in(actions, league, race)
NAME_FIELDS = ("name", "driver", "drivers", "car", "cars", "other", "out")
OPENING_EVENTS = (
    TableLaid,
    league.RulesSet,
    league.SeasonBegan,
    league.SponsorListed,
    league.DriverJoined,
    league.DealSigned,
)
