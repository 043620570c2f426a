"""The amounts and counts of the rules, with their standard values and their bounds."""

from typing import Annotated, Literal

from msgspec import Meta

from events.base import Term
from events.turbo2000.terms import Kind

MAX_AMOUNT = 10**9
MAX_QUANTITY = 999
MAX_RATING = 999
MAX_SECTIONS = 30

Money = Annotated[int, Meta(ge=0, le=MAX_AMOUNT)]
Price = Annotated[int, Meta(ge=1, le=MAX_AMOUNT)]
Count = Annotated[int, Meta(ge=0, le=MAX_QUANTITY)]
Positive = Annotated[int, Meta(ge=1, le=MAX_QUANTITY)]
Percent = Annotated[int, Meta(ge=0, le=100)]
Digit = Annotated[int, Meta(ge=1, le=9)]
Rating = Annotated[int, Meta(ge=1, le=MAX_RATING)]

# T12's effects, by the words that the gazette prints for them.
Mishap = Literal[
    "Box",
    "M",
    "Dreher",
    "Reifenschaden",
    "W",
    "MMM",
    "Motorschaden",
    "WWW",
    "Wagenschaden",
    "Totalschaden",
    "Unfall",
]
Setting = int | str | tuple[int | str, ...]


class HouseRules(Term, frozen=True, omit_defaults=False):
    """The settings that a game master can change.

    They are always logged whole, so that a campaign never depends on a later release's defaults.
    """

    rounds_per_year: Positive = 6
    deal_lines: Count = 4
    contact_lines: Count = 1
    contact_length: Annotated[int, Meta(ge=1, le=180)] = 80
    contract_lines: Count = 2
    money_unit: Price = 1000
    team_name_length: Annotated[int, Meta(ge=1, le=30)] = 10
    starting_cash: Money = 2_000_000
    starting_chassis: Count = 1
    starting_engines: Count = 2
    starting_tyres: Count = 5
    starting_chassis_rating: Rating = 10
    starting_engine_rating: Rating = 10
    starting_tyres_rating: Rating = 10
    max_sections: Annotated[int, Meta(ge=1, le=MAX_SECTIONS)] = 9
    max_boost: Digit = 9
    max_daring: Digit = 9
    performance: Literal["standard", "1996"] = "standard"
    risk_table: Annotated[tuple[Mishap, ...], Meta(min_length=1, max_length=30)] = (
        "Box",
        "M",
        "Dreher",
        "Reifenschaden",
        "W",
        "MMM",
        "Motorschaden",
        "WWW",
        "Wagenschaden",
        "Totalschaden",
        "Unfall",
    )
    box_loss_percent: Percent = 20
    start_wear: Annotated[int, Meta(ge=0, le=9)] = 1
    sponsor_money: Money = 100_000
    driver_points: tuple[Count, ...] = (9, 6, 4, 3, 2, 1)
    maker_points: tuple[Count, ...] = (3, 2, 2, 1, 1, 1)
    championship_money: tuple[Money, ...] = (
        1_500_000,
        1_000_000,
        800_000,
        700_000,
        600_000,
        500_000,
    )
    points_per_rating: Positive = 10
    rating_loss_without_points: Count = 1
    interest_percent: Percent = 2
    credit_limit: Money = 1_000_000
    chassis_maintenance: Money = 60_000
    engine_maintenance: Money = 20_000
    tyres_maintenance: Money = 2_000
    chassis_cost: Price = 600_000
    engine_cost: Price = 200_000
    tyres_cost: Price = 20_000
    first_development_cost: Price = 1_000_000
    development_roll_cost: Price = 100_000
    first_level: Rating = 10
    first_digit: Annotated[int, Meta(ge=0, le=9)] = 2
    digit_limit: Annotated[int, Meta(ge=1, le=10)] = 5
    chassis_penalty: Money = 300_000
    engine_penalty: Money = 100_000
    tyres_penalty: Money = 10_000
    minimum_salary: Money = 40_000
    free_drivers: Count = 6
    new_driver_min_rating: Rating = 8
    new_driver_max_rating: Rating = 12
    training_gain: Count = 1
    late_sheets: Literal["take", "refuse"] = "take"
    standing_order_rounds: Count = 2

    def cost(self, kind: Kind) -> int:
        return _of_kind(kind, self.chassis_cost, self.engine_cost, self.tyres_cost)

    def maintenance(self, kind: Kind) -> int:
        return _of_kind(
            kind, self.chassis_maintenance, self.engine_maintenance, self.tyres_maintenance
        )

    def penalty(self, kind: Kind) -> int:
        return _of_kind(kind, self.chassis_penalty, self.engine_penalty, self.tyres_penalty)


def _of_kind(kind: Kind, chassis: int, engine: int, tyres: int) -> int:
    return chassis if kind == "W" else engine if kind == "M" else tyres
