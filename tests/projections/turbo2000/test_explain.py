import pytest

from ledger import Campaign
from tests.club import KIT, driver, entry, orders, racer, team


def said(pitbook, *arguments):
    return " ".join(pitbook("explain", *arguments).split())


def in_order(text, *pieces):
    position = 0
    for piece in pieces:
        assert piece in text[position:], piece
        position = text.index(piece, position)


def test_prosts_race_goes_from_his_sheet_to_his_points(rulebook):
    in_order(
        said(rulebook, "2/3", "--driver", "prost"),
        "Prost finishes in place 2",
        "> F: Prost-F9 +e 4",
        "7 x (10 + 1) x 10 x (9 + 4) / 100, rounded down, is 100",
        "divided by 7 and rounded down, plus daring 4, is 5",
        "grid position 2 with 28",
        "Rolls 4, 3, 0, 9",
        "T12 Prost has 3 dice below risk number 5, which means Dreher",
        "Surer overtakes Prost",
        "closes up for 44 points and overtakes Laffite",
        "cannot pass Jones at distance 44: that costs 4, and he has 3 left",
        "T19 Prost scores 6",
    )


def test_why_did_my_car_retire(rulebook):
    [(seq,)] = rulebook.rows("SELECT seq FROM events WHERE type = 'car.retired'")
    in_order(
        said(rulebook, "2/3", "--event", seq, "--lang", "de"),
        "> M: Proto-M2 +d 3",
        "Würfelt 0, 6",
        "er fällt auf 1",
        "Würfelt 0, 2, 6",
        f"{seq} T15 Surer fällt in Abschnitt 2 aus",
    )


def test_why_did_i_lose_that_driver(pitbook):
    pitbook.init(team("A") + team("B") + driver("Graham Hill"))
    pitbook.play(*(orders(name, "VERTRAG: Hill JAHR: 1 DM 45.000") for name in "AB"))
    [(loser,)] = pitbook.rows("SELECT team FROM bids WHERE outcome = 'lost'")
    for question in (["--team", loser], ["--driver", "Hill"]):
        in_order(
            said(pitbook, "1/1", *question),
            "> VERTRAG: Hill",
            "A tie goes by lot",
            "does not beat",
            "Graham Hill signs",
        )


def test_why_did_i_lose_that_deal_and_why_this_penalty(pitbook):
    pitbook.init(
        racer("S", deals=["S an alle: Biete 1 Turbo-W10 ab 500.000"]) + team("A") + team("B")
    )
    prices = {"A": "500.000", "B": "600.000"}
    pitbook.play(
        entry("S"), *(orders(n, f"GESCHAEFT: {n} an S: Kaufe 1 zu {p}") for n, p in prices.items())
    )
    in_order(
        said(pitbook, "1/1", "--team", "A"),
        "> GESCHAEFT: A an S",
        "published: S an alle",
        "T33 A misses out",
        "B at DM 600,000",
    )
    [(seq,)] = pitbook.rows("SELECT seq FROM postings WHERE reason = 'penalty' AND team = 'S'")
    in_order(
        said(pitbook, "1/1", "--event", seq),
        f"wears one {KIT[0]} of S down",
        "> GESCHAEFT: B an S",
        "listed these chassis for S: Turbo-W10",
        "T34 S cannot deliver",
        "DM 300,000, penalty (Turbo-W10): from S to B",
    )


def test_where_did_my_money_go(three_years):
    explained = three_years.json("explain", "2/6", "--team", "Adler")
    balances = three_years.rows(
        "SELECT balance FROM balances WHERE team = 'Adler' AND round_no IN (11, 12) ORDER BY round"
    )
    assert [line.split()[-1] for line in (explained["summary"][0], explained["summary"][-1])] == [
        f"{n:,}" for (n,) in balances
    ]
    payments = three_years.rows("SELECT seq FROM postings WHERE team = 'Adler' AND round = '2/6'")
    assert {seq for (seq,) in payments} <= {step["seq"] for step in explained["steps"]}


def test_a_rejected_entry_is_explained_by_its_driver(three_years):
    in_order(
        said(three_years, "1/3", "--driver", "Alberg"), "> F: Alberg-F11", "T8 Rejected for Condor"
    )


@pytest.mark.parametrize("label", ["start", "2/6"])
def test_every_event_can_be_explained(three_years, label):
    campaign = Campaign(three_years.folder)
    one_of_each = {event["type"]: event["seq"] for event in campaign.events(label)}
    for sort, seq in one_of_each.items():
        steps = campaign.explain(label, event=seq, lang="de").data["steps"]
        assert (
            seq in {item["seq"] for step in steps for item in (step, *step["dice"])}
            or sort == "die.rolled"
        )


def test_wrong_questions(three_years):
    assert "Event 1 is in round start" in three_years.refuses("explain", "1/2", "--event", "1")
    assert "Did you mean Aldini?" in three_years.refuses("explain", "1/2", "--driver", "Aldiny")
    assert three_years.run("explain", "1/2").exit_code == 2
