"""Reads the mailbox before the game master plays a round himself, or hands the campaign over."""

from typing import NamedTuple

from events.errors import PitbookError
from ledger.core.progress import Progress
from ledger.post.collecting import read_mailbox
from ledger.post.current_pass import HostedCampaign, Pass
from ledger.post.hosts import LOG_IS_BEHIND, Pause
from ledger.post.judging import judge_stored_mail
from ledger.post.logins import account_for, password_for
from ledger.post.pass_lock import no_other_pass
from ledger.post.setup import read_settings
from ledger.turbo2000.desk.doubts import open_doubts
from ledger.turbo2000.desk.status import doubt_about
from projections.core.wording import Wording
from projections.hosting.messages import Message, message, message_of_error


class Unread(NamedTuple):
    """Why the mailbox was not read. `pause` is set if that is because this copy is paused."""

    cause: Message
    pause: Pause | None = None

    def as_warning(self, say: Wording) -> str:
        return message("post.by_hand.unread", cause=self.cause).as_warning(say)


def reasons_to_wait(campaign: HostedCampaign, progress: Progress, lang: str | None) -> list[str]:
    """Takes in the new mail, and returns a sentence for each reason not to play the round yet.

    The reasons are: the mailbox could not be read, this copy's log lacks a commit, or a mail that
    was not taken may be a team's move.
    """
    run = Pass(campaign, read_settings(campaign.folder), progress, lang=lang)
    progress.report("fetching_mail")
    unread = take_unread_mail(run)
    reasons = [unread.as_warning(run.say)] if unread else []
    has_said_log_is_behind = unread is not None and unread.pause == LOG_IS_BEHIND
    with run.step() as desk:
        is_log_behind = bool(run.this_copy(desk).lacking_seal(run.settings))
        if is_log_behind and not has_said_log_is_behind:
            reasons.append(LOG_IS_BEHIND.cause().as_warning(run.say))
        for mail in open_doubts(desk):
            reasons.append(doubt_about(mail, run.say).as_warning(run.say))
    return reasons


def take_unread_mail(run: Pass) -> Unread | None:
    """Fetches and judges the new mail. Returns None if that has worked, and otherwise why not."""
    try:
        with no_other_pass(run.folder):
            return _read_unless_paused(run)
    except PitbookError as error:
        return Unread(message_of_error(error))


def _read_unless_paused(run: Pass) -> Unread | None:
    """Fetches and judges the new mail, unless `post` is paused in this copy of the campaign.

    Returns None if the mailbox was read, and otherwise why it was not.
    """
    with run.step() as desk:
        pause = run.this_copy(desk).why_paused(run.settings)
    if pause:
        return Unread(message("post.by_hand.paused", why=pause.cause()), pause)
    judge_stored_mail(run)
    imap = account_for(run, "imap", password_for(run.folder, run.settings, run.say))
    fault = read_mailbox(run, imap, failing_since=run.clock())
    return Unread(fault) if fault else None
