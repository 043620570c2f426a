"""Reminders that the game master asks for."""

import pytest

from events.errors import PitbookError
from ledger import Campaign
from tests.club import entry
from tests.ledger.post.host import TEAMS, kinds, letters_to


def reminded(mails):
    return [name for kind, name in kinds(mails) if kind == "reminder"]


def reminders_in_status(host):
    return host.pitbook.json("status")["post"]["reminders"]


def test_the_next_pass_reminds_once_those_whose_sheet_is_still_missing(host):
    host.start().post()
    assert host.pitbook.json("remind")["teams"] == list(TEAMS)
    host.wait(minutes=1)
    assert "reminder to: Ford." in host.pitbook("remind", "ford")
    assert reminders_in_status(host)[0] == {"team": "Ford", "last_sent": None, "waiting": True}
    host.send("Lotus", entry("Lotus"))
    mails = host.post()
    assert reminded(mails) == ["march", "ford"]
    assert "no sheet yet from Ford" in letters_to("ford", mails)
    rows = reminders_in_status(host)
    assert [(row["team"], row["waiting"]) for row in rows] == [("Ford", False), ("March", False)]
    assert rows[0]["last_sent"].startswith("2025-03-06T19:01")
    assert host.post() == []
    host.pitbook("remind", "Ford")
    assert reminded(host.post()) == ["ford"]
    host.play_round()
    assert reminders_in_status(host) == []


def test_only_a_recent_reminder_replaces_the_automatic_one(host):
    host.start().pitbook("remind", "Ford")
    assert reminded(host.post()) == ["ford"]
    host.wait(days=11, hours=23)
    host.pitbook("remind", "Lotus")
    assert reminded(host.post()) == ["lotus"]
    host.wait(hours=2)
    host.pitbook("remind", "March")
    assert reminded(host.post()) == ["march", "ford"]
    assert host.post() == []
    host.pitbook("remind", "Ford")
    assert reminded(host.post()) == ["ford"]


def test_a_reminder_waits_until_the_mailbox_can_be_read(host):
    host.start().set_up(imap={"folder": "Missing"}).pitbook("remind", "Ford", "Lotus")
    host.send("Lotus", entry("Lotus"))
    assert reminded(host.post(ok=False)) == []
    assert reminded(host.set_up().post()) == ["ford"]


def test_the_data_says_who_gets_no_reminder_and_why(host):
    host.start().send("Ford", entry("Ford"))
    host.post()
    host.pitbook("players", "Lotus", "--address", "Musterweg 1")
    campaign = Campaign(host.pitbook.folder)
    with pytest.raises(PitbookError, match="no team Frod"):
        campaign.remind("March", "Frod")
    assert reminders_in_status(host) == []
    report = campaign.remind(*TEAMS, lang="de")
    assert report.data == {
        "round": "1/1",
        "has_mailbox": True,
        "teams": ["March"],
        "without_address": ["Lotus"],
        "with_sheet": ["Ford"],
        "summary": "Der nächste Durchgang schickt eine Erinnerung an: March.",
    }
    assert "pitbook" not in " ".join(report.warnings)
    assert "pitbook players Lotus --address" in host.pitbook.run("remind").output


def test_without_a_mailbox_nothing_is_stored(host):
    host.init()
    assert host.pitbook.json("remind")["has_mailbox"] is False
    assert "pitbook outbox drafts --only reminder" in host.pitbook("remind")
    assert host.set_up().post() == []
