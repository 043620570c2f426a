"""What the game master announces between two rounds. It holds at once."""

from events.common import Announcement
from events.turbo2000.terms import Race


class DeadlineMoved(Announcement, frozen=True, tag="announced.deadline"):
    deadline: str
    reason: str


class ExtensionGranted(Announcement, frozen=True, tag="announced.extension"):
    """T49: one team's own deadline for this round."""

    team: str
    deadline: str
    reason: str


class RaceMended(Announcement, frozen=True, tag="announced.race"):
    race: Race
    reason: str


class CalendarChanged(Announcement, frozen=True, tag="announced.calendar"):
    """A new calendar, for the races that are still to be announced."""

    races: tuple[Race, ...]
    reason: str


class ContactGiven(Announcement, frozen=True, tag="announced.contact"):
    contact: str
    reason: str


class SiteGiven(Announcement, frozen=True, tag="announced.site"):
    site: str
    reason: str


class TeamPassedOn(Announcement, frozen=True, tag="announced.handover"):
    team: str
    reason: str
