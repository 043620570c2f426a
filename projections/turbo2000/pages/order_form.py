"""The order form's page: what a team can choose from. order_form.js does the rest."""

from typing import Any

from events.codec import plain
from events.turbo2000.house_rules import HouseRules
from events.turbo2000.terms import split_part, split_round
from projections.core.wording import catalogue
from projections.render.document import Page, Span, Widget, present, text
from projections.turbo2000.pages import parts
from projections.turbo2000.pages.names import Names
from projections.turbo2000.reports.issue import Issue
from projections.turbo2000.reports.listing import ListedTeam
from projections.turbo2000.state import State


def form_page(state: State, issue: Issue, team: ListedTeam | None, names: Names) -> Page:
    """Without a team, it is a newcomer's."""
    say, name = names.say, team.name if team else ""
    data: dict[str, Any] = {
        "team": name,
        "round": state.open_round,
        "ends_year": issue.next.ends_year,
        "rules": state.rules,
        "sections": state.race.sections,
        "training": state.race.training_places > 0,
        **(_belongings(team) if team else _starting_kit(state.rules)),
        **_deals(state, issue, name),
        "taken_names": [*state.makers, "turbo", "alle", "all"],
        "free": _free_drivers(issue, split_round(state.open_round).year),
        "words": {
            key.rpartition(".")[2]: say.template(key)
            for key in catalogue(say.folders, "form")
            if key.startswith("form.live.")
        },
    }
    deadline = (
        Span(f"  ·  {say('paper.deadline', deadline=state.deadline)}", style="strong")
        if state.deadline
        else None
    )
    return Page(
        say("form.title", team=name) if team else say("form.join_title"),
        text(say("paper.form")),
        present(
            Widget("turbo2000/pages/order_form.html", plain(data)),
            parts.next_race(issue.next, names),
        ),
        text(
            names.team(name),
            "  ·  " * bool(name),
            say("gazette.race.title", round=state.open_round, name=state.race.name),
            deadline,
        ),
    )


def _belongings(team: ListedTeam) -> dict[str, Any]:
    levels = {kind: own.level for kind, own in team.development.items()}
    products = {f"{team.name}-{kind}{level}": 0 for kind, level in levels.items()}
    return {
        "cash": team.cash,
        "credit_limit": team.credit_limit,
        "drivers": team.drivers,
        "levels": levels,
        "parts": _parts(products | team.stock),
    }


def _starting_kit(rules: HouseRules) -> dict[str, Any]:
    kit = {
        f"Turbo-W{rules.starting_chassis_rating}": rules.starting_chassis,
        f"Turbo-M{rules.starting_engine_rating}": rules.starting_engines,
        f"Turbo-R{rules.starting_tyres_rating}": rules.starting_tyres,
    }
    return {
        "cash": rules.starting_cash,
        "credit_limit": rules.credit_limit,
        "drivers": [],
        "levels": {},
        "parts": _parts({part: quantity for part, quantity in kit.items() if quantity}),
    }


def _parts(stock: dict[str, int]) -> list[dict[str, Any]]:
    return [split_part(part)._asdict() | {"name": part, "held": n} for part, n in stock.items()]


def _deals(state: State, issue: Issue, team: str) -> dict[str, Any]:
    own = [deal for deal in issue.open_deals if deal.team == team]
    return {
        "requested": sum(deal.quantity * deal.price for deal in own if deal.side == "request"),
        "own_deals": [deal.text for deal in own],
        "deals": [
            deal
            for other in state.teams.values()
            for deal in other.deals
            if deal.team != team and deal.to in (None, team)
        ],
        "teams": [other.name for other in issue.teams if other.name != team],
    }


def _free_drivers(issue: Issue, this_year: int) -> list[dict[str, Any]]:
    published = {bid.driver: bid.salary for bid in issue.published_bids}
    return [
        {
            "year": year,
            "driver": free.driver,
            "rating": free.rating,
            "bid": published.get(free.driver) if year > this_year else None,
        }
        for year, own in issue.free_drivers.items()
        for free in own
        if year > this_year or not issue.next.ends_year
    ]
