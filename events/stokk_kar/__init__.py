"""The events of Stokk Kar."""

from events.base import events_in
from events.stokk_kar import actions, outcomes
from events.tabletop import TableLaid

EVENTS = events_in(actions, outcomes)
NAME_FIELDS = ("name", "team", "teams", "target", "by")
OPENING_EVENTS = (TableLaid, outcomes.RulesSet, outcomes.TeamBuilt)
