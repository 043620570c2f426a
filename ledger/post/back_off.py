"""Waits before a failing server is tried again. Otherwise the provider may lock the account."""

import hashlib
from datetime import timedelta

from ledger.core.deadlines import local_moment
from ledger.journal.mailbox import BackOff, BackOffSet
from ledger.mail.accounts import Account, ServerError
from ledger.turbo2000.desk.desk import Desk
from projections.core.wording import Wording
from projections.hosting.messages import Message, message, message_of_error, message_worded_by

_FIRST_WAIT = timedelta(minutes=10)
_LONGEST_WAIT = timedelta(hours=4)
# This is far beyond the longest wait. It only keeps the number from overflowing.
_MOST_DOUBLINGS = 10


def wait_after(failures: int) -> timedelta:
    """Returns how long to wait after so many failures in a row. Each one doubles the wait."""
    doublings = min(failures - 1, _MOST_DOUBLINGS)
    return min(_FIRST_WAIT * (1 << doublings), _LONGEST_WAIT)


def reason_to_wait(desk: Desk, account: Account) -> Message | None:
    """Returns a sentence on why the account's server must not be tried yet, or None if it may."""
    back_off = _last_back_off(desk, account)
    if back_off and desk.now < back_off.until:
        return _message_on(back_off)
    return None


def begin(desk: Desk, account: Account, error: ServerError) -> Message:
    """Records that the account's server has failed, and must not be tried for a while.

    The wait grows with each failure in a row. Returns a sentence that gives the cause and the end
    of the wait.
    """
    last_back_off = _last_back_off(desk, account)
    failures = last_back_off.failures + 1 if last_back_off else 1
    until = desk.now + wait_after(failures)
    back_off = BackOff(
        _hash_of_settings(account), until, failures, str(error), message_of_error(error).facts
    )
    desk.write(BackOffSet(account.protocol, back_off))
    return _message_on(back_off)


def end(desk: Desk, account: Account) -> None:
    """Ends any wait for the account's server, and forgets that server's failures."""
    if account.protocol in desk.journal.state.post.back_offs:
        desk.write(BackOffSet(account.protocol, None))


def _last_back_off(desk: Desk, account: Account) -> BackOff | None:
    """Returns the latest back-off of the account's server, even if its wait is over.

    Returns None if there is none, or if the server's settings were changed after it began.
    """
    back_off = desk.journal.state.post.back_offs.get(account.protocol)
    if back_off and back_off.settings == _hash_of_settings(account):
        return back_off
    return None


def _hash_of_settings(account: Account) -> str:
    settings = f"{account.host} {account.port} {account.security} {account.user}"
    return hashlib.sha256(settings.encode(errors="replace")).hexdigest()[:12]


def cause_of(back_off: BackOff, say: Wording) -> str:
    """Returns why the server is left alone."""
    return back_off.translations.get(say.lang, back_off.cause)


def _message_on(back_off: BackOff) -> Message:
    # A cause ends with the server's own reply, which may or may not have a full stop.
    cause = message_worded_by(lambda say: cause_of(back_off, say).rstrip("."))
    return message("server.left_alone", cause=cause, until=local_moment(back_off.until))
