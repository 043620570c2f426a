"""`post --setup`, and private/post.toml."""

import keyring
import pytest
from keyring.backend import KeyringBackend
from keyring.backends import fail

from ledger import Campaign
from tests.club import orders
from tests.ledger.post.host import kinds
from tests.ledger.post.servers import PASSWORD


class Ring(KeyringBackend):
    priority = 0

    def __init__(self):
        self.passwords = {}

    def get_password(self, service, user):
        return self.passwords.get((service, user))

    def set_password(self, service, user, password):
        self.passwords[service, user] = password


def test_the_questions_lead_to_a_first_pass(host, monkeypatch):
    host.start().pitbook.folder.joinpath("private/post.toml").unlink()
    assert "post --setup" in host.pitbook.refuses("post")
    monkeypatch.delenv("PITBOOK_MAIL_PASSWORD")
    monkeypatch.setenv("SSL_CERT_FILE", str(host.dovecot.root / "ca.pem"))
    monkeypatch.setattr(keyring.core, "_keyring_backend", Ring())
    imap = ["127.0.0.1", host.dovecot.tls, "", host.user]
    smtp = ["127.0.0.1", host.postman.port, "starttls", ""]
    rest = [7, "", "y", "y", "", "n", 'rsync -a "../my site/" example.org:www/']
    answers = ["gm", "gm@example.org", *imap, *smtp, "mistyped", *rest]
    first = host.pitbook.run("post", "--setup", typed="".join(f"{own}\n" for own in answers))
    assert (first.exit_code, "IMAP login: FAILED" in first.output) == (1, True)
    assert "keyring has a password" in host.pitbook.refuses("post")

    again = host.pitbook.run("post", "--setup", typed="\n" * 9 + PASSWORD + "\n" * 8)
    assert (again.exit_code, again.output.count("login: works")) == (0, 2)
    settings = Campaign(host.pitbook.folder).post_settings()
    assert settings["schedule"] == {"round_days": 7, "remind_days": 2, "resolve": True}
    assert settings["site"]["upload"] == ["rsync", "-a", "../my site/", "example.org:www/"]
    assert (PASSWORD in again.output + str(settings), host.postman.mails) == (False, [])
    host.send("Ford", orders("Ford"))
    assert kinds(host.post()) == [("receipt", "ford")]

    monkeypatch.setattr(keyring.core, "_keyring_backend", fail.Keyring())
    assert "PITBOOK_MAIL_PASSWORD" in host.pitbook.refuses("post")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('password = "swordfish"', "belongs in no file"),
        ('security = "tls"', "line 5: imap.security"),
        ("[schedule]\nround_days = 0", "line 6: schedule.round_days"),
        ('[schedule]\ntime_zone = "Berlin"', "Europe/Berlin"),
        ('[site]\nfolder = "s"\nupload = "rsync -a s host:"', "expected a list"),
    ],
)
def test_a_faulty_setting_is_named(pitbook, line, cause):
    start = 'address = "gm@example.org"\nsmtp.host = "localhost"\n[imap]\nhost = "localhost"\n'
    pitbook.init().file("club/private/post.toml", start + line)
    said = pitbook.refuses("post")
    assert (cause in said, "swordfish" in said) == (True, False)
