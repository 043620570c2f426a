"""What `status` says of `post`: its passes, the mail that it has fetched, and its letters."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from events.codec import plain
from events.errors import PitbookError
from ledger.core.deadlines import local_moment
from ledger.core.history import History
from ledger.journal.outbox import LATEST_SHOWN
from ledger.mail.addresses import first_address
from ledger.post.collecting import outcome_of
from ledger.post.current_pass import Pass
from ledger.post.dispatch import allowance_of, failure_of, heading_of
from ledger.post.hosts import ThisCopy
from ledger.post.last_pass import read_last_pass
from ledger.post.setup import read_settings
from ledger.store.folder import Folder
from ledger.turbo2000.desk.desk import Desk
from projections.core.fold import CampaignState
from projections.core.report import Report
from projections.core.wording import Wording
from projections.render import layout
from projections.render.commands import advice

# The manual has a pass run every five minutes.
_LONGEST_SILENCE = timedelta(hours=1)
_MOST_UNSENT_SHOWN = 30


def with_post(
    status: Report, desk: Desk, history: History[CampaignState], folder: Folder
) -> Report:
    state = desk.journal.state
    say = desk.say
    last = read_last_pass(folder)
    faults = list(last.faults)
    paused = None
    unsent: list[dict[str, Any]] = []
    try:
        run = Pass(history, folder, read_settings(folder, say), lambda: desk.now, dry_run=True)
    except PitbookError as error:
        faults = [say("post.status.cannot_run", cause=error)]
    else:
        why = ThisCopy(history, folder, desk.journal).why_paused(run.settings, say)
        paused = say("post.paused.text", why=why) if why else None
        unsent = list(_unsent(desk, run))
    read_times = (cursor.read_at for cursor in state.post.cursors if cursor.read_at)
    last_fetch = last.last_fetch or max(read_times, default=None)
    silence = None if paused else _about_silence(last.time or last_fetch, desk)
    latest = filter(None, map(state.inbox.mails.get, state.inbox.latest_fetched))
    fetched = [mail for mail in latest if mail.reason != "erased"]
    data: dict[str, Any] = {
        "last_pass": last.time,
        "last_fetch": last_fetch,
        "paused": paused,
        "stopped": silence,
        "held": last.held if last.held and f" {desk.state.open_round} " in last.held else None,
        "faults": faults,
        "fetched": state.inbox.fetched,
        "sent": state.outbox.sent_count,
        "latest_fetched": [
            {
                "fingerprint": mail.id,
                "arrived": mail.arrived,
                "sender": mail.sender,
                "outcome": outcome_of(mail, say),
            }
            for mail in fetched
        ],
        "latest_sent": [
            plain(letter) | {"state": "sent"} for letter in state.outbox.latest_sent[-LATEST_SHOWN:]
        ],
        "unsent": unsent,
    }
    return replace(
        status, text=f"{status.text}\n{_text(data, say)}", data=status.data | {"post": plain(data)}
    )


def _about_silence(last_pass: datetime | None, desk: Desk) -> str | None:
    if last_pass is None:
        return desk.say("post.status.no_pass")
    if desk.now - last_pass > _LONGEST_SILENCE:
        return desk.say("post.status.stopped", time=local_moment(last_pass))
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


def _text(data: dict[str, Any], say: Wording) -> str:
    def at(time: datetime) -> str:
        return say.moment(local_moment(time))

    if data["last_fetch"]:
        last_read = say("post.status.last_read", time=local_moment(data["last_fetch"]))
    else:
        last_read = say("post.status.never_read")
    notes = [data["paused"], data["stopped"], last_read, *data["faults"], data["held"]]
    fetched = (
        f"{at(mail['arrived'])}  {mail['sender']}: {mail['outcome']}"
        for mail in data["latest_fetched"]
    )
    sent = (
        f"{at(datetime.fromisoformat(letter['sent']))}  {say('post.status.letter', **letter)}"
        for letter in data["latest_sent"]
    )
    unsent = [_unsent_in_words(letter, say) for letter in data["unsent"][:_MOST_UNSENT_SHOWN]]
    if any(letter["state"] == "failed" for letter in data["unsent"]):
        unsent.append(say("post.status.mend"))
    return layout.page(
        layout.section(say("post.status.title"), advice(dict.fromkeys(filter(None, notes)))),
        layout.section(say("post.status.fetched", count=data["fetched"]), advice(fetched)),
        layout.section(say("post.status.sent", count=data["sent"]), advice(sent)),
        layout.section(say("post.status.unsent", count=len(data["unsent"])), advice(unsent)),
    )


def _unsent_in_words(letter: dict[str, Any], say: Wording) -> str:
    to = letter["to"] or say("post.status.no_address", team=letter["team"])
    words = say("post.status.letter", kind=letter["kind"], to=to, fault=letter["fault"])
    return f"{say('post.status.' + letter['state'])}  {words}"
