"""What the mailbox brings, to a write that names its revision."""

from datetime import datetime, timedelta

import pytest

from ledger import Campaign, CampaignChangedError
from tests.club import entry
from tests.ledger.campaign.test_expecting import changes_since
from tests.ledger.post.host import DEADLINE, kinds


@pytest.fixture
def campaign(host):
    host.start().post()
    return Campaign(host.pitbook.folder)


def test_a_sheet_that_resolve_fetches_stops_the_round_before_any_question(host, campaign):
    host.send("Ford", entry("Ford", [50, 50]))
    host.send("Lotus", entry("Lotus", [50, 50]), From="stranger@example.org")
    with pytest.raises(CampaignChangedError) as refusal, campaign.expecting(campaign.revision()):
        campaign.resolve("1/1", confirm=pytest.fail)
    assert "A sheet from Ford came in." in refusal.value.changes_in("en")
    with campaign.expecting(campaign.revision()):
        campaign.resolve("1/1")
    assert campaign.open_round == "1/2"


def test_mail_that_a_handover_fetches_does_not_stop_it(host, campaign):
    host.send_all()
    with campaign.expecting(campaign.revision()):
        assert not campaign.handover("next.zip").warnings
    assert len(host.waiting_teams()) == 3


def test_housekeeping_is_no_change(host, campaign):
    revision = campaign.revision()
    host.send("robot@example.org", "I am away.", Auto_Submitted="auto-replied")
    host.now = datetime.fromisoformat(DEADLINE) - timedelta(days=1)
    assert ("reminder", "ford") in kinds(host.post())
    assert campaign.revision() != revision
    assert not changes_since(campaign, revision)


def test_a_reminder_is_not_asked_for_twice(campaign):
    revision = campaign.revision()
    with campaign.expecting(revision, "letters"):
        Campaign("club").remind("Ford")
        with pytest.raises(CampaignChangedError, match="reminder to Ford"):
            campaign.remind("Ford")


def test_a_pass_is_never_refused_but_what_it_does_counts(host, campaign):
    host.send_all().wait_for_deadline()
    with campaign.expecting(campaign.revision()):
        Campaign(host.pitbook.folder).store_master_sheet("1/1", {"editorial": "Hello"})
        assert campaign.post().data["played"] == "1/1"
        with pytest.raises(CampaignChangedError, match="Round 1/1 was played"):
            campaign.resolve("1/2")
