"""What wear costs. The rules put no price on it, so it is valued by what building a part costs."""

from collections.abc import Mapping

from events.turbo2000.house_rules import HouseRules
from events.turbo2000.terms import KINDS, Championship, Kind


def point_prices(rules: HouseRules) -> dict[Kind, int]:
    """Returns the price of one rating point for each kind of part.

    That is the cost of building a part, divided by the rating of a maker's first parts.
    """
    return {kind: round(rules.cost(kind) / rules.first_level) for kind in KINDS}


def wear_cost(
    before: Mapping[Championship, int], after: Mapping[Championship, int], rules: HouseRules
) -> int:
    """Returns the value in DM of the rating points that a car's parts have lost in a race."""
    prices = point_prices(rules)
    chassis = (before["W"] - after["W"]) * prices["W"]
    engine = (before["M"] - after["M"]) * prices["M"]
    # T16: tyres are used up, whatever is left of them.
    tyres = before["R"] * prices["R"]
    return chassis + engine + tyres
