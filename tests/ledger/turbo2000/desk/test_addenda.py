"""T48, and what a receipt says of the lines that a new sheet takes away."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from events.turbo2000.orders import BuildOrder, Order
from ledger.turbo2000.audit.read_back import misquoted_orders
from tests.club import KIT, Club, driver, entry, orders, racer, team
from tests.forgery import first, replay_last
from tests.paths import CASES

OFFER = "GESCHAEFT: Ford an alle: Biete 1 Turbo-M10 ab 50.000"


def addendum(*lines, heading="NACHTRAG"):
    return orders("Ford", *lines).replace("ZUGABGABEBLATT", heading)


@pytest.fixture
def club(pitbook):
    ford = racer("Ford", KIT * 2, cash=9_000_000, makes="WM") + driver("Abt", team="Ford")
    return pitbook.init(ford + driver("Otto Frei") + driver("Spare"))


def hand_in(club, *sheets):
    """Gives the files, and the last receipt."""
    files = [club.file(f"sheet{n}.txt", sheet) for n, sheet in enumerate(sheets)]
    return files, [club.json("submit", file)["receipts"][0] for file in files][-1]


def standing(receipt):
    return [text for item in receipt["understood"] for text in item["text"]]


def audit(club, *files):
    return club.run("verify", *(word for file in files for word in ("--sheet", file)))


def test_t48_the_case_builds_and_develops(pitbook):
    pitbook.init((CASES / "mail" / "setup.toml").read_text(encoding="utf-8"))
    pitbook("submit", CASES / "mail-as-written/addendum.eml", CASES / "mail/first.eml")
    assert "building -600,000, development -300,000" in " ".join(pitbook.play().split())


@pytest.mark.parametrize(
    ("earlier", "added", "stands"),
    [
        (["BAU: W 600.000"], [OFFER], ["BAU: W 600.000", OFFER]),
        (["BAU: W 600.000 M 200.000"], ["BAU: W 0"], ["BAU: M 200.000", "BAU: W 0"]),
        (
            ["BAU: W 600.000"],
            ["ENTWICKLUNG: W 100.000"],
            ["BAU: W 600.000", "ENTWICKLUNG: W 100.000"],
        ),
        (["BAU: W 600.000 M 2.00"], ["BAU: M 200.000"], ["BAU: W 600.000", "BAU: M 200.000"]),
        (["KONTAKTE: a", "DAUERAUFTRAG: ja"], ["KONTAKTE: b", "STANDING ORDER: no"], None),
        (["VERTRAG: Frei JAHR: 1 DM 50.000"], ["VERTRAG: Otto Frei JAHR: 1 DM 40.000"], None),
        (["PRESSE: One."], ["PRESSE: Two."], ["PRESSE: One.", "PRESSE: Two."]),
    ],
)
def test_t48_it_adds_lines_and_replaces_those_on_the_same_subject(club, earlier, added, stands):
    sheets = (orders("Ford", "RENNEN: 1/1", *earlier), addendum("RENNEN: 1/1", *added))
    files, receipt = hand_in(club, *sheets)
    stands = stands or [line.replace("STANDING ORDER: no", "DAUERAUFTRAG: nein") for line in added]
    assert standing(receipt) == stands
    assert [fault for fault in receipt["faults"] if fault["severity"] == "rejected"] == []
    assert receipt["hash"] in club.play()
    result = audit(club, *reversed(files))
    assert (result.exit_code, "Caution" in result.output) == (0, False), result.output


def test_t48_a_faulty_amount_replaces_nothing(club):
    _, receipt = hand_in(club, orders("Ford", "BAU: W 600.000"), addendum("BAU: W 1.20.00"))
    assert (standing(receipt), len(receipt["faults"])) == (["BAU: W 600.000"], 1)


@pytest.mark.parametrize(
    ("earlier", "added", "meant", "stands"),
    [
        ("BAU: W 600.000", "BAU: W 1.200.00", "BAU: W 1.200.000", ["BAU: W 1.200.000"]),
        ("BAU: W 6.00", "BAU: M 200.000", "BAU: W 0 M 0", ["BAU: W 0", "BAU: M 200.000"]),
        (
            "BAU: W 0 M 400.000",
            "BAU: W 600.000",
            "BAU: W 0 M 200.000",
            ["BAU: M 200.000", "BAU: W 600.000"],
        ),
    ],
)
def test_t48_an_interpreted_line_replaces_and_is_replaced(club, earlier, added, meant, stands):
    sheets = (orders("Ford", earlier, "RENNEN: 1/1"), addendum(added, "RENNEN: 1/1"))
    files, _ = hand_in(club, *sheets)
    receipt = club.json("interpret", "Ford", 3, meant, "--reason", "a typo")
    assert standing(receipt) == stands
    assert receipt["hash"] in club.play()
    assert audit(club, *files).exit_code == 0


def test_t48_the_limits_on_lines_hold_for_the_whole(club):
    bids = [f"VERTRAG: Frei JAHR: {year} DM 50.000" for year in (1, 2)]
    _, receipt = hand_in(club, orders("Ford", *bids), addendum("VERTRAG: Spare JAHR: 1 DM 50.000"))
    [fault] = [fault for fault in receipt["faults"] if fault["severity"] == "rejected"]
    assert (fault["reason"], fault["file"][-10:]) == ("too_many_lines", "sheet1.txt")


def test_t48_with_nothing_waiting_it_is_an_order_sheet(club):
    _, receipt = hand_in(club, addendum("BAU: W 600.000"))
    assert "counts as one" in " ".join(receipt["notes"])
    assert club.json("status")["sheets"][0]["order_sheet"]


@pytest.mark.parametrize(
    "heading",
    [
        "Addendum:",
        "** Nachtrag **",
        "Nachtrag zu meinem Zug:",
        "NACHTRAG zu Runde 1/1",
        "NACHTRAG ZUM ZUGABGABEBLATT",
        "NACHTRAG\nZUGABGABEBLATT",
        "ZUGABGABEBLATT (Nachtrag)",
        "ZUGABGABEBLATT\nNACHTRAG",
        "ZUGABGABEBLATT - NACHTRAG",
        "Hallo,\nhier noch ein kleiner Nachtrag:",
        "NACHTAG",
    ],
)
def test_t48_its_heading_as_people_write_it(club, heading):
    _, receipt = hand_in(club, orders("Ford", OFFER), addendum("BAU: W 600.000", heading=heading))
    assert (standing(receipt), receipt["faults"]) == ([OFFER, "BAU: W 600.000"], [])


def test_the_word_alone_is_no_addendum(club):
    sheet = orders("Ford", "KONTAKTE: Nachtrag folgt", "", "Gruß", "Nachtrag:", "Bin im Urlaub.")
    _, receipt = hand_in(club, orders("Ford", OFFER), sheet)
    assert standing(receipt) == ["KONTAKTE: Nachtrag folgt"]


def test_t48_its_entry_leaves_the_other_car_alone(club):
    move = orders("Ford") + entry("Ford")
    hand_in(club, move, addendum(OFFER) + entry("Ford", driver="Abt"))
    assert club.json("status")["sheets"][0]["drivers"] == ["Ford", "Abt"]


def test_t48_in_a_folder_it_comes_last_and_can_be_taken_back_or_amended_in(club):
    club.file("inbox/a.txt", addendum("BAU: W 600.000"))
    folder = club.file("inbox/b.txt", orders("Ford", OFFER)).parent
    assert standing(club.json("submit", folder)["receipts"][0]) == [OFFER, "BAU: W 600.000"]
    [file], receipt = hand_in(club, addendum(OFFER))
    assert "now stands twice" in receipt["warnings"][0]
    club("retract", "Ford", "--last")
    assert club.json("status")["sheets"][0]["orders"] == 2
    club.play()
    file.write_text(addendum("BAU: M 200.000"), encoding="utf-8")
    club("amend", "1/1", file, "--reason", "it was in the spam folder", "--yes")
    assert "building -800,000" in " ".join(club("gazette").split())
    club("verify")


@pytest.mark.parametrize(
    "forgery",
    [
        lambda inputs: inputs.remove(first(inputs, "order.offer")),
        lambda inputs: inputs.remove(first(inputs, "order.build")),
        lambda inputs: first(inputs, "order.build").update(amount=600_000, text="BAU: W 600.000"),
        lambda inputs: first(inputs, "order.build").update(amount=0, text="BAU: W 0"),
        lambda inputs: inputs.append(dict(first(inputs, "order.offer"))),
    ],
)
def test_an_addendum_hides_no_forgery(club, forgery):
    sheets = (orders("Ford", "BAU: W 600.000", OFFER), addendum("BAU: W 1.200.000"))
    files, _ = hand_in(club, *(sheet + "RENNEN: 1/1" for sheet in sheets))
    club.play()
    replay_last(club.folder, forgery)
    club("verify")
    result = audit(club, *files)
    # With the first amount, the log is what it would be had the addendum come first.
    has_first_amount = "building -600,000" in " ".join(club("gazette").split())
    assert result.exit_code == (0 if has_first_amount else 1)
    assert ("in place of" in " ".join(result.output.split())) == has_first_amount


def test_a_receipt_begins_with_the_lines_that_no_longer_count(club):
    move = orders("Ford", "ENTWICKLUNG: R 1.000.000", OFFER) + entry("Ford", driver="Abt")
    hand_in(club, move)
    please = club.file("please.txt", f"please add this\nRENNSTALL: Ford\n{OFFER}\n{entry('Ford')}")
    lines = [line.strip() for line in club("submit", please).splitlines() if line.strip()]
    assert "NO LONGER COUNT" in lines[2]
    assert lines[3:5] == ["ENTWICKLUNG: R 1.000.000", "W: Turbo-W10"]
    assert "under the heading NACHTRAG" in " ".join(lines)
    assert "No faults." not in lines


def test_a_receipt_lists_nothing_if_every_line_is_sent_again(club):
    _, receipt = hand_in(club, orders("Ford", OFFER), orders("Ford", "BAU: W 600.000", OFFER))
    assert (receipt["no_longer_count"], receipt["to_keep_them"]) == ([], [])


AMOUNTS = st.dictionaries(st.sampled_from("WMR"), st.integers(0, 9), min_size=1)


@given(st.lists(AMOUNTS, min_size=1, max_size=4))
def test_t48_the_last_amount_for_each_kind_stands_and_reads_back(sheets):
    lines = [" ".join(f"{kind} {n}00.000" for kind, n in sheet.items()) for sheet in sheets]
    lines = [line.replace(" 000.000", " 0") for line in lines]
    played = Club(team("Ford", makes="WMR")).play(*(addendum(f"BAU: {line}") for line in lines))
    latest = {kind: n * 100_000 for sheet in sheets for kind, n in sheet.items()}
    assert {order.kind: order.amount for order in played.all(BuildOrder)} == latest
    assert (len(played.all(Order)), list(misquoted_orders(played))) == (len(latest), [])
