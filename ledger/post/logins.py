"""The logins at the mail servers. Their password is only in the keyring or the environment."""

import os
from collections.abc import Callable
from concurrent.futures import Future
from threading import Thread
from typing import TypeVar

from ledger.files.faults import FaultyFileError, Place, fault_at
from ledger.journal.mailbox import ServerKind
from ledger.mail.accounts import Account, LoginError
from ledger.mail.tls import TIME_LIMIT_SECONDS
from ledger.post.current_pass import Pass
from ledger.post.setup import Settings
from ledger.store.folder import POST_SETTINGS
from projections.core.wording import Wording
from projections.hosting.wording import ENGLISH

T = TypeVar("T")
PASSWORD_VARIABLE = "PITBOOK_MAIL_PASSWORD"
_KEYRING_SERVICE = "pitbook"


def account_for(run: Pass, protocol: ServerKind, password: str) -> Account:
    """Returns the login at the server for fetching ("imap") or for sending ("smtp")."""
    server = run.settings.imap if protocol == "imap" else run.settings.smtp
    ca_file = ""
    if server.ca_file:
        path = run.folder.root / server.ca_file
        if not path.is_file():
            place = Place(POST_SETTINGS, key=(protocol, "ca_file"))
            fault = fault_at(place, run.say, "server.no_ca_file", path=path)
            raise FaultyFileError([fault], run.say)
        ca_file = str(path)
    port, security = server.route(protocol)
    user = server.user or run.settings.user
    return Account(protocol, server.host, port, security, user, password, ca_file, run.say)


def password_for(settings: Settings, say: Wording) -> str:
    """Returns the mailbox's password, from the environment or else from the keyring."""
    if password := os.environ.get(PASSWORD_VARIABLE):
        return password
    import keyring

    entry = _keyring_entry(settings)
    if password := _call_keyring(lambda: keyring.get_password(_KEYRING_SERVICE, entry), say):
        return password
    raise say.refusal(
        "server.no_password",
        LoginError,
        variable=PASSWORD_VARIABLE,
        user=settings.user,
        host=settings.imap.host,
    ).remedied_by("post_setup")


def store_password(settings: Settings, password: str) -> None:
    """Puts the mailbox's password into the keyring."""
    import keyring

    entry = _keyring_entry(settings)
    _call_keyring(lambda: keyring.set_password(_KEYRING_SERVICE, entry, password), ENGLISH)


def _keyring_entry(settings: Settings) -> str:
    """Returns the name under which the keyring has this mailbox's password."""
    return f"{settings.user} at {settings.imap.host}"


def _call_keyring(call: Callable[[], T], say: Wording) -> T:
    """Returns the result of a call to the keyring. Raises `LoginError` if it fails or hangs.

    A locked keyring can wait for ever for somebody to unlock it, so the call gets its own thread.
    """
    answer: Future[T] = Future()

    def make_call() -> None:
        try:
            answer.set_result(call())
        except Exception as error:  # Each system's keyring has errors of its own.
            answer.set_exception(error)

    Thread(target=make_call, daemon=True).start()
    try:
        return answer.result(TIME_LIMIT_SECONDS)
    except Exception as error:
        raise say.refusal(
            "server.no_keyring", LoginError, error=type(error).__name__, variable=PASSWORD_VARIABLE
        ) from None
