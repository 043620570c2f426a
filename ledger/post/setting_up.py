"""`post --setup`: writing the settings, and trying them. No mail is sent."""

from collections.abc import Iterator
from contextlib import closing, suppress
from datetime import datetime
from typing import Any

from msgspec.structs import replace

from events.common import START
from events.errors import PitbookError
from ledger.core.history import History
from ledger.core.writer import Clock, open_writer
from ledger.mail.accounts import Account, LoginError, ServerError
from ledger.mail.envelope import addressee_of, envelope_of, is_tagged
from ledger.mail.fetching import open_mailbox
from ledger.mail.sending import Sender
from ledger.post import back_off
from ledger.post.current_pass import Pass
from ledger.post.hosts import ThisCopy
from ledger.post.logins import account, password_for, store_password
from ledger.post.setup import as_file, read_settings
from ledger.store.folder import POST_SETTINGS, Folder
from ledger.store.standing import set_standing, standing_of
from ledger.turbo2000.desk.desk import Desk
from projections.core.fold import CampaignState
from projections.core.report import Report
from projections.render import layout

_MAILS_LOOKED_AT = 100
_SHARING = (
    "Pitbook takes every sheet in it for this campaign. If another campaign uses it too, give each "
    "an address with a +tag of its own, like gm+club@example.org, or a mailbox of its own."
)


def set_up(
    history: History[CampaignState],
    folder: Folder,
    clock: Clock,
    wanted: dict[str, Any],
    password: str | None,
) -> Report:
    """The file is written first, so that a failed login costs no answers."""
    is_first = not folder.post_settings.exists()
    is_changed = _write_settings(history, folder, clock, wanted)
    run = Pass(history, folder, read_settings(folder), clock, lang="en")
    with run.step() as desk:
        warnings = list(_settle_host(run, desk, is_first=is_first))
    given_password = password or password_for(run.settings, run.say)
    imap = account(run, "imap", given_password)
    smtp = account(run, "smtp", given_password)
    faults: dict[str, str | None] = {"imap": None, "smtp": None}
    try:
        warnings += _try_mailbox(run, imap)
    except ServerError as error:
        faults["imap"] = str(error)
    smtp_line, faults["smtp"] = _try_sending(run, smtp)
    if password and not faults["imap"]:
        try:
            store_password(run.settings, password)
        except LoginError as error:
            warnings.append(f"The password was not stored. {error}")
    with run.step() as desk:
        for working in (login for login in (imap, smtp) if not faults[login.protocol]):
            back_off.end(desk, working)
    lines = [
        f"Wrote {folder.post_settings}."
        if is_changed
        else f"{folder.post_settings} stays as it is.",
        f"IMAP login: {'FAILED' if faults['imap'] else 'works'}",
        smtp_line,
    ]
    data = {name: {"ok": not fault, "fault": fault} for name, fault in faults.items()}
    problems = list(filter(None, faults.values()))
    return Report(layout.page(lines), data, not problems, (*problems, *warnings))


def _write_settings(
    history: History[CampaignState], folder: Folder, clock: Clock, wanted: dict[str, Any]
) -> bool:
    """Leaves a file alone that says the same, with its comments. Returns whether it has written."""
    with open_writer(history, folder, clock) as writer:
        with suppress(PitbookError):
            if read_settings(folder).model_dump(exclude_unset=True) == wanted:
                return False
        writer.private.store(POST_SETTINGS, as_file(wanted).data)
    return True


def _settle_host(run: Pass, desk: Desk, *, is_first: bool) -> Iterator[str]:
    """A campaign is hosted where it is first set up. Yields the warnings."""
    private = desk.journal.require_private()
    this_copy = ThisCopy(run.history, run.folder, desk.journal)
    standing = standing_of(private)
    if standing and standing.kind == "taken over":
        set_standing(private, replace(standing, is_set_up=True))
    elif why := this_copy.why_paused(run.settings, run.say):
        yield run.say("post.paused.text", why=why)
    elif is_first and not desk.journal.state.post.host_token:
        this_copy.claim(run.settings, desk.now)
    address = run.settings.address
    for other in this_copy.others_in_mailbox(run.settings):
        if other.address == address or not (is_tagged(address) and is_tagged(other.address)):
            yield f"This mailbox is shared with the campaign in {other.folder}. {_SHARING}"


def _try_mailbox(run: Pass, imap: Account) -> list[str]:
    """Logs in, and looks at the latest headers for signs that the mailbox has other uses."""
    folder = run.settings.imap.folder
    with open_mailbox(imap) as mailbox:
        mailbox.folders_to_read(folder)
        mailbox.open(folder)
        headers = mailbox.headers(mailbox.uids_after(0, None)[-_MAILS_LOOKED_AT:])
    address = run.settings.address
    ours = {address, run.settings.report_to, run.history.open_state().contact.lower()}
    began = run.history.played_at(START)
    others = 0
    for envelope in map(envelope_of, headers.values()):
        if addressee_of(envelope, address) == "another tag":
            continue
        is_for_another = envelope.written_to and not ours.intersection(envelope.written_to)
        if is_for_another or _is_before(envelope.sent, began):
            others += 1
    if not others:
        return []
    return [
        f"This mailbox seems to be shared: {others} of its latest mails are for other addresses, "
        f"or older than the campaign. {_SHARING}"
    ]


def _is_before(sent: datetime | None, began: datetime) -> bool:
    return sent is not None and sent < began


def _try_sending(run: Pass, smtp: Account) -> tuple[str, str | None]:
    """Gives the line for the report, and the fault."""
    address = run.settings.address
    with closing(Sender(smtp, address)) as sender:
        try:
            sender.connect()
        except ServerError as error:
            return "SMTP login: FAILED", str(error)
        try:
            sender.try_own_address()
        except ServerError as error:
            return f"SMTP login: works, but sending from {address} FAILED", str(error)
    return f"SMTP login: works, and may send from {address}", None
