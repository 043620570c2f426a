"""No report on a mail shows its password, however that is written."""

import pytest

from ledger import Campaign
from tests.club import orders, race, racer
from tests.mails import mail

WAYS_TO_WRITE_IT = [
    "KENNWORT: swordfish",
    "> KENNWORT: swordfish",
    ">>KENNWORT: swordfish",
    "KENWORT: swordfish",
    "Kennwrot swordfish",
    "> Pasword = swordfish",
    "KENN WORT: swordfish",
    "KENNWORT-swordfish",
    "(Kennwort: swordfish)",
    "KENNWORT:\nswordfish",
    "> KENNWORT:\n>\n> swordfish",
    "KENNWORT: big R: swordfish",
    "KENNWORT: swordfish\n\nGruß\nErika\nPS: Is Swordfish long enough, or should I change it?",
]


@pytest.fixture
def campaign(pitbook):
    return Campaign(pitbook.init(race() + racer("Ford", address="erika@example.org")).folder)


@pytest.mark.parametrize("lines", WAYS_TO_WRITE_IT)
def test_a_password_is_hidden_in_the_inbox_and_the_status(campaign, lines):
    campaign.submit(("ford.eml", mail(orders("Ford", "BAU: W 600.000", lines)).as_bytes()))
    [row] = campaign.inbox().data
    shown = campaign.inbox(row["id"])
    for report in (shown, campaign.inbox(), campaign.status()):
        assert "swordfish" not in f"{report.text}{report.json()}".lower()
    assert "BAU: W 600.000" in shown.data["text"]
    assert shown.data["text"].count("\n") == 3 + lines.count("\n")


@pytest.mark.parametrize(
    "lines",
    [
        *WAYS_TO_WRITE_IT,
        "BAU: W 600.000 KENWORT: swordfish",
        "RENNEN: 1 KENWORT: swordfish",
        "KENNWORT: swordfish\nswordfish 12",
        "KENWORT:\nswordfish",
        "Kennwort\nswordfish",
    ],
)
def test_a_password_is_hidden_where_its_line_is_rejected(campaign, lines):
    campaign.submit(("ford.eml", mail(orders("Ford", lines, "KONTAKTE: Hello")).as_bytes()))
    [row] = campaign.inbox().data
    for report in (campaign.inbox(row["id"]), campaign.receipts()):
        assert "swordfish" not in f"{report.text}{report.json()}".lower()


def test_a_password_is_hidden_in_the_subject_too(campaign):
    message = mail(orders("Ford", "KENNWORT: swordfish"))
    message.replace_header("Subject", "Ford, swordfish")
    campaign.submit(("ford.eml", message.as_bytes()))
    assert campaign.inbox().data[0]["subject"] == "Ford, ***"


def test_a_blank_line_for_the_password_hides_no_order(campaign):
    sheet = orders("Ford", "KENNWORT:", "BAU: W 600.000", "KONTAKTE: Antwort: ja")
    campaign.submit(("ford.eml", mail(sheet).as_bytes()))
    [row] = campaign.inbox().data
    assert campaign.inbox(row["id"]).data["text"] == sheet.strip()


@pytest.mark.parametrize("order", ["BAU: W 600.000", "VERTRAG: Jones", "RENNEN: 1"])
def test_no_receipt_quotes_a_password_that_has_run_into_an_order(campaign, order):
    sheet = orders("Ford", f"{order} KENWORT: swordfish")
    receipt = campaign.submit(("ford.eml", mail(sheet).as_bytes()))
    for report in (receipt, campaign.status(), campaign.drafts()):
        assert "swordfish" not in f"{report.text}{report.json()}"
