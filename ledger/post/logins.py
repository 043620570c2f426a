"""The mailbox's password, which lives in the system's keyring or the environment only."""

import os
from collections.abc import Callable
from concurrent.futures import Future
from threading import Thread
from typing import Any, Literal, TypeVar

from events.errors import PitbookError
from ledger.mail.accounts import Account, LoginError
from ledger.mail.tls import TIME_LIMIT_SECONDS
from ledger.post.current_pass import Pass
from ledger.post.setup import Settings
from ledger.store.folder import POST_SETTINGS
from projections.core.wording import Wording
from projections.hosting.wording import ENGLISH

T = TypeVar("T")
VARIABLE = "PITBOOK_MAIL_PASSWORD"
_SERVICE = "pitbook"


def _with_keyring(use: Callable[[Any], T], say: Wording) -> T:
    """A locked keyring can wait for ever for somebody to type its own password."""
    import keyring

    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(use(keyring))
        except Exception as error:  # Each system's keyring has errors of its own.
            outcome.set_exception(error)

    Thread(target=run, daemon=True).start()
    try:
        return outcome.result(TIME_LIMIT_SECONDS)
    except Exception as error:
        message = say("server.no_keyring", error=type(error).__name__, variable=VARIABLE)
        raise LoginError(message) from None


def _key(settings: Settings) -> str:
    return f"{settings.user} at {settings.imap.host}"


def password_for(settings: Settings, say: Wording) -> str:
    login = _key(settings)
    given = os.environ.get(VARIABLE)
    password = given or _with_keyring(lambda ring: ring.get_password(_SERVICE, login), say)
    if not password:
        message = say(
            "server.no_password", variable=VARIABLE, user=settings.user, host=settings.imap.host
        )
        raise LoginError(message).remedied_by("post_setup")
    return str(password)


def account(run: Pass, protocol: Literal["imap", "smtp"], password: str) -> Account:
    server = run.settings.imap if protocol == "imap" else run.settings.smtp
    ca_file = run.folder.root / server.ca_file if server.ca_file else None
    if ca_file and not ca_file.is_file():
        facts = {"file": POST_SETTINGS, "protocol": protocol, "path": ca_file}
        raise PitbookError(run.say("server.no_ca_file", **facts))
    port, security = server.route(protocol)
    user = server.user or run.settings.user
    return Account(
        protocol, server.host, port, security, user, password, str(ca_file or ""), run.say
    )


def store_password(settings: Settings, password: str) -> None:
    _with_keyring(lambda ring: ring.set_password(_SERVICE, _key(settings), password), ENGLISH)
