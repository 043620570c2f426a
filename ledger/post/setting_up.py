"""Sets `post` up: writes its settings, and tries them. No mail is sent."""

from contextlib import closing, suppress
from typing import Any, NamedTuple

from msgspec.structs import replace

from events.common import START
from events.errors import PitbookError
from ledger.core.writer import open_writer
from ledger.mail.accounts import Account, LoginError, ServerError
from ledger.mail.envelope import Envelope, addressee_of, envelope_of, is_tagged
from ledger.mail.fetching import open_mailbox
from ledger.mail.sending import Sender
from ledger.post import back_off
from ledger.post.current_pass import HostedCampaign, Pass
from ledger.post.logins import account_for, password_for, store_password
from ledger.post.setup import as_file, read_settings
from ledger.store.folder import POST_SETTINGS
from ledger.store.standing import set_standing, standing_of
from ledger.turbo2000.desk.desk import Desk
from projections.core.report import Report
from projections.render import layout

_MAILS_LOOKED_AT = 100
_ADVICE_ON_SHARING = (
    "Pitbook takes every sheet in it for this campaign. If another campaign uses it too, give each "
    "an address with a +tag of its own, like gm+club@example.org, or a mailbox of its own."
)


class _Trial(NamedTuple):
    """How the login at one server went. `line` says so in the report."""

    account: Account
    line: str
    fault: str | None = None
    warnings: tuple[str, ...] = ()


def set_up(campaign: HostedCampaign, settings: dict[str, Any], new_password: str | None) -> Report:
    """Writes post.toml, and tries both servers. A new password that works goes into the keyring.

    The file is written first, so that the game master's answers outlast a failed login.
    """
    settings_file = campaign.folder.post_settings
    is_first_setup = not settings_file.exists()
    if _write_if_changed(campaign, settings):
        lines = [f"Wrote {settings_file}."]
    else:
        lines = [f"{settings_file} stays as it is."]
    run = Pass(campaign, read_settings(campaign.folder), lang="en")
    with run.step() as desk:
        warnings = _settle_host(run, desk, is_first_setup=is_first_setup)
        warnings += _warnings_of_other_campaigns(run, desk)
    password = new_password if new_password else password_for(run.settings, run.say)
    imap = account_for(run, "imap", password)
    smtp = account_for(run, "smtp", password)
    fetching = _try_fetching(run, imap)
    sending = _try_sending(run, smtp)
    warnings += fetching.warnings
    if new_password and not fetching.fault:
        try:
            store_password(run.settings, new_password)
        except LoginError as error:
            warnings.append(f"The password was not stored. {error}")
    faults = []
    data = {}
    with run.step() as desk:
        for trial in (fetching, sending):
            lines.append(trial.line)
            data[trial.account.protocol] = {"ok": not trial.fault, "fault": trial.fault}
            if trial.fault:
                faults.append(trial.fault)
            else:
                # The server works, so passes need not wait because of its earlier failures.
                back_off.end(desk, trial.account)
    return Report(layout.page(lines), data, ok=not faults, warnings=(*faults, *warnings))


def _write_if_changed(campaign: HostedCampaign, settings: dict[str, Any]) -> bool:
    """Writes the settings to post.toml, and returns whether it did.

    A file that has these settings already is left alone, which keeps the game master's comments in
    it.
    """
    with open_writer(campaign.history, campaign.folder, campaign.clock) as writer:
        # A file that is missing or faulty is simply written anew.
        with suppress(PitbookError):
            if read_settings(campaign.folder).model_dump(exclude_unset=True) == settings:
                return False
        writer.private.store(POST_SETTINGS, as_file(settings).data)
    return True


def _settle_host(run: Pass, desk: Desk, *, is_first_setup: bool) -> list[str]:
    """Makes this copy of the campaign the host at the first setup, and returns any warnings.

    A paused copy is not made the host, and gets a warning. Nor is a copy that was taken over from
    another game master: there it only notes that he has checked the settings.
    """
    private = desk.journal.require_private()
    this_copy = run.this_copy(desk)
    standing = standing_of(private)
    if standing and standing.kind == "taken over":
        set_standing(private, replace(standing, is_set_up=True))
    elif pause := this_copy.why_paused(run.settings):
        return [pause.with_advice(run.say)]
    elif is_first_setup and not desk.journal.state.post.host_token:
        this_copy.claim(run.settings, desk.now)
    return []


def _warnings_of_other_campaigns(run: Pass, desk: Desk) -> list[str]:
    """Returns a warning for each campaign on this computer whose mail would be mixed with ours.

    Two campaigns can share a mailbox only if their addresses have different +tags.
    """
    address = run.settings.address
    warnings = []
    for host in run.this_copy(desk).others_in_mailbox(run.settings):
        are_both_tagged = is_tagged(address) and is_tagged(host.address)
        if host.address == address or not are_both_tagged:
            warnings.append(
                f"This mailbox is shared with the campaign in {host.folder}. {_ADVICE_ON_SHARING}"
            )
    return warnings


def _try_fetching(run: Pass, imap: Account) -> _Trial:
    """Tries the IMAP login, and warns if the latest mails suggest that the mailbox is shared."""
    try:
        envelopes = _latest_envelopes(imap, run.settings.imap.folder)
    except ServerError as error:
        return _Trial(imap, "IMAP login: FAILED", fault=str(error))
    foreign_count = _count_foreign_mails(run, envelopes)
    if not foreign_count:
        return _Trial(imap, "IMAP login: works")
    warning = (
        f"This mailbox seems to be shared: {foreign_count} of its latest mails are for other "
        f"addresses, or older than the campaign. {_ADVICE_ON_SHARING}"
    )
    return _Trial(imap, "IMAP login: works", warnings=(warning,))


def _latest_envelopes(imap: Account, folder: str) -> list[Envelope]:
    with open_mailbox(imap) as mailbox:
        # If the folder is missing, this raises an error that lists the folders there are.
        mailbox.folders_to_read(folder)
        mailbox.open(folder)
        latest_uids = mailbox.uids_after(0, None)[-_MAILS_LOOKED_AT:]
        headers_by_uid = mailbox.headers(latest_uids)
    return [envelope_of(headers) for headers in headers_by_uid.values()]


def _count_foreign_mails(run: Pass, envelopes: list[Envelope]) -> int:
    """Counts the mails that are for other addresses, or older than the campaign.

    Mail to another +tag does not count, since a pass leaves that alone.
    """
    address = run.settings.address
    our_addresses = {address, run.settings.report_to, run.history.open_state().contact.lower()}
    campaign_began = run.history.played_at(START)
    count = 0
    for envelope in envelopes:
        if addressee_of(envelope, address) == "another tag":
            continue
        is_for_others = envelope.written_to and our_addresses.isdisjoint(envelope.written_to)
        is_older = envelope.sent is not None and envelope.sent < campaign_began
        if is_for_others or is_older:
            count += 1
    return count


def _try_sending(run: Pass, smtp: Account) -> _Trial:
    """Logs in, and asks whether the server lets us send from the campaign's address."""
    address = run.settings.address
    with closing(Sender(smtp, address)) as sender:
        try:
            sender.connect()
        except ServerError as error:
            return _Trial(smtp, "SMTP login: FAILED", fault=str(error))
        try:
            sender.try_own_address()
        except ServerError as error:
            line = f"SMTP login: works, but sending from {address} FAILED"
            return _Trial(smtp, line, fault=str(error))
    return _Trial(smtp, f"SMTP login: works, and may send from {address}")
