"""T29 to T35: deals."""

import pytest

from events.turbo2000.deals import ContactPublished, DealPosted, DealStruck, PartsDelivered
from tests.club import Club, orders, team


def market(*posted, stock=("9 S-R10",), others=()):
    """S has published these lines, and A, B and C may answer."""
    poster = team("S", stock=stock, deals=[f"S an {line}" for line in posted])
    return Club(poster, *(others or (team(name, stock=[f"9 {name}-R10"]) for name in "ABC")))


def deals(name, *lines):
    return orders(name, *(f"GESCHAEFT: {name} an {line}" for line in lines))


def struck(played):
    return [(deal.seller, deal.buyer, deal.quantity, deal.price) for deal in played.all(DealStruck)]


def delivered(played):
    return [(deal.buyer, deal.part, deal.quantity) for deal in played.all(PartsDelivered)]


def test_t29_the_four_forms():
    club = market()
    club.play(
        deals(
            "S",
            "alle: Biete 2 S-R10 ab 8.000",
            "A: Suche 3 R10 bis 4.000",
            "B: Suche 1 B-R10 bis 4.000",
        )
    )
    played = club.play(
        deals("A", "S: Kaufe 1 (S-R10) zu 9.000", "S: Verkaufe 3 A-R10 zu 3.000"),
        deals("B", "S: Kaufe 1 zu 8.000", "S: Verkaufe 1 B-R10 zu 4.000"),
    )
    assert struck(played) == [
        ("S", "A", 1, 9000),
        ("S", "B", 1, 8000),
        ("A", "S", 3, 3000),
        ("B", "S", 1, 4000),
    ]
    assert played.paid("deal") == {"S": 4000, "A": 0, "B": -4000}


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("A an S: Verkaufe 1 R19 zu 1.000", "maker_missing"),
        ("A an S: Biete 1 R19 ab 1.000", "maker_missing"),
        ("A an S: Biete 1 A-R10 bis 1.000", "bad_deal"),
        ("A an S: Tausche 1 A-R10 gegen 1 S-R10", "bad_deal"),
        ("A an S: Biete 0 A-R10 ab 1.000", "bad_quantity"),
        ("A an S: Biete 1000 A-R10 ab 1.000", "bad_quantity"),
        ("A an alle: Kaufe 1 zu 1.000", "answer_to_all"),
        ("B an S: Kaufe 1 zu 1.000", "wrong_sender"),
    ],
)
def test_t29_anything_else_is_rejected(line, reason):
    played = market("alle: Biete 1 S-R10 ab 1.000").play(orders("A", f"GESCHAEFT: {line}"))
    assert played.rejected == [("A", "T29", reason)]


def test_t30_a_line_can_be_answered_in_the_next_round_only():
    club, answer = market(), deals("A", "S: Kaufe 1 zu 1.000")
    same_round = club.play(deals("S", "alle: Biete 5 S-R10 ab 1.000"), answer)
    assert [
        len(struck(played)) for played in (same_round, club.play(answer), club.play(answer))
    ] == [0, 1, 0]


def test_t30_a_team_may_offer_what_it_does_not_hold():
    assert (
        market().play(deals("A", "alle: Biete 2 A-W14 ab 1.000")).first(DealPosted).goods == "A-W14"
    )


def test_t30_requests_must_fit_the_credit_once_the_deals_are_settled():
    club = market("alle: Biete 1 S-R10 ab 100.000", others=[team("A", cash=0)])
    requests = [
        "alle: Suche 1 W10 bis 600.000",
        "alle: Suche 1 W10 bis 401.000",
        "alle: Suche 2 M10 bis 200.000",
    ]
    played = club.play(deals("A", *requests, "S: Kaufe 1 zu 100.000"))
    assert [(deal.number, deal.price) for deal in played.all(DealPosted)] == [
        (1, 600_000),
        (2, 200_000),
    ]
    assert played.rejected == [("A", "T30", "request_beyond_credit")]


@pytest.mark.parametrize(("to", "reason"), [("a", "deal_with_oneself"), ("Nobody", "unknown_team")])
def test_t30_a_line_to_oneself_or_to_nobody(to, reason):
    assert market().play(deals("A", f"{to}: Biete 1 A-R10 ab 1.000")).rejected == [
        ("A", "T30", reason)
    ]


@pytest.mark.parametrize(
    ("posted", "answer", "reason"),
    [
        ("B: Biete 2 S-R10 ab 5.000", "Kaufe 1 zu 5.000", "no_open_offer"),
        ("A: Biete 2 S-R10 ab 5.000", "Kaufe 3 zu 5.000", "too_many_units"),
        ("A: Biete 2 S-R10 ab 5.000", "Kaufe 1 zu 4.000", "price_too_low"),
        ("A: Biete 2 S-R10 ab 5.000", "Kaufe 1 (S-R11) zu 5.000", "not_the_offer"),
        ("A: Biete 2 S-R10 ab 5.000", "Verkaufe 1 A-R10 zu 5.000", "no_open_request"),
        ("A: Suche 2 R10 bis 5.000", "Verkaufe 3 A-R10 zu 5.000", "too_many_units"),
        ("A: Suche 2 R10 bis 5.000", "Verkaufe 1 A-R10 zu 6.000", "price_too_high"),
        ("A: Suche 2 R10 bis 5.000", "Verkaufe 1 A-R9 zu 5.000", "not_the_request"),
        ("A: Suche 2 R10 bis 5.000", "Verkaufe 1 A-M10 zu 5.000", "not_the_request"),
        ("A: Suche 2 B-R10 bis 5.000", "Verkaufe 1 A-R10 zu 5.000", "not_the_request"),
    ],
)
def test_t31_an_answer_that_does_not_fit_is_rejected_not_cut(posted, answer, reason):
    played = market(posted).play(deals("A", f"S: {answer}"))
    assert (played.rejected, struck(played)) == ([("A", "T31", reason)], [])


def test_t31_a_sale_may_name_a_higher_rating():
    played = market("alle: Suche 1 R8 bis 5.000").play(deals("A", "S: Verkaufe 1 A-R10 zu 5.000"))
    assert delivered(played) == [("S", "A-R10", 1)]


def test_t31_an_answer_goes_to_the_first_line_that_it_satisfies():
    club = market("alle: Biete 1 S-R10 ab 9.000", "alle: Biete 1 S-R10 ab 5.000")
    answers = {"A": "9.000", "B": "10.000", "C": "5.000"}
    played = club.play(*(deals(name, f"S: Kaufe 1 zu {price}") for name, price in answers.items()))
    assert struck(played) == [("S", "B", 1, 10_000), ("S", "C", 1, 5000)]


def test_t31_a_purchase_must_name_its_part_where_different_ones_are_open_to_it():
    club = market("alle: Biete 2 S-R10 ab 1.000", "A: Biete 1 S-W10 ab 900.000")
    played = club.play(deals("A", "S: Kaufe 1 zu 1.000"), deals("B", "S: Kaufe 1 zu 1.000"))
    assert (played.rejected, struck(played)) == (
        [("A", "T31", "which_offer")],
        [("S", "B", 1, 1000)],
    )


def test_t32_purchases_are_cut_in_sheet_order_and_only_what_remains_uses_credit():
    buyer = team(
        "A",
        cash=-600_000,
        stock=["A-W10"],
        deals=["A an alle: Suche 2 M10 bis 50.000", "A an alle: Biete 1 A-W10 ab 900.000"],
    )
    club = market("alle: Biete 9 S-R10 ab 10.000", others=[buyer, team("B")])
    played = club.play(
        deals("A", "S: Kaufe 3 zu 150.000", "S: Kaufe 5 zu 30.000", "S: Kaufe 1 zu 20.000"),
        deals("B", "A: Kaufe 1 zu 900.000"),
    )
    assert struck(played)[:2] == [("S", "A", 2, 150_000), ("S", "A", 3, 30_000)]
    assert played.notices == [("A", "T32", "cut_by_credit")] * 3


def test_t33_an_offer_goes_to_the_highest_prices_and_the_last_gets_a_part():
    answers = {"A": "3 zu 6.000", "B": "3 zu 7.000", "C": "3 zu 5.000"}
    played = market("alle: Biete 4 S-R10 ab 5.000").play(
        *(deals(n, f"S: Kaufe {a}") for n, a in answers.items())
    )
    assert struck(played) == [("S", "B", 3, 7000), ("S", "A", 1, 6000)]


def test_t33_a_request_goes_to_the_lowest_prices_and_ties_by_lot():
    club = market("alle: Biete 1 S-W10 ab 1.000", "alle: Suche 3 R10 bis 9.000")
    prices = {"A": "5.000", "B": "5.000", "C": "4.000"}
    played = club.play(
        *(deals(name, f"S: Verkaufe 2 {name}-R10 zu {price}") for name, price in prices.items()),
        dice={"lot/deal/S/2/A": [1], "lot/deal/S/2/B": [2]},
    )
    assert struck(played) == [("C", "S", 2, 4000), ("B", "S", 1, 5000)]


def test_t34_nobody_passes_on_what_arrives_this_round():
    reseller = team("A", deals=["A an alle: Biete 1 S-R10 ab 9.000"])
    club = market("alle: Biete 1 S-R10 ab 1.000", others=[reseller, team("B")])
    played = club.play(deals("A", "S: Kaufe 1 zu 1.000"), deals("B", "A: Kaufe 1 zu 9.000"))
    assert (club.stock("A"), played.paid("penalty")) == ({"S-R10": 1}, {"A": -10_000, "B": 10_000})


@pytest.mark.parametrize(("kind", "penalty"), [("W", 300_000), ("M", 100_000), ("R", 10_000)])
def test_t34_penalties_and_the_buyer_pays_nothing(kind, penalty):
    played = market(f"alle: Biete 3 S-{kind}10 ab 1.000", stock=[f"S-{kind}10", f"S-{kind}9"]).play(
        deals("A", "S: Kaufe 3 zu 1.000")
    )
    assert (played.paid("deal")["A"], played.paid("penalty")["A"]) == (-1000, 2 * penalty)


def test_t34_substitutes_lowest_rating_first_then_the_agreed_maker_then_by_alphabet():
    stock = ["Z-R30", "b-R11", "C-R11", "S-R11", "Z-R10", "S-R9", "S-M10"]
    played = market("alle: Biete 5 S-R10 ab 1.000", stock=stock, others=[team("A")]).play(
        deals("A", "S: Kaufe 5 zu 2.000")
    )
    assert [part for _, part, _ in delivered(played)] == [
        "Z-R10",
        "S-R11",
        "b-R11",
        "C-R11",
        "Z-R30",
    ]
    assert played.paid("deal")["S"] == 10_000


def test_t34_exact_parts_are_served_before_any_substitute():
    club = market("alle: Biete 1 S-R10 ab 1.000", "alle: Biete 1 S-R11 ab 1.000", stock=["S-R11"])
    played = club.play(
        deals("A", "S: Kaufe 1 (S-R10) zu 9.000"), deals("B", "S: Kaufe 1 (S-R11) zu 1.000")
    )
    assert (delivered(played), played.paid("penalty")["A"]) == ([("B", "S-R11", 1)], 10_000)


def test_t34_deals_are_served_by_price_then_by_lot():
    club = market("alle: Biete 3 S-R10 ab 1.000", stock=["2 S-R10"])
    prices = {"A": "1.000", "B": "1.000", "C": "2.000"}
    dice = {
        "lot/delivery/S/A": [0],
        "lot/delivery/S/B": [7],
        "lot/deal/S/1/A": [9],
        "lot/deal/S/1/B": [0],
    }
    played = club.play(
        *(deals(n, f"S: Kaufe 1 zu {price}") for n, price in prices.items()), dice=dice
    )
    assert [buyer for buyer, _, _ in delivered(played)] == ["C", "B"]


def test_t34_one_buyers_deals_at_one_price_go_by_rating():
    club = market("alle: Biete 1 S-R10 ab 1.000", "alle: Biete 1 S-R12 ab 1.000", stock=["S-R13"])
    played = club.play(deals("A", "S: Kaufe 1 (S-R10) zu 1.000", "S: Kaufe 1 (S-R12) zu 1.000"))
    assert [delivery.instead_of for delivery in played.all(PartsDelivered)] == ["S-R12"]


@pytest.mark.parametrize(
    "text",
    ["A an alle: Biete 1 A-R10 ab 1.000", "BAU: R 20.000 ist mir zu teuer", "Wer will # 1 *sein*?"],
)
def test_t35_a_contact_is_printed_and_binds_nobody(text):
    club = Club(team("A", makes="R"))
    played = club.play(orders("A", f"KONTAKTE: {text}"))
    assert played.first(ContactPublished).message == text
    assert (club.cash("A"), club.state.teams["A"].deals, played.rejected) == (2_100_000, [], [])
