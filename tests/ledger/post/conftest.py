import pytest

from ledger.campaign import clock
from tests.ledger.post.host import Host
from tests.ledger.post.servers import PASSWORD, Postman, running_dovecot


@pytest.fixture(scope="session")
def dovecot():
    with running_dovecot() as server:
        yield server


@pytest.fixture
def host(pitbook, dovecot, monkeypatch):
    with Postman().running(dovecot.certificate) as postman:
        host = Host(pitbook, dovecot, postman)
        monkeypatch.setenv("PITBOOK_MAIL_PASSWORD", PASSWORD)
        monkeypatch.setattr(clock, "now", lambda: host.now)
        yield host
