"""What an amendment or a retraction does to the sheets that wait, and to the players."""

import pytest

from tests.club import joining, orders, race, racer, table
from tests.mails import mail

LEAVING = {
    "handover": table(
        "[[handover]]", team="Ford", player="Otto", address="otto@example.org", reason="x"
    ),
    "withdrawal": table("[[withdrawal]]", team="Ford", reason="x"),
}


@pytest.fixture
def club(pitbook):
    return pitbook.init(race() + racer("Ford", address="erika@example.org") + racer("Lotus"))


def hand_in(club, text, hours=0):
    club("submit", club.file("mail.eml", mail(text, hours=hours).as_bytes()))


def amend(club, *arguments):
    club("amend", "1/1", *arguments, "--reason", "a slip", "--yes")


def waiting(club):
    return [sheet["team"] for sheet in club.json("status")["sheets"]]


@pytest.mark.parametrize("is_dismissed", [False, True])
@pytest.mark.parametrize("mistake", LEAVING)
def test_sheets_come_back_with_the_player_whose_leaving_is_amended_away(
    club, mistake, is_dismissed
):
    hand_in(club, orders("Ford", "RENNEN: 1/2", "KONTAKTE: helo"))
    club("interpret", "Ford", "4", "KONTAKTE: hello", "--reason", "a typo")
    club.play(master=LEAVING[mistake])
    [row] = club.json("inbox")
    assert (waiting(club), row["status"]) == ([], "ignored")
    if is_dismissed:
        club("inbox", row["id"], "--dismiss")
    amend(club, "--master", club.file("mended.toml", 'editorial = "All stay."'))
    assert club.json("inbox")[0]["status"] == ("ignored" if is_dismissed else "taken")
    assert ("Ford: hello" in club.play()) != is_dismissed


def test_a_team_whose_founding_is_struck_joins_with_its_next_sheet(club):
    club.play(joining("Tyrrell"))
    hand_in(club, joining("Tyrrell", "RENNEN: 1/2"))
    amend(club, "--without", "Tyrrell")
    assert club.json("players", "Tyrrell")[0]["joining"]
    club.play()
    assert not club.json("players", "Tyrrell")[0]["joining"]


def test_an_amended_first_sheet_corrects_the_address_but_no_later_change(club):
    def amend_address(address):
        sheet = joining("Tyrrell", f"KONTAKTE: {len(address)}").replace("erika@", address)
        amend(club, club.file("mended.txt", sheet))
        return club.json("players", "Tyrrell")[0]["address"]

    club.play(joining("Tyrrell"))
    assert amend_address("right@") == "right@example.org"
    club("players", "Tyrrell", "--address", "moved@example.org")
    assert amend_address("another@") == "moved@example.org"


def test_a_newcomer_joins_with_his_next_signed_sheet_if_the_first_is_taken_back(club):
    hand_in(club, joining("Tyrrell", "RENNEN: 1/1"))
    hand_in(club, joining("Tyrrell", "RENNEN: 1/2"), hours=1)
    hand_in(club, orders("Tyrrell", "RENNEN: 1/3"), hours=2)
    club("retract", "Tyrrell")
    assert club.json("status")["held"] == {"1/2": ["Tyrrell"], "1/3": ["Tyrrell"]}
    assert "for round 1/3 went with it" in club.run("retract", "Tyrrell").output
    assert [row["team"] for row in club.json("players")] == ["Ford", "Lotus"]
