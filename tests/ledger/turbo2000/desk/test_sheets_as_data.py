"""Sheets that are handed in as bytes, and refusals that keep their file, line and cause."""

import pytest

from events.errors import PitbookError
from ledger import Campaign
from tests.club import entry, orders, race, racer
from tests.mails import mail

NO_TEAM = ("nobody.txt", orders("Nobody").encode())


@pytest.fixture
def club(pitbook):
    ford = racer("Ford", player="Erika Muster", address="erika@example.org")
    return pitbook.init(race() + ford + racer("Lotus", address="max@example.org"))


@pytest.fixture
def campaign(club):
    return Campaign(club.folder)


def faults_of(operation, *args, **options):
    with pytest.raises(PitbookError) as raised:
        operation(*args, **options)
    for fault in raised.value.faults:
        assert fault.cause == fault.cause_in("en") != fault.cause_in("de")
    return raised.value.faults


def test_a_sheet_that_is_handed_in_again_as_bytes_is_in_force_again(club, campaign):
    first = ("ford.txt", orders("Ford", "KONTAKTE: first").encode())
    second = ("ford.txt", orders("Ford", "KONTAKTE: second").encode())
    reports = [campaign.submit(sheet).data for sheet in (first, second, first)]
    hashes = [report["receipts"][0]["hash"] for report in reports]
    assert hashes[0] == hashes[2] != hashes[1]
    gazette = club.play()
    assert hashes[0] in gazette and hashes[1] not in gazette


@pytest.mark.parametrize("operation", ["submit", "check"])
def test_a_refused_file_has_its_place_and_its_cause_apart(campaign, operation):
    [row] = getattr(campaign, operation)(NO_TEAM).data["refused"]
    assert (row["file"], row["line"], row["reason"]) == ("nobody.txt", 1, "unknown_team")
    assert row["cause"].startswith("there is no team Nobody.")
    assert row["message"] == f"nobody.txt, line 1: {row['cause']}"


def test_practice_has_the_faults_of_all_its_files(campaign):
    void = ("void.txt", entry("Ford", driver="Nobody").encode())
    no_entry = ("lotus.txt", orders("Lotus").encode())
    faults = faults_of(campaign.practice, NO_TEAM, void, rivals=[no_entry])
    assert [fault.file for fault in faults] == ["nobody.txt", "void.txt", "lotus.txt"]
    assert faults[0].line == 1 and faults[1].line and faults[2].line is None
    assert "Nobody" in faults[1].cause


def test_an_amendment_has_the_faults_of_all_its_files(club, campaign):
    club.play(entry("Ford"))
    later = ("later.txt", orders("Lotus", "RENNEN: 1/3").encode())
    unknown_team, other_round = faults_of(campaign.amend, "1/1", NO_TEAM, later, reason="a slip")
    assert (unknown_team.file, unknown_team.line) == ("nobody.txt", 1)
    assert (other_round.file, other_round.cause) == (
        "later.txt",
        "this sheet is for round 1/3, not 1/1.",
    )


def test_a_mail_that_cannot_be_taken_has_its_fault(campaign):
    campaign.submit(("mail.eml", mail(orders("Ford", "RENNEN: Monza")).as_bytes()))
    [row] = campaign.inbox().data
    options = {"take": True, "reason": "he has asked"}
    [bad_round] = faults_of(campaign.inbox, row["id"], **options)
    assert bad_round.line == 3 and "Monza" in bad_round.cause
    [no_sheet] = faults_of(campaign.inbox, row["id"], sheet=("copy.txt", b"Hello"), **options)
    assert no_sheet.file == "copy.txt" and "no sheet" in no_sheet.cause


def test_an_empty_letter_has_its_fault(campaign):
    [fault] = faults_of(campaign.write, ("letter.txt", b"\n"), subject="News")
    assert (fault.file, fault.line, fault.cause) == ("letter.txt", None, "it has no text.")


def test_a_checked_addendum_is_not_said_to_count_as_an_order_sheet(campaign):
    addendum = ("more.txt", b"NACHTRAG\nRENNSTALL: Ford\nRENNEN: 1/1\nKONTAKTE: more")
    [checked] = campaign.check(addendum).data["receipts"][0]["notes"]
    [submitted] = campaign.submit(addendum).data["receipts"][0]["notes"]
    assert "is checked by itself" in checked and "counts as one" in submitted


def test_a_mail_that_is_older_than_what_stands_is_told_so_once(campaign):
    later = mail(orders("Ford", "KONTAKTE: later"), hours=2)
    earlier = mail(orders("Ford", "KONTAKTE: earlier"), hours=1)
    campaign.submit(("later.eml", later.as_bytes()))
    report = campaign.submit(("earlier.eml", earlier.as_bytes()))
    assert report.text.count("Something later is already on file") == 1
    assert "KONTAKTE: later" in report.text
