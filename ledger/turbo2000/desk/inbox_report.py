"""The inbox in words: the list, one mail beside what was understood, and a mail in a letter."""

from collections.abc import Collection, Iterator
from typing import Any

from events.turbo2000.orders import UnreadableOrder
from events.turbo2000.terms import split_round
from ledger.core.deadlines import local_time
from ledger.journal.inbox import UNFETCHED, KeptMail
from ledger.turbo2000.desk import mail_words
from ledger.turbo2000.desk.arrival import round_open_at
from ledger.turbo2000.desk.doubts import open_doubts
from ledger.turbo2000.desk.incoming import Incoming, read_incoming
from ledger.turbo2000.desk.open_round import OpenRound
from ledger.turbo2000.desk.settling import ABOUT_THE_ROUND, kept_submission
from ledger.turbo2000.desk.verdicts import MOVED_ELSEWHERE
from ledger.turbo2000.sheets.reading import FilledSheet
from projections.core.report import Report
from projections.core.wording import Wording
from projections.render import layout
from projections.turbo2000.reports.sheet_text import order_lines
from projections.turbo2000.wording import TurboWording

_ENGLISH = TurboWording("en")
_NEEDS_ATTENTION = ("held", "refused", "for you")
_TITLES = {
    "holds": "These hold round {round}",
    "held": "Held: only you can say whether they count",
    "for you": "For you to read",
    "refused": "Refused",
    "taken": "Taken",
    "ignored": "Ignored",
}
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


def _sentence(mail: KeptMail) -> str:
    reason = reason_in_words(mail, _ENGLISH)
    return reason[:1].upper() + reason[1:]


def _sender(mail: KeptMail) -> str:
    sender = mail.sender_in_words
    return f"{sender} ({mail.from_team})" if mail.from_team else sender


def choices(desk: OpenRound, mail: KeptMail, *, holds_round: bool) -> list[tuple[str, str]]:
    """What the game master can do about a mail, each with the command that does it."""
    command = f"pitbook inbox {mail.short_id}"
    if mail.status == "taken":
        is_waiting = any(label not in desk.journal.state.played for label in mail.rounds)
        return [("To undo all that it did", f"{command} --dismiss")] if is_waiting else []
    if mail.reason == UNFETCHED:
        return [("To go on without it", f"{command} --dismiss")]
    if mail.reason == MOVED_ELSEWHERE:
        return [
            ("To give the right one", f"pitbook players {mail.details['team']} --address ADDRESS")
        ]
    found = list(_ways_to_take(desk, mail)) if mail.file and mail.teams else []
    if mail.reason == "unknown_sender":
        mend = f"pitbook players {mail.details['team']} --address ADDRESS"
        found.append(("If the player has a new address, first", mend))
    if holds_round and not found:
        take_copy = f'{command} --take --sheet FILE --reason "WHY"'
        found.append(
            ("If your mail program shows a sheet in it, save that as text, and", take_copy)
        )
    if mail.status in ("held", "refused"):
        purpose = "To go on without it" if holds_round else "To put it aside"
        found.append((purpose, f"{command} --dismiss"))
    return found


def _ways_to_take(desk: OpenRound, mail: KeptMail) -> Iterator[tuple[str, str]]:
    if mail.reason in _CANNOT_BE_TAKEN:
        return
    open_round = desk.state.open_round
    take = f"pitbook inbox {mail.short_id} --take"
    reason = '--reason "WHY"'
    arrived_in = round_open_at(mail.arrived, desk.history, desk.state)
    is_for_later = any(split_round(label) >= split_round(open_round) for label in mail.rounds)
    has_missed_its_round = arrived_in != open_round and not is_for_later
    if mail.reason in ABOUT_THE_ROUND or has_missed_its_round:
        yield f"To take it for round {open_round}", f"{take} --as-round {open_round} {reason}"
    else:
        yield "To take it", f"{take} {reason}"
    if has_missed_its_round:
        amend = f"pitbook amend {arrived_in} {mail.short_id} --as-round {arrived_in} {reason}"
        yield f"To see round {arrived_in} played with it", amend


def in_a_letter(desk: OpenRound, mail: KeptMail, *, holds_round: bool) -> list[str]:
    """A paragraph for the game master's letter. It shows no orders, and quotes a sender's words."""
    subject = f' "{mail.subject}"' if mail.subject else ""
    arrived = local_time(mail.arrived)
    lines = [
        f"- Mail {mail.short_id}{subject} from {_sender(mail)}, {arrived}: {mail.status}.",
        f"  {_sentence(mail)}",
    ]
    if mail.words:
        lines.append(f"  > {mail.words}")
    if holds_round:
        lines.append(f"  Round {desk.state.open_round} is not played until this is settled.")
    steps = choices(desk, mail, holds_round=holds_round)
    if mail.file:
        steps.insert(0, ("To read it", f"pitbook inbox {mail.short_id}"))
    return lines + [f"  {purpose}: {command}" for purpose, command in steps]


def _row(mail: KeptMail, holding: Collection[str]) -> dict[str, Any]:
    return {
        "id": mail.short_id,
        "status": mail.status,
        "reason": _sentence(mail),
        "code": mail.reason or None,
        "holds_round": mail.id in holding,
        "sender": mail.sender,
        "subject": mail.subject,
        "arrived": mail.arrived.isoformat(timespec="seconds"),
        "teams": list(mail.teams),
        "rounds": list(mail.rounds),
        "words": mail.words or None,
    }


def grouped_mail(desk: OpenRound) -> dict[str, list[KeptMail]]:
    """The open round's mail, and what is left open of the last one's, by what it needs."""
    holding = {mail.id for mail in open_doubts(desk)}
    played = desk.journal.state.played
    groups: dict[str, list[KeptMail]] = {group: [] for group in _TITLES}
    mails = desk.journal.state.inbox.mails.values()
    for mail in sorted(mails, key=lambda mail: (not mail.from_team, mail.arrived)):
        is_current = any(label not in played for label in (mail.round, *mail.rounds))
        is_left_over = mail.round == played[-1] and mail.status in _NEEDS_ATTENTION
        if mail.id in holding:
            groups["holds"].append(mail)
        elif is_current or is_left_over:
            groups[mail.status].append(mail)
    return groups


def listing(desk: OpenRound) -> Report:
    groups = grouped_mail(desk)
    holding = {mail.id for mail in groups["holds"]}
    rows = [_row(mail, holding) for mails in groups.values() for mail in mails]
    label = desk.state.open_round
    if not rows:
        return Report(f"No mail has come for round {label}.\n", rows)
    sections = []
    for group, mails in groups.items():
        lines = [line for mail in mails[:_MOST_IN_TEXT] for line in _listed(mail)]
        if len(mails) > _MOST_IN_TEXT:
            lines.append(f"  And {len(mails) - _MOST_IN_TEXT} more, which --format json lists.")
        sections.append(
            layout.section(f"{_TITLES[group].format(round=label)} ({len(mails)})", lines)
        )
    hint = f"`pitbook inbox {rows[0]['id']}` shows a mail, and what you can do with it."
    return Report(layout.page(*sections, [hint]), rows)


def _listed(mail: KeptMail) -> list[str]:
    indent = " " * (len(mail.short_id) + 4)
    words = layout.wrap(mail.words, f"{indent}> ", f"{indent}> ")[:2] if mail.words else []
    return [
        f"  {mail.short_id}  {local_time(mail.arrived)}  {_sender(mail)}",
        *layout.wrap(f"{mail.status.capitalize()}. {_sentence(mail)}", indent),
        *words,
    ]


def one_mail(desk: OpenRound, mail: KeptMail) -> Report:
    holding = {doubt.id for doubt in open_doubts(desk)}
    is_kept = bool(mail.file) and desk.journal.require_private().has(mail.file)
    [incoming] = read_incoming([kept_submission(desk, mail)]) if is_kept else [Incoming("")]
    sheets = [_sheet_data(sheet) for sheet in incoming.sheets]
    text_lines = list(mail_words.numbered_lines(incoming))
    steps = choices(desk, mail, holds_round=mail.id in holding)
    facts = [
        ("From", _sender(mail)),
        ("Subject", mail.subject),
        ("Arrived", local_time(mail.arrived)),
    ]
    facts.append(("Status", mail.status))
    reason = layout.wrap(_sentence(mail))
    if mail.id in holding:
        reason.append(f"Round {desk.state.open_round} is not played until this is settled.")
    advice = [line for purpose, command in steps for line in (f"  {purpose}:", f"    {command}")]
    text = layout.page(
        layout.section(f"Mail {mail.short_id}", layout.table([f for f in facts if f[1]], "<<")),
        reason,
        layout.section("What you can do", advice),
        layout.section("Understood", [line for sheet in sheets for line in _sheet_lines(sheet)]),
        layout.section("As it came", list(_text_lines(text_lines, incoming.source))),
        [] if is_kept else ["The mail itself is not kept here. Your mailbox may still have it."],
    )
    data = _row(mail, holding) | {
        "file": f"private/{mail.file}" if is_kept else None,
        "understood": sheets,
        "text": "\n".join(line for _, _, line in text_lines),
        "commands": [command for _, command in steps],
    }
    return Report(text, data)


def _sheet_data(sheet: FilledSheet) -> dict[str, Any]:
    lines = []
    for order in (*sheet.orders, *sheet.entries):
        if isinstance(order, UnreadableOrder):
            fault = _ENGLISH(f"fault.{order.reason}", **order.args)
            lines.append({"line": order.line, "text": [f"(not understood: {fault})"]})
        else:
            lines.append({"line": order.line, "text": order_lines(order)})
    return {
        "team": sheet.team,
        "round": sheet.written_for or None,
        "order_sheet": sheet.order_sheet,
        "lines": lines,
    }


def _sheet_lines(sheet: dict[str, Any]) -> Iterator[str]:
    sort = "An order sheet" if sheet["order_sheet"] else "An entry sheet"
    for_round = f"for round {sheet['round']}" if sheet["round"] else "that names no round"
    yield f"  {sort} of {sheet['team']} {for_round}" + (
        ":" if sheet["lines"] else ", with no orders."
    )
    for item in sheet["lines"]:
        for place, text in enumerate(item["text"]):
            yield from layout.wrap(text, f"{'' if place else item['line']:>5}  ")


def _text_lines(lines: list[tuple[str, int, str]], body_source: str) -> Iterator[str]:
    for source, number, line in lines[:_MOST_LINES_SHOWN]:
        if number == 1 and source != body_source:
            yield f"  Attached {source.removeprefix(body_source).strip()}:"
        yield from layout.wrap(line[:1000], f"{number:>5}  ")
    if len(lines) > _MOST_LINES_SHOWN:
        yield f"  And {len(lines) - _MOST_LINES_SHOWN} more lines."
