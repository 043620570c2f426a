"""What the audit page makes of a player's files: no accusation without proof, no false comfort."""

import shutil
import sys

import pytest

from events.turbo2000.refit import LineRefitted
from ledger import Campaign
from tests.audit_page import AuditPage, sorts, words
from tests.club import KIT, driver, entry, joining, orders, race, racer, table, team
from tests.command_line import Pitbook
from tests.freeze import thaw
from tests.histories import history_of
from tests.mails import as_html, mail, with_html_twin
from tests.table import play_example

SETUP = (
    table("", name="Example Cup")
    + race(1) * 4
    + team("Ford", stock=KIT * 6)
    + driver("Abt", 10, "Ford")
    + driver("Frei", 10, "Ford")
    + racer("Lotus")
)
HELLO = "KONTAKTE: Hello"


def dated(sheet, label="1/1"):
    return sheet.replace("RENNSTALL: Ford\n", f"RENNSTALL: Ford\nRENNEN: {label}\n")


def car(name, points=(1, 2)):
    return entry("Ford", points, driver=name)


ORDERS = dated(orders("Ford", HELLO))
ABT = dated(car("Abt"))
FREI = dated(car("Frei"))
HI = ORDERS.replace("Hello", "Hi")
DRAFT = dated(car("Abt", (2, 2)))


def send(pitbook, *files):
    for text in files:
        pitbook("submit", pitbook.file("sent.txt", text))
    return pitbook.play()


@pytest.fixture
def club(pitbook):
    send(pitbook.init(SETUP), ORDERS, ABT)
    send(pitbook, orders("Ford", "KONTAKTE: Again"), car("Abt", (3, 4)))
    return pitbook


@pytest.fixture
def page(club):
    return AuditPage(club.folder)


@pytest.mark.parametrize("files", [(ORDERS, ABT), (ABT, ORDERS)], ids=["orders", "entry"])
def test_two_files_of_one_move_are_compared_together(page, files):
    first = page.give("first.txt", files[0])
    assert [(finding["sort"], finding["asks"]) for finding in first] == [
        ("fine", ""),
        ("caution", "complete"),
    ]
    both = page.give("second.txt", files[1])
    assert sorts(both) == ["fine", "fine"]
    assert words(both).count("is what was played for Ford in round 1/1") == 2


def test_an_order_in_no_file_is_a_fault_once_the_player_says_that_he_sent_no_more(page):
    assert HELLO in words(page.give("entry.txt", ABT))
    page.call("confirm_complete", "1/1")
    assert f'"{HELLO}" was added' in words(page.call("kept"))
    assert "fault" in sorts(page.call("kept"))
    assert sorts(page.give("orders.txt", ORDERS)) == ["fine", "fine"]


def test_an_altered_sheet_is_a_fault_at_once(page):
    findings = page.give("orders.txt", ORDERS.replace("Hello", "Goodbye"))
    assert "fault" in sorts(findings)
    assert 'expected "KONTAKTE: Goodbye", found "KONTAKTE: Hello"' in words(findings)


def test_a_sheet_without_a_round_is_found_in_its_own(club, page):
    assert "played for Ford in round 1/1" in words(page.give("a.txt", car("Abt")))
    both = club.file("both.txt", orders("Ford", HELLO) + car("Abt"))
    assert "is what was played for Ford in round 1/1" in " ".join(
        club("verify", "--sheet", both).split()
    )


def test_the_same_entry_in_two_rounds_goes_with_each_rounds_orders(pitbook):
    pitbook.init(SETUP)
    sheets = [orders("Ford", f"KONTAKTE: Number {n}") for n in (1, 2)]
    for sheet in sheets:
        send(pitbook, sheet, car("Abt"))
    for label, sheet in zip(("1/1", "1/2"), sheets, strict=True):
        files = [pitbook.file("entry.txt", car("Abt")), pitbook.file("orders.txt", sheet)]
        report = Campaign(pitbook.folder).verify(sheets=files)
        assert report.ok
        assert {finding["text"][-4:-1] for finding in report.data["comparisons"][0]} == {label}


def test_a_sheet_that_fits_no_round_is_asked_about(club, page):
    altered = car("Abt", (1, 9))
    [question] = page.give("a.txt", altered)
    assert (question["sort"], question["asks"]) == ("refused", "round")
    page.call("name_round", "a.txt", "1/1")
    assert 'expected "RENNABSCHNITT 1: 9", found "RENNABSCHNITT 1: 2"' in words(page.call("kept"))
    assert "fault" in sorts(page.call("kept"))
    said = club.refuses("verify", "--sheet", club.file("a.txt", altered))
    assert said.startswith("NO VERDICT YET") and "Which round was it for?" in said


def test_a_sheet_for_a_round_to_come_spoils_nothing(club, page):
    early = dated(orders("Ford", HELLO), "1/3")
    page.give("move.txt", ORDERS + ABT)
    assert sorts(page.give("early.txt", early)) == ["fine", "caution"]
    [caution] = club.json("verify", "--sheet", club.file("early.txt", early))["cautions"]
    assert "has not played yet" in caution["text"]


DRAFTS = {
    "order sheet": ([ORDERS.replace("Hello", "Hi"), ORDERS], ["caution", "fine"]),
    "entry": ([dated(car("Abt", (2, 2))), ABT], ["caution", "fine"]),
    "misspelt driver": ([dated(car("Nobody")), ABT], ["caution", "fine"]),
    "a car less": ([ORDERS + ABT + FREI, ORDERS + ABT], ["caution", "fine"]),
    "one entry again": ([ORDERS + ABT + FREI, ABT], ["fine", "fine"]),
}


@pytest.mark.parametrize("name", DRAFTS)
def test_a_draft_beside_what_replaced_it_is_no_fault(pitbook, name):
    files, expected = DRAFTS[name]
    send(pitbook.init(SETUP), *files)
    page = AuditPage(pitbook.folder)
    for number, text in enumerate(files):
        findings = page.give(f"{number}.txt", text)
    assert sorts(findings) == expected
    paths = [pitbook.file(f"{number}.txt", text) for number, text in enumerate(files)]
    assert Campaign(pitbook.folder).verify(sheets=paths[::-1]).ok


@pytest.mark.parametrize(
    ("sent", "pasted", "cause"),
    [
        ([ORDERS + ABT, DRAFT], ORDERS + ABT + DRAFT, "more than one version"),
        ([HI + DRAFT, ORDERS + ABT], ORDERS + ABT + HI + DRAFT, "more than one version"),
        ([ABT, FREI], FREI + ABT, "in another order"),
    ],
    ids=["correction below", "thread", "newest first"],
)
def test_several_mails_in_one_text_are_no_fault(pitbook, sent, pasted, cause):
    send(pitbook.init(SETUP), *sent)
    findings = AuditPage(pitbook.folder).give("pasted", pasted)
    assert "fault" not in sorts(findings) and cause in words(findings)


@pytest.mark.parametrize("line", [8, 17])
def test_an_interpretation_goes_to_the_car_that_it_was_for(pitbook, line):
    pitbook.init(SETUP)("submit", pitbook.file("move.txt", ABT + FREI))
    pitbook("interpret", "Ford", line, "QUALIFIKATION: 7", "--reason", "by phone")
    pitbook.play()
    for files in ([ABT + FREI], [ABT, FREI], [(ABT + FREI).replace("QUALI", "Quali")]):
        page = AuditPage(pitbook.folder)
        findings = [page.give(f"{n}.txt", text) for n, text in enumerate(files)][-1]
        assert set(sorts(findings)) == {"fine"} and words(findings).count("by phone") == 1
    assert "fault" in sorts(AuditPage(pitbook.folder).give("x.txt", ABT.replace(": 2", ": 3")))


def test_a_line_that_was_completed_on_two_sheets_is_logged_once(pitbook):
    short = [sheet.replace("Turbo-W10", "W10") for sheet in (ABT, FREI)]
    letter = mail("Here are my cars.")
    for number, sheet in enumerate(short):
        letter.add_attachment(sheet, filename=f"{number}.txt")
    pitbook.init(SETUP)("submit", pitbook.file("move.eml", letter.as_bytes()))
    pitbook.play()
    for data in (letter.as_bytes(), "".join(short)):
        assert set(sorts(AuditPage(pitbook.folder).give("kept", data))) == {"fine"}


def test_a_newcomer_whom_an_amendment_struck_out_is_told(pitbook):
    sheet = joining("March", "RENNEN: 1/1")
    send(pitbook.init(SETUP), sheet)
    assert sorts(AuditPage(pitbook.folder).give("a.txt", sheet.partition("SPIELER")[0])) == [
        "fine",
        "caution",
    ]
    pitbook("amend", "1/1", "--without", "March", "--reason", "late", "--yes")
    findings = AuditPage(pitbook.folder).give("a.txt", sheet)
    assert set(sorts(findings)) == {"caution"} and "no sheet of March" in words(findings)


def test_a_refitted_entry_is_a_caution(tmp_path):
    history = history_of(thaw("turbo2000-1-refit", tmp_path))
    play = next(play for play in history.plays() if play.all(LineRefitted))
    refit = play.all(LineRefitted)[0]
    sheet = orders(refit.team, f"RENNEN: {play.round}")
    assert "was changed to fit (T45)" in words(AuditPage(tmp_path).give("a.txt", sheet))


def test_a_sheet_with_last_rounds_heading_is_explained_by_the_one_sent_again(page):
    move = orders("Ford", "KONTAKTE: Again") + car("Abt", (3, 4))
    assert "fault" in sorts(page.give("refused.txt", dated(move)))
    assert sorts(page.give("again.txt", dated(move, "1/2"))) == ["caution", "fine"]


def test_a_sent_mail_is_read_by_its_plain_version_in_a_browser(page, monkeypatch):
    monkeypatch.setitem(sys.modules, "ledger.mail.html_text", None)
    assert sorts(page.give("sent.eml", with_html_twin(ORDERS + ABT).as_bytes())) == ["fine"]
    struck = mail(HI + ABT)
    struck.add_alternative(as_html(ORDERS + ABT) + "<s>Hi</s>", subtype="html")
    for letter in (struck, mail(as_html(ORDERS + ABT), subtype="html")):
        page.clear()
        assert "cannot be read in a browser" in words(page.give("sent.eml", letter.as_bytes()))


def test_a_sheet_beside_a_gazette_hides_no_caution_about_the_gazette(club, page):
    findings = page.give("pasted", club("gazette", "1/1").replace("Hello", "Hello!") + ORDERS + ABT)
    assert sorts(findings) == ["fine", "caution", "fine"]


def test_a_receipt_is_known_by_its_hash(pitbook):
    pitbook.init(SETUP)
    first, last = (pitbook("submit", pitbook.file("a.txt", sheet)) for sheet in (HI, ORDERS))
    pitbook.play()
    page = AuditPage(pitbook.folder)
    assert "played in round 1/1" in words(page.give("last.txt", last))
    assert sorts(page.give("first.txt", first)) == ["fine", "refused"]
    assert sorts(page.give("no seal.txt", pitbook("gazette")[:-80]))[-1] == "refused"


def test_a_second_file_does_not_excuse_what_it_could_not_have_replaced(pitbook):
    send(pitbook.init(SETUP), ORDERS + ABT)
    page = AuditPage(pitbook.folder)
    page.give("orders.txt", ORDERS)
    assert "fault" in sorts(page.give("move.txt", ORDERS + ABT + FREI))


def test_a_sheet_that_an_amendment_replaced_is_a_caution_with_the_difference(club):
    corrected = club.file("right.txt", dated(car("Abt", (1, 1))))
    club("amend", "1/1", corrected, "--reason", "a typo", "--yes")
    findings = AuditPage(club.folder).give("move.txt", ORDERS + ABT)
    assert set(sorts(findings)) == {"caution"}
    assert "in edition 1" in words(findings) and 'found "RENNABSCHNITT 1: 1"' in words(findings)
    assert club.json("verify", "--sheet", club.file("move.txt", ORDERS + ABT))["cautions"]


def test_an_empty_order_sheet_shows_that_nothing_was_played(club):
    club.play()
    nothing = club.file("nothing.txt", dated(orders("Ford"), "1/3"))
    assert "neither has the log any" in " ".join(club("verify", "--sheet", nothing).split())


def test_a_second_file_of_the_same_name_leaves_the_firsts_fault(club, page):
    gazette = club("gazette")
    page.give("kept.txt", gazette.replace("Lotus", "Lola"))
    findings = page.give("kept.txt", gazette)
    assert [(finding["file"], finding["sort"]) for finding in findings] == [
        ("kept.txt", "fault"),
        ("kept.txt (2)", "fine"),
    ]
    assert page.give("again.txt", gazette) == findings


@pytest.mark.parametrize("form", ["gazette", "seal", "bare seal"])
@pytest.mark.parametrize("sheet_first", [False, True])
def test_a_gazette_and_a_sheet_in_one_text_are_both_read(club, form, sheet_first):
    gazette = club("gazette", "1/1")
    kept = {"gazette": gazette, "seal": gazette[-71:], "bare seal": gazette[-65:]}[form]
    for sheet, sort in ((ORDERS + ABT, "fine"), (ORDERS.replace("Hello", "Bye") + ABT, "fault")):
        text = f"{sheet}\n{kept}" if sheet_first else f"{kept}\n{sheet}"
        findings = AuditPage(club.folder).give("pasted", text)
        assert set(sorts(findings[1:])) == {sort}
        assert findings[0]["sort"] == "fine" and "is that of commit 1" in findings[0]["text"]


def test_a_reply_that_quotes_part_of_a_gazette_is_taken_for_its_sheets(club, page):
    lines = club("gazette", "start").splitlines()
    quote = "".join(f"> {line}\n" for line in lines[:20] + lines[25:])
    assert sorts(page.give("reply.eml", mail(f"{ORDERS}{ABT}\n{quote}").as_bytes())) == ["fine"]


def test_a_hash_that_is_no_seal_is_named_for_what_it_is(club, page):
    gazette = club.json("gazette")
    seal = gazette["proof"]["seal"]
    slips = {
        "is a dice commitment": gazette["proof"]["commitment"],
        "is a round's seed": gazette["proof"]["seed"],
        "is the hash of a sheet": gazette["sheets"][0]["hash"],
        "is probably mistyped": seal[:10] + seal[10:14][::-1] + seal[14:],
    }
    for cause, typed in slips.items():
        page.clear()
        [finding] = page.give("pasted", typed)
        assert finding["sort"] == "refused" and cause in finding["text"]
        for option in ("--against", "--since"):
            said = club.refuses("verify", option, typed)
            assert cause in said and "NOT VERIFIED" not in said
    page.clear()
    assert sorts(page.give("pasted", "ab" * 32)) == ["fault"]
    assert sorts(page.give("from a PDF", f"Seal: {seal[:40]}\n{seal[40:]}")) == ["fault", "fine"]


def test_what_is_newer_than_the_log_is_a_caution_and_another_history_a_fault(club, tmp_path):
    behind = AuditPage(club.folder)
    other = Pitbook(shutil.copytree(club.folder, tmp_path / "other"))
    notice = club("announce", club.file("n.toml", 'contact = "gm@example.org"'), "--reason", "new")
    gazette = club.play()
    for text in (notice, gazette, club("gazette", "--format", "json")):
        findings = behind.give("kept.txt", text)
    assert sorts(findings) == ["caution"] * 3
    other.play()
    other.play()
    behind.open(other.folder)
    assert sorts(behind.call("kept")) == ["caution", "fault", "fault"]
    behind.open(club.folder)
    assert sorts(behind.call("kept")) == ["fine"] * 3


@pytest.mark.parametrize("true_one_first", [False, True])
def test_every_gazette_and_seal_in_one_text_counts(club, page, true_one_first):
    true = club("gazette")
    others = {
        "Seal: " + "ab" * 32: "fault",
        club("gazette", "1/1").replace("Lotus", "Lola"): "fault",
        club.play(): "caution",
    }
    for other, sort in others.items():
        for true_copy in (true, true[-71:]):
            page.clear()
            text = f"{true_copy}\n{other}" if true_one_first else f"{other}\n{true_copy}"
            assert sorts(page.give("pasted", text))[0] == sort


def test_a_lost_seal_beside_a_sheet_is_not_passed_over(page):
    assert sorts(page.give("pasted", f"{ORDERS}{ABT}\n{'ab' * 32}\n")) == ["fault", "fine"]


@pytest.mark.parametrize("style", ["text", "json", "html"])
def test_another_campaigns_gazette_accuses_nobody(page, tmp_path, style):
    other = play_example(Pitbook(tmp_path / "fair"), "autoscooter")
    [finding] = page.give(f"kept.{style}", other("gazette", "start", "--format", style))
    assert finding["sort"] == "refused" and "another campaign" in finding["text"]
    page.open(other.folder)
    assert page.call("kept") == []
