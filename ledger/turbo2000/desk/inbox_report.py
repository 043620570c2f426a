"""The inbox in words: the list, and one mail beside what was understood."""

from collections.abc import Collection, Iterator
from typing import Any

from msgspec.structs import replace

from events.turbo2000.orders import UnreadableOrder
from ledger.core.deadlines import local_moment
from ledger.journal.inbox import KeptMail
from ledger.turbo2000.desk import mail_words
from ledger.turbo2000.desk.desk import Desk
from ledger.turbo2000.desk.doubts import open_doubts
from ledger.turbo2000.desk.inbox_choices import Choice, choice_codes, choices_for
from ledger.turbo2000.desk.incoming import Incoming, read_incoming
from ledger.turbo2000.desk.mail_words import NumberedLine
from ledger.turbo2000.desk.receipt_text import numbered_order
from ledger.turbo2000.desk.settling import kept_submission, refusal_if_taken
from ledger.turbo2000.sheets.password_hiding import Passwords
from ledger.turbo2000.sheets.reading import FilledSheet
from projections.core.report import Report
from projections.core.wording import Wording
from projections.render import layout
from projections.turbo2000.reports.sheet_text import order_lines

_NEEDS_ATTENTION = ("held", "refused", "for you")
_GROUPS = ("holds", "held", "for you", "refused", "taken", "ignored")
_MOST_LISTED_IN_GROUP = 50
_MOST_LINES_SHOWN = 400
_MOST_TEAMS_NAMED = 5
_LONGEST_LINE_SHOWN = 1000
# The list quotes so many lines of a sender's words.
_LINES_OF_WORDS_LISTED = 2
# These details of a reason are somebody's own words.
_QUOTING_DETAILS = ("message", "reason")


def reason_in_words(mail: KeptMail, say: Wording) -> str:
    """Returns why a mail has its status."""
    if mail.status == "refused":
        return say(f"refusal.{mail.reason}", **mail.details)
    key = mail.reason if mail.reason else "taken"
    facts = {"teams": _first_teams(mail.teams), "rounds": mail.rounds} | mail.details
    return say(f"desk.inbox.{key}", **facts)


def _first_teams(teams: tuple[str, ...]) -> str:
    more = ", ..." if len(teams) > _MOST_TEAMS_NAMED else ""
    return ", ".join(teams[:_MOST_TEAMS_NAMED]) + more


def _reason_as_sentence(mail: KeptMail, say: Wording) -> str:
    """Returns why a mail has its status, as a sentence that stands alone."""
    reason = reason_in_words(mail, say)
    if mail.status == "refused":
        # An English refusal is worded to follow a file's name, and so has no capital.
        return reason[:1].upper() + reason[1:]
    return reason


def _sender(mail: KeptMail, say: Wording) -> str:
    sender = mail.sender_in_words(say)
    return f"{sender} ({mail.from_team})" if mail.from_team else sender


def _arrival(mail: KeptMail, say: Wording) -> str:
    return say.moment(local_moment(mail.arrived))


def _row(desk: Desk, mail: KeptMail, holding_ids: Collection[str]) -> dict[str, Any]:
    """Returns a mail as a report's data. `holding_ids` names the mails that hold up the round."""
    return {
        "id": mail.short_id,
        "status": mail.status,
        "reason": _reason_as_sentence(mail, desk.say),
        "code": mail.reason or None,
        "holds_round": mail.id in holding_ids,
        "sender": mail.sender,
        "subject": mail.subject,
        "arrived": mail.arrived.isoformat(timespec="seconds"),
        "teams": list(mail.teams),
        "rounds": list(mail.rounds),
        "words": mail.words or None,
        "from_team": mail.from_team or None,
        # What can be done about an ignored mail is known only once it is read again.
        "choices": {} if mail.status == "ignored" else choice_codes(desk, mail),
        "telling": _telling_parts(mail),
    }


def _telling_parts(mail: KeptMail) -> list[str]:
    """Returns the keys of those texts in a mail's row that may give orders away."""
    quoted = [str(mail.details.get(key, "")) for key in _QUOTING_DETAILS]
    if mail.reason == "bad_round":
        quoted.append(f"RENNEN {mail.details['text']}")
    texts = {"subject": mail.subject, "words": mail.words, "reason": " ".join(quoted)}
    return [key for key, text in texts.items() if mail_words.may_tell_orders(text)]


def grouped_mail(desk: Desk) -> dict[str, list[KeptMail]]:
    """Returns the mail for the inbox's list, by group. In a group, players' mail comes first.

    That is the mail for unplayed rounds, and the last round's mail that still needs attention. A
    mail that holds up the open round is in the group "holds". Any other is grouped by its status.
    """
    holding_ids = {mail.id for mail in open_doubts(desk)}
    played = desk.journal.state.played
    groups: dict[str, list[KeptMail]] = {group: [] for group in _GROUPS}
    mails = desk.journal.state.inbox.mails.values()
    for mail in sorted(mails, key=lambda mail: (not mail.from_team, mail.arrived)):
        is_current = any(label not in played for label in (mail.round, *mail.rounds))
        is_left_over = mail.round == played[-1] and mail.status in _NEEDS_ATTENTION
        if mail.id in holding_ids:
            groups["holds"].append(mail)
        elif is_current or is_left_over:
            groups[mail.status].append(mail)
    return groups


def listing(desk: Desk) -> Report:
    """Returns the report that lists the inbox's current mail, with a section for each group."""
    say = desk.say
    label = desk.state.open_round
    groups = grouped_mail(desk)
    holding_ids = {mail.id for mail in groups["holds"]}
    rows = []
    sections = []
    for group, mails in groups.items():
        rows += [_row(desk, mail, holding_ids) for mail in mails]
        title = say(f"inbox.group.{group}", round=label, count=len(mails))
        sections.append(layout.section(title, _group_lines(mails, say)))
    if not rows:
        return Report(layout.page([say("inbox.empty", round=label)]), rows)
    return Report(layout.page(*sections, [say("inbox.hint", id=rows[0]["id"])]), rows)


def earlier_mail(desk: Desk, *, only_unanswered: bool, skip: int, limit: int) -> Report:
    """Returns a stretch of the mail that `listing` leaves out for its age, the latest first.

    Only the mails in that stretch are read from the journal's files.
    """
    groups = grouped_mail(desk)
    listed_ids = _ids_in(groups)
    known = desk.journal.state.inbox.known
    mail_ids = [mail_id for mail_id in reversed(known) if mail_id not in listed_ids]
    unanswered_ids = unanswered_earlier_mail(desk, groups)
    wanted_ids = unanswered_ids if only_unanswered else mail_ids
    mails = [desk.journal.mail(mail_id) for mail_id in wanted_ids[skip : skip + limit]]
    data = {
        "count": len(mail_ids),
        "unanswered": len(unanswered_ids),
        "mails": [_row(desk, mail, ()) for mail in mails],
    }
    return Report(layout.page(_group_lines(mails, desk.say)), data)


def unanswered_earlier_mail(desk: Desk, groups: dict[str, list[KeptMail]]) -> list[str]:
    """Returns the IDs of the mails that are too old for `groups` and were never dealt with."""
    known = desk.journal.state.inbox.known
    unanswered_ids = [mail_id for mail_id, mail in reversed(known.items()) if mail.awaits_master]
    listed_ids = _ids_in(groups)
    return [mail_id for mail_id in unanswered_ids if mail_id not in listed_ids]


def _ids_in(groups: dict[str, list[KeptMail]]) -> set[str]:
    mail_ids: set[str] = set()
    for group in groups.values():
        mail_ids.update(mail.id for mail in group)
    return mail_ids


def _group_lines(mails: list[KeptMail], say: Wording) -> list[str]:
    lines = []
    for mail in mails[:_MOST_LISTED_IN_GROUP]:
        lines += _lines_in_list(mail, say)
    if len(mails) > _MOST_LISTED_IN_GROUP:
        lines.append(f"  {say('inbox.more', count=len(mails) - _MOST_LISTED_IN_GROUP)}")
    return lines


def _lines_in_list(mail: KeptMail, say: Wording) -> list[str]:
    """Returns a mail's lines in the list: its sender, its status, and how his words begin."""
    id_column = f"  {mail.short_id}  "
    indent = " " * len(id_column)
    status = say(f"inbox.status_in_list.{mail.status}")
    lines = [
        f"{id_column}{_arrival(mail, say)}  {_sender(mail, say)}",
        *layout.wrap(f"{status} {_reason_as_sentence(mail, say)}", indent),
    ]
    if mail.words:
        lines += layout.wrap(mail.words, f"{indent}> ", f"{indent}> ")[:_LINES_OF_WORDS_LISTED]
    return lines


def one_mail(desk: Desk, mail: KeptMail) -> Report:
    """Shows a mail: its status, what can be done, what was understood, and its text."""
    say = desk.say
    holding_ids = {doubt.id for doubt in open_doubts(desk)}
    is_kept = bool(mail.file) and desk.journal.require_private().has(mail.file)
    incoming = next(read_incoming([kept_submission(desk, mail)])) if is_kept else Incoming("")
    passwords = mail_words.passwords_in(incoming)
    sheets = [_sheet_data(sheet, passwords, say) for sheet in incoming.sheets]
    understood: list[str] = []
    for sheet in sheets:
        understood += _sheet_lines(sheet, say)
    mail_lines = list(mail_words.numbered_lines(incoming))
    choices = choices_for(desk, mail, holds_round=mail.id in holding_ids)
    reason = layout.wrap(_reason_as_sentence(mail, say))
    if mail.id in holding_ids:
        reason.append(say("inbox.holds_round", round=desk.state.open_round))
    text = layout.page(
        layout.section(say("inbox.mail.title", id=mail.short_id), _header_lines(mail, say)),
        reason,
        layout.section(say("inbox.mail.steps"), _choice_lines(choices)),
        layout.section(say("inbox.mail.understood"), understood),
        layout.section(say("inbox.mail.as_it_came"), list(_lines_as_they_came(mail_lines, say))),
        [] if is_kept else layout.wrap(say("inbox.mail.not_kept")),
    )
    data: dict[str, Any] = _row(desk, mail, holding_ids) | {
        "file": f"private/{mail.file}" if is_kept else None,
        "understood": sheets,
        "text": "\n".join(line.text for line in mail_lines),
        "lines": [
            {"attachment": line.attachment or None, "line": line.number, "text": line.text}
            for line in mail_lines
        ],
        "unread_attachments": incoming.unread_attachments,
        "commands": [choice.command for choice in choices],
    }
    if sheets or mail_words.may_tell_orders(data["text"]):
        data["telling"].append("text")
    if mail.status == "ignored":
        data["choices"] = choice_codes(desk, _with_present_objection(desk, mail, incoming))
    return Report(text, data)


def _with_present_objection(desk: Desk, mail: KeptMail, incoming: Incoming) -> KeptMail:
    """Returns an ignored mail with the reason for which it would be refused, if there is one."""
    refusal = refusal_if_taken(desk, mail, incoming) if incoming.sheets else None
    return replace(mail, reason=refusal.reason, details=refusal.details) if refusal else mail


def _header_lines(mail: KeptMail, say: Wording) -> list[str]:
    headers = {
        "from": _sender(mail, say),
        "subject": mail.subject,
        "arrived": _arrival(mail, say),
        "status": say(f"inbox.status.{mail.status}"),
    }
    rows = [(say(f"inbox.mail.{key}"), value) for key, value in headers.items() if value]
    return layout.table(rows, "<<")


def _choice_lines(choices: list[Choice]) -> list[str]:
    lines = []
    for choice in choices:
        lines += [f"  {choice.purpose}:", f"    {choice.command}"]
    return lines


def _sheet_data(sheet: FilledSheet, passwords: Passwords, say: Wording) -> dict[str, Any]:
    """Returns what was understood of a sheet, as a report's data."""
    lines = []
    for order in (*sheet.orders, *sheet.entries):
        advice = ""
        if isinstance(order, UnreadableOrder):
            if say.templates(f"fix.{order.reason}"):
                advice = say(f"fix.{order.reason}", **{"team": sheet.team} | order.args)
            fault = say(f"fault.{order.reason}", **order.args)
            text = [say("inbox.mail.not_understood", fault=fault)]
        else:
            text = order_lines(order)
        text = [passwords.hidden_in_excerpt(line) for line in text]
        is_understood = not isinstance(order, UnreadableOrder)
        lines.append(
            {
                "line": order.line,
                "text": text,
                "is_understood": is_understood,
                "advice": passwords.hidden_in_excerpt(advice),
            }
        )
    return {
        "team": sheet.team,
        "round": sheet.written_for or None,
        "order_sheet": sheet.order_sheet,
        "addendum": sheet.is_addendum,
        "lines": lines,
    }


def _sheet_lines(sheet: dict[str, Any], say: Wording) -> Iterator[str]:
    """Yields a title for a sheet, and then its numbered orders. `sheet` is from `_sheet_data`."""
    if sheet["addendum"]:
        title = say("inbox.mail.addendum", team=sheet["team"])
    elif sheet["order_sheet"]:
        title = say("inbox.mail.order_sheet", team=sheet["team"])
    else:
        title = say("inbox.mail.entry_sheet", team=sheet["team"])
    for_round = say("inbox.mail.for_round" if sheet["round"] else "inbox.mail.no_round", **sheet)
    ending = ":" if sheet["lines"] else say("inbox.mail.no_orders")
    yield f"  {title} {for_round}{ending}"
    for order in sheet["lines"]:
        yield from numbered_order(order["line"], order["text"])


def _lines_as_they_came(lines: list[NumberedLine], say: Wording) -> Iterator[str]:
    """Yields a mail's numbered lines, with a title above each attachment."""
    for line in lines[:_MOST_LINES_SHOWN]:
        if line.attachment and line.number == 1:
            yield f"  {say('inbox.mail.attached', name=line.attachment)}"
        yield from layout.wrap(line.text[:_LONGEST_LINE_SHOWN], f"{line.number:>5}  ")
    if len(lines) > _MOST_LINES_SHOWN:
        yield f"  {say('inbox.mail.more_lines', count=len(lines) - _MOST_LINES_SHOWN)}"
