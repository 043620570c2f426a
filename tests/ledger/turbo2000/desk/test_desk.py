"""Which sheets are taken, and which of them stand."""

import pytest

from tests.club import driver, entry, joining, orders, race, table, team
from tests.paths import CASES

STOCK = ["2 Turbo-W10", "2 Turbo-M10", "2 Turbo-R10"]


@pytest.fixture
def desk(pitbook):
    drivers = driver("Alan Jones", team="Ford") + driver("Prost", team="Ford")
    ford = team("Ford", stock=STOCK, makes="W", player="Erika Muster", address="erika@example.org")
    return pitbook.init('round = "2/3"\n' + ford + team("ATS") + drivers + race())


def submit(desk, *texts):
    return desk.json("submit", *(desk.file(f"{n}.txt", text) for n, text in enumerate(texts)))[
        "receipts"
    ]


def played_entries(desk):
    desk.play()
    return desk.rows("SELECT driver, boost FROM entries ORDER BY 1")


def test_an_entry_alone_replaces_only_the_same_drivers(desk):
    submit(
        desk,
        orders("Ford", "KONTAKTE: a")
        + entry("Ford", driver="Alan Jones")
        + entry("Ford", driver="Prost"),
    )
    [receipt] = submit(desk, entry("ford", driver="jones", d=5))
    assert "It replaces the earlier entries for: Alan Jones." in receipt["notes"]
    assert played_entries(desk) == [("Alan Jones", 5), ("Prost", 1)]
    assert receipt["hash"] in desk("gazette")


def test_an_order_sheet_alone_leaves_the_entries_standing(desk):
    submit(desk, entry("Ford", driver="Jones"))
    submit(desk, orders("Ford", "BAU: W 600.000"))
    assert played_entries(desk) == [("Alan Jones", 1)]


def test_an_order_sheet_with_entries_replaces_everything(desk):
    submit(desk, orders("Ford", "BAU: W 600.000") + entry("Ford", driver="Jones"))
    submit(desk, orders("Ford") + entry("Ford", driver="Prost"))
    assert played_entries(desk) == [("Prost", 1)]
    assert desk.rows("FROM postings WHERE reason = 'building'") == []


def test_the_files_of_one_submit_are_one_submission(desk):
    assert (
        len(
            submit(
                desk, entry("Ford", driver="Jones"), orders("Ford"), entry("Ford", driver="Prost")
            )
        )
        == 1
    )
    assert len(played_entries(desk)) == 2


def test_a_second_order_sheet_in_one_submit_replaces_the_first_and_says_so(desk):
    versions = [entry("Ford", driver="Jones", d=d) + orders("Ford") for d in (2, 3)]
    assert any("replaces the order sheet" in note for note in submit(desk, *versions)[0]["notes"])
    assert played_entries(desk) == [("Alan Jones", 3)]


def test_retract(desk):
    submit(desk, entry("Ford", driver="Alan Jones") + entry("Ford", driver="Prost"), orders("ATS"))
    desk("retract", "ford", "--driver", "jones")
    desk("retract", "ATS")
    assert "No sheet of ATS" in desk.refuses("retract", "ATS")
    assert "has entered: Prost" in desk.refuses("retract", "Ford", "--driver", "Jones")
    assert desk.json("status")["missing"] == ["ATS"]
    assert played_entries(desk) == [("Prost", 1)]


def test_a_sheet_for_a_later_round_is_held(desk):
    [receipt] = submit(desk, orders("Ford", "RENNEN: 2/4", "KONTAKTE: early", "BAU: W viel"))
    assert [fault["reason"] for fault in receipt["faults"]] == ["doubtful_amount"]
    assert desk.json("status")["held"] == {"2/4": ["Ford"]}
    assert ["early" in desk.play() for _ in range(2)] == [False, True]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (orders("Ford", "RENNEN: 2/2"), "round 2/2, which is over"),
        (orders("Ford", "RENNEN: 2/7"), "there is no round 2/7"),
        (orders("Ford", "RENNEN: Monza"), "line 3: RENNEN must name a round"),
        (orders("Frod"), "there is no team Frod. Did you mean Ford?"),
        (orders("Ford", "RENNSTALL: ATS"), "stands twice"),
        ("ZUGABGABEBLATT\nBAU: W 600.000", "names no team"),
        ("Hello!", "there is no sheet in it"),
        (orders("Ford", *["KONTAKTE: x"] * 200), "more than the limit of 200 lines"),
        pytest.param("x" * 1_000_001, "larger than the limit of 1 MB", id="large"),
        (b"PK\x03\x04", "Save it as plain text"),
    ],
)
def test_a_file_that_is_not_taken_leaves_the_others_taken(desk, text, message):
    assert message in desk.refuses(
        "submit", desk.file("bad.txt", text), desk.file("ok.txt", orders("ATS"))
    )
    assert desk.json("status")["missing"] == ["Ford"]


def test_a_late_sheet_is_taken_and_flagged(desk):
    desk.play(master="deadline = 2001-01-15")
    [receipt] = submit(desk, orders("Ford"))
    assert "after the deadline of 2001-01-15" in receipt["notes"][0]
    assert "After the deadline: Ford" in desk.play(master="deadline = 2999-01-15T20:00:00+01:00")
    submit(desk, orders("Ford"))
    assert not desk.json("status")["sheets"][0]["late"]


def test_check_stores_nothing_and_fails_where_a_line_would_be_rejected(desk):
    good = desk.file("good.txt", orders("Ford", "BAU: W 600.000"))
    bad = desk.file("bad.txt", orders("Ford", "BAU: M 200.000"))
    [receipt] = desk.json("check", good)["receipts"]
    assert receipt["cash_left"] == 2_000_000 - 80_000 + 100_000 - 600_000
    assert "bad.txt, line 3: REJECTED (T27)" in desk.refuses("check", bad)
    assert desk.json("status")["sheets"] == []
    desk("submit", bad)


def test_players_follow_joining_new_addresses_and_handovers(desk):
    def players():
        return [tuple(row.values())[:3] for row in desk.json("players")]

    desk.play(joining("Lotus"), orders("Ford", "SPIELER: Erika", "ADRESSE: new@example.org"))
    assert players() == [
        ("ATS", "", ""),
        ("Ford", "Erika Muster", "new@example.org"),
        ("Lotus", "Erika Muster", "erika@example.org"),
    ]
    desk.play(
        master=table(
            "[[handover]]", team="lotus", player="Max", address="max@example.org", reason="x"
        )
    )
    assert players()[2] == ("Lotus", "Max", "max@example.org")


@pytest.mark.parametrize("name", ["Max Beispiel", "Otto Muster"])
def test_a_newcomer_cannot_overwrite_a_team_by_picking_its_name(desk, name):
    sheet = desk.file("new.txt", orders("FORD", f"SPIELER: {name}", "ADRESSE: new@example.org"))
    assert "belongs to another player" in desk.refuses("submit", sheet)


def test_the_second_of_two_newcomers_with_one_name_is_not_taken(desk):
    submit(desk, joining("Lotus"))
    sheet = desk.file("new.txt", orders("Lotus", "SPIELER: Max", "ADRESSE: max@example.org"))
    assert "belongs to another player" in desk.refuses("submit", sheet)


def test_two_order_sheets_in_a_folder_are_ambiguous_unless_they_agree(desk):
    desk.file("inbox/car.txt", entry("Ford", driver="Prost"))
    desk.file("inbox/ford.txt", orders("Ford", "BAU: W 600.000"))
    desk.file("inbox/ford-copy.txt", orders("Ford", "bau: w 600k"))
    assert len(desk.json("submit", "inbox")["receipts"][0]["understood"]) == 2
    desk.file("inbox/ford-correction.txt", orders("Ford"))
    desk.file("inbox/ford-correction-2.txt", orders("Ford", "KONTAKTE: hi"))
    assert "nothing says which is the later" in desk.refuses("submit", "inbox")


def test_the_same_sheet_again_after_the_deadline_is_not_late(desk):
    submit(desk, orders("Ford", "KONTAKTE: a"))
    desk("announce", desk.file("notice.toml", "deadline = 2026-01-01"), "--reason", "it is over")
    for contact, late in (("a", False), ("b", True)):
        submit(desk, orders("Ford", f"KONTAKTE: {contact}"))
        assert desk.json("status")["sheets"][0]["late"] is late


def test_as_round_overrules_the_sheet_on_the_record(desk):
    sheet = desk.file("old.txt", orders("Ford", "RENNEN: 2/2", "KONTAKTE: meant for now"))
    desk("submit", sheet, "--as-round", "2/3", "--reason", "he copied his last sheet")
    gazette = " ".join(desk.play().split())
    assert "Ford: meant for now" in gazette
    for report in (gazette, " ".join(desk("verify").split())):
        assert "said round 2/2 was taken for this round. Reason: he copied his last sheet" in report
    assert "which is over" in desk.refuses("submit", sheet, "--as-round", "2/3", "--reason", "x")
    desk("verify", "--sheet", desk.file("mine.txt", orders("Ford", "KONTAKTE: meant for now")))


@pytest.mark.parametrize(("answer", "open_round"), [(None, "2/4"), ("n\n", "2/4"), ("y\n", "2/5")])
def test_resolve_asks_when_most_of_last_rounds_senders_are_missing(desk, answer, open_round):
    desk.play(orders("Ford"), orders("ATS"), joining("Lotus"))
    submit(desk, orders("Ford"))
    assert (
        "2 of last round's 3 senders are missing: ATS, Lotus"
        in desk.run("resolve", "2/4", typed=answer).stderr
    )
    assert desk.json("status")["open_round"] == open_round


def test_resolve_does_not_ask_when_half_have_sent_if_only_empty_sheets(desk):
    desk.play(orders("Ford"), orders("ATS"))
    submit(desk, orders("Ford"))
    assert "Ford an empty sheet Missing (1) ----------- ATS" in " ".join(desk("status").split())
    desk("resolve", "2/4")


@pytest.mark.parametrize("lang", ["en", "de"])
def test_a_blank_form_is_an_empty_sheet(pitbook, lang):
    setup = (CASES / "intake" / "setup.toml").read_text(encoding="utf-8")
    form = pitbook.init(f'lang = "{lang}"\n{setup}')("form", "ford")
    assert "2 Pirelli-R10" in form
    [receipt] = submit(pitbook, form)
    assert (receipt["understood"], receipt["faults"], receipt["passed_over"]) == ([], [], [])
    assert pitbook.json("status")["sheets"][0]["empty"]


def test_a_newcomer_joins_with_the_form(desk):
    form = desk("form")
    for keyword, value in (
        ("SPIELER:", "Max"),
        ("ADRESSE:", "max@example.org"),
        ("RENNSTALL:", "X"),
    ):
        form = form.replace(keyword, f"{keyword} {value}")
    assert "X (new)" in desk.play(form)


def test_status_names_who_is_beyond_his_credit(pitbook):
    assert pitbook.init(team("Ford", cash=-1_001_000)).json("status")["beyond_limit"] == {
        "Ford": -1_001_000
    }
