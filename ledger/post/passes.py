"""One pass over the mailbox."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime, timedelta
from typing import Any

import filelock
from msgspec.structs import replace

from events.errors import PitbookError
from ledger.core.history import History
from ledger.core.progress import Progress
from ledger.core.writer import Clock
from ledger.journal.mailbox import ResendAsked
from ledger.journal.outbox import Note, NoteWithdrawn
from ledger.mail.accounts import Account, LoginError, PutOffError, ServerError
from ledger.mail.sending import Sender
from ledger.post import back_off, rounds
from ledger.post.collecting import collect_mail, judge_stored_mail
from ledger.post.current_pass import Outcome, Pass, tell_once
from ledger.post.dispatch import Dispatch
from ledger.post.hosts import ThisCopy
from ledger.post.last_pass import LastPass, read_last_pass, write_last_pass
from ledger.post.logins import account, password_for
from ledger.post.setup import read_settings
from ledger.post.site import update_site
from ledger.store import disk
from ledger.store.folder import LOCK_WAIT_SECONDS, Folder, writing
from projections.core.fold import CampaignState
from projections.core.report import Report
from projections.core.wording import Wording
from projections.render import layout

# A laptop is often offline for a while, which is not worth a letter.
_OUTAGE = timedelta(hours=6)


class PassUnderWayError(PitbookError):
    """Another pass has the lock."""


@contextmanager
def no_other_pass(folder: Folder, wait_seconds: float = LOCK_WAIT_SECONDS) -> Iterator[None]:
    folder.require_private()
    with writing(folder):
        disk.make_folder(folder.private / "post", 0o700)
        try:
            held = filelock.FileLock(folder.private / "post" / "lock").acquire(timeout=wait_seconds)
        except filelock.Timeout as error:
            raise PassUnderWayError(
                "A pass of `post` is under way. Try again when it is done."
            ) from error
        with held:
            yield


def run_pass(
    history: History[CampaignState],
    folder: Folder,
    clock: Clock,
    progress: Progress,
    *,
    resend: bool = False,
) -> Report:
    try:
        with no_other_pass(folder, LOCK_WAIT_SECONDS if resend else 0):
            return _noted_pass(history, folder, clock, progress, resend=resend)
    except PassUnderWayError:
        if resend:
            raise
        text = "Another pass is under way, so this one does nothing.\n"
        return Report(text, data_of(Outcome(), dry_run=False) | {"busy": True})


def _noted_pass(
    history: History[CampaignState],
    folder: Folder,
    clock: Clock,
    progress: Progress,
    *,
    resend: bool,
) -> Report:
    """However it ends, `status` can say so. Nobody reads the output of a scheduled command."""
    last = replace(read_last_pass(folder), time=clock(), held=None)
    say = history.wording()
    try:
        with writing(folder):
            run = Pass(history, folder, read_settings(folder, say), clock)
            run.progress = progress
            if _is_host(run):
                last = work(run, last, resend=resend)
    except PitbookError as error:
        if folder.post_settings.exists():
            write_last_pass(folder, replace(last, faults=(say("post.pass_failed", cause=error),)))
        raise
    write_last_pass(folder, replace(last, faults=tuple(run.outcome.faults), held=run.outcome.held))
    return report_of(run)


def _is_host(run: Pass) -> bool:
    """A campaign that has no host yet is hosted where its first pass runs."""
    with run.step() as desk:
        this_copy = ThisCopy(run.history, run.folder, desk.journal)
        if why := this_copy.why_paused(run.settings, run.say):
            run.outcome.paused = run.say("post.paused.text", why=why)
            run.outcome.faults.append(run.outcome.paused)
            return False
        if not desk.journal.state.post.host_token:
            this_copy.claim(run.settings, desk.now, dry_run=run.dry_run)
    return True


def dry_pass(
    history: History[CampaignState],
    folder: Folder,
    clock: Clock,
    progress: Progress,
    *,
    resend: bool,
) -> Report:
    run = Pass(history, folder, read_settings(folder), clock, dry_run=True)
    run.progress = progress
    if _is_host(run):
        work(run, read_last_pass(folder), resend=resend)
    return report_of(run)


def work(run: Pass, last: LastPass, *, resend: bool = False) -> LastPass:
    """Does all that a pass does. Returns `last` with what has become of the mailbox."""
    password = password_for(run.settings, run.say)
    imap = account(run, "imap", password)
    smtp = account(run, "smtp", password)
    with run.step() as desk:
        if resend:
            desk.write(ResendAsked())
        mailbox_fault = back_off.reason_to_wait(desk, imap)
    started = run.clock()
    judge_stored_mail(run)
    failing_since = last.failing_since or started
    mailbox_fault = mailbox_fault or read_mailbox(run, imap, failing_since)
    if mailbox_fault:
        run.outcome.faults.append(mailbox_fault)
        last = replace(last, failing_since=failing_since)
    else:
        last = replace(last, last_fetch=started, failing_since=None)
        rounds.remind(run)
    rounds.play_if_due(run, started, mailbox_fault)
    rounds.tell_of_concerns(run)
    _note_progress(run)
    update_site(run)
    with closing(Sender(smtp, run.settings.address)) as sender:
        Dispatch(run, smtp, sender).send_all()
    _note_progress(run)
    return last


def _note_progress(run: Pass) -> None:
    if not run.dry_run:
        with run.step() as desk:
            ThisCopy(run.history, run.folder, desk.journal).note_progress(run.settings)


def read_mailbox(run: Pass, imap: Account, failing_since: datetime) -> str | None:
    """Returns the fault, if it could not be read to its end."""
    try:
        collect_mail(run, imap)
    except ServerError as error:
        with run.step() as desk:
            if isinstance(error, LoginError) or desk.now - failing_since > _OUTAGE:
                text = run.say("post.unread", cause=error)
                tell_once(desk, Note(key=f"unread {failing_since}", text=text))
            if isinstance(error, PutOffError):
                return back_off.begin(desk, imap, str(error))
        return str(error)
    with run.step() as desk:
        untold = [key for key in desk.journal.state.outbox.notes if key.startswith("unread ")]
        desk.write(*map(NoteWithdrawn, untold))
    return None


def data_of(outcome: Outcome, *, dry_run: bool) -> dict[str, Any]:
    return {
        "busy": False,
        "done": outcome.done,
        "sent": [
            {"kind": sent.kind, "to": sent.to, "subject": sent.subject} for sent in outcome.sent
        ],
        "faults": outcome.faults,
        "played": outcome.played,
        "held": outcome.held,
        "paused": outcome.paused,
        "dry_run": dry_run,
    }


def lines_of(outcome: Outcome, say: Wording) -> list[str]:
    letters = (say("post.sent", to=sent.to, subject=sent.subject) for sent in outcome.sent)
    lines = [*outcome.done, *letters]
    if outcome.held:
        lines.append(outcome.held)
    return lines


def report_of(run: Pass) -> Report:
    outcome = run.outcome
    lines = lines_of(outcome, run.say)
    if not (lines or outcome.faults):
        lines = [run.say("post.nothing")]
    heading = [run.say("post.dry_run")] if run.dry_run else []
    text = layout.page(heading, lines) if heading or lines else ""
    return Report(
        text, data_of(outcome, dry_run=run.dry_run), not outcome.faults, tuple(outcome.faults)
    )
