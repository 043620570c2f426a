import pytest

from ledger.campaign import clock
from tests.ledger.post.host import Host
from tests.ledger.post.proxy import ImapProxy
from tests.ledger.post.servers import PASSWORD, Postman, running_dovecot


@pytest.fixture(scope="session")
def dovecot():
    with running_dovecot() as server:
        yield server


@pytest.fixture
def host(pitbook, dovecot, monkeypatch, tmp_path_factory):
    with Postman().running(dovecot.certificate) as postman:
        host = Host(pitbook, dovecot, postman)
        monkeypatch.setenv("PITBOOK_MAIL_PASSWORD", PASSWORD)
        monkeypatch.setenv("PITBOOK_HOSTS", str(tmp_path_factory.mktemp("computer")))
        monkeypatch.setattr(clock, "now", lambda: host.now)
        yield host


@pytest.fixture
def proxy(dovecot):
    with ImapProxy(dovecot).running() as running:
        yield running
