"""What the game master hands in: one more sheet of the round (T41)."""

from events.base import Input
from events.turbo2000.house_rules import Setting
from events.turbo2000.terms import Kind, PointsTable, Race


class MasterOrder(Input, frozen=True, kw_only=True):
    line: int = 0


class MasterAct(MasterOrder, frozen=True, kw_only=True):
    """An order that touches a team, a driver or the rules. The gazette prints it.

    With `if_possible`, what cannot be done draws a notice, and does not stop the round.
    """

    reason: str = ""
    if_possible: bool = False


class EditorialWritten(MasterOrder, frozen=True, tag="master.editorial"):
    text: str


class DeadlineSet(MasterOrder, frozen=True, tag="master.deadline"):
    deadline: str


class ContactNamed(MasterOrder, frozen=True, tag="master.contact"):
    """Where sheets go, from this round's gazette on."""

    contact: str


class BeaconSourceNamed(MasterOrder, frozen=True, tag="master.beacon_source"):
    source: str


class RaceChosen(MasterOrder, frozen=True, tag="master.race"):
    race: Race


class RulesChange(MasterAct, frozen=True, tag="master.rules"):
    changes: dict[str, Setting]


class TeamAct(MasterAct, frozen=True):
    team: str


class CreditGrant(TeamAct, frozen=True, tag="master.credit"):
    limit: int


class Conditions(TeamAct, frozen=True, tag="master.conditions"):
    text: str


class MoneyCorrection(TeamAct, frozen=True, tag="master.money"):
    amount: int


class PartsCorrection(TeamAct, frozen=True, tag="master.parts"):
    """The game master gives a team parts or, with a negative quantity, takes them away."""

    part: str
    quantity: int


class DevelopmentCorrection(TeamAct, frozen=True, tag="master.development"):
    """A team's development as it should have been listed. Level 0 is none at all."""

    kind: Kind
    level: int
    digits: str = ""


class PointsCorrection(MasterAct, frozen=True, tag="master.points"):
    championship: PointsTable
    name: str
    points: int


class RatingCorrection(MasterAct, frozen=True, tag="master.rating"):
    """A driver's rating as it should have been listed."""

    driver: str
    rating: int


class ContractAct(MasterAct, frozen=True):
    driver: str
    contract_year: int


class ContractImposed(ContractAct, frozen=True, tag="master.contract"):
    team: str
    salary: int


class ContractDissolved(ContractAct, frozen=True, tag="master.dissolve"):
    pass


class Handover(TeamAct, frozen=True, tag="master.handover"):
    pass


class Withdrawal(TeamAct, frozen=True, tag="master.withdrawal"):
    pass


class DriverAddition(MasterAct, frozen=True, tag="master.new_driver"):
    driver: str
    rating: int


class DriverRemoval(MasterAct, frozen=True, tag="master.remove_driver"):
    driver: str
