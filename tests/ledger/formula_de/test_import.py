"""Spreadsheets as people save them, and corrections on the record."""

import pytest

from ledger import PitbookError
from tests.league import SPONSORS, driver, imported, refusal, standings, take, workbook
from tests.paths import ROOT

HEAD = "race,driver,position,status\n"
CLEAN = HEAD + "1,Bjørn Ås,1,FIN\n1,Kari,2,FIN\n1,Sæbø,5,DNF\n2,Kari,1,FIN\n2,Sæbø,,DNS\n"
TOTALS = [("Kari", 3), ("Bjørn Ås", 7), ("Sæbø", 11)]
SEASON_1972 = ROOT.parent / "shared" / "cases" / "league" / "f1-1972.csv"


@pytest.fixture
def league(new_table):
    return new_table("formula-de")


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace(",", ";").encode("cp1252"),
        CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        "\ufeffsep=;\nLiga, 2026;;;\n\n" + CLEAN.replace(",", " ; ").replace("\n", "\n;;;\n"),
        CLEAN.replace(HEAD, "Løp,Fører,Plass,STATUS\n")
        .replace("2,Kari", "2,KARI")
        .replace("FIN", "fin"),
        CLEAN.replace("2,Kari", f"Second race,,,\n{HEAD}2,Kari"),
        CLEAN.replace("1,Kari", ",Kari").replace("2,Sæbø,,DNS", ",Sæbø,DNS,"),
        CLEAN.replace("1,FIN", "1.,").replace("1,Sæbø", "1,NPC,3,FIN\n1,npc 2,4,FIN\n1,Sæbø"),
        CLEAN.replace("status", "status,note").replace("DNF", 'DNF,"spun, hit,\nlost, sad, out"'),
        "PK League\n" + CLEAN.replace("2,Kari", ",,,\n" * 20_005 + "2,Kari"),
        CLEAN + "3,Kari,,\n3,Sæbø,,\n",
        CLEAN.replace("Sæbø,5", "Sæbø,"),
        "Løp;Fører;Plass\n1;Bjørn Ås;1\n1;Kari;2\n1;Sæbø;DNF\n2;Kari;1\n2;Sæbø;DNS\n",
        workbook("A title\n\n" + CLEAN),
        workbook(*CLEAN.replace("2,Kari", f"|{HEAD}2,Kari").split("|")),
    ],
    ids=range(15),
)
def test_a_file_as_people_save_it_gives_the_clean_result(league, content):
    assert imported(league, content).data["imported"] == ["1/1", "1/2"]
    assert standings(league, "driver", "net") == TOTALS


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("1,Kari,2", "1,Kari,1", "line 3: place 1 of race 1 goes to both Bjørn Ås and Kari"),
        ("1,Sæbø", "1,KARI", "line 4: KARI is in race 1 twice"),
        ("2,Kari", "2,Kair", "line 5: Kair is new, and looks like Kari"),
        ("2,Kari", "2,Bjorn As", "line 5: Bjorn As is new, and looks like Bjørn Ås"),
        ("2,Kari", "2,Bjørn", "line 5: Bjørn is new, and looks like Bjørn Ås"),
        ("Sæbø,5", "Sæbø,6", "line 4: Sæbø has place 6, but race 1 has 3 drivers and 2 NPCs"),
        ("Ås,1,FIN", "Ås,1,DNF", "line 2: Bjørn Ås did not finish, so belongs behind Kari"),
        ("Kari,2", "Kari,", "line 3: Kari needs a position"),
        ("Sæbø,,", "Sæbø,6,", "line 6: Sæbø did not start"),
        ("DNF", "FI", "line 4: the status of Sæbø is FIN, DNF or DNS, not `FI`"),
        ("Kari,2", "Kari,2.5", "line 3: position is a whole number"),
        ("\n2,", "\n3,", "line 5: The league's next race is 1/2 (season/race), not 1/3"),
        ("status", "state", "line 1: the column `status` is missing"),
        ("status", "status,place", "line 1: two columns mean `position`"),
        ("1,Kari", '1,"Kari', "line 3: a quotation mark is opened and not closed"),
        (CLEAN, "", "no row has the headings"),
        (CLEAN, HEAD, "no results"),
        (CLEAN, "PK\x03\x04", "not an XLSX workbook"),
        (CLEAN, HEAD + "1,A,1,FIN\n" * 20_001, "limit of 20,000 rows"),
    ],
    ids=range(19),
)
def test_a_fault_is_named_with_its_line_and_nothing_is_stored(league, old, new, complaint):
    assert complaint in refusal(league, CLEAN.replace(old, new))


def test_a_name_that_has_joined_is_no_near_miss(league):
    league("join Kair; join Kari")
    assert imported(league, CLEAN.replace("2,Kari", "2,Kair")).data["imported"] == ["1/1", "1/2"]


def test_the_same_file_twice_changes_nothing_even_a_season_later(league):
    imported(league, CLEAN)
    assert imported(league, CLEAN + "3,Kari,1,FIN\n").data["imported"] == ["1/3"]
    league("close")
    fixed = CLEAN.replace("2,Kari,1", "2,Kari,2")
    assert "column `season`" in refusal(league, fixed)
    assert imported(league, HEAD + "1,Kari,4,FIN").data["imported"] == ["2/1"]
    assert "column `season`" in refusal(league, fixed, replace=True, reason="last year's")
    before = league.book.open_round
    assert imported(league, CLEAN).data["unchanged"] == ["1/1", "1/2"]
    assert league.book.open_round == before


def test_xp_that_was_spent_is_reported(new_table):
    table = new_table("formula-de", driver("A", xp=7))
    rows = "race,driver,position,status,XP spent\n1,A,1,FIN,{}"
    assert "line 2: That costs 10 XP, and A has 7" in refusal(table, rows.format(10))
    imported(table, rows.format(5))
    assert standings(table, "xp") == [(4,)]


def test_replace_corrects_a_race_on_the_record(league):
    imported(league, CLEAN)
    fixed = CLEAN.replace("Ås,1", "Ås,3") + "3,Kari,1,FIN\n"
    assert "line 2: race 1/1 is in already" in refusal(league, fixed)
    assert "next race is 1/3" in refusal(
        league, fixed.replace("\n3", "\n4"), replace=True, reason="x"
    )
    report = imported(league, fixed, replace=True, reason="misread")
    assert (report.data["replaced"], report.data["imported"]) == (["1/1"], ["1/3"])
    assert standings(league, "driver", "net")[1] == ("Bjørn Ås", 15)
    assert "Reason: misread" in league.book.gazette("1/1").text
    assert "misread" not in league.book.gazette("1/1", edition=1).text
    assert "misread" in league.book.verify().text
    assert league.book.verify().ok


def test_replace_sends_a_misspelt_name_to_rename(league):
    imported(league, HEAD + "1,Kair,1,FIN")
    assert 'act rename "Kair" "Kari"' in refusal(
        league, HEAD + "1,Kari,1,FIN", replace=True, reason="a typing error"
    )


def test_amend_corrects_a_race_that_was_run_here_and_keeps_signed_deals(new_table):
    table = new_table("formula-de", driver("A", xp=5) + driver("B") + SPONSORS)
    table("race A B; weather rain 1-4 sun 9-20; A 1 = 9 1; reroll; finish A; finish B")
    table("end = 16 1 20; sign A Example-A 3")
    path = table.file("fixed.csv", HEAD + "1,B,1,FIN\n1,A,5,DNF")
    shown = table.book.amend("1/1", path)
    assert "1 > 5" in shown.text
    assert standings(table, "driver")[0] == ("A",)
    table.book.amend("1/1", path, reason="A cut a corner", mode="commit")
    assert standings(table, "driver", "xp") == [("B", 2), ("A", 1)]
    assert table.state.drivers["A"].deals == {"Example-A": 3}
    assert table.book.verify().ok
    assert "nothing was written" in table.book.amend("1/1", path).text
    with pytest.raises(PitbookError, match="ends no race"):
        table.book.amend("1", path)


def test_the_views_follow_the_standings(league):
    take(league, A=[1, 2, 0], B=[2, -5, 1])
    query = "SELECT driver, rank, net, gross, xp FROM league_standings WHERE race = 3 ORDER BY rank"
    assert league.book.sql(query).rows == standings(league, "driver", "rank", "net", "gross", "xp")
    league("close")
    assert league.book.sql(league.book.sql_reports()["champions"]).rows == [(1, "B", 8, 8)]


@pytest.mark.skipif(not SEASON_1972.exists(), reason="F1DB's data is no part of the project")
def test_a_real_season(league):
    league.book.import_results(SEASON_1972)
    assert len(league.state.drivers) == 44
    assert standings(league, "driver", "net", "gross")[:4] == [
        ("emerson-fittipaldi", 35, 83),
        ("denny-hulme", 44, 79),
        ("jackie-stewart", 62, 113),
        ("ronnie-peterson", 71, 116),
    ]


def test_what_is_ignored_is_named_and_a_sheet_that_lacks_a_heading_is_refused(league):
    assert "sheet Sheet2, row 1: the column `position`" in refusal(
        league, workbook(CLEAN, "race,driver,status\n3,Kari,FIN")
    )
    notes = " ".join(imported(league, workbook(CLEAN.replace("status", "status,Points"))).warnings)
    assert "columns are ignored: Points" in notes
    assert "sheet Sheet, row 1: this sheet lacks the headings" in notes


@pytest.mark.parametrize("encoding", ["mac-roman", "cp850"])
def test_excels_old_encodings_store_no_garbled_name(league, encoding):
    assert refusal(league, CLEAN.encode(encoding)).count("Save the file as CSV UTF-8") == 3


def test_replace_does_not_split_a_driver_who_has_other_races(league):
    imported(league, CLEAN)
    fixed = HEAD + "1,Kair,1,FIN"
    assert "looks like Kari" in refusal(league, fixed, replace=True, reason="x")


def test_undo_names_the_race_and_a_driver_who_left_is_not_expected(league):
    imported(league, CLEAN)
    assert "import 1/2" in league("undo")
    league("join Krai; leave Krai")
    assert "Krai" not in league.book.grid().text + league.book.standings().text


RACE = "race A B; weather rain 1-4 sun 9-20; A 1 = 5 2; B 1 = 5 2; finish A; finish B; end"


def test_a_driver_who_left_can_come_back(league):
    league("join Sigrid; leave Sigrid")
    assert "is back" in league("join sigrid")


def test_a_correction_leaves_later_cars_as_they_raced(new_table):
    table = new_table("formula-de", driver("A", deals="{Example-A = 1}") + SPONSORS)
    imported(table, HEAD + "1,B,1,FIN")
    table("race A B")
    imported(table, HEAD + "1,B,1,FIN\n1,A,2,FIN", replace=True, reason="x")
    assert (table.state.drivers["A"].deals, table.state.race.cars["A"].wear["tyres"]) == ({}, 7)
    assert table.book.verify().ok


def test_each_driver_keeps_his_own_hand_rolls(new_table):
    table = new_table("formula-de", driver("A") + driver("B") + SPONSORS)
    table(f"{RACE} = 1 7 20")
    imported(table, HEAD + "1,B,1,FIN\n1,A,2,FIN", replace=True, reason="x")
    table.book.amend(
        "1/1", table.file("f", HEAD + "1,B,1,FIN\n1,A,3,FIN"), reason="y", mode="commit"
    )
    offers = {
        name: [o.sponsor for o in member.offers] for name, member in table.state.drivers.items()
    }
    assert offers == {"A": ["Example-G"], "B": []}
    assert table.book.verify().ok


def test_a_season_in_doubt_must_be_named(league):
    imported(league, CLEAN)
    league("close")
    assert "season 1 or 2" in refusal(league, CLEAN + "1,Per,3,FIN\n2,Per,3,FIN")
    imported(league, HEAD + "1,Kari,4,FIN")
    assert "season 1 or 2" in refusal(league, HEAD + "2,Kari,3,FIN", replace=True, reason="x")
