"""The open deals, teams and free drivers that all order forms choose from.

The forms share one file. With a copy in each, a site would grow with the square of its teams.
"""

import json
from collections.abc import Iterator
from typing import Any

from events.codec import plain
from events.turbo2000.deals import DealPosted
from projections.core.wording import Wording
from projections.render.document import SiteFile
from projections.render.hashed_files import hashed_file
from projections.turbo2000.reports.issue import Issue
from projections.turbo2000.state import State


def market_script(state: State, issue: Issue, say: Wording) -> SiteFile:
    """Returns the script that gives the order forms their deals, teams and free drivers.

    The file's name has a hash of its content, so that no browser uses a cached market of another
    round.
    """
    deals = []
    for team in state.teams.values():
        deals += [_deal_choice(deal, say) for deal in team.deals]
    market = {
        "deals": deals,
        "teams": [team.name for team in issue.teams],
        # The names that a new team cannot have: those used before, and the reserved ones.
        "taken_names": [*state.makers, "turbo", "alle", "all"],
        "free": list(_driver_choices(issue, state.year, say)),
    }
    script = f"globalThis.pitbookMarket = {json.dumps(market)};\n".encode()
    return hashed_file("forms/market", ".js", script)


def _deal_choice(deal: DealPosted, say: Wording) -> dict[str, Any]:
    """Describes an open deal for the form, with the title that it has there."""
    title_words = (
        deal.team,
        say(f"paper.side.{deal.side}", quantity=deal.quantity, goods=deal.goods),
        say(f"paper.limit.{deal.side}"),
        say("term.money", amount=deal.price),
    )
    return {**plain(deal), "goods": deal.goods, "title": " ".join(title_words)}


def _driver_choices(issue: Issue, this_year: int, say: Wording) -> Iterator[dict[str, Any]]:
    """Yields each driver and year that a team can bid for, with the published bid to beat."""
    published_salaries = {bid.driver: bid.salary for bid in issue.published_bids}
    for year, free_drivers in sorted(issue.free_drivers.items()):
        is_next_year = year > this_year
        if issue.next.ends_year and not is_next_year:
            # Contracts are awarded after the race, so no race of this year would be left.
            continue
        group = say("paper.year", year=year)
        for free in free_drivers:
            # Only bids for next year are ever published.
            bid = published_salaries.get(free.driver) if is_next_year else None
            title = f"{free.driver}-F{free.rating}, {group}"
            if bid:
                title += f" ({say('form.outbid', salary=bid)})"
            yield {
                "year": year,
                "driver": free.driver,
                "rating": free.rating,
                "bid": bid,
                "title": title,
                "group": group,
            }
