"""The inbox in words: the list, one mail beside what was understood, and a mail in a letter."""

from collections.abc import Collection, Iterator
from typing import Any

from events.turbo2000.orders import UnreadableOrder
from events.turbo2000.terms import split_round
from ledger.core.deadlines import local_moment
from ledger.journal.inbox import UNFETCHED, KeptMail
from ledger.turbo2000.desk import mail_words
from ledger.turbo2000.desk.arrival import round_open_at
from ledger.turbo2000.desk.desk import Desk
from ledger.turbo2000.desk.doubts import open_doubts
from ledger.turbo2000.desk.incoming import Incoming, read_incoming
from ledger.turbo2000.desk.settling import ABOUT_THE_ROUND, kept_submission
from ledger.turbo2000.desk.verdicts import MOVED_ELSEWHERE
from ledger.turbo2000.sheets.reading import FilledSheet
from projections.core.report import Report
from projections.core.wording import Wording
from projections.render import layout
from projections.render.commands import shell_word
from projections.turbo2000.reports.sheet_text import order_lines

_NEEDS_ATTENTION = ("held", "refused", "for you")
_GROUPS = ("holds", "held", "for you", "refused", "taken", "ignored")
_MOST_IN_TEXT = 50
_MOST_LINES_SHOWN = 400
_MOST_TEAMS_NAMED = 5
# Taking these would fail for the same reason again.
_CANNOT_BE_TAKEN = (
    *("unknown_team", "former_team", "name_taken", "bad_team_name", "rival_sheets"),
    "unsigned_first_sheet",
)


def reason_in_words(mail: KeptMail, say: Wording) -> str:
    if mail.status == "refused":
        return say(f"refusal.{mail.reason}", **mail.details)
    facts = {"teams": _named(mail.teams), "rounds": mail.rounds} | mail.details
    return say(f"desk.inbox.{mail.reason or 'taken'}", **facts)


def _named(teams: tuple[str, ...]) -> str:
    more = ", ..." if len(teams) > _MOST_TEAMS_NAMED else ""
    return ", ".join(teams[:_MOST_TEAMS_NAMED]) + more


def _sentence(mail: KeptMail, say: Wording) -> str:
    return _capitalised(reason_in_words(mail, say))


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def _sender(mail: KeptMail, say: Wording) -> str:
    sender = mail.sender_in_words(say)
    return f"{sender} ({mail.from_team})" if mail.from_team else sender


def _arrival(mail: KeptMail, say: Wording) -> str:
    return say.moment(local_moment(mail.arrived))


def choices(desk: Desk, mail: KeptMail, *, holds_round: bool) -> list[tuple[str, str]]:
    """What the game master can do about a mail, each with the command that does it."""
    say = desk.say
    command = f"pitbook inbox {mail.short_id}"
    team = shell_word(str(mail.details.get("team", "")))
    mend_address = f"pitbook players {team} --address {say('inbox.step.address')}"
    if mail.status == "taken":
        is_waiting = any(label not in desk.journal.state.played for label in mail.rounds)
        return [(say("inbox.step.undo"), f"{command} --dismiss")] if is_waiting else []
    if mail.reason == UNFETCHED:
        return [(say("inbox.step.go_on"), f"{command} --dismiss")]
    if mail.reason == MOVED_ELSEWHERE:
        return [(say("inbox.step.right_address"), mend_address)]
    if mail.reason == "unclear_answer" and mail.round == desk.state.open_round:
        purpose = say("inbox.step.asked", round=mail.round)
        return [(purpose, _take_for_open_round(desk, mail.details["id"]))]
    found = list(_ways_to_take(desk, mail)) if mail.file and mail.teams else []
    if mail.reason == "unknown_sender":
        found.append((say("inbox.step.new_address"), mend_address))
    if holds_round and not found:
        take_copy = f"{command} --take --sheet {say('inbox.step.file')} {_reason_option(say)}"
        found.append((say("inbox.step.copy"), take_copy))
    if mail.status in ("held", "refused"):
        purpose = say("inbox.step.go_on" if holds_round else "inbox.step.put_aside")
        found.append((purpose, f"{command} --dismiss"))
    return found


def _reason_option(say: Wording, key: str = "why") -> str:
    """With a reason that can stand in the gazette as it is."""
    return f'--reason "{say(f"inbox.step.{key}")}"'


def _take_for_open_round(desk: Desk, mail_id: object) -> str:
    options = f"--as-round {desk.state.open_round} {_reason_option(desk.say, 'why_round')}"
    return f"pitbook inbox {mail_id} --take {options}"


def _ways_to_take(desk: Desk, mail: KeptMail) -> Iterator[tuple[str, str]]:
    if mail.reason in _CANNOT_BE_TAKEN:
        return
    say = desk.say
    open_round = desk.state.open_round
    arrived_in = round_open_at(mail.arrived, desk.history, desk.state)
    is_for_later = any(split_round(label) >= split_round(open_round) for label in mail.rounds)
    has_missed_its_round = arrived_in != open_round and not is_for_later
    if mail.reason in ABOUT_THE_ROUND or has_missed_its_round:
        purpose = say("inbox.step.take_for", round=open_round)
        yield purpose, _take_for_open_round(desk, mail.short_id)
    else:
        yield say("inbox.step.take"), f"pitbook inbox {mail.short_id} --take {_reason_option(say)}"
    if has_missed_its_round:
        reason = _reason_option(say, "why_round")
        amend = f"pitbook amend {arrived_in} {mail.short_id} --as-round {arrived_in} {reason}"
        yield say("inbox.step.amend", round=arrived_in), amend


def in_a_letter(desk: Desk, mail: KeptMail, *, holds_round: bool) -> list[str]:
    """A paragraph for the game master's letter. It shows no orders, and quotes a sender's words."""
    say = desk.say
    facts = {"id": mail.short_id, "subject": mail.subject, "status": mail.status}
    lines = [
        say("inbox.in_letter", sender=_sender(mail, say), time=local_moment(mail.arrived), **facts),
        f"  {_sentence(mail, say)}",
    ]
    if mail.words and mail.teams:
        lines.append(f"  {say('inbox.beside_sheet')}")
    if mail.words:
        lines.append(f"  > {mail.words}")
    if holds_round:
        lines.append(f"  {say('inbox.holds_round', round=desk.state.open_round)}")
    is_routine = (mail.status, mail.reason) == ("taken", "")
    steps = [] if is_routine else choices(desk, mail, holds_round=holds_round)
    if mail.file:
        steps.insert(0, (say("inbox.step.read"), f"pitbook inbox {mail.short_id}"))
    return lines + [f"  {purpose}: {command}" for purpose, command in steps]


def _row(mail: KeptMail, holding: Collection[str], say: Wording) -> dict[str, Any]:
    return {
        "id": mail.short_id,
        "status": mail.status,
        "reason": _sentence(mail, say),
        "code": mail.reason or None,
        "holds_round": mail.id in holding,
        "sender": mail.sender,
        "subject": mail.subject,
        "arrived": mail.arrived.isoformat(timespec="seconds"),
        "teams": list(mail.teams),
        "rounds": list(mail.rounds),
        "words": mail.words or None,
    }


def grouped_mail(desk: Desk) -> dict[str, list[KeptMail]]:
    """The open round's mail, and what is left open of the last one's, by what it needs."""
    holding = {mail.id for mail in open_doubts(desk)}
    played = desk.journal.state.played
    groups: dict[str, list[KeptMail]] = {group: [] for group in _GROUPS}
    mails = desk.journal.state.inbox.mails.values()
    for mail in sorted(mails, key=lambda mail: (not mail.from_team, mail.arrived)):
        is_current = any(label not in played for label in (mail.round, *mail.rounds))
        is_left_over = mail.round == played[-1] and mail.status in _NEEDS_ATTENTION
        if mail.id in holding:
            groups["holds"].append(mail)
        elif is_current or is_left_over:
            groups[mail.status].append(mail)
    return groups


def listing(desk: Desk) -> Report:
    say = desk.say
    groups = grouped_mail(desk)
    holding = {mail.id for mail in groups["holds"]}
    rows = [_row(mail, holding, say) for mails in groups.values() for mail in mails]
    label = desk.state.open_round
    if not rows:
        return Report(layout.page([say("inbox.empty", round=label)]), rows)
    sections = []
    for group, mails in groups.items():
        lines = [line for mail in mails[:_MOST_IN_TEXT] for line in _listed(mail, say)]
        if len(mails) > _MOST_IN_TEXT:
            lines.append(f"  {say('inbox.more', count=len(mails) - _MOST_IN_TEXT)}")
        title = say(f"inbox.group.{group}", round=label, count=len(mails))
        sections.append(layout.section(title, lines))
    return Report(layout.page(*sections, [say("inbox.hint", id=rows[0]["id"])]), rows)


def _listed(mail: KeptMail, say: Wording) -> list[str]:
    indent = " " * (len(mail.short_id) + 4)
    words = layout.wrap(mail.words, f"{indent}> ", f"{indent}> ")[:2] if mail.words else []
    status = _capitalised(say(f"inbox.status.{mail.status}"))
    return [
        f"  {mail.short_id}  {_arrival(mail, say)}  {_sender(mail, say)}",
        *layout.wrap(f"{status}. {_sentence(mail, say)}", indent),
        *words,
    ]


def one_mail(desk: Desk, mail: KeptMail) -> Report:
    say = desk.say
    holding = {doubt.id for doubt in open_doubts(desk)}
    is_kept = bool(mail.file) and desk.journal.require_private().has(mail.file)
    [incoming] = read_incoming([kept_submission(desk, mail)]) if is_kept else [Incoming("")]
    sheets = [_sheet_data(sheet, say) for sheet in incoming.sheets]
    text_lines = list(mail_words.numbered_lines(incoming))
    steps = choices(desk, mail, holds_round=mail.id in holding)
    facts = {
        "from": _sender(mail, say),
        "subject": mail.subject,
        "arrived": _arrival(mail, say),
        "status": say(f"inbox.status.{mail.status}"),
    }
    rows = [(say(f"inbox.mail.{key}"), value) for key, value in facts.items() if value]
    reason = layout.wrap(_sentence(mail, say))
    if mail.id in holding:
        reason.append(say("inbox.holds_round", round=desk.state.open_round))
    advice = [line for purpose, command in steps for line in (f"  {purpose}:", f"    {command}")]
    understood = [line for sheet in sheets for line in _sheet_lines(sheet, say)]
    as_it_came = list(_text_lines(text_lines, incoming.source, say))
    text = layout.page(
        layout.section(say("inbox.mail.title", id=mail.short_id), layout.table(rows, "<<")),
        reason,
        layout.section(say("inbox.mail.steps"), advice),
        layout.section(say("inbox.mail.understood"), understood),
        layout.section(say("inbox.mail.as_it_came"), as_it_came),
        [] if is_kept else layout.wrap(say("inbox.mail.not_kept")),
    )
    data = _row(mail, holding, say) | {
        "file": f"private/{mail.file}" if is_kept else None,
        "understood": sheets,
        "text": "\n".join(line for _, _, line in text_lines),
        "commands": [command for _, command in steps],
    }
    return Report(text, data)


def _sheet_data(sheet: FilledSheet, say: Wording) -> dict[str, Any]:
    lines = []
    for order in (*sheet.orders, *sheet.entries):
        if isinstance(order, UnreadableOrder):
            fault = say(f"fault.{order.reason}", **order.args)
            text = [say("inbox.mail.not_understood", fault=fault)]
        else:
            text = order_lines(order)
        lines.append({"line": order.line, "text": text})
    return {
        "team": sheet.team,
        "round": sheet.written_for or None,
        "order_sheet": sheet.order_sheet,
        "addendum": sheet.is_addendum,
        "lines": lines,
    }


def _sheet_lines(sheet: dict[str, Any], say: Wording) -> Iterator[str]:
    sort = next((key for key in ("addendum", "order_sheet") if sheet[key]), "entry_sheet")
    for_round = say("inbox.mail.for_round" if sheet["round"] else "inbox.mail.no_round", **sheet)
    ending = ":" if sheet["lines"] else say("inbox.mail.no_orders")
    yield f"  {say(f'inbox.mail.{sort}', team=sheet['team'])} {for_round}{ending}"
    for item in sheet["lines"]:
        for place, text in enumerate(item["text"]):
            yield from layout.wrap(text, f"{'' if place else item['line']:>5}  ")


def _text_lines(lines: list[tuple[str, int, str]], body_source: str, say: Wording) -> Iterator[str]:
    for source, number, line in lines[:_MOST_LINES_SHOWN]:
        if number == 1 and source != body_source:
            yield f"  {say('inbox.mail.attached', name=source.removeprefix(body_source).strip())}"
        yield from layout.wrap(line[:1000], f"{number:>5}  ")
    if len(lines) > _MOST_LINES_SHOWN:
        yield f"  {say('inbox.mail.more_lines', count=len(lines) - _MOST_LINES_SHOWN)}"
