"""Sheets to fill in. Whatever is only there to help is a comment."""

import textwrap
from pathlib import Path
from string import Template

from events.turbo2000.orders import MAX_PRESS_LENGTH
from events.turbo2000.terms import split_round
from ledger.turbo2000.desk.extensions import deadline_of
from projections.core.wording import Wording
from projections.render import layout
from projections.turbo2000.reports import listing
from projections.turbo2000.state import State
from projections.turbo2000.wording import money_in_words
from projections.turbo2000.wording.races import address_rows, race_rows, rows_lines

_WIDTH = 70
_MASTER_FORM = Path(__file__).with_name("master_form.toml")


def master_form(state: State) -> str:
    year, race = split_round(state.open_round)
    coming = f"{year + 1}/1" if race >= state.rules.rounds_per_year else f"{year}/{race + 1}"
    template = Template(_MASTER_FORM.read_text(encoding="utf-8"))
    return template.substitute(round=state.open_round, next_round=coming)


def _comment(text: str) -> list[str]:
    return textwrap.wrap(
        text, _WIDTH, initial_indent="# ", subsequent_indent="#   ", break_on_hyphens=False
    )


def team_form(state: State, name: str | None, say: Wording, *, needs_password: bool) -> str:
    team = next((team for team in listing.listed_teams(state) if team.name == name), None)
    heading = [f"RENNSTALL: {name or ''}".rstrip(), f"RENNEN: {state.open_round}"]
    rules, own = state.rules, name or "Ford"
    order_sheet = [
        "ZUGABGABEBLATT",
        *(
            []
            if team
            else [
                *_comment(say("desk.form.join", limit=rules.team_name_length)),
                "SPIELER:",
                "ADRESSE:",
            ]
        ),
        *heading,
        *[*_comment(say("desk.form.password")), "KENNWORT:"] * needs_password,
        *_comment(say("desk.form.scrap")),
        "ELIMINATION:",
        *_comment(
            say("desk.form.build", W=rules.chassis_cost, M=rules.engine_cost, R=rules.tyres_cost)
        ),
        "BAU: W    M    R",
        *_comment(
            say(
                "desk.form.develop",
                first=rules.first_development_cost,
                roll=rules.development_roll_cost,
            )
        ),
        "ENTWICKLUNG: W    M    R",
        *_comment(say("desk.form.deals")),
        f"#   {own} an alle: Biete 2 {own}-W10 ab 800.000",
        f"#   {own} an alle: Suche 3 R10 bis 40.000",
        f"#   {own} an ...: Kaufe 1 (...-M10) zu 250.000",
        f"#   {own} an ...: Verkaufe 3 {own}-R10 zu 35.000",
        *["GESCHAEFT:"] * min(rules.deal_lines, 20),
        *_comment(say("desk.form.press", limit=MAX_PRESS_LENGTH)),
        "PRESSE:",
        *_comment(
            say(
                "desk.form.standing",
                count=rules.standing_order_rounds,
                holds=bool(team and state.teams[team.name].standing_order),
            )
        ),
        "DAUERAUFTRAG:",
        *["KONTAKTE:"] * min(rules.contact_lines, 20),
        *_comment(say("desk.form.bid", year=state.year, least=rules.minimum_salary)),
        *["VERTRAG:          JAHR:    DM"] * min(rules.contract_lines, 20),
    ]
    entries = [
        _entry_sheet(state, heading, driver, say) for driver in (team.drivers if team else ())
    ]
    blocks = (_background(state, team, say), order_sheet, *entries)
    return layout.page(*([own for line in block for own in _narrow(line)] for block in blocks))


def _narrow(line: str) -> list[str]:
    """A mail program that wraps a comment leaves its end without the #."""
    if len(line) <= _WIDTH:
        return [line]
    return textwrap.wrap(line, _WIDTH, subsequent_indent="#     ", break_on_hyphens=False)


def _background(state: State, team: listing.ListedTeam | None, say: Wording) -> list[str]:
    def row(key: str, items: list[str], **fields: int) -> tuple[str, list[str]]:
        return say(key, **fields), layout.commas(items) or [say("term.none")]

    rows = []
    if team:
        levels = [f"{kind}{development.level}" for kind, development in team.development.items()]
        rows += [
            row("gazette.teams.cash", [money_in_words(team.cash, say)]),
            row("gazette.teams.parts", listing.stock_items(team.stock)),
            row("gazette.teams.drivers", [str(driver) for driver in team.drivers]),
            row("gazette.teams.development", levels),
        ]
    for year, free in listing.free_drivers(state).items():
        rows.append(row("desk.form.free", [str(driver) for driver in free], year=year))
    name = team.name if team else ""
    deals = [d.text for d in listing.open_deals(state) if d.team != name and d.to in (None, name)]
    own_deals = [deal.text for deal in listing.open_deals(state) if deal.team == name]
    race = say("gazette.next.title", round=state.open_round, name=state.race.name)
    due = deadline_of(name, state)
    deadline = [(say("gazette.next.deadline"), [say.moment(due)])] if due else []
    addresses = address_rows(state.contact, state.site, say)
    return [
        *_comment(say("desk.form.intro")),
        *(_comment(say("desk.form.addendum")) if team else []),
        "#",
        *_table(rows, "# "),
        *_deal_comments(say("desk.form.own_deals"), own_deals),
        *_deal_comments(say("desk.form.open_deals"), deals),
        "#",
        *_comment(race),
        *_table([*race_rows(state.race, say), *deadline, *addresses], "#   "),
    ]


def _table(rows: list[tuple[str, list[str]]], lead: str) -> list[str]:
    """Set with a margin, which is then cut off, so that it is narrow enough for a mail."""
    indent = " " * (layout.WIDTH - _WIDTH + len(lead))
    return [lead + line[len(indent) :] for line in rows_lines(rows, indent)]


def _deal_comments(title: str, deals: list[str]) -> list[str]:
    return ["#", f"# {title}", *(f"#   {text}" for text in deals)] if deals else []


def _entry_sheet(
    state: State, heading: list[str], driver: listing.ListedDriver, say: Wording
) -> list[str]:
    formula = f"desk.form.performance_{state.rules.performance}"
    return [
        "RENNMELDEBLATT",
        *heading,
        *_comment(say("desk.form.entry", driver=str(driver))),
        "W:",
        "M:                  +d",
        "R:",
        "F:                  +e",
        *_comment(say(formula)),
        "QUALIFIKATION:",
        *(f"RENNABSCHNITT {section}:" for section in range(1, state.race.sections + 1)),
        *(
            [*_comment(say("desk.form.training")), "TRAINING:"]
            if state.race.training_places
            else []
        ),
    ]
