"""The mailbox's password, which lives in the system's keyring or the environment only."""

import os
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from threading import Thread
from typing import Any, Literal, TypeVar

from events.errors import PitbookError
from ledger.mail.accounts import Account, LoginError
from ledger.mail.tls import TIME_LIMIT_SECONDS
from ledger.post.setup import Settings
from ledger.store.folder import POST_SETTINGS, Folder

T = TypeVar("T")
VARIABLE = "PITBOOK_MAIL_PASSWORD"
_SERVICE = "pitbook"


def _with_keyring(use: Callable[[Any], T]) -> T:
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
        raise LoginError(
            f"This computer's keyring cannot be used ({type(error).__name__}). Give the mailbox's "
            f"password in the environment variable {VARIABLE}."
        ) from None


def _key(settings: Settings) -> str:
    return f"{settings.user} at {settings.imap.host}"


def password_for(settings: Settings) -> str:
    given = os.environ.get(VARIABLE)
    password = given or _with_keyring(lambda ring: ring.get_password(_SERVICE, _key(settings)))
    if not password:
        raise LoginError(
            f"Neither {VARIABLE} nor the keyring has a password for {_key(settings)}."
        ).remedied_by("post_setup")
    return str(password)


def account(
    settings: Settings, protocol: Literal["imap", "smtp"], password: str, folder: Folder
) -> Account:
    server = settings.imap if protocol == "imap" else settings.smtp
    own = Account(
        protocol, server.host, *server.route(protocol), server.user or settings.user, password
    )
    if server.ca_file and not (folder.root / server.ca_file).is_file():
        raise PitbookError(
            f"{POST_SETTINGS}: {protocol}.ca_file: there is no {folder.root / server.ca_file}."
        )
    return replace(own, ca_file=str(folder.root / server.ca_file)) if server.ca_file else own


def store_password(settings: Settings, password: str) -> None:
    _with_keyring(lambda ring: ring.set_password(_SERVICE, _key(settings), password))
