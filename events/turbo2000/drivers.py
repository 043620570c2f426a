"""Drivers and their contracts (T22, T36 to T40, T43)."""

from typing import Literal

from events.base import Outcome


class DriverArrived(Outcome, frozen=True, tag="driver.arrived"):
    driver: str
    rating: int


class DriverRated(Outcome, frozen=True, tag="driver.rated"):
    driver: str
    before: int
    rating: int
    reason: Literal["accident", "points", "no_points", "training", "correction"]
    points: int | None = None


class DriverLeft(Outcome, frozen=True, tag="driver.left"):
    driver: str
    reason: Literal["worn_out", "removed"]


class ContractTerms(Outcome, frozen=True):
    driver: str
    team: str
    contract_year: int
    salary: int


class BidPlaced(ContractTerms, frozen=True, tag="bid.placed"):
    pass


class BidLost(ContractTerms, frozen=True, tag="bid.lost"):
    rival: str
    rival_salary: int


class BidPublished(ContractTerms, frozen=True, tag="bid.published"):
    pass


class BidLapsed(ContractTerms, frozen=True, tag="bid.lapsed"):
    pass


class ContractAwarded(ContractTerms, frozen=True, tag="contract.awarded"):
    pass


class ContractEnded(ContractTerms, frozen=True, tag="contract.ended"):
    reason: Literal["expired", "driver_left", "withdrawal", "dissolved"]


class TrainingBid(Outcome, frozen=True):
    driver: str
    team: str
    amount: int


class TrainingWon(TrainingBid, frozen=True, tag="training.won"):
    pass


class TrainingMissed(TrainingBid, frozen=True, tag="training.missed"):
    pass
