"""Has the order desk judge the mail that is stored, and reports what has come of each."""

from ledger.journal.inbox import KeptMail
from ledger.post.current_pass import Pass
from ledger.turbo2000.desk.desk import Desk
from projections.core.wording import Wording

_MOST_MAILS_LISTED = 50


def judge_stored_mail(run: Pass) -> None:
    """Gives each stored mail its status. That includes any left by a pass that was cut short."""
    with run.step() as desk:
        # A pass that was cut short may have left some of these behind.
        _remove_unwanted_files(desk)
        if not desk.journal.state.inbox.unjudged:
            return
        from ledger.turbo2000.desk import fetched_mail

        judged_mails = fetched_mail.judge_stored_mail(desk, run.settings.address)
        _remove_unwanted_files(desk)
    _list_in_report(run, [mail for mail in judged_mails if mail.status != "ignored"])


def status_in_words(mail: KeptMail, say: Wording) -> str:
    """Returns what has come of a mail, such as "taken for Ford"."""
    key = "bounce" if mail.reason == "bounce" else mail.status
    return say(f"post.outcome.{key}", teams=mail.teams)


def _list_in_report(run: Pass, mails: list[KeptMail]) -> None:
    """Adds a line for each mail to the pass's report. Beyond a limit, it only counts them."""
    for mail in mails[:_MOST_MAILS_LISTED]:
        status = status_in_words(mail, run.say)
        run.note_done("post.mail.judged", id=mail.short_id, sender=mail.sender, outcome=status)
    if len(mails) > _MOST_MAILS_LISTED:
        run.note_done("post.mail.more", count=len(mails) - _MOST_MAILS_LISTED)


def _remove_unwanted_files(desk: Desk) -> None:
    """Deletes the files of the mail that was judged not worth keeping."""
    inbox = desk.journal.state.inbox
    if not inbox.unwanted:
        return
    # A mail that is fetched twice gets the same file both times. The repeat is unwanted, but the
    # inbox may still need that file for the first.
    files_to_keep = {mail.file for mail in inbox.mails.values()}
    for file in set(inbox.unwanted) - files_to_keep:
        desk.journal.require_private().remove(file)
