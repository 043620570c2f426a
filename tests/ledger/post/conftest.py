import shutil
import tempfile
from pathlib import Path

import pytest

import ledger.campaign
from tests.ledger.post.host import Host
from tests.ledger.post.servers import PASSWORD, Dovecot, Postman
from tests.needs import give_up


@pytest.fixture(scope="session")
def dovecot():
    if not (program := shutil.which("dovecot") or shutil.which("/usr/sbin/dovecot")):
        give_up("the tests of `post` need Dovecot 2.3 (Debian's dovecot-imapd)")
    with tempfile.TemporaryDirectory() as root, Dovecot(Path(root)).running(program) as server:
        yield server


@pytest.fixture
def host(pitbook, dovecot, monkeypatch):
    with Postman().running(dovecot.certificate) as postman:
        host = Host(pitbook, dovecot, postman)
        monkeypatch.setenv("PITBOOK_MAIL_PASSWORD", PASSWORD)
        monkeypatch.setattr(ledger.campaign, "_now", lambda: host.now)
        yield host
