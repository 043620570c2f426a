"""`post --setup`, and private/post.toml."""

import keyring
import pytest
from keyring.backend import KeyringBackend
from keyring.backends import fail

from ledger import Campaign
from tests.club import orders, table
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
    first = host.pitbook.run("post", "--setup", typed="".join(f"{answer}\n" for answer in answers))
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


def test_answering_with_enter_changes_nothing(host):
    site = table("[site]", folder="../site", upload=["rsync", "-a", "my site/", "example.org:"])
    host.init().set_up(
        site + "# mine\n", top={"report_to": "me@example.net"}, remind_days=0.5, round_days=3.5
    )
    path = host.pitbook.folder / "private/post.toml"
    before = path.read_bytes()
    result = host.pitbook.run("post", "--setup", typed="\n" * 20)
    assert (result.exit_code, path.read_bytes()) == (0, before), result.output
    answers = "\n" * 10 + "1,5\n" + "\n" * 10
    expected = Campaign(host.pitbook.folder).post_settings()
    expected["schedule"]["remind_days"] = 1.5
    host.pitbook.run("post", "--setup", typed=answers)
    assert Campaign(host.pitbook.folder).post_settings() == expected


@pytest.mark.parametrize("command", ["MAIL", "RCPT"])
def test_setup_tries_the_senders_address(host, command):
    host.start().postman.refusals[command] = "553 5.7.1 Sender address rejected: not owned by user"
    result = host.pitbook.run("post", "--setup", typed="\n" * 20)
    assert (result.exit_code, "send mail from gm@example.org" in result.output) == (1, True)


def test_setup_ends_the_back_off_of_a_login_that_works_again(host, monkeypatch):
    host.start().send("Ford", orders("Ford"))
    monkeypatch.setenv("PITBOOK_MAIL_PASSWORD", "stale")
    host.post(ok=False)
    monkeypatch.setenv("PITBOOK_MAIL_PASSWORD", PASSWORD)
    host.pitbook.run("post", "--setup", typed="\n" * 20)
    assert ("receipt", "ford") in kinds(host.post())


@pytest.mark.parametrize(
    ("first", "second", "warns"),
    [("gm", "gm", True), ("gm", "gm+b", True), ("gm+a", "gm+b", False)],
)
def test_setup_warns_of_a_mailbox_that_another_campaign_here_uses(host, first, second, warns):
    host.init().set_up(top={"address": f"{first}@example.org"}).post()
    other = (
        host.beside("other").init(name="Another").set_up(top={"address": f"{second}@example.org"})
    )
    assert (
        "is shared with" in other.pitbook.run("post", "--setup", typed="\n" * 20).output
    ) == warns


@pytest.mark.parametrize(
    ("to", "warns"), [("gm", False), ("gm+other", False), ("chess-club", True)]
)
def test_setup_warns_of_a_mailbox_that_gets_mail_for_another_address(host, to, warns):
    host.start().send("Ford", orders("Ford"), To=f"{to}@example.org")
    assert (
        "seems to be shared" in host.pitbook.run("post", "--setup", typed="\n" * 20).output
    ) == warns


def test_changed_settings_keep_the_comments_of_the_file(host):
    file = host.start().pitbook.folder / "private" / "post.toml"
    text = f"# mine\n{file.read_text(encoding='utf-8')}\n# short rounds\nround_days = 7  # a week\n"
    file.write_text(text, encoding="utf-8")
    campaign = Campaign(host.pitbook.folder)
    settings = campaign.post_settings()
    settings["schedule"]["round_days"] = 8
    assert campaign.post_setup(settings).ok
    assert file.read_text(encoding="utf-8") == text.replace("round_days = 7", "round_days = 8")
    file.write_text("address = mine", encoding="utf-8")
    assert "was not valid TOML" in campaign.post_setup(settings).warnings[0]
    assert campaign.post_settings() == settings
    assert "# address = mine" in file.read_text(encoding="utf-8")
