"""The waiting sheets and the inbox as data, for a program that offers what can be done."""

import pytest

from ledger import Campaign, PitbookError
from tests.club import entry, joining, orders, race, racer
from tests.mails import mail, with_html_twin


@pytest.fixture
def campaign(pitbook):
    setup = race() + racer("Ford", address="erika@example.org") + racer("Lotus")
    return Campaign(pitbook.init(setup).folder)


def submit(campaign, text, name="sheet.txt"):
    return campaign.submit((name, text.encode()))


def faulty_lines(campaign):
    [receipt] = campaign.receipts("Ford").data
    lines = []
    for sheet in receipt["sheets"]:
        lines += [line | {"sheet": sheet["id"]} for line in sheet["lines"] if line["faults"]]
    return lines


@pytest.mark.parametrize(
    ("sheet", "suggestion"),
    [
        (orders("Ford", "ENTWIKLUNG: R 1.000.000"), "ENTWICKLUNG: R 1.000.000"),
        (orders("Ford", "ENTWICKLUNG R 1.000.000"), "ENTWICKLUNG: R 1.000.000"),
        (entry("Ford", [50], extra=["RENABSCHNITT 1: 50"]), "RENNABSCHNITT 1: 50"),
        (entry("Ford", [50, 50], driver="Forrd"), "F: Ford +e 1"),
        (entry("Ford", [50, 50], ["Turbo-W10", "Trubo-M10", "Turbo-R10"]), "M: Turbo-M10 +d 1"),
    ],
)
def test_a_suggestion_mends_its_line(campaign, sheet, suggestion):
    submit(campaign, sheet)
    [line] = faulty_lines(campaign)
    assert line["faults"][0]["suggestion"] == suggestion
    campaign.interpret("Ford", line["line"], suggestion, reason="a typo", sheet=line["sheet"])
    assert faulty_lines(campaign) == []


def test_a_line_is_corrected_on_the_sheet_that_is_named(campaign):
    submit(campaign, orders("Ford", "BAU: W 1.000.00"))
    submit(campaign, "NACHTRAG\nRENNSTALL: Ford\nBAU: W 1.000.00\n")
    first, second = faulty_lines(campaign)
    campaign.interpret("Ford", 3, "KONTAKTE: Hello", reason="a slip", sheet=second["sheet"])
    assert [line["sheet"] for line in faulty_lines(campaign)] == [first["sheet"]]
    with pytest.raises(PitbookError, match="No such sheet"):
        campaign.interpret("Ford", 3, "KONTAKTE: Hello", reason="a slip", sheet="other")


def test_a_misspelt_password_is_neither_shown_nor_put_on_the_record(campaign):
    submit(campaign, orders("Ford", "KENWORT: swordfish", "KONTAKTE: Hello"))
    [line] = faulty_lines(campaign)
    assert line["is_password"]
    assert "swordfish" not in campaign.receipts().json() + campaign.receipts().text
    with pytest.raises(PitbookError, match="seems to give a password"):
        campaign.interpret("Ford", 3, "KONTAKTE: Hi", reason="a slip")


def test_receipts_list_every_round_and_mark_the_last_submission(campaign):
    submit(campaign, orders("Ford", "RENNEN: 1/2"), "later.txt")
    submit(campaign, orders("Ford"), "first.txt")
    submit(campaign, entry("Ford", [50, 50]), "second.txt")
    submit(campaign, joining("March"))
    rows = campaign.receipts(lang="de").data
    assert [(row["team"], row["round"], row["new"]) for row in rows] == [
        ("Ford", "1/1", False),
        ("March", "1/1", True),
        ("Ford", "1/2", False),
    ]
    ford, march, _ = (row["submissions"] for row in rows)
    assert [(taken["files"], taken["is_last"]) for taken in ford] == [
        (["first.txt"], False),
        (["second.txt"], True),
    ]
    assert (ford[0]["team_depends_on_it"], march[0]["team_depends_on_it"]) == (False, True)
    assert campaign.receipts("Lotus").data == []


@pytest.mark.parametrize(
    ("body", "codes"),
    [
        (orders("Ford"), ["undo"]),
        (orders("Ford", "RENNEN: first"), ["take_for", "dismiss"]),
        (orders("Frod"), ["take_copy", "dismiss"]),
        ("Please call me.", ["take_copy", "dismiss"]),
    ],
)
def test_a_mail_has_only_the_choices_that_are_possible(campaign, body, codes):
    campaign.submit(("ford.eml", mail(body).as_bytes()))
    assert list(campaign.inbox().data[0]["choices"]) == codes


def test_a_refused_files_cause_comes_in_both_languages(campaign):
    [refused] = submit(campaign, "Hello").data["refused"]
    assert refused["cause_in"]["en"] == refused["cause"]
    assert refused["cause_in"]["de"].startswith("Kein Blatt gefunden")


def test_password_spans_cover_a_password_wherever_it_stands():
    text = "KENNWORT: two words\nBAU: W 600.000\nMine is Two Words."
    assert [text[start:end] for start, end in Campaign.password_spans(text)] == [
        "two words",
        "Two Words",
    ]


def test_a_mail_is_shown_in_the_version_that_was_read(campaign):
    message = with_html_twin(orders("Ford", "BAU: W 600.000"), plain="This mail needs HTML.")
    campaign.submit(("ford.eml", message.as_bytes()))
    shown = campaign.inbox(campaign.inbox().data[0]["id"]).data
    [order] = shown["understood"][0]["lines"]
    assert shown["lines"][order["line"] - 1]["text"].split() == ["BAU:", "W", "600.000"]


@pytest.mark.parametrize(
    ("body", "codes"),
    [(orders("Ford", "RENNEN: first"), ["take_for"]), (orders("Frod"), ["take_copy"])],
)
def test_a_dismissed_mail_has_the_ways_to_take_it_that_it_had(campaign, body, codes):
    campaign.submit(("ford.eml", mail(body).as_bytes()))
    [row] = campaign.inbox().data
    campaign.inbox(row["id"], dismiss=True)
    assert list(campaign.inbox(row["id"]).data["choices"]) == codes
    assert campaign.inbox().data[0]["choices"] == {}
