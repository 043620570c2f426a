"""The shape of one issue of the gazette, which is also that of its JSON."""

from msgspec import Struct

from events.base import Event
from events.turbo2000.house_rules import Setting
from events.turbo2000.terms import Race
from projections.core.proof import Proof
from projections.turbo2000.reports.listing import (
    ListedContract,
    ListedDeal,
    ListedDriver,
    ListedTeam,
)
from projections.turbo2000.reports.race_report import CarReport
from projections.turbo2000.reports.standings import Standings


class News(Struct):
    """An event that the gazette reports, with its number in the log and its sentence."""

    seq: int
    event: Event
    text: str


class RaceResult(Struct):
    name: str
    cars: list[CarReport]


class Contact(Struct):
    """A team's message to all: a contact line or a press release."""

    team: str
    message: str


class NewRating(Struct):
    driver: str
    before: int
    rating: int


class LineNote(Struct):
    """A rejection or a notice. `text` is the order line, and `message` says what is wrong."""

    # None stands for the game master.
    team: str | None
    line: int
    text: str
    rule: str
    reason: str
    message: str


class SheetNote(Struct):
    team: str
    hash: str
    late: bool


class NextRound(Struct, omit_defaults=True):
    round: str
    race: Race
    ends_year: bool
    deadline: str
    beacon_source: str
    contact: str = ""
    site: str = ""


class Issue(Struct, omit_defaults=True):
    """All that one gazette says.

    A field that has a default here was added after the first release. It is left out of the JSON
    while it is empty, so that the JSON of old gazettes stays the same.
    """

    campaign: str
    round: str
    edition: int
    lang: str
    correction: News | None
    editorial: str
    race: RaceResult | None
    training: list[News]
    # By team and reason; what a team paid is negative.
    money: dict[str, dict[str, int]]
    standings: Standings
    teams: list[ListedTeam]
    new_teams: list[str]
    # The teams that have exceeded their credit limit.
    beyond_limit: list[str]
    standard_credit_limit: int
    deals_done: list[News]
    deals_missed: list[News]
    open_deals: list[ListedDeal]
    contacts: list[Contact]
    contracts: list[ListedContract]
    lost_bids: list[ListedContract]
    published_bids: list[ListedContract]
    new_ratings: list[NewRating]
    driver_news: list[News]
    free_drivers: dict[int, list[ListedDriver]]
    rejections: list[LineNote]
    notices: list[LineNote]
    sheets: list[SheetNote]
    missing_sheets: list[str]
    master_acts: list[News]
    # Only the house rules that changed in this round.
    house_rules: dict[str, Setting]
    next: NextRound
    proof: Proof
    press: list[Contact] = []
    repeated_entries: list[News] = []
