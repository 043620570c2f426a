"""What the game master asks of the desk: whose sheets are in, and who plays which team."""

from typing import Any

from events.names import name_key
from ledger.store.private import Player
from ledger.turbo2000.desk.waiting import WaitingSheets
from ledger.turbo2000.rules.bank import beyond_limit
from projections.core.report import Report
from projections.render import layout
from projections.turbo2000.reports.listing import teams_by_name
from projections.turbo2000.state import State
from projections.turbo2000.wording import TurboWording, money_in_words

_ENGLISH = TurboWording("en")


def _sheet_summary(sheets: WaitingSheets, state: State) -> dict[str, Any]:
    return {
        "team": sheets.team,
        "order_sheet": bool(sheets.order_sheet),
        "orders": len(sheets.orders),
        "drivers": sheets.drivers,
        "empty": not sheets.lines,
        "late": sheets.late,
        "unknown_sender": sheets.unknown_sender or None,
        "new": sheets.team not in state.teams,
    }


def _describe(sheet: dict[str, Any]) -> list[str]:
    words = [
        "an empty sheet" if sheet["empty"] else "",
        f"{sheet['orders']} order{'s' * (sheet['orders'] != 1)}" if sheet["orders"] else "",
        "" if sheet["order_sheet"] else "no order sheet",
        f"entered: {' and '.join(sheet['drivers'])}" if sheet["drivers"] else "",
        "new team" if sheet["new"] else "",
        "LATE" if sheet["late"] else "",
        f"UNKNOWN SENDER {sheet['unknown_sender']}" if sheet["unknown_sender"] else "",
    ]
    return layout.commas([word for word in words if word])


def last_senders(state: State) -> list[str]:
    return [team for team in state.senders if team in state.teams]


def status(
    state: State,
    waiting: dict[str, WaitingSheets] | None,
    held: dict[str, dict[str, WaitingSheets]],
) -> Report:
    """Without `waiting`, this copy of the campaign has no private/."""
    sheets = [_sheet_summary(own, state) for own in (waiting or {}).values()]
    missing = [t.name for t in teams_by_name(state) if name_key(t.name) not in (waiting or {})]
    debtors = {team.name: team.cash for team in beyond_limit(state)}
    later = {label: [own.team for own in teams.values()] for label, teams in held.items() if teams}
    data = {
        "name": state.name,
        "open_round": state.open_round,
        "race": state.race.name,
        "deadline": state.deadline or None,
        "beacon_source": state.beacon_source or None,
        "commitment": state.commitment,
        "sheets": None if waiting is None else sheets,
        "missing": None if waiting is None else missing,
        "last_senders": last_senders(state),
        "held": later,
        "beyond_limit": debtors,
    }
    if waiting is None:
        senders = [["This copy has no private/, so it cannot tell whose sheets are in."]]
    else:
        senders = _senders(sheets, missing, later)
    text = layout.page(_facts(state), *senders, _debts(debtors))
    return Report(text, data)


def _facts(state: State) -> list[str]:
    facts = [
        ("Campaign", state.name),
        ("Open round", f"{state.open_round}  {state.race.name}"),
        ("Deadline", _ENGLISH.moment(state.deadline) if state.deadline else "not set"),
        *([("Beacon", f"needed: {state.beacon_source}")] if state.beacon_source else []),
    ]
    return layout.table(facts, "<<", "")


def _senders(
    sheets: list[dict[str, Any]], missing: list[str], later: dict[str, list[str]]
) -> list[list[str]]:
    width = max((len(sheet["team"]) for sheet in sheets), default=0) + 1
    lines = [
        line for sheet in sheets for line in layout.labelled(sheet["team"], _describe(sheet), width)
    ]
    return [
        layout.section(f"Sheets in ({len(sheets)})", lines) or ["No sheets are in yet."],
        layout.section(f"Missing ({len(missing)})", _names(missing)),
        *(layout.section(f"Held for {label}", _names(teams)) for label, teams in later.items()),
    ]


def _debts(debtors: dict[str, int]) -> list[str]:
    rows = [(team, money_in_words(cash, _ENGLISH)) for team, cash in debtors.items()]
    return layout.section("Beyond their credit limit (T24)", layout.table(rows, "<>"))


def _names(teams: list[str]) -> list[str]:
    return layout.fill(layout.commas(teams), "  ") if teams else []


def players(known: list[Player], joining: list[str]) -> Report:
    rows = [
        {
            "team": player.team,
            "player": player.name,
            "address": player.address,
            "joining": player.team in joining,
            "has_password": bool(player.password),
        }
        for player in known
    ]
    cells = [
        (
            player.team + " (joining)" * (player.team in joining),
            player.name or "?",
            player.address or "?",
            "has a password" * bool(player.password),
        )
        for player in known
    ]
    lines = layout.table([("Team", "Player", "Address", ""), *cells], "<<<<", "")
    return Report(layout.page(lines if rows else ["No team has joined yet."]), rows)


def retracted(team: str, round_label: str, driver: str | None, left: str | None) -> Report:
    """`left` is the hash of what still stands."""
    what = f"the entry for {driver} of {team}" if driver else f"the sheets of {team}"
    lines = [f"Taken back for round {round_label}: {what}."]
    if left:
        lines += ["The rest stands, and its hash is now:", f"  {left}"]
    data = {"team": team, "round": round_label, "driver": driver, "hash": left}
    return Report(layout.page(lines), data)
