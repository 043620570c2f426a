"""Teams, their standing with the bank, and the championships."""

from events.base import Outcome
from events.turbo2000.house_rules import HouseRules
from events.turbo2000.terms import Championship, PointsTable


class RulesSet(Outcome, frozen=True, tag="rules.set"):
    """The house rules from the next round on. `changed` names those that are new."""

    rules: HouseRules
    changed: tuple[str, ...]


class TeamJoined(Outcome, frozen=True, tag="team.joined"):
    """A team enters the game. `eternal` is the points that it brings along in a takeover."""

    team: str
    eternal: int = 0


class TeamHandedOver(Outcome, frozen=True, tag="team.handed_over"):
    team: str


class StandingOrderSet(Outcome, frozen=True, tag="team.standing_order_set"):
    team: str
    holds: bool


class TeamWithdrew(Outcome, frozen=True, tag="team.withdrew"):
    team: str


class CreditLimitSet(Outcome, frozen=True, tag="team.credit_limit_set"):
    team: str
    limit: int


class ConditionsSet(Outcome, frozen=True, tag="team.conditions_set"):
    team: str
    text: str


class InterestCharged(Outcome, frozen=True, tag="team.interest_charged"):
    team: str
    debt: int
    percent: int


class CreditLimitExceeded(Outcome, frozen=True, tag="team.beyond_limit"):
    team: str
    debt: int
    limit: int


class PointsScored(Outcome, frozen=True, tag="points.scored"):
    """A finish earns points: for `name` in the championship, and for `team` in the eternal list."""

    championship: Championship
    name: str
    team: str
    points: int


class PointsCorrected(Outcome, frozen=True, tag="points.corrected"):
    """Points are corrected in one table alone. `team` is the one that it concerns, if any."""

    championship: PointsTable
    name: str
    team: str | None
    points: int


class PointsCarriedOver(Outcome, frozen=True, tag="points.carried_over"):
    """This year's points of a campaign that was taken over."""

    championship: Championship
    name: str
    points: int


class ChampionshipRanked(Outcome, frozen=True, tag="championship.ranked"):
    championship: Championship
    rank: int
    name: str
    team: str | None
    points: int
    prize: int


class ChampionshipsClosed(Outcome, frozen=True, tag="championship.closed"):
    year: int


class PastRanked(Outcome, frozen=True, tag="championship.past_ranked"):
    """A final rank of a year before the campaign was taken over. It changes no state."""

    year: int
    championship: Championship
    rank: int
    name: str
    team: str | None = None
    points: int | None = None
