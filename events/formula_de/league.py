"""Between races: drivers, points, XP, sponsors and prizes."""

from typing import Literal

from events.base import Outcome, Term
from events.common import LastingAnnouncement
from events.formula_de.terms import HouseRules, Placing, Status, Wear
from events.tabletop import Detail

Spending = Literal["reroll", "redo", "sponsor", "reported"]


class Price(Term, frozen=True):
    races: int
    xp: int


class Tie(Term, frozen=True):
    """Why a driver stands behind another with the same net score, or beside him."""

    other: str
    by: Literal["places", "gross", "discard", "xp", "shared"]
    own: int = 0
    others: int = 0
    place: int = 0


class RulesSet(Detail, frozen=True, tag="rules.set"):
    rules: HouseRules


class SponsorListed(Detail, frozen=True, tag="sponsor.listed"):
    """A sponsor joins the table. A d20 picks among them in the order of these events."""

    sponsor: str
    category: str
    prices: tuple[Price, ...]
    benefit: str = ""
    extra: Wear = {}
    pit_bonus: int = 0


class Sponsor(Term, frozen=True):
    sponsor: str
    category: str
    prices: tuple[Price, ...]
    benefit: str = ""
    extra: Wear = {}
    pit_bonus: int = 0


class SponsorsAnnounced(LastingAnnouncement, frozen=True, tag="sponsors.announced"):
    """A new table of sponsors. Deals and offers of those who have left it run on.

    `renamed` has new names by the old ones, and deals and offers go with the name. `mended` names
    the sponsors who were in the table before, and whose terms are not what they were.
    """

    sponsors: tuple[Sponsor, ...]
    reason: str
    renamed: dict[str, str] = {}
    mended: tuple[str, ...] = ()


class SeasonBegan(Detail, frozen=True, tag="season.began"):
    season: int


class DriverJoined(Outcome, frozen=True, tag="driver.joined"):
    driver: str
    xp: int = 0
    rank: int | None = None
    last_season: int | None = None
    missed: int = 0


class DriverLeft(Outcome, frozen=True, tag="driver.left"):
    driver: str


class DriverReturned(Outcome, frozen=True, tag="driver.returned"):
    driver: str


class DriverRanked(Outcome, frozen=True, tag="driver.ranked"):
    driver: str
    rank: int


class DriverRenamed(Outcome, frozen=True, tag="driver.renamed"):
    """A driver takes a new name. `former` has every name that he has had."""

    driver: str
    name: str
    former: tuple[str, ...]


class XpCorrected(Outcome, frozen=True, tag="xp.corrected"):
    driver: str
    amount: int
    xp: int
    reason: str


class RaceCancelled(Outcome, frozen=True, tag="race.cancelled"):
    season: int
    race: int


class RaceLocated(Outcome, frozen=True, tag="race.located"):
    season: int
    race: int
    circuit: str = ""
    date: str = ""


class CircuitListed(Detail, frozen=True, tag="circuit.listed"):
    circuit: str
    rain: tuple[int, ...]
    sun: tuple[int, ...]


class RaceClassified(Outcome, frozen=True, tag="race.classified"):
    """A race has its result. The places that are missing went to NPCs."""

    season: int
    race: int
    starters: int
    placings: tuple[Placing, ...]


class PointsScored(Detail, frozen=True, tag="points.scored"):
    driver: str
    season: int
    race: int
    points: int
    status: Status


class XpEarned(Detail, frozen=True, tag="xp.earned"):
    driver: str
    amount: int
    xp: int


class XpDecayed(Detail, frozen=True, tag="xp.decayed"):
    driver: str
    missed: int
    amount: int
    xp: int


class XpSpent(Outcome, frozen=True, tag="xp.spent"):
    driver: str
    purpose: Spending
    amount: int
    xp: int


class StandingSet(Detail, frozen=True, tag="standing.set"):
    """A driver's standing after a race. `discarded` has the numbers of the races not counted."""

    driver: str
    season: int
    race: int
    rank: int
    net: int
    gross: int
    xp: int
    discarded: tuple[int, ...] = ()
    tie: Tie | None = None


class OfferRolled(Detail, frozen=True, tag="offer.rolled"):
    driver: str
    roll: int
    needed: int
    offered: bool


class OfferMade(Outcome, frozen=True, tag="offer.made"):
    driver: str
    sponsor: str
    roll: int
    prices: tuple[Price, ...]
    may_swap: bool = False
    champions: bool = False


class OfferEnded(Outcome, frozen=True, tag="offer.ended"):
    driver: str
    sponsor: str
    champions: bool
    how: Literal["lapsed", "swapped", "replaced"]


class DealSigned(Outcome, frozen=True, tag="deal.signed"):
    driver: str
    sponsor: str
    races: int
    total: int
    champions: bool = False
    replaces: str | None = None


class DealShortened(Detail, frozen=True, tag="deal.shortened"):
    driver: str
    sponsor: str
    races: int


class PastKept(Outcome, frozen=True, tag="past.kept"):
    """What a driver did at the table stands, though after a correction he lacked `what` for it."""

    driver: str
    what: Literal["xp", "offer"]


class PrizeAwarded(Outcome, frozen=True, tag="prize.awarded"):
    driver: str
    season: int
    rank: int
    free_plays: int


class SeasonEnded(Outcome, frozen=True, tag="season.ended"):
    """A season is over. `ranks` has the drivers who started at least once."""

    season: int
    ranks: dict[str, int]
