"""The events of wide turns."""

from events.base import events_in
from events.tabletop import TableLaid
from events.wide_turns import actions, outcomes

EVENTS = events_in(actions, outcomes)
NAME_FIELDS = ("name", "piece", "vehicle", "target", "targets", "rider")
OPENING_EVENTS = (TableLaid, outcomes.PieceAdded, outcomes.RiderAdded)
