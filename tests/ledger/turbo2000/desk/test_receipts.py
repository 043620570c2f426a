"""What `check` and a receipt tell a player, and `interpret`."""

import json
import shutil

import pytest

from projections.core.wording import catalogue
from projections.turbo2000.wording import TurboWording
from tests.club import KIT, driver, entry, joining, orders, race, racer, team
from tests.command_line import Pitbook

DEALS = ["ATS an alle: Biete 2 Ferrari-M10 ab 250.000", "ATS an alle: Suche 2 W9 bis 500.000"]
SETUP = (
    racer("Ford", [*KIT, "Ferrari-M10", "X-W1"], makes="W")
    + team("ATS", deals=DEALS)
    + driver("Juan Manuel Fangio")
    + race()
)
FULL = [21, 100]


@pytest.fixture
def desk(pitbook):
    return pitbook.init(SETUP)


def check(desk, text):
    [receipt] = json.loads(
        desk.run("check", desk.file("sheet.txt", text), "--format", "json").stdout
    )["receipts"]
    return receipt


def reasons(desk, text):
    return [
        (fault["line"], fault["severity"], fault["reason"]) for fault in check(desk, text)["faults"]
    ]


def test_all_faults_come_at_once_with_line_rule_and_cure(desk):
    sheet = orders(
        "Ford",
        "BAU: W 1.200.00",
        "GESCHEFT: x",
        "VERTRAG: Fangoi JAHR: 1 DM 40.000",
        "GESCHAEFT: Ford an AST: Biete 1 X-W1 ab 1.000",
    )
    sheet += entry("Ford", parts=["Turbo-W10", "Ferari-M10", "Turbo-R10"])
    faults = check(desk, sheet)["faults"]
    assert [(fault["line"], fault["rule"]) for fault in faults] == [
        (3, "T4"),
        (4, "T3"),
        (5, "T36"),
        (6, "T30"),
        (10, "T8"),
    ]
    assert [fault["text"] for fault in faults] == [
        sheet.split("\n")[fault["line"] - 1] for fault in faults
    ]
    hints = (
        "1,2 Mio",
        "Is GESCHAEFT: meant?",
        "Did you mean Juan Manuel Fangio?",
        "lists all teams",
        "Did you mean Ferrari-M10?",
    )
    for fault, hint in zip(faults, hints, strict=True):
        assert hint in f"{fault['message']} {fault['advice']}"


def test_every_fault_that_a_player_can_mend_says_how():
    notices = {
        "wrong_rating",
        "wrong_performance",
        "no_such_section",
        "rest_not_charged",
        "cut_by_limit",
        "first_payment_only",
        "unknown_maker",
    }
    masters = {"driver_name_taken", "too_few_parts", "too_many_sections", "rules_clash"}
    masters |= {"too_few_points", "no_contract", "championships_closed"}
    notices |= {"refitted_entry", "refitted_scrap", "refitted_answer"}
    faults, fixes = (
        {key.partition(".")[2] for key in catalogue(TurboWording.folders, area)}
        for area in ("fault", "fix")
    )
    assert faults - fixes == notices | masters


def test_a_receipt_is_in_the_campaigns_language(pitbook):
    pitbook.init('lang = "de"\n' + SETUP)
    said = pitbook.refuses("check", pitbook.file("sheet.txt", orders("Ford", "BAU: W 2")))
    assert "sheet.txt, Zeile 3: ABGELEHNT (T4). > BAU: W 2 2 sieht nach einer Anzahl aus" in said


@pytest.mark.parametrize(
    ("sheet", "expected"),
    [
        (
            orders("Ford", "GESCHAEFT: Ford an alle: Biete 1 Turbo-M10 ab 1.000")
            + entry("Ford", FULL),
            [(3, "warning", "dealt_part_is_raced")],
        ),
        (
            orders("Ford", "GESCHAEFT: Ford an alle: Biete 1 Ferrari-M10 ab 1.000")
            + entry("Ford", FULL),
            [],
        ),
        (
            orders("Ford", "GESCHAEFT: Ford an ATS: Verkaufe 1 Turbo-W10 zu 1.000")
            + entry("Ford", FULL),
            [(3, "warning", "dealt_part_is_raced"), (3, "warning", "cannot_deliver")],
        ),
        (
            orders(
                "Ford", "BAU: W 600.000", "GESCHAEFT: Ford an ATS: Verkaufe 1 Ford-W10 zu 1.000"
            ),
            [],
        ),
        (
            entry("Ford", [], ["X-W1", "Turbo-M10", "Turbo-R10"]),
            [(1, "warning", "points_unspent"), (1, "warning", "certain_crash")],
        ),
        (orders("Ford", "BAU: W 3.600.000"), [(3, "notice", "cut_by_credit")]),
        (
            orders("Ford", "BAU: W 3.000.000", "GESCHAEFT: Ford an ATS: Kaufe 1 zu 250.000"),
            [(4, "notice", "cut_by_credit")],
        ),
        (orders("Ford", "Gruß, Erika", "BAU: W 600.000"), [(4, "warning", "order_after_closing")]),
        (orders("ATS"), [(0, "warning", "open_offer"), (0, "warning", "open_request")]),
    ],
)
def test_the_classic_blunders(desk, sheet, expected):
    assert reasons(desk, sheet) == expected


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("an alle: Biete 1 Turbo-M10 ab 0", "selling_for_nothing"),
        ("an ATS: Verkaufe 1 Turbo-W10 zu 0", "selling_for_nothing"),
        ("an alle: Suche 1 R10 bis 0", "buying_for_nothing"),
        ("an ATS: Kaufe 1 zu 0", "buying_for_nothing"),
    ],
)
def test_a_price_of_0_gets_a_warning(pitbook, line, reason):
    pitbook.init(SETUP.replace("ab 250.000", "ab 0"))
    assert reasons(pitbook, orders("Ford", f"GESCHAEFT: Ford {line}")) == [(3, "warning", reason)]


def bid(name, year, salary):
    return f"VERTRAG: {name} JAHR: {year} DM {salary}"


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ([bid("Prost", 2, 89_000)], [(3, "bid_too_low")]),
        ([bid("Prost", 2, 90_000)], [(3, "bid_too_low")]),
        ([bid("Prost", 2, 91_000)], []),
        ([bid("Prost", 1, 40_000)], []),
        # Cash, credit and sponsors, less the salary of Ford's driver, come to 3,060,000.
        ([bid("Fangio", 1, 3_060_000)], []),
        ([bid("Fangio", 1, 3_061_000)], [(3, "salary_beyond_credit")]),
        ([bid("Fangio", 2, 3_000_000), "BAU: W 600.000"], [(3, "salary_beyond_credit")]),
        (
            [bid("Fangio", 1, 2_000_000), bid("Prost", 1, 2_000_000)],
            [(4, "salaries_beyond_credit")],
        ),
        ([bid("Fangio", 1, 2_000_000), bid("Fangio", 1, 2_100_000)], []),
    ],
)
def test_bids_that_must_lose_or_cannot_be_paid(pitbook, lines, expected):
    pitbook.init(SETUP + driver("Prost", bid={"team": "ATS", "salary": 90_000}))
    warnings = [(line, "warning", reason) for line, reason in expected]
    assert reasons(pitbook, orders("Ford", *lines)) == warnings


def test_a_newcomer_is_warned_too_and_his_sheet_is_taken(desk):
    offer = "GESCHAEFT: Lotus an alle: Biete 1 Turbo-M10 ab 0"
    sheet = desk.file("new.txt", joining("Lotus", bid("Fangio", 1, 4_000_000), offer))
    said = " ".join(desk("submit", sheet).split())
    assert "your cash and credit come to only DM 3,100,000" in said
    assert "you may give Turbo-M10 away" in said


def test_a_chassis_that_the_start_will_destroy(pitbook):
    parts = ["X-W1", "X-M3", "X-R3"]
    pitbook.init(racer("A", parts, 3) + race())
    assert reasons(pitbook, entry("A", [], parts)) == [(1, "warning", "start_destroys_chassis")]


def test_a_team_that_cannot_join_is_not_welcomed(desk):
    assert "joins with this sheet" in check(desk, joining("Lotus"))["notes"][0]
    refused = check(desk, joining("Red Bull", "RENNEN: 1/1"))
    assert (refused["notes"], refused["cash_left"]) == ([], None)


def test_a_receipt_reveals_nothing_of_other_sheets_or_of_the_dice(desk, tmp_path):
    mine = orders(
        "Ford",
        "GESCHAEFT: Ford an ATS: Kaufe 2 zu 250.000",
        "VERTRAG: Fangio JAHR: 1 DM 40.000",
        "ENTWICKLUNG: W 900.000",
    )
    sheet = desk.file("mine.txt", mine + entry("Ford", [1, 5], d=9, e=7))
    other = Pitbook(tmp_path / "other")
    shutil.copytree(desk.folder / "log", other.folder / "log")
    other("reseed", "--reason", "other dice")
    other(
        "submit",
        other.file(
            "rival.txt",
            joining(
                "Lotus",
                "GESCHAEFT: Lotus an ATS: Kaufe 2 zu 900.000",
                "VERTRAG: Fangio JAHR: 1 DM 90.000",
            ),
        ),
    )
    assert other("submit", sheet) == desk("submit", sheet)


@pytest.mark.parametrize(
    ("wrong", "line", "meant"),
    [
        ("BAU: W 600.00", 3, "BAU: W 600.000"),
        ("BAU: W 600.00", 3, "W 600.000"),
        ("BUA W 600.000", 3, "BAU: W 600.000"),
        ("M: Trubo-M10 +d 1", 8, "M: Turbo-M10 +d 1"),
        ("M: Turbo-M10", 8, "Turbo-M10 +d 1"),
        ("Qali: 21", 11, "QUALIFIKATION: 21"),
        ("RENNABSCHNITT 1: 1OO", 12, "RENNABSCHNITT 1: 100"),
    ],
)
def test_interpret_gives_the_sheet_that_was_meant_and_publishes_both_versions(
    desk, wrong, line, meant
):
    right = orders("Ford", "BAU: W 600.000", "KONTAKTE: hi") + entry("Ford", FULL)
    lines = right.split("\n")
    sent = desk.file("sent.txt", "\n".join([*lines[: line - 1], wrong, *lines[line:]]))
    desk("submit", sent)
    receipt = desk.json("interpret", "ford", line, meant, "--reason", "a plain typo")
    assert (receipt["hash"], receipt["faults"]) == (check(desk, right)["hash"], [])
    news = f'Ford, line {line}: "{wrong}" was read as "{lines[line - 1]}". Reason: a plain typo'
    assert news in " ".join(desk.play().split())
    desk("amend", "1/1", desk.file("ats.txt", orders("ATS")), "--reason", "lost mail", "--yes")
    for report in (desk("gazette"), desk("verify", "--sheet", sent)):
        assert news in " ".join(report.split())


def test_a_new_sheet_replaces_an_interpretation_too(desk):
    desk("submit", desk.file("a.txt", orders("Ford", "BAU: W 6")))
    desk("interpret", "Ford", 3, "W 600.000", "--reason", "typo")
    assert "was read as" not in desk.play(orders("Ford"))


@pytest.mark.parametrize(
    ("line", "meant", "message"),
    [
        (9, "BAU: W 600.000", "The team's lines are: 3"),
        (3, "BAU: W viel", "is not a clear amount"),
        (3, "RENNSTALL: ATS", "Give one whole order"),
        (3, "BAU:", "cannot strike a line out"),
    ],
)
def test_what_interpret_refuses(desk, line, meant, message):
    desk("submit", desk.file("a.txt", orders("Ford", "BAU: W 6")))
    assert message in desk.refuses("interpret", "Ford", line, meant, "--reason", "typo")
    assert "was read as" not in desk.play()
