"""Sheets to fill in. Whatever is only there to help is a comment."""

import textwrap

from events.turbo2000.orders import MAX_PRESS_LENGTH
from ledger.turbo2000.desk.extensions import deadline_of
from projections.core.wording import Wording
from projections.render import layout
from projections.turbo2000.reports import listing
from projections.turbo2000.state import State
from projections.turbo2000.wording import money_in_words
from projections.turbo2000.wording.races import address_rows, race_rows, rows_lines

# A mail program that wraps a longer comment would leave its end without the #.
_WIDTH = 70
# A form has no more empty lines of one kind than this, whatever the house rules allow.
_MOST_EMPTY_LINES = 20
# The team in the examples on a form for joining.
_EXAMPLE_TEAM = "Ford"

# A label, and what stands beside it.
_Row = tuple[str, list[str]]


def master_form(state: State) -> str:
    """Returns the game master's form for the open round, in the campaign's language."""
    # This needs pydantic, which is slow to import and which a browser does not have.
    from ledger.turbo2000.setup import master_form

    return master_form.master_form(state)


def team_form(state: State, name: str | None, say: Wording, *, needs_password: bool) -> str:
    """Returns a team's form for the open round: an order sheet, and an entry for each driver.

    Without a name, or with that of no playing team, it is the form for joining.
    """
    team = next((team for team in listing.listed_teams(state) if team.name == name), None)
    heading = [f"RENNSTALL: {name}" if name else "RENNSTALL:", f"RENNEN: {state.open_round}"]

    order_sheet = ["ZUGABGABEBLATT"]
    if team is None:
        order_sheet += _comment(say("desk.form.join", limit=state.rules.team_name_length))
        order_sheet += ["SPIELER:", "ADRESSE:"]
    order_sheet += heading
    if needs_password:
        order_sheet += [*_comment(say("desk.form.password")), "KENNWORT:"]
    order_sheet += _workshop_lines(state, say)
    order_sheet += _deal_lines(state, name or _EXAMPLE_TEAM, say)
    order_sheet += _closing_lines(state, team, say)

    blocks = [_introductory_comments(state, team, say), order_sheet]
    if team:
        blocks += [_entry_sheet(state, heading, driver, say) for driver in team.drivers]
    return layout.page(*(_narrowed(block) for block in blocks))


def _workshop_lines(state: State, say: Wording) -> list[str]:
    """Returns the lines of the order sheet for scrapping, building and development."""
    rules = state.rules
    build = say("desk.form.build", W=rules.chassis_cost, M=rules.engine_cost, R=rules.tyres_cost)
    develop = say(
        "desk.form.develop", first=rules.first_development_cost, roll=rules.development_roll_cost
    )
    return [
        *_comment(say("desk.form.scrap")),
        "ELIMINATION:",
        *_comment(build),
        "BAU: W    M    R",
        *_comment(develop),
        "ENTWICKLUNG: W    M    R",
    ]


def _deal_lines(state: State, team_name: str, say: Wording) -> list[str]:
    """Returns the lines of the order sheet for deals, with examples that use the team's name."""
    return [
        *_comment(say("desk.form.deals")),
        f"#   {team_name} an alle: Biete 2 {team_name}-W10 ab 800.000",
        f"#   {team_name} an alle: Suche 3 R10 bis 40.000",
        f"#   {team_name} an ...: Kaufe 1 (...-M10) zu 250.000",
        f"#   {team_name} an ...: Verkaufe 3 {team_name}-R10 zu 35.000",
        *_empty_lines("GESCHAEFT:", state.rules.deal_lines),
    ]


def _closing_lines(state: State, team: listing.ListedTeam | None, say: Wording) -> list[str]:
    """Returns the lines of the order sheet for press, standing order, contacts and contracts."""
    rules = state.rules
    has_standing_order = team is not None and bool(state.teams[team.name].standing_order)
    standing = say(
        "desk.form.standing", count=rules.standing_order_rounds, holds=has_standing_order
    )
    return [
        *_comment(say("desk.form.press", limit=MAX_PRESS_LENGTH)),
        "PRESSE:",
        *_comment(standing),
        "DAUERAUFTRAG:",
        *_empty_lines("KONTAKTE:", rules.contact_lines),
        *_comment(say("desk.form.bid", year=state.year, least=rules.minimum_salary)),
        *_empty_lines("VERTRAG:          JAHR:    DM", rules.contract_lines),
    ]


def _entry_sheet(
    state: State, heading: list[str], driver: listing.ListedDriver, say: Wording
) -> list[str]:
    """Returns the lines of the sheet that enters one driver for the race."""
    lines = [
        "RENNMELDEBLATT",
        *heading,
        *_comment(say("desk.form.entry", driver=str(driver))),
        "W:",
        "M:                  +d",
        "R:",
        "F:                  +e",
        *_comment(say(f"desk.form.performance_{state.rules.performance}")),
        "QUALIFIKATION:",
        *(f"RENNABSCHNITT {section}:" for section in range(1, state.race.sections + 1)),
    ]
    if state.race.training_places:
        lines += [*_comment(say("desk.form.training")), "TRAINING:"]
    return lines


def _introductory_comments(
    state: State, team: listing.ListedTeam | None, say: Wording
) -> list[str]:
    """Returns the comments above the sheets: what the team has, and what the round offers."""
    lines = _comment(say("desk.form.intro"))
    rows = []
    if team:
        lines += _comment(say("desk.form.addendum"))
        rows += _team_rows(team, say)
    for year, free_drivers in listing.free_drivers(state).items():
        names = [str(driver) for driver in free_drivers]
        rows.append(_row(say("desk.form.free", year=year), names, say))
    name = team.name if team else ""
    return [
        *lines,
        "#",
        *_table(rows, "# "),
        *_open_deals(state, name, say),
        "#",
        *_race_comments(state, name, say),
    ]


def _team_rows(team: listing.ListedTeam, say: Wording) -> list[_Row]:
    """Returns the rows for a team's cash, parts, drivers and development."""
    levels = [f"{kind}{development.level}" for kind, development in team.development.items()]
    return [
        _row(say("gazette.teams.cash"), [money_in_words(team.cash, say)], say),
        _row(say("gazette.teams.parts"), listing.stock_items(team.stock), say),
        _row(say("gazette.teams.drivers"), [str(driver) for driver in team.drivers], say),
        _row(say("gazette.teams.development"), levels, say),
    ]


def _row(label: str, entries: list[str], say: Wording) -> _Row:
    """Returns a row that lists the entries with commas, or says that there are none."""
    if not entries:
        return label, [say("term.none")]
    return label, layout.commas(entries)


def _open_deals(state: State, team_name: str, say: Wording) -> list[str]:
    """Returns comments that list the team's own open deals, and those that it can answer."""
    published = []
    answerable = []
    for deal in listing.open_deals(state):
        if deal.team == team_name:
            published.append(deal.text)
        elif deal.to in (None, team_name):
            answerable.append(deal.text)
    return [
        *_titled_list(say("desk.form.own_deals"), published),
        *_titled_list(say("desk.form.open_deals"), answerable),
    ]


def _titled_list(title: str, entries: list[str]) -> list[str]:
    """Returns the entries as comments under a title, or nothing if there are none."""
    if not entries:
        return []
    return ["#", f"# {title}", *(f"#   {entry}" for entry in entries)]


def _race_comments(state: State, team_name: str, say: Wording) -> list[str]:
    """Returns comments with the race, the team's deadline, and where sheets go."""
    rows = list(race_rows(state.race, say))
    if deadline := deadline_of(team_name, state):
        rows.append((say("gazette.next.deadline"), [say.moment(deadline)]))
    rows += address_rows(state.contact, state.site, say)
    title = say("gazette.next.title", round=state.open_round, name=state.race.name)
    return [*_comment(title), *_table(rows, "#   ")]


def _table(rows: list[_Row], prefix: str) -> list[str]:
    """Returns the rows as a table that is narrow enough for a mail, with `prefix` on each line."""
    # The layout has a fixed width. So the table is set with a margin, which is then cut off.
    margin = " " * (layout.WIDTH - _WIDTH + len(prefix))
    return [prefix + line[len(margin) :] for line in rows_lines(rows, margin)]


def _empty_lines(line: str, allowed: int) -> list[str]:
    """Returns `allowed` copies of a line to fill in, but no more than `_MOST_EMPTY_LINES`."""
    return [line] * min(allowed, _MOST_EMPTY_LINES)


def _comment(text: str) -> list[str]:
    """Returns the text as comment lines."""
    return textwrap.wrap(
        text, _WIDTH, initial_indent="# ", subsequent_indent="#   ", break_on_hyphens=False
    )


def _narrowed(lines: list[str]) -> list[str]:
    """Wraps each line that is too wide for a mail. The rest of such a line becomes a comment."""
    narrow_lines = []
    for line in lines:
        if len(line) <= _WIDTH:
            narrow_lines.append(line)
        else:
            narrow_lines += textwrap.wrap(
                line, _WIDTH, subsequent_indent="#     ", break_on_hyphens=False
            )
    return narrow_lines
