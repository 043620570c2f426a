"""Reading the mailbox before the game master plays a round himself, or hands the campaign over."""

from events.errors import PitbookError
from ledger.core.history import History
from ledger.core.writer import Clock
from ledger.post.collecting import judge_stored_mail
from ledger.post.current_pass import Pass
from ledger.post.hosts import ThisCopy
from ledger.post.logins import account, password_for
from ledger.post.passes import no_other_pass, read_mailbox
from ledger.post.setup import read_settings
from ledger.store.folder import Folder
from ledger.turbo2000.desk.doubts import open_doubts
from projections.core.fold import CampaignState


def reasons_to_wait(history: History[CampaignState], folder: Folder, clock: Clock) -> list[str]:
    """Takes the sheets that lie unread. Returns what may still be missing from the round."""
    run = Pass(history, folder, read_settings(folder), clock)
    reasons = take_unread_mail(run)
    with run.step() as desk:
        is_behind = ThisCopy(history, folder, desk.journal).lacking_seal(run.settings)
        behind = run.say("post.paused.behind")
        if is_behind and not any(behind in reason for reason in reasons):
            reasons.append(behind)
        reasons += [
            run.say("post.by_hand.doubt", id=mail.short_id, sender=mail.sender_in_words(run.say))
            for mail in open_doubts(desk)
        ]
    return reasons


def take_unread_mail(run: Pass) -> list[str]:
    """Returns a warning if the mailbox could not be read."""
    try:
        with no_other_pass(run.folder):
            fault = _read(run)
    except PitbookError as error:
        fault = str(error)
    return [run.say("post.by_hand.unread", cause=fault)] if fault else []


def _read(run: Pass) -> str | None:
    with run.step() as desk:
        if why := ThisCopy(run.history, run.folder, desk.journal).why_paused(run.settings, run.say):
            return run.say("post.by_hand.paused", why=why)
    judge_stored_mail(run)
    imap = account(run, "imap", password_for(run.settings, run.say))
    return read_mailbox(run, imap, run.clock())
