"""What all order forms choose from. In each of them, it would grow with the square of the teams."""

import hashlib
import json
from collections.abc import Iterator
from typing import Any

from events.codec import plain
from events.turbo2000.deals import DealPosted
from events.turbo2000.terms import split_round
from projections.core.wording import Wording
from projections.render.document import SiteFile
from projections.turbo2000.reports.issue import Issue
from projections.turbo2000.state import State


def market_script(state: State, issue: Issue, say: Wording) -> SiteFile:
    """It is named for its content, so no browser's cache can give a form that of another round."""
    market = {
        "deals": [_deal(deal, say) for team in state.teams.values() for deal in team.deals],
        "teams": [team.name for team in issue.teams],
        "taken_names": [*state.makers, "turbo", "alle", "all"],
        "free": list(_free_drivers(issue, split_round(state.open_round).year, say)),
    }
    script = f"globalThis.pitbookMarket = {json.dumps(market)};\n".encode()
    return SiteFile(f"forms/market-{hashlib.sha256(script).hexdigest()[:12]}.js", lambda: script)


def _deal(deal: DealPosted, say: Wording) -> dict[str, Any]:
    goods = f"{deal.maker}-" * bool(deal.maker) + f"{deal.kind}{deal.rating}"
    title = (
        deal.team,
        say(f"paper.side.{deal.side}", quantity=deal.quantity, goods=goods),
        say(f"paper.limit.{deal.side}"),
        say("term.money", amount=deal.price),
    )
    return {**plain(deal), "goods": goods, "title": " ".join(title)}


def _free_drivers(issue: Issue, this_year: int, say: Wording) -> Iterator[dict[str, Any]]:
    published = {bid.driver: bid.salary for bid in issue.published_bids}
    for year, own in sorted(issue.free_drivers.items()):
        group = say("paper.year", year=year)
        for free in own if year > this_year or not issue.next.ends_year else ():
            bid = published.get(free.driver) if year > this_year else None
            title = f"{free.driver}-F{free.rating}, {group}"
            title += f" ({say('form.outbid', salary=bid)})" if bid else ""
            facts = {"year": year, "driver": free.driver, "rating": free.rating, "bid": bid}
            yield facts | {"title": title, "group": group}
