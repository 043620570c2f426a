"""The order form's page: what a team can choose from. Its scripts do the rest."""

from functools import cache
from pathlib import Path
from typing import Any

from events.codec import plain
from events.turbo2000.house_rules import MAX_AMOUNT, MAX_QUANTITY, MAX_RATING, HouseRules
from events.turbo2000.orders import MAX_PRESS_LENGTH
from events.turbo2000.terms import split_part
from projections.core.wording import Wording, catalogue
from projections.render.document import Page, SiteFile, Span, Text, Widget, present, text
from projections.render.hashed_files import hashed_file
from projections.tools.pages import COMMON_SCRIPT, live_words
from projections.turbo2000.pages import common_blocks
from projections.turbo2000.pages.names import DOT, Names
from projections.turbo2000.reports.issue import Issue
from projections.turbo2000.reports.listing import ListedTeam
from projections.turbo2000.state import State

LIMITS = {
    "amount": MAX_AMOUNT,
    "quantity": MAX_QUANTITY,
    "rating": MAX_RATING,
    "press": MAX_PRESS_LENGTH,
}
_TEMPLATE = "turbo2000/pages/order_form/form.html"
# They are joined into one script, in this order.
_SCRIPTS = (
    "amounts",
    "fields",
    "contents",
    "market",
    "cars",
    "orders",
    "deals",
    "bids",
    "remaining_points",
    "draft",
    "freshness",
    "sending",
    "receipt",
    "practice",
    "main",
)


@cache
def form_script() -> bytes:
    """Joins the order form's scripts into the one file that a site serves."""
    paths = [Path(__file__).with_name(f"{name}.js") for name in _SCRIPTS]
    return b"\n".join(path.read_bytes() for path in (COMMON_SCRIPT, *paths))


@cache
def script_file() -> SiteFile:
    """Returns the order form's script as a file of the site."""
    return hashed_file("forms/script", ".js", form_script())


def form_page(
    state: State, issue: Issue, team: ListedTeam | None, names: Names, market_path: str
) -> Page:
    """Makes a team's order form or, without a team, that of a newcomer."""
    say = names.say
    data = _form_data(state, issue, team) | {
        "market": market_path,
        "script": script_file().path,
        "words": _script_words(say),
    }
    blocks = present(Widget(_TEMPLATE, plain(data)), common_blocks.next_race(issue.next, names))
    title = say("form.title", team=team.name) if team else say("form.join_title")
    return Page(title, text(say("paper.form")), blocks, _dateline(state, team, names))


def form_for_game_master(
    state: State, issue: Issue, team: ListedTeam | None, say: Wording, newcomer: dict[str, str]
) -> Widget:
    """Makes the form in which the game master enters a player's orders (T50).

    It has no password and nothing to send the sheet with, and names no script file.
    `newcomer` has what is known of a team that is joining, by the names of the fields.
    """
    words = _script_words(say) | live_words(say, "form.entered.live")
    data = _form_data(state, issue, team) | {"words": words, "newcomer": newcomer}
    return Widget(_TEMPLATE, plain(data))


def _script_words(say: Wording) -> dict[str, str]:
    return live_words(say, "form.live") | _money_words(say)


def entry_data(state: State, team: ListedTeam | None) -> dict[str, Any]:
    """Gathers what the drivers' boxes need to know of a team and of the open round."""
    return {
        "team": team.name if team else "",
        "round": state.open_round,
        "rules": state.rules,
        "sections": state.race.sections,
        "training": state.race.training_places > 0,
        **(_belongings(team) if team else _newcomers_belongings(state.rules)),
    }


def _form_data(state: State, issue: Issue, team: ListedTeam | None) -> dict[str, Any]:
    """Gathers what the form's template and scripts need to know of the campaign and the team."""
    name = team.name if team else ""
    return {
        **entry_data(state, team),
        "campaign": state.name,
        "contact": state.contact,
        "standing": state.teams[name].standing_order if team else False,
        "limits": LIMITS,
        # An open form finds out that it is stale by comparing all these data with the site's.
        # This entry is here only so that an announcement makes them differ.
        "announcement": [state.race, state.deadline, state.extensions.get(name)],
        "credit_limit": team.credit_limit if team else state.rules.credit_limit,
        "routine_money": _routine_money(state, team),
        "own_deals": [deal.text for deal in issue.open_deals if deal.team == name],
    }


def _dateline(state: State, team: ListedTeam | None, names: Names) -> Text:
    """Returns the line below the form's title: team, race, deadline, and any extension."""
    say = names.say
    spans = text(names.team(team.name), DOT) if team else []
    spans.append(Span(say("gazette.race.title", round=state.open_round, name=state.race.name)))
    if state.deadline:
        deadline = say("paper.deadline", deadline=state.deadline)
        spans.append(Span(DOT + deadline, style="strong"))
    if team and team.name in state.extensions:
        extension = say("form.extension", deadline=state.extensions[team.name])
        spans.append(Span(DOT + extension, style="strong"))
    return spans


def _money_words(say: Wording) -> dict[str, str]:
    """Returns the label of each row that the form's table of money can have, as on a receipt."""
    prefix = "term.payment."
    words = {}
    for key in catalogue(say.folders, "term"):
        if key.startswith(prefix):
            words[f"paid_{key.removeprefix(prefix)}"] = say(key)
    words["paid_cash"] = say("desk.receipt.cash")
    words["paid_deal"] = say("desk.receipt.purchases")
    words["paid_cash_left"] = say("desk.receipt.cash_left")
    return words


def _routine_money(state: State, team: ListedTeam | None) -> int:
    """Returns what a team gains in the open round without any order. No team means a newcomer.

    That is the sponsors' money, less the salaries and, at a year's end, the upkeep of its parts.
    """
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
    """Returns a team's cash, drivers, levels of development, and the parts that it can use."""
    levels = {kind: development.level for kind, development in team.development.items()}
    # A team can sell parts that it is about to build. So those are listed too, with a stock of 0.
    products = {f"{team.name}-{kind}{level}": 0 for kind, level in levels.items()}
    return {
        "cash": team.cash,
        "drivers": team.drivers,
        "levels": levels,
        "parts": _part_choices(products | team.stock),
    }


def _starting_stock(rules: HouseRules) -> dict[str, int]:
    """Returns the parts that a new team starts with, each with its quantity."""
    kit = {
        f"Turbo-W{rules.starting_chassis_rating}": rules.starting_chassis,
        f"Turbo-M{rules.starting_engine_rating}": rules.starting_engines,
        f"Turbo-R{rules.starting_tyres_rating}": rules.starting_tyres,
    }
    return {part: quantity for part, quantity in kit.items() if quantity}


def _newcomers_belongings(rules: HouseRules) -> dict[str, Any]:
    return {
        "cash": rules.starting_cash,
        "drivers": [],
        "levels": {},
        "parts": _part_choices(_starting_stock(rules)),
    }


def _part_choices(stock: dict[str, int]) -> list[dict[str, Any]]:
    """Describes each part for the form's lists: its maker, kind, rating, name and quantity."""
    return [
        split_part(part)._asdict() | {"name": part, "held": quantity}
        for part, quantity in stock.items()
    ]
