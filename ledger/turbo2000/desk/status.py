"""How the open round stands: whose sheets are in, and what of them needs the game master's eye."""

from collections.abc import Iterator
from typing import Any

from events.codec import plain
from events.names import name_key
from events.turbo2000.orders import TrainingOrder
from ledger.turbo2000.desk.desk import Desk
from ledger.turbo2000.desk.extensions import extended_deadlines
from ledger.turbo2000.desk.inbox_report import grouped_mail, reason_in_words
from ledger.turbo2000.desk.mailing import refused_mail
from ledger.turbo2000.desk.receipt import ReceiptWriter
from ledger.turbo2000.desk.waiting import WaitingSheets, drivers_of
from ledger.turbo2000.rules.bank import beyond_limit
from ledger.turbo2000.rules.standing_orders import would_race_on
from projections.core.report import Report
from projections.core.wording import Wording
from projections.render import layout
from projections.render.commands import advice
from projections.turbo2000.reports.listing import teams_by_name
from projections.turbo2000.state import State
from projections.turbo2000.wording import money_in_words

_MOST_REFUSED = 20


def status(desk: Desk) -> Report:
    state = desk.state
    state.commitment = desk.history.commitment()
    say = desk.say
    waiting = desk.waiting()
    has_private = desk.journal.private is not None
    missing = [team for team in teams_by_name(state) if name_key(team.name) not in waiting]
    held = {label: desk.waiting(label).values() for label in desk.coming_rounds()[1:]}
    data: dict[str, Any] = {
        "name": state.name,
        "lang": state.lang,
        "contact": state.contact or None,
        "site": state.site or None,
        "open_round": state.open_round,
        "race": state.race.name,
        "deadline": state.deadline or None,
        "extensions": extended_deadlines(state),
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
    debts = [(team, money_in_words(cash, say)) for team, cash in data["beyond_limit"].items()]
    text = layout.page(
        _facts(state, say),
        *(_senders(data, say) if has_private else [[say("status.no_private")]]),
        layout.section(say("status.beyond"), layout.table(debts, "<>")),
    )
    return Report(text, data)


def _summary(sheets: WaitingSheets, desk: Desk) -> dict[str, Any]:
    state, drivers = desk.state, desk.preview.drivers
    receipt = ReceiptWriter(desk.preview, desk.say).receipt(sheets, state.open_round, None)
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
        "entered_by_you": bool(sheets.entered),
        "new": sheets.team not in state.teams,
    }


def _mail_amiss(desk: Desk) -> dict[str, Any]:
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
        "remarks": [
            {"team": mail.teams[0], "id": mail.short_id, "words": mail.words}
            for mail in groups["taken"]
            if mail.words and mail.teams
        ],
        "inbox": {
            "holding_round": [mail.short_id for mail in groups["holds"]],
            "held": [mail.short_id for mail in groups["held"]],
            "for_you": [mail.short_id for mail in groups["for you"]],
        },
    }


def _about_inbox(inbox: dict[str, list[str]], say: Wording) -> list[str]:
    counts = [say(f"status.inbox.{key}", count=len(ids)) for key, ids in inbox.items() if ids]
    return [say("status.inbox.counts", counts=counts)] if counts else []


def _facts(state: State, say: Wording) -> list[str]:
    deadline = say.moment(state.deadline) if state.deadline else say("gazette.next.no_deadline")
    facts = [
        (say("status.campaign"), state.name),
        (say("status.open_round"), f"{state.open_round}  {state.race.name}"),
        (say("gazette.next.deadline"), deadline),
    ]
    for team, until in extended_deadlines(state).items():
        facts.append((say("status.extension"), say("status.until", team=team, deadline=until)))
    if state.beacon_source:
        facts.append((say("gazette.next.beacon"), say("status.beacon", source=state.beacon_source)))
    return layout.table(facts, "<<", "")


def _senders(data: dict[str, Any], say: Wording) -> list[list[str]]:
    sheets = data["sheets"]
    width = max((len(sheet["team"]) for sheet in sheets), default=0) + 1
    lines = [line for sheet in sheets for line in _sheet_lines(sheet, width, say)]
    missing = [
        say("status.standing_order", team=team) if team in data["standing_orders"] else team
        for team in data["missing"]
    ]
    warnings = [say("status.writes", **remark) for remark in data["remarks"]]
    warnings += [f"{sheet['team']}: {text}" for sheet in sheets for text in sheet["warnings"]]
    warnings += [say("desk.summary.bounce", **bounce) for bounce in data["bounces"]]
    warnings += _about_inbox(data["inbox"], say)
    refused = [
        say("status.refused_mail", **mail | {"team": mail["team"] or say("status.no_team")})
        for mail in data["refused"]
    ]
    return [
        layout.section(say("status.first"), advice(dict.fromkeys(warnings))),
        layout.section(say("status.sheets", count=len(sheets)), lines) or [say("status.no_sheets")],
        layout.section(say("status.missing", count=len(missing)), _names(missing)),
        layout.section(
            say("status.refused", count=len(refused)), layout.sentences(refused[:_MOST_REFUSED])
        ),
        *(
            layout.section(say("status.held", round=label), _names(teams))
            for label, teams in data["held"].items()
        ),
    ]


def _sheet_lines(sheet: dict[str, Any], width: int, say: Wording) -> Iterator[str]:
    facts = []
    if sheet["empty"]:
        facts.append(say("status.sheet.empty"))
    if sheet["orders"]:
        facts.append(say("status.sheet.orders", count=sheet["orders"]))
    if not sheet["order_sheet"]:
        facts.append(say("status.sheet.no_order_sheet"))
    for key in ("drivers", "training", "void_entries"):
        if sheet[key]:
            facts.append(say(f"status.sheet.{key}", names=say("status.and").join(sheet[key])))
    for key in ("new", "entered_by_you", "late", "impossible_date", "unknown_sender"):
        if sheet[key]:
            facts.append(say(f"status.sheet.{key}", sender=sheet["unknown_sender"]))
    yield from layout.labelled(sheet["team"], layout.commas(facts), width)
    for fault in sheet["rejected"]:
        text = say("status.rejected_line" if fault["line"] else "status.rejected_sheet", **fault)
        yield from layout.sentences([text], " " * (width + 3))


def _names(teams: list[str]) -> list[str]:
    return layout.fill(layout.commas(teams), "  ") if teams else []
