import pytest

from ledger import Campaign
from tests.club import KIT, driver, entry, orders, race, racer, team


def explained_in_one_line(pitbook, *arguments):
    return " ".join(pitbook("explain", *arguments).split())


def assert_in_order(text, *pieces):
    position = 0
    for piece in pieces:
        assert piece in text[position:], piece
        position = text.index(piece, position)


def test_prosts_race_goes_from_his_sheet_to_his_points(rulebook):
    assert_in_order(
        explained_in_one_line(rulebook, "2/3", "--driver", "prost"),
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
    assert_in_order(
        explained_in_one_line(rulebook, "2/3", "--event", seq, "--lang", "de"),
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
        assert_in_order(
            explained_in_one_line(pitbook, "1/1", *question),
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
    assert_in_order(
        explained_in_one_line(pitbook, "1/1", "--team", "A"),
        "> GESCHAEFT: A an S",
        "published: S an alle",
        "T33 A misses out",
        "B at DM 600,000",
    )
    [(seq,)] = pitbook.rows("SELECT seq FROM postings WHERE reason = 'penalty' AND team = 'S'")
    assert_in_order(
        explained_in_one_line(pitbook, "1/1", "--event", seq),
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
    assert_in_order(
        explained_in_one_line(three_years, "1/3", "--driver", "Alberg"),
        "> F: Alberg-F11",
        "T8 Rejected for Condor",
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


@pytest.mark.parametrize(
    ("track", "dice", "figure"),
    [
        (
            {"feature": [{"section": 1, "risk": 2, "note": "Rain"}]},
            "",
            "(Rain), so the risk number is 2 + 2 = 4",
        ),
        (
            {"feature": [{"section": 1, "overtaking": [70]}]},
            "",
            "own overtaking costs, one for each car that can be passed: 70",
        ),
        ({"overtaking": [80, 90]}, "", "can be passed in a section: 80, 90"),
        ({}, "section/1/risk/A: 0 9", "costs 20 % of his 60 points"),
        ({"grid": 1}, "", "Position 1 went to B, with 20"),
        ({"place_money": [1000], "overtaking": []}, "", "Place money ends with place 1"),
        (
            {"bonus": [{"kind": "PR", "money": [1000]}], "overtaking": []},
            "",
            "He gained 10 in section 1",
        ),
    ],
)
def test_a_race_is_explained_with_every_figure_that_decided_it(pitbook, track, dice, figure):
    pitbook.init(racer("A") + racer("B") + race(**track))
    pitbook("submit", pitbook.file("sheets.txt", entry("A", [10, 60]) + entry("B", [20, 10])))
    stages = ["qualifying/engine", "qualifying/risk", "start/engine", "section/1/risk"]
    calm = [
        f"{stage}/{car}: 9"
        for car in "BA"
        for stage in stages[: 2 if car == "A" and "grid" in track else 4]
    ]
    pitbook(
        "resolve",
        "1/1",
        "--dice",
        pitbook.file("dice.txt", "\n".join([*calm[:-1], dice or calm[-1]])),
    )
    assert figure in " ".join(pitbook("explain", "--driver", "A").split())


def test_so_are_the_workshop_the_bank_and_the_years_end(pitbook):
    pitbook.init(
        'round = "1/6"\n' + team("A", -800_000, makes="R") + driver("B", team="A", points=15)
    )
    pitbook.play(orders("A", "BAU: R 20.000", "ENTWICKLUNG: R 9.000.000"))
    told = " ".join(
        (pitbook("explain", "--team", "A") + pitbook("explain", "--driver", "B")).split()
    )
    for figure in (
        "Each costs DM 20,000",
        "each later roll DM 100,000",
        "A digit that reaches 5",
        "A had DM 740,000, and a credit limit of DM 1,000,000",
        "whole multiple of DM 1,000",
        "1 for every 10 points",
    ):
        assert figure in told


def test_a_lot_says_what_it_is_for_and_keeps_its_rolls_apart(pitbook):
    pitbook.init(team("A") + team("B") + driver("C"))
    bids = (orders(name, "VERTRAG: C JAHR: 1 DM 50.000") for name in "AB")
    pitbook("submit", pitbook.file("bids.txt", "".join(bids)))
    dice = pitbook.file("dice.txt", "lot/contract/C/1/A: 1 7\nlot/contract/C/1/B: 1 3")
    pitbook("resolve", "1/1", "--dice", dice)
    told = " ".join(pitbook("explain", "--driver", "C").split())
    assert (
        "by lot, for the contract of C in year 1" in told and "A (1 then 7), B (1 then 3)" in told
    )
