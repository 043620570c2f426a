"""The order form's page: what a team can choose from. Its scripts do the rest."""

import hashlib
from functools import cache
from pathlib import Path
from typing import Any

from events.codec import plain
from events.turbo2000.house_rules import MAX_AMOUNT, MAX_QUANTITY, MAX_RATING, HouseRules
from events.turbo2000.orders import MAX_PRESS_LENGTH
from events.turbo2000.terms import split_part
from events.turbo2000.terms import split_round as split_round
from projections.core.wording import Wording, catalogue
from projections.render.document import Page, Span, Widget, present, text
from projections.tools.pages import COMMON_SCRIPT, live_words
from projections.turbo2000.pages import parts
from projections.turbo2000.pages.names import Names
from projections.turbo2000.reports.issue import Issue
from projections.turbo2000.reports.listing import ListedTeam
from projections.turbo2000.state import State

_SCRIPTS = (
    "amounts",
    "fields",
    "contents",
    "market",
    "orders",
    "deals",
    "bids",
    "spreading",
    "draft",
    "freshness",
    "sending",
    "receipt",
    "practice",
    "main",
)


@cache
def form_script() -> bytes:
    own = (Path(__file__).with_name(f"{name}.js") for name in _SCRIPTS)
    return b"\n".join(path.read_bytes() for path in (COMMON_SCRIPT, *own))


@cache
def script_path() -> str:
    """It is named for its content, so that no browser runs an old script on a new form."""
    return f"forms/script-{hashlib.sha256(form_script()).hexdigest()[:12]}.js"


def form_page(
    state: State, issue: Issue, team: ListedTeam | None, names: Names, market: str
) -> Page:
    """Without a team, it is a newcomer's. `market` is the path of that script."""
    say, name = names.say, team.name if team else ""
    data: dict[str, Any] = {
        "team": name,
        "round": state.open_round,
        "campaign": state.name,
        "contact": state.contact,
        "standing": bool(team and state.teams[name].standing_order),
        "limits": {
            "amount": MAX_AMOUNT,
            "quantity": MAX_QUANTITY,
            "rating": MAX_RATING,
            "press": MAX_PRESS_LENGTH,
        },
        "rules": state.rules,
        # No script reads this. An open tab tells by these data that the page has changed.
        "announcement": [state.race, state.deadline, state.extensions.get(name)],
        "credit_limit": team.credit_limit if team else state.rules.credit_limit,
        "routine_money": _routine_money(state, team),
        "sections": state.race.sections,
        "training": state.race.training_places > 0,
        **(_belongings(team) if team else _starting_kit(state.rules)),
        "own_deals": [deal.text for deal in issue.open_deals if deal.team == name],
        "market": market,
        "script": script_path(),
        "words": live_words(say, "form.live")
        | {f"paid_{key}": words for key, words in _payments(say).items()},
    }
    deadline = (
        Span(f"  ·  {say('paper.deadline', deadline=state.deadline)}", style="strong")
        if state.deadline
        else None
    )
    extension = None
    if name in state.extensions:
        until = say("form.extension", deadline=state.extensions[name])
        extension = Span(f"  ·  {until}", style="strong")
    return Page(
        say("form.title", team=name) if team else say("form.join_title"),
        text(say("paper.form")),
        present(
            Widget("turbo2000/pages/order_form/form.html", plain(data)),
            parts.next_race(issue.next, names),
        ),
        text(
            names.team(name),
            "  ·  " * bool(name),
            say("gazette.race.title", round=state.open_round, name=state.race.name),
            deadline,
            extension,
        ),
    )


def _payments(say: Wording) -> dict[str, str]:
    """A receipt's items, in its own words."""
    keys = (key for key in catalogue(say.folders, "term") if key.startswith("term.payment."))
    return {key.rpartition(".")[2]: say(key) for key in keys} | {
        "cash": say("desk.receipt.cash"),
        "deal": say("desk.receipt.purchases"),
        "cash_left": say("desk.receipt.cash_left"),
    }


def _routine_money(state: State, team: ListedTeam | None) -> int:
    """Adds up what the round brings and costs without any order: sponsors, salaries and upkeep."""
    rules = state.rules
    money = rules.sponsor_money
    if team:
        money -= sum(driver.salary for driver in team.drivers)
    if state.year_ends:
        stock = team.stock if team else _starting_stock(rules)
        for part, quantity in stock.items():
            money -= quantity * rules.maintenance(split_part(part).kind)
    return money


def _belongings(team: ListedTeam) -> dict[str, Any]:
    levels = {kind: own.level for kind, own in team.development.items()}
    products = {f"{team.name}-{kind}{level}": 0 for kind, level in levels.items()}
    return {
        "cash": team.cash,
        "drivers": team.drivers,
        "levels": levels,
        "parts": _parts(products | team.stock),
    }


def _starting_stock(rules: HouseRules) -> dict[str, int]:
    kit = {
        f"Turbo-W{rules.starting_chassis_rating}": rules.starting_chassis,
        f"Turbo-M{rules.starting_engine_rating}": rules.starting_engines,
        f"Turbo-R{rules.starting_tyres_rating}": rules.starting_tyres,
    }
    return {part: quantity for part, quantity in kit.items() if quantity}


def _starting_kit(rules: HouseRules) -> dict[str, Any]:
    return {
        "cash": rules.starting_cash,
        "drivers": [],
        "levels": {},
        "parts": _parts(_starting_stock(rules)),
    }


def _parts(stock: dict[str, int]) -> list[dict[str, Any]]:
    return [split_part(part)._asdict() | {"name": part, "held": n} for part, n in stock.items()]
