"""What `status` says of `post`: its passes, the mail that it has fetched, and its letters."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from events.codec import plain
from events.errors import PitbookError
from ledger.core.deadlines import local_time
from ledger.core.history import History
from ledger.core.mail_game import Desk
from ledger.journal.outbox import LATEST_SHOWN
from ledger.mail.addresses import first_address
from ledger.post.collecting import outcome_of
from ledger.post.current_pass import Pass
from ledger.post.dispatch import allowance_of, failure_of, heading_of
from ledger.post.hosts import ThisCopy
from ledger.post.last_pass import LastPass, read_last_pass
from ledger.post.passes import paused_in_words
from ledger.post.setup import read_settings
from ledger.store.folder import Folder
from projections.core.fold import CampaignState
from projections.core.report import Report
from projections.render import layout

# The manual has a pass run every five minutes.
_LONGEST_SILENCE = timedelta(hours=1)
_MOST_UNSENT_SHOWN = 30


def with_post(
    status: Report, desk: Desk, history: History[CampaignState], folder: Folder
) -> Report:
    state = desk.journal.state
    last = read_last_pass(folder)
    faults = list(last.faults)
    paused = None
    unsent: list[dict[str, Any]] = []
    try:
        run = Pass(history, folder, read_settings(folder), lambda: desk.now, dry_run=True)
    except PitbookError as error:
        faults = [f"`post` cannot run. {error}"]
    else:
        why = ThisCopy(history, folder, desk.journal).why_paused(run.settings)
        paused = paused_in_words(why) if why else None
        unsent = list(_unsent(desk, run))
    read_times = (cursor.read_at for cursor in state.post.cursors if cursor.read_at)
    last_fetch = last.last_fetch or max(read_times, default=None)
    silence = None if paused else _about_silence(last, last_fetch, desk.now)
    latest = filter(None, map(state.inbox.mails.get, state.inbox.latest_fetched))
    fetched = [mail for mail in latest if mail.reason != "erased"]
    data: dict[str, Any] = {
        "last_pass": last.time,
        "last_fetch": last_fetch,
        "paused": paused,
        "stopped": silence,
        "held": last.held
        if last.held and f"Round {status.data['open_round']} " in last.held
        else None,
        "faults": faults,
        "fetched": state.inbox.fetched,
        "sent": state.outbox.sent_count,
        "latest_fetched": [
            {
                "fingerprint": mail.id,
                "arrived": mail.arrived,
                "sender": mail.sender,
                "outcome": outcome_of(mail),
            }
            for mail in fetched
        ],
        "latest_sent": [
            plain(letter) | {"state": "sent"} for letter in state.outbox.latest_sent[-LATEST_SHOWN:]
        ],
        "unsent": unsent,
    }
    return replace(
        status, text=f"{status.text}\n{_text(data)}", data=status.data | {"post": plain(data)}
    )


def _about_silence(last: LastPass, last_fetch: datetime | None, now: datetime) -> str | None:
    advice = "Start `pitbook post --watch`, or look at the task that should run `pitbook post`."
    last_time = last.time or last_fetch
    if last_time is None:
        return f"No pass has run yet. {advice}"
    if now - last_time > _LONGEST_SILENCE:
        return (
            f"WARNING: the passes have stopped. The last ran at {local_time(last_time)}. {advice}"
        )
    return None


def _unsent(desk: Desk, run: Pass) -> Iterator[dict[str, Any]]:
    """The letters that are owed, less those that the next pass will drop as out of date."""
    back_off = desk.journal.state.post.back_offs.get("smtp")
    for letter in desk.journal.state.outbox.waiting.values():
        heading = heading_of(letter, desk, run)
        if not heading:
            continue
        to = first_address(heading.address)
        failure = failure_of(letter, to)
        cause = failure or back_off
        yield {
            "key": letter.key,
            "kind": heading.kind,
            "round": letter.round,
            "team": letter.team,
            "to": to,
            "subject": heading.subject,
            "written": letter.owed_since,
            "state": "failed" if failure and not failure.again_at else "waiting",
            "allowance": allowance_of(letter, desk),
            "fault": cause.cause if cause else "",
        }


def _text(data: dict[str, Any]) -> str:
    last_read = local_time(data["last_fetch"]) if data["last_fetch"] else "never"
    notes = [data["paused"], data["stopped"], f"The mailbox was last read: {last_read}."]
    notes += [*data["faults"], data["held"]]
    fetched = (
        f"{local_time(mail['arrived'])}  {mail['sender']}: {mail['outcome']}"
        for mail in data["latest_fetched"]
    )
    sent = (
        f"{local_time(datetime.fromisoformat(letter['sent']))}  {letter['kind']} to {letter['to']}"
        for letter in data["latest_sent"]
    )
    unsent = list(map(_unsent_in_words, data["unsent"][:_MOST_UNSENT_SHOWN]))
    if any(letter["state"] == "failed" for letter in data["unsent"]):
        unsent.append(
            "A failed letter goes out once you mend its address with `pitbook players`, or type "
            "`pitbook post --resend`."
        )
    return layout.page(
        layout.section("Post", layout.sentences(dict.fromkeys(filter(None, notes)))),
        layout.section(f"Mail fetched ({data['fetched']}), the latest", layout.sentences(fetched)),
        layout.section(f"Letters sent ({data['sent']}), the latest", layout.sentences(sent)),
        layout.section(f"Letters not sent ({len(data['unsent'])})", layout.sentences(unsent)),
    )


def _unsent_in_words(letter: dict[str, Any]) -> str:
    to = letter["to"] or f"{letter['team']}, which has no mail address"
    fault = f": {letter['fault']}" if letter["fault"] else ""
    return f"{letter['state'].upper()}  {letter['kind']} to {to}{fault}"
