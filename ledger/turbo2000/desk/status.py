"""How the open round stands: whose sheets are in, and what of them needs the game master's eye."""

from collections.abc import Iterator
from typing import Any

from events.codec import plain
from events.names import name_key
from events.turbo2000.orders import TrainingOrder
from ledger.turbo2000.desk.inbox_report import grouped_mail, reason_in_words
from ledger.turbo2000.desk.mailing import refused_mail
from ledger.turbo2000.desk.open_round import OpenRound
from ledger.turbo2000.desk.receipt import ReceiptWriter
from ledger.turbo2000.desk.waiting import WaitingSheets, drivers_of
from ledger.turbo2000.rules.bank import beyond_limit
from ledger.turbo2000.rules.standing_orders import would_race_on
from projections.core.report import Report
from projections.render import layout
from projections.turbo2000.reports.listing import teams_by_name
from projections.turbo2000.state import State
from projections.turbo2000.wording import TurboWording, money_in_words

_ENGLISH = TurboWording("en")
_MOST_REFUSED = 20


def status(desk: OpenRound) -> Report:
    state = desk.state
    waiting = desk.waiting()
    has_private = desk.journal.private is not None
    missing = [team for team in teams_by_name(state) if name_key(team.name) not in waiting]
    held = {label: desk.waiting(label).values() for label in desk.coming_rounds()[1:]}
    data: dict[str, Any] = {
        "name": state.name,
        "open_round": state.open_round,
        "race": state.race.name,
        "deadline": state.deadline or None,
        "beacon_source": state.beacon_source or None,
        "commitment": state.commitment,
        "sheets": [_summary(own, desk) for own in waiting.values()] if has_private else None,
        "missing": [team.name for team in missing] if has_private else None,
        "standing_orders": [team.name for team in missing if would_race_on(state, team)],
        "last_senders": [team for team in state.senders if team in state.teams],
        "held": {label: [own.team for own in teams] for label, teams in held.items() if teams},
        "beyond_limit": {team.name: team.cash for team in beyond_limit(state)},
        **_mail_amiss(desk),
    }
    unknown = [["This copy has no private/, so it cannot tell whose sheets are in."]]
    debts = [(team, money_in_words(cash, _ENGLISH)) for team, cash in data["beyond_limit"].items()]
    text = layout.page(
        _facts(state),
        *(_senders(data) if has_private else unknown),
        layout.section("Beyond their credit limit (T24)", layout.table(debts, "<>")),
    )
    return Report(text, data)


def _summary(sheets: WaitingSheets, desk: OpenRound) -> dict[str, Any]:
    state, drivers = desk.state, desk.preview.drivers
    receipt = ReceiptWriter(desk.preview, _ENGLISH).receipt(sheets, state.open_round, None)
    rejected = [fault for fault in receipt.faults if fault.severity == "rejected"]
    racing = {name_key(car.driver) for car in receipt.cars}
    training = drivers_of(own for own in sheets.entries if type(own.order) is TrainingOrder)
    entered = [name for name in sheets.drivers if drivers.key_of(name) in racing]
    return {
        "team": sheets.team,
        "order_sheet": bool(sheets.order_sheet),
        "orders": len(sheets.orders),
        "drivers": entered,
        "training": training,
        "void_entries": [name for name in sheets.drivers if name not in (*entered, *training)],
        "rejected": plain(rejected),
        "warnings": sheets.warnings,
        "empty": not sheets.lines,
        "late": sheets.late,
        "impossible_date": bool(sheets.latest and sheets.latest.has_impossible_date),
        "unknown_sender": sheets.unknown_sender or None,
        "new": sheets.team not in state.teams,
    }


def _mail_amiss(desk: OpenRound) -> dict[str, Any]:
    groups = grouped_mail(desk)
    bounces = (m for m in groups["for you"] if m.round == desk.state.open_round)
    return {
        "refused": [
            {
                "team": next(filter(desk.roster.has, mail.teams), mail.from_team) or None,
                "sender": mail.sender,
                "message": reason_in_words(mail, desk.say),
                "id": mail.short_id,
            }
            for mail in refused_mail(desk)
        ],
        "bounces": [
            {"team": team, "address": address}
            for mail in bounces
            for team, address in mail.bounced
            if desk.roster.team_at(address)
        ],
        "inbox": {
            "holding_round": [mail.short_id for mail in groups["holds"]],
            "held": [mail.short_id for mail in groups["held"]],
            "for_you": [mail.short_id for mail in groups["for you"]],
        },
    }


def _about_inbox(inbox: dict[str, list[str]]) -> list[str]:
    purposes = {
        "holding_round": "to settle before the round is played",
        "held": "held for your decision",
        "for_you": "for you to read",
    }
    counts = [f"{len(inbox[key])} {words}" for key, words in purposes.items() if inbox[key]]
    return [f"Mail in `pitbook inbox`: {', '.join(counts)}."] if counts else []


def _facts(state: State) -> list[str]:
    facts = [
        ("Campaign", state.name),
        ("Open round", f"{state.open_round}  {state.race.name}"),
        ("Deadline", _ENGLISH.moment(state.deadline) if state.deadline else "not set"),
        *([("Beacon", f"needed: {state.beacon_source}")] if state.beacon_source else []),
    ]
    return layout.table(facts, "<<", "")


def _senders(data: dict[str, Any]) -> list[list[str]]:
    sheets = data["sheets"]
    width = max((len(sheet["team"]) for sheet in sheets), default=0) + 1
    lines = [line for sheet in sheets for line in _sheet_lines(sheet, width)]
    missing = [
        team + " (standing order)" * (team in data["standing_orders"]) for team in data["missing"]
    ]
    warnings = [f"{sheet['team']}: {text}" for sheet in sheets for text in sheet["warnings"]]
    warnings += [_ENGLISH("desk.summary.bounce", **own) for own in data["bounces"]]
    warnings += _about_inbox(data["inbox"])
    refused = [
        f"{mail['team'] or 'No team'}, from {mail['sender']}: {mail['message']}"
        for mail in data["refused"]
    ]
    return [
        layout.section("Look at these first", layout.sentences(dict.fromkeys(warnings))),
        layout.section(f"Sheets in ({len(sheets)})", lines) or ["No sheets are in yet."],
        layout.section(f"Missing ({len(missing)})", _names(missing)),
        layout.section(
            f"Mail not taken ({len(refused)})", layout.sentences(refused[:_MOST_REFUSED])
        ),
        *(layout.section(f"Held for {label}", _names(own)) for label, own in data["held"].items()),
    ]


def _sheet_lines(sheet: dict[str, Any], width: int) -> Iterator[str]:
    lists = {"entered": "drivers", "in training": "training", "VOID": "void_entries"}
    words = [
        "an empty sheet" if sheet["empty"] else "",
        f"{sheet['orders']} order{'s' * (sheet['orders'] != 1)}" if sheet["orders"] else "",
        "" if sheet["order_sheet"] else "no order sheet",
        *(f"{title}: {' and '.join(sheet[key])}" for title, key in lists.items() if sheet[key]),
        "new team" if sheet["new"] else "",
        "LATE" if sheet["late"] else "",
        "IMPOSSIBLE DATE" if sheet["impossible_date"] else "",
        f"UNKNOWN SENDER {sheet['unknown_sender']}" if sheet["unknown_sender"] else "",
    ]
    yield from layout.labelled(sheet["team"], layout.commas([w for w in words if w]), width)
    for fault in sheet["rejected"]:
        where = f"line {fault['line']} is" if fault["line"] else "the sheet is"
        text = f"{where} rejected ({fault['rule']}): {fault['message']}"
        yield from layout.sentences([text], " " * (width + 3))


def _names(teams: list[str]) -> list[str]:
    return layout.fill(layout.commas(teams), "  ") if teams else []
