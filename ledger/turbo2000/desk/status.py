"""How the open round stands: whose sheets are in, and what of them needs the game master's eye."""

from collections.abc import Iterator
from typing import Any

from events.codec import plain
from events.names import name_key
from events.turbo2000.orders import TrainingOrder
from ledger.core import drand
from ledger.core.deadlines import is_late
from ledger.journal.inbox import KeptMail
from ledger.turbo2000.desk.desk import Desk
from ledger.turbo2000.desk.extensions import awaited_teams, extended_deadlines
from ledger.turbo2000.desk.inbox_report import (
    grouped_mail,
    reason_in_words,
    unanswered_earlier_mail,
)
from ledger.turbo2000.desk.mailing import refused_mail
from ledger.turbo2000.desk.receipt import ReceiptWriter
from ledger.turbo2000.desk.waiting import WaitingSheets, drivers_of
from ledger.turbo2000.rules.bank import beyond_limit
from ledger.turbo2000.rules.standing_orders import would_race_on
from projections.core.report import Report
from projections.core.wording import Wording
from projections.hosting.messages import Message, message
from projections.render import layout
from projections.render.commands import advice
from projections.turbo2000.reports.listing import teams_by_name
from projections.turbo2000.state import State
from projections.turbo2000.wording import money_in_words

_MOST_REFUSED = 20


def status(desk: Desk) -> Report:
    """Reports on the open round. Without private/, it cannot say whose sheets are in."""
    state = desk.state
    # The report shows this hash. A new master seed may have replaced the one in the state.
    state.commitment = desk.history.commitment()
    say = desk.say
    data = _status_data(desk)
    has_private = desk.journal.private is not None
    on_sheets = _sections_on_sheets(data, say) if has_private else [[say("status.no_private")]]
    debts = [(team, money_in_words(cash, say)) for team, cash in data["beyond_limit"].items()]
    text = layout.page(
        _lines_on_round(state, say),
        *on_sheets,
        layout.section(say("status.beyond"), layout.table(debts, "<>")),
    )
    return Report(text, data)


def _status_data(desk: Desk) -> dict[str, Any]:
    """Returns how the open round stands, as the report's data."""
    state = desk.state
    waiting = desk.waiting()
    has_private = desk.journal.private is not None
    missing = [team for team in teams_by_name(state) if name_key(team.name) not in waiting]
    sheet_rows = [_sheet_row(sheets, desk) for sheets in waiting.values()]
    return {
        "name": state.name,
        "lang": state.lang,
        "contact": state.contact or None,
        "site": state.site or None,
        "open_round": state.open_round,
        "race": state.race.name,
        "deadline": state.deadline or None,
        "is_overdue": is_late(state.deadline, desk.now),
        "extensions": extended_deadlines(state),
        "awaited": awaited_teams(state, [team.name for team in missing], desk.now),
        "beacon_source": state.beacon_source or None,
        "beacon_kind": _beacon_kind(state),
        "last_round": desk.history.last.round,
        "commitment": state.commitment,
        "sheets": sheet_rows if has_private else None,
        "missing": [team.name for team in missing] if has_private else None,
        "standing_orders": [team.name for team in missing if would_race_on(state, team)],
        "last_senders": [team for team in state.senders if team in state.teams],
        "held": _teams_by_later_round(desk),
        "beyond_limit": {team.name: team.cash for team in beyond_limit(state)},
        **_mail_data(desk, waiting),
    }


def _beacon_kind(state: State) -> str | None:
    if not state.beacon_source:
        return None
    return "drand" if drand.is_named(state.beacon_source) else "typed"


def doubt_about(mail: KeptMail, say: Wording) -> Message:
    """Returns the reason not to play the round while this mail may be a team's move."""
    return message("post.by_hand.doubt", id=mail.short_id, sender=mail.sender_in_words(say))


def _teams_by_later_round(desk: Desk) -> dict[str, list[str]]:
    """Returns the teams whose sheets are held for a round after the open one."""
    _, *later_rounds = desk.coming_rounds()
    teams_by_round = {}
    for label in later_rounds:
        if teams := [sheets.team for sheets in desk.waiting(label).values()]:
            teams_by_round[label] = teams
    return teams_by_round


def _sheet_row(sheets: WaitingSheets, desk: Desk) -> dict[str, Any]:
    """Returns what waits for one team, and what of it the rules would reject, as data."""
    state = desk.state
    drivers = desk.preview.drivers
    receipt = ReceiptWriter(desk.preview, desk.say).receipt(sheets, state.open_round, None)
    racing = {name_key(car.driver) for car in receipt.cars}
    training = drivers_of(line for line in sheets.entries if type(line.order) is TrainingOrder)
    entered = [name for name in sheets.drivers if drivers.key_of(name) in racing]
    return {
        "team": sheets.team,
        "order_sheet": bool(sheets.order_sheet),
        "orders": len(sheets.orders),
        "drivers": entered,
        "training": training,
        "void_entries": [name for name in sheets.drivers if name not in (*entered, *training)],
        "rejected": plain(receipt.rejected_lines),
        "warnings": sheets.warnings,
        "empty": not sheets.lines,
        "late": sheets.late,
        "impossible_date": bool(sheets.latest and sheets.latest.has_impossible_date),
        "unknown_sender": sheets.unknown_sender or None,
        "entered_by_you": bool(sheets.entered),
        "new": sheets.team not in state.teams,
    }


def _mail_data(desk: Desk, waiting: dict[str, WaitingSheets]) -> dict[str, Any]:
    """Returns the mail that needs the game master's eye, as data."""
    groups = grouped_mail(desk)
    return {
        "refused": [
            {
                "team": _team_of(mail, desk),
                "sender": mail.sender,
                "message": reason_in_words(mail, desk.say),
                "id": mail.short_id,
            }
            for mail in refused_mail(desk)
        ],
        "bounces": list(_bounce_rows(groups["for you"], desk)),
        "remarks": [
            {"team": mail.teams[0], "id": mail.short_id, "words": mail.words}
            for mail in groups["taken"]
            if mail.words and mail.teams
        ],
        "doubts": [
            {
                "id": mail.short_id,
                "sender": mail.sender_in_words(desk.say),
                "teams": [team for team, label in mail.doubts if label == desk.state.open_round],
                "message": doubt_about(mail, desk.say).fact(desk.say),
            }
            for mail in groups["holds"]
        ],
        "untaken": list(
            _untaken_rows([*groups["holds"], *groups["held"], *groups["refused"]], waiting, desk)
        ),
        "unanswered": len(unanswered_earlier_mail(desk, groups)),
        "inbox": {
            "holding_round": [mail.short_id for mail in groups["holds"]],
            "held": [mail.short_id for mail in groups["held"]],
            "for_you": [mail.short_id for mail in groups["for you"]],
            "refused": [mail.short_id for mail in groups["refused"]],
        },
    }


def _untaken_rows(
    mails: list[KeptMail], waiting: dict[str, WaitingSheets], desk: Desk
) -> Iterator[dict[str, str]]:
    """Yields a row wherever one of these mails is newer than the waiting sheets of its team."""
    for mail in mails:
        for team in mail.teams if mail.teams else (mail.from_team,):
            sheets = waiting.get(name_key(team))
            if sheets and sheets.latest and mail.arrived > sheets.latest.arrived:
                sender = mail.sender_in_words(desk.say)
                yield {"id": mail.short_id, "sender": sender, "team": sheets.team}


def _team_of(mail: KeptMail, desk: Desk) -> str | None:
    """Returns the first known team that a mail names, or else its sender's team, or else None."""
    for team in mail.teams:
        if desk.roster.has(team):
            return team
    return mail.from_team if mail.from_team else None


def _bounce_rows(mails: list[KeptMail], desk: Desk) -> Iterator[dict[str, str]]:
    """Yields each address that a letter has bounced from in the open round, if still in use."""
    for mail in mails:
        if mail.round != desk.state.open_round:
            continue
        for team, address in mail.bounced:
            if desk.roster.team_at(address):
                yield {"team": team, "address": address}


def _about_inbox(inbox: dict[str, list[str]], say: Wording) -> list[str]:
    """Returns a sentence that counts the mail that waits in the inbox, if any does."""
    # Refused mail has a section of its own.
    keys = ("holding_round", "held", "for_you")
    counts = [say(f"status.inbox.{key}", count=len(inbox[key])) for key in keys if inbox[key]]
    return [say("status.inbox.counts", counts=counts)] if counts else []


def _lines_on_round(state: State, say: Wording) -> list[str]:
    """Returns a table of the campaign's name, the open round, its deadlines and its beacon."""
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


def _sections_on_sheets(data: dict[str, Any], say: Wording) -> list[list[str]]:
    """Returns the report's sections on urgent matters and on sheets, from `_status_data`.

    They list the sheets that are in, missing, refused, and held for later rounds.
    """
    missing = [
        say("status.standing_order", team=team) if team in data["standing_orders"] else team
        for team in data["missing"]
    ]
    refused = []
    for mail in data["refused"]:
        team = mail["team"] if mail["team"] else say("status.no_team")
        refused.append(say("status.refused_mail", **mail | {"team": team}))
    sections = [
        layout.section(say("status.first"), advice(_urgent_sentences(data, say))),
        _section_on_sheets_in(data["sheets"], say),
        layout.section(say("status.missing", count=len(missing)), _lines_of_names(missing)),
        layout.section(
            say("status.refused", count=len(refused)), layout.sentences(refused[:_MOST_REFUSED])
        ),
    ]
    for label, teams in data["held"].items():
        sections.append(layout.section(say("status.held", round=label), _lines_of_names(teams)))
    return sections


def _urgent_sentences(data: dict[str, Any], say: Wording) -> list[str]:
    """Returns what the game master should read first, each sentence once."""
    sentences = [say("status.writes", **remark) for remark in data["remarks"]]
    for sheet in data["sheets"]:
        sentences += [f"{sheet['team']}: {warning}" for warning in sheet["warnings"]]
    sentences += [say("desk.summary.bounce", **bounce) for bounce in data["bounces"]]
    sentences += _about_inbox(data["inbox"], say)
    return list(dict.fromkeys(sentences))


def _section_on_sheets_in(sheets: list[dict[str, Any]], say: Wording) -> list[str]:
    """Returns the section that lists each team whose sheets are in."""
    if not sheets:
        return [say("status.no_sheets")]
    name_width = max(len(sheet["team"]) for sheet in sheets) + 1
    lines: list[str] = []
    for sheet in sheets:
        lines += _sheet_lines(sheet, name_width, say)
    return layout.section(say("status.sheets", count=len(sheets)), lines)


def _sheet_lines(sheet: dict[str, Any], name_width: int, say: Wording) -> Iterator[str]:
    """Yields a team's name with what it has sent, and under that each rejected line."""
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
    yield from layout.labelled(sheet["team"], layout.commas(facts), name_width)
    for fault in sheet["rejected"]:
        text = say("status.rejected_line" if fault["line"] else "status.rejected_sheet", **fault)
        yield from layout.sentences([text], " " * (name_width + 3))


def _lines_of_names(teams: list[str]) -> list[str]:
    return layout.fill(layout.commas(teams), "  ") if teams else []
