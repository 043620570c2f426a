"""What `post` does for a game master who plays a round himself: it reads the mailbox first."""

from events.errors import PitbookError
from ledger.post.collecting import judge_stored_mail
from ledger.post.current_pass import Pass
from ledger.post.hosts import ThisCopy
from ledger.post.logins import account, password_for
from ledger.post.passes import no_other_pass, read_mailbox


def reasons_to_wait(run: Pass) -> list[str]:
    """Takes the sheets that lie unread. Returns what may still be missing from the round."""
    try:
        with no_other_pass(run.folder):
            fault = _read(run)
    except PitbookError as error:
        fault = str(error)
    reasons = [f"The mailbox could not be read, so a sheet may lie there. {fault}"] if fault else []
    with run.step() as desk:
        reasons += [
            f"Mail {mail.short_id} from {mail.sender or 'an unknown sender'} may be a move, and is "
            f"not taken: see `pitbook inbox {mail.short_id}`."
            for mail in desk.doubts()
        ]
    return reasons


def _read(run: Pass) -> str | None:
    with run.step() as desk:
        if why := ThisCopy(run.history, run.folder, desk.journal).why_paused(run.settings):
            return f"This copy is paused. {why}"
    judge_stored_mail(run)
    imap = account(run.settings, "imap", password_for(run.settings), run.folder)
    return read_mailbox(run, imap, run.clock())
