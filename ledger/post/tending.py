"""One pass over the mailbox."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from datetime import timedelta
from typing import Any

import filelock

from ledger.core.history import History
from ledger.core.writer import Clock
from ledger.mail.accounts import Account, LoginError, ServerError
from ledger.mail.sending import Sender
from ledger.post import rounds, spreading
from ledger.post.dispatch import Dispatch
from ledger.post.intake import take_mail
from ledger.post.journal import Letter
from ledger.post.logins import account, password_for
from ledger.post.office import Office
from ledger.post.setup import read_settings
from ledger.store import disk
from ledger.store.folder import Folder, writing
from projections.core.fold import CampaignState
from projections.core.report import Report
from projections.render import layout

# A laptop is often offline for a while, which is not worth a letter.
_OUTAGE = timedelta(hours=6)


def tend(history: History[CampaignState], folder: Folder, clock: Clock, *, dry_run: bool) -> Report:
    settings = read_settings(folder)
    password = password_for(settings)
    imap, smtp = (account(settings, own, password, folder) for own in ("imap", "smtp"))
    with nullcontext(True) if dry_run else _alone(folder) as is_alone:
        if not is_alone:
            text = "Another pass is under way, so this one does nothing.\n"
            return Report(text, _data(dry_run=False) | {"busy": True})
        office = Office(history, folder, settings, clock, dry_run=dry_run)
        with closing(Sender(smtp, settings.address)) as sender:
            dispatch = Dispatch(office, sender)
            _pass(office, imap, dispatch)
    return _report(office, dispatch.sent)


@contextmanager
def _alone(folder: Folder) -> Iterator[bool]:
    """The writers' lock is taken only for each step, so the manual commands needn't wait."""
    with writing(folder):
        disk.make_folder(folder.private / "post", 0o700)
        try:
            held = filelock.FileLock(folder.private / "post" / "lock").acquire(timeout=0)
        except filelock.Timeout:
            yield False
            return
        with held:
            yield True


def _pass(office: Office, imap: Account, dispatch: Dispatch) -> None:
    office.entries.held = ""
    # Nobody is told that his sheet is missing while it may lie unread.
    if is_read := _fetch(office, imap):
        rounds.remind(office)
        dispatch.send_waiting()
    if rounds.is_due(office):
        label = office.state().open_round
        if is_read and _fetch(office, imap):
            rounds.play(office, label)
        else:
            rounds.hold(
                office, label, "unread", f"The mailbox could not be read. {office.faults[-1]}"
            )
    spreading.update_site(office)
    spreading.write_news(office)
    dispatch.send_waiting()
    dispatch.tell_master()
    office.entries.faults = office.faults
    office.journal.save()


def _fetch(office: Office, imap: Account) -> bool:
    entries = office.entries
    try:
        take_mail(office, imap)
    except ServerError as error:
        office.faults.append(str(error))
        entries.failing_since = since = entries.failing_since or office.clock()
        if isinstance(error, LoginError) or office.clock() - since > _OUTAGE:
            office.journal.tell(f"unread {since}", f"The mailbox cannot be read. {error}")
        return False
    return True


def _data(**facts: Any) -> dict[str, Any]:
    nothing: dict[str, Any] = {"done": [], "sent": [], "faults": [], "played": None, "held": None}
    return {"busy": False} | nothing | facts


def _report(office: Office, sent: list[Letter]) -> Report:
    held, dry_run = office.entries.held, office.dry_run
    lines = [
        *office.done,
        *(f"Letter to {own.to}: {own.subject}" for own in sent),
        *[held] * bool(held),
    ]
    data = _data(
        dry_run=dry_run,
        done=office.done,
        sent=[{"kind": own.kind, "to": own.to, "subject": own.subject} for own in sent],
        faults=office.faults,
        played=office.played,
        held=held or None,
    )
    heading = ["DRY RUN. Nothing was stored or sent. A real pass would report:"] * dry_run
    idle = [] if office.faults else ["Nothing to do."]
    text = layout.page(heading, lines or idle) if heading or lines or idle else ""
    return Report(text, data, not office.faults, tuple(office.faults))
