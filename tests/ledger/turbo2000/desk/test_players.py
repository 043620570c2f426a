"""Admitting a team, removing a password, and the drafts that the game master fetches."""

from email import message_from_bytes, policy

import pytest

from ledger import Campaign, CampaignChangedError, PitbookError
from tests.club import orders, racer
from tests.mails import mail

OTTO = {"team": "Ford", "player": "Otto Beispiel", "address": "otto@example.org"}


@pytest.fixture
def club(pitbook):
    teams = [racer(name, player=name, address=f"{name}@example.org") for name in ("Ford", "Lotus")]
    return Campaign(pitbook.init("".join(teams)).folder)


def send(club, *lines, hours=0):
    message = mail(orders("Ford", *lines), "ford@example.org", hours)
    return club.submit(("mail.eml", message.as_bytes()))


def has_password(club):
    return club.players("Ford").data[0]["has_password"]


def new_drafts(club, kind):
    return [row for row in club.drafts().data if row["kind"] == kind and not row["is_fetched"]]


def fetch_all(club):
    return club.fetch_drafts(*(row["file"] for row in club.drafts().data))


def test_a_player_sets_a_new_password_after_his_old_one_is_removed(club, pitbook):
    send(club, "KENNWORT: forgotten")
    assert not send(club, "KENNWORT: another", hours=1).ok
    pitbook("players", "ford", "--clear-password")
    assert not has_password(club)
    assert send(club, "KENNWORT: another", hours=2).ok
    assert not send(club, "KENNWORT: forgotten", hours=3).ok


def test_no_retraction_and_no_round_brings_a_removed_password_back(club):
    send(club, "KENNWORT: first")
    send(club, "KENNWORT: first", "NEUES KENNWORT: second", hours=1)
    club.players("Ford", clear_password=True)
    club.retract("Ford", last=True)
    assert not has_password(club)
    club.resolve("1/1")
    assert not has_password(club)


def test_a_password_that_was_set_meanwhile_is_not_removed_unseen(club):
    send(club, "KENNWORT: first")
    shown = club.revision()
    send(club, "KENNWORT: first", "NEUES KENNWORT: second", hours=1)
    refusal = pytest.raises(CampaignChangedError, match="password of Ford")
    with refusal, club.expecting(shown, "players"):
        club.players("Ford", clear_password=True)
    assert has_password(club)


def test_a_refused_change_of_a_player_changes_nothing(club, pitbook):
    said = pitbook.refuses("players", "Ford", "--clear-password", "--address", "new@example.org")
    assert "Ford has no password" in said
    assert "Name the team" in pitbook.refuses("players", "--clear-password")
    assert "only be listed" in pitbook.refuses("players", "Ford", "--former")
    assert club.players("Ford").data[0]["mail_address"] == "ford@example.org"


def test_former_players_are_listed_until_they_are_erased(club, pitbook):
    assert "No former player" in pitbook("players", "--former")
    club.players("Ford", address="second@example.org")
    club.announce({"handover": [OTTO]}, reason="no time")
    club.resolve("1/1", master={"withdrawal": [{"team": "Lotus", "reason": "moved away"}]})
    assert "lotus@example.org" in pitbook("players", "--former")
    club.erase("lotus@example.org")
    addresses = [row["address"] for row in club.players(former=True).data]
    assert addresses == ["ford@example.org", "second@example.org"]


def test_an_admitted_team_joins_with_the_round_and_that_is_on_the_record(club):
    assert club.admit("March", player="Otto Beispiel", address="otto@example.org").ok
    gazette = " ".join(club.resolve("1/1").text.split())
    assert "he has admitted the team" in gazette
    assert "Otto" not in gazette
    [march] = club.players("March").data
    assert (march["player"], march["joining"]) == ("Otto Beispiel", False)
    assert club.verify().ok


@pytest.mark.parametrize(
    ("key", "typed"),
    [
        ("team", "ford"),
        ("team", "Brabham"),
        ("team", "Two words"),
        ("team", "Turbo"),
        ("team", ""),
        ("player", " "),
        ("player", "Otto\nBAU: W 1.000.000"),
        ("address", "otto@example"),
        ("address", ""),
    ],
)
def test_an_admission_with_a_fault_names_it_and_stores_nothing(club, key, typed):
    club.admit("Brabham", player="Erika Muster", address="erika@example.org")
    shown = club.revision()
    arguments = OTTO | {"team": "March", key: typed}
    with pytest.raises(PitbookError) as refusal:
        club.admit(**arguments)
    assert [fault.key for fault in refusal.value.faults] == [(key,)]
    assert club.revision() == shown


def test_listing_drafts_stores_nothing_and_fetching_marks_only_those_named(club):
    shown = club.revision()
    ford, lotus = new_drafts(club, "gazette")
    assert club.revision() == shown
    mails = club.fetch_drafts(ford["file"])
    message = message_from_bytes(mails[ford["file"]], policy=policy.default)
    assert message["To"].addresses[0].addr_spec == ford["to"] == "ford@example.org"
    assert new_drafts(club, "gazette") == [lotus]
    with pytest.raises(PitbookError, match="no draft"):
        club.fetch_drafts(lotus["file"], "gone.eml")
    assert new_drafts(club, "gazette") == [lotus]


def test_a_receipt_is_new_whenever_other_orders_stand(club):
    send(club, "KONTAKTE: first")
    fetch_all(club)
    club.announce({"deadline": "2099-01-01"}, reason="holidays")
    assert new_drafts(club, "receipt") == new_drafts(club, "gazette") == []
    send(club, "KONTAKTE: second", hours=1)
    fetch_all(club)
    club.retract("Ford", last=True)
    [receipt] = new_drafts(club, "receipt")
    assert "first" in receipt["text"]


def test_a_draft_is_new_for_a_new_address_and_a_gazette_after_an_amendment(club):
    club.resolve("1/1")
    fetch_all(club)
    club.players("Ford", address="new@example.org")
    assert [row["to"] for row in new_drafts(club, "gazette")] == ["new@example.org"]
    club.amend("1/1", master={"editorial": "Sorry"}, reason="forgotten", mode="commit")
    assert len(new_drafts(club, "gazette")) == 2


def test_each_announcement_that_still_holds_is_drafted_for_each_team(club, tmp_path):
    club.announce({"deadline": "2099-01-01"}, reason="outdated")
    club.announce({"deadline": "2099-02-01"}, reason="holidays")
    club.announce({"handover": [OTTO]}, reason="no time")
    notices = new_drafts(club, "notice")
    assert [row["to"] for row in notices] == ["otto@example.org", "lotus@example.org"] * 2
    assert not any("outdated" in row["text"] for row in notices)
    written = club.outbox(tmp_path / "drafts", only="notice").data
    assert [row["file"] for row in written] == [row["file"] for row in notices]
    club.resolve("1/1")
    assert new_drafts(club, "notice") == []


def test_a_letter_stays_until_it_is_fetched_for_every_team(club):
    club.write(("letter.txt", b"Friday at eight."), subject="Club evening")
    ford, lotus = new_drafts(club, "letter")
    club.fetch_drafts(ford["file"])
    for _ in range(4):
        club.resolve(club.open_round)
    assert new_drafts(club, "letter") == [lotus]
    club.fetch_drafts(lotus["file"])
    club.resolve(club.open_round)
    assert "letter" not in [row["kind"] for row in club.drafts().data]
