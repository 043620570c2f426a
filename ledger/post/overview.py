"""What `status` says of `post`: its passes, the mail that it has fetched, and its letters."""

from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from events.codec import plain
from events.errors import PitbookError
from events.names import name_key
from ledger.core.deadlines import local_moment
from ledger.core.history import History
from ledger.journal.outbox import LATEST_SHOWN, SentLetter
from ledger.mail.addresses import first_address
from ledger.post.allowances import allowance_of
from ledger.post.back_off import cause_of
from ledger.post.current_pass import HostedCampaign, Pass
from ledger.post.headings import failure_at, heading_of
from ledger.post.judging import status_in_words
from ledger.post.last_pass import LastPass, read_last_pass
from ledger.post.pass_report import faults_as_data, message_as_data
from ledger.post.setup import read_settings
from ledger.store.folder import Folder
from ledger.turbo2000.desk.attendance import sheets_needed
from ledger.turbo2000.desk.desk import Desk
from projections.core.fold import CampaignState
from projections.core.report import Report
from projections.core.wording import Wording
from projections.hosting.messages import Message, message
from projections.render import layout
from projections.render.commands import advice

# After so long without a pass, `status` warns. The manual suggests a pass every five minutes.
_LONGEST_SILENCE = timedelta(hours=1)
_MOST_UNSENT_SHOWN = 30


class _Troubles(NamedTuple):
    """What keeps `post` from doing its work."""

    paused: Message | None
    stopped: Message | None
    faults: tuple[Message, ...]
    held: Message | None


def with_post(
    status: Report, desk: Desk, history: History[CampaignState], folder: Folder
) -> Report:
    """Returns the status with the sections on `post` added to its text and its data."""
    latest_sent = desk.journal.state.outbox.latest_sent[-LATEST_SHOWN:]
    campaign = HostedCampaign(history, folder, clock=lambda: desk.now)
    data, troubles = _overview(campaign, desk, latest_sent)
    text = _overview_in_words(data, troubles, latest_sent, desk.say)
    return replace(status, text=f"{status.text}\n{text}", data=status.data | {"post": plain(data)})


def _overview(
    campaign: HostedCampaign, desk: Desk, latest_sent: list[SentLetter]
) -> tuple[dict[str, Any], _Troubles]:
    """Returns the data that `status` has under "post", and the messages behind its sentences."""
    say = desk.say
    last_pass = read_last_pass(campaign.folder)
    faults = last_pass.fault_messages
    pause = None
    may_play = False
    unsent_letters = []
    try:
        # No step of this pass is run. It only serves to find the pause and the letters' headings.
        run = Pass(campaign, read_settings(campaign.folder, say), dry_run=True)
    except PitbookError as error:
        faults = (message("post.status.cannot_run", cause=error).because_of("settings"),)
    else:
        pause = run.this_copy(desk).why_paused(run.settings)
        may_play = run.settings.schedule.resolve
        unsent_letters = _unsent_letters(desk, run)
    last_fetch = _last_fetch(last_pass, desk)
    troubles = _Troubles(
        paused=pause.with_advice() if pause else None,
        stopped=None if pause else _warning_of_silence(last_pass.time or last_fetch, desk),
        faults=faults,
        held=last_pass.held_message if _has_held_open_round(last_pass, desk) else None,
    )
    needed = sheets_needed(desk)
    data = {
        "last_pass": last_pass.time,
        "last_fetch": last_fetch,
        **message_as_data("paused", troubles.paused, say),
        **message_as_data("stopped", troubles.stopped, say),
        **message_as_data("held", troubles.held, say),
        **faults_as_data(faults, say),
        "may_play": may_play,
        "lacks_sheets": needed > 0,
        "sheets_needed": needed,
        "lacks_password": any(fault.remedy == "mail_password" for fault in faults),
        "fetched": desk.journal.state.inbox.fetched,
        "sent": desk.journal.state.outbox.sent_count,
        "latest_fetched": _latest_fetched(desk),
        "latest_sent": [plain(letter) | {"state": "sent"} for letter in latest_sent],
        "unsent": unsent_letters,
        "reminders": _reminders(desk, unsent_letters),
    }
    return data, troubles


def _has_held_open_round(last_pass: LastPass, desk: Desk) -> bool:
    """Tells whether the last pass has held the round that is open, and not an earlier one."""
    if not last_pass.held_message:
        return False
    if last_pass.held_round:
        return last_pass.held_round == desk.state.open_round
    # An earlier release did not record which round it held, so the time of its pass must tell.
    return last_pass.time is not None and last_pass.time > desk.history.opened_at()


def _last_fetch(last_pass: LastPass, desk: Desk) -> datetime | None:
    """Returns when the mailbox was last read, or None if it never was.

    A backup lacks the record of the last pass, so a restored copy takes the time from the journal.
    """
    if last_pass.last_fetch:
        return last_pass.last_fetch
    cursors = desk.journal.state.post.cursors
    return max((cursor.read_at for cursor in cursors if cursor.read_at), default=None)


def _warning_of_silence(last_pass_time: datetime | None, desk: Desk) -> Message | None:
    """Returns a warning if no pass has run lately, and otherwise None."""
    if last_pass_time is None:
        return message("post.status.no_pass").because_of("no_pass")
    if desk.now - last_pass_time > _LONGEST_SILENCE:
        warning = message("post.status.stopped", time=local_moment(last_pass_time))
        return warning.because_of("silent")
    return None


def _latest_fetched(desk: Desk) -> list[dict[str, Any]]:
    """Returns a row for each of the last mails that were fetched, unless it is gone or erased."""
    inbox = desk.journal.state.inbox
    rows = []
    for mail_id in inbox.latest_fetched:
        mail = inbox.mails.get(mail_id)
        if mail and mail.reason != "erased":
            rows.append(
                {
                    "fingerprint": mail.id,
                    "arrived": mail.arrived,
                    "sender": mail.sender,
                    "outcome": status_in_words(mail, desk.say),
                }
            )
    return rows


def _unsent_letters(desk: Desk, run: Pass) -> list[dict[str, Any]]:
    """Returns a row for each letter that is owed, unless the next pass will drop it as outdated."""
    back_off = desk.journal.state.post.back_offs.get("smtp")
    servers_fault = cause_of(back_off, desk.say) if back_off else ""
    rows = []
    for letter in desk.journal.state.outbox.waiting.values():
        heading = heading_of(letter, desk, run)
        if heading is None:
            continue
        address = first_address(heading.address)
        failure = failure_at(address, letter)
        rows.append(
            {
                "key": letter.key,
                "kind": heading.kind,
                "round": letter.round,
                "team": letter.team,
                "to": address,
                "subject": heading.subject,
                "written": letter.owed_since,
                "state": "failed" if failure and not failure.again_at else "waiting",
                "allowance": allowance_of(letter, desk),
                "fault": failure.cause if failure else servers_fault,
            }
        )
    return rows


def _reminders(desk: Desk, unsent_letters: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Returns a row for each team that was reminded of the open round, or is about to be."""
    waiting_teams = set()
    for letter in unsent_letters:
        if letter["kind"] == "reminder" and letter["state"] == "waiting":
            waiting_teams.add(letter["team"])
    rows = []
    for team in sorted(desk.state.teams, key=name_key):
        reminder = desk.journal.state.outbox.last_reminder(team, desk.state.open_round)
        if reminder or team in waiting_teams:
            last_sent = reminder.sent if reminder else None
            rows.append({"team": team, "last_sent": last_sent, "waiting": team in waiting_teams})
    return rows


def _overview_in_words(
    data: dict[str, Any], troubles: _Troubles, latest_sent: list[SentLetter], say: Wording
) -> str:
    """Returns four sections of `status`: the passes, and the fetched, sent and unsent mail."""
    fetched_lines = []
    for mail in data["latest_fetched"]:
        time = say.moment(local_moment(mail["arrived"]))
        fetched_lines.append(f"{time}  {mail['sender']}: {mail['outcome']}")
    sent_lines = []
    for letter in latest_sent:
        time = say.moment(local_moment(letter.sent))
        sent_lines.append(f"{time}  {say('post.status.letter', kind=letter.kind, to=letter.to)}")
    unsent = data["unsent"]
    unsent_lines = [_unsent_in_words(row, say) for row in unsent[:_MOST_UNSENT_SHOWN]]
    if any(row["state"] == "failed" for row in unsent):
        unsent_lines.append(say("post.status.mend"))
    return layout.page(
        layout.section(say("post.status.title"), advice(_passes_in_words(data, troubles, say))),
        layout.section(say("post.status.fetched", count=data["fetched"]), advice(fetched_lines)),
        layout.section(say("post.status.sent", count=data["sent"]), advice(sent_lines)),
        layout.section(say("post.status.unsent", count=len(unsent)), advice(unsent_lines)),
    )


def _passes_in_words(data: dict[str, Any], troubles: _Troubles, say: Wording) -> list[str]:
    """Returns the sentences on how `post` is doing, from the data of `_overview`.

    They say whether it is paused or has stopped, when it last read the mailbox, what went wrong,
    and why a round is held. No sentence is repeated.
    """
    if data["last_fetch"]:
        last_read = message("post.status.last_read", time=local_moment(data["last_fetch"]))
    else:
        last_read = message("post.status.never_read")
    sentences = []
    for news in (troubles.paused, troubles.stopped, last_read, *troubles.faults, troubles.held):
        if news and news.with_command(say) not in sentences:
            sentences.append(news.with_command(say))
    return sentences


def _unsent_in_words(row: dict[str, Any], say: Wording) -> str:
    """Returns the line of `status` for a letter that waits or has failed."""
    recipient = row["to"] if row["to"] else say("post.status.no_address", team=row["team"])
    state = say(f"post.status.{row['state']}")
    letter = say("post.status.letter", kind=row["kind"], to=recipient, fault=row["fault"])
    return f"{state}  {letter}"
