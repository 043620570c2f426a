"""Leaving a server alone that has turned us away: a provider may lock an account that insists."""

import hashlib
from datetime import timedelta

from ledger.core.deadlines import local_moment
from ledger.journal.mailbox import BackOff, BackOffSet
from ledger.mail.accounts import Account
from ledger.turbo2000.desk.desk import Desk
from projections.core.wording import Wording

_FIRST_WAIT = timedelta(minutes=10)
_LONGEST_WAIT = timedelta(hours=4)


def wait_after(failures: int) -> timedelta:
    """It doubles with each failure in a row."""
    doublings = min(failures - 1, 10)
    return min(_FIRST_WAIT * (1 << doublings), _LONGEST_WAIT)


def _settings_of(account: Account) -> str:
    settings = f"{account.host} {account.port} {account.security} {account.user}"
    return hashlib.sha256(settings.encode(errors="replace")).hexdigest()[:12]


def _stored(desk: Desk, account: Account) -> BackOff | None:
    back_off = desk.journal.state.post.back_offs.get(account.protocol)
    return back_off if back_off and back_off.settings == _settings_of(account) else None


def reason_to_wait(desk: Desk, account: Account) -> str | None:
    back_off = _stored(desk, account)
    return in_words(back_off, account.say) if back_off and desk.now < back_off.until else None


def in_words(back_off: BackOff, say: Wording) -> str:
    until = local_moment(back_off.until)
    return say("server.left_alone", cause=back_off.cause.rstrip("."), until=until)


def begin(desk: Desk, account: Account, cause: str) -> str:
    """Returns what to say of it."""
    before = _stored(desk, account)
    failures = before.failures + 1 if before else 1
    back_off = BackOff(_settings_of(account), desk.now + wait_after(failures), failures, cause)
    desk.write(BackOffSet(account.protocol, back_off))
    return in_words(back_off, account.say)


def end(desk: Desk, account: Account) -> None:
    if account.protocol in desk.journal.state.post.back_offs:
        desk.write(BackOffSet(account.protocol, None))
