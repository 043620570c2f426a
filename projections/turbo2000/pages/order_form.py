"""The order form's page: what a team can choose from. order_form.js does the rest."""

from typing import Any

from events.codec import plain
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
    say, rules, name = names.say, state.rules, team.name if team else ""
    year = split_round(state.open_round).year
    kit = {
        f"Turbo-W{rules.starting_chassis_rating}": rules.starting_chassis,
        f"Turbo-M{rules.starting_engine_rating}": rules.starting_engines,
        f"Turbo-R{rules.starting_tyres_rating}": rules.starting_tyres,
    }
    stock = team.stock if team else {part: quantity for part, quantity in kit.items() if quantity}
    levels = {kind: own.level for kind, own in team.development.items()} if team else {}
    products = {f"{name}-{kind}{level}": 0 for kind, level in levels.items()}
    own_deals = [deal for deal in issue.open_deals if deal.team == name]
    published = {bid.driver: bid.salary for bid in issue.published_bids}
    data: dict[str, Any] = {
        "team": name,
        "round": state.open_round,
        "ends_year": issue.next.ends_year,
        "rules": rules,
        "sections": state.race.sections,
        "training": state.race.training_places > 0,
        "cash": team.cash if team else rules.starting_cash,
        "credit_limit": team.credit_limit if team else rules.credit_limit,
        "requested": sum(d.quantity * d.price for d in own_deals if d.side == "request"),
        "own_deals": [deal.text for deal in own_deals],
        "drivers": team.drivers if team else [],
        "levels": levels,
        "parts": [
            split_part(part)._asdict() | {"name": part, "held": held}
            for part, held in (products | stock).items()
        ],
        "deals": [
            deal
            for other in state.teams.values()
            for deal in other.deals
            if deal.team != name and deal.to in (None, name)
        ],
        "teams": [other.name for other in issue.teams if other.name != name],
        "taken_names": [*state.makers, "turbo", "alle", "all"],
        "free": [
            {
                "year": free_year,
                "driver": d.driver,
                "rating": d.rating,
                "bid": published.get(d.driver) if free_year > year else None,
            }
            for free_year, own in issue.free_drivers.items()
            for d in own
            if free_year > year or not issue.next.ends_year
        ],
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
