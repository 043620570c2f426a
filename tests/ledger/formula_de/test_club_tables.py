"""The table that clubs keep: a row for each driver, and a column for each race."""

import csv
import io
import zipfile
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from ledger.formula_de.spreadsheets.cells import RaceName, race_in, result_in
from tests.league import SPONSORS, driver, imported, refusal, standings, workbook

TABLE = "Driver,1,2,3\nKari,1,2,DNS\nOla,2,1,1\nÅse,DNF,3,2\n"
SCORES = [("Ola", 4), ("Kari", 9), ("Åse", 10)]


@pytest.fixture
def league(new_table):
    return new_table("formula-de")


def saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


def as_workbook(text):
    book = Workbook()
    for row in csv.reader(io.StringIO(text)):
        book.active.append([int(cell) if cell.isdigit() else cell for cell in row])
    return book


@pytest.mark.parametrize(
    "content",
    [
        TABLE,
        TABLE.replace("Driver,1,2,3", "Fører,Løp 1,Løp 2,Løp 3").replace(",", ";"),
        TABLE.replace("1,2,3", "Monaco,Spa,Monza"),
        TABLE.replace("1,2,3", "5.3.2026,12.3.2026,19.3.2026"),
        TABLE.replace("Driver,1,2,3", "Name,R1,R2,R3,R4").replace("DNS", "-"),
        "Rank,Name,Club,Age,R1,R2,R3\n2,Kari,A,31,1.0,2.0,(6 DNC)\n1,Ola,B,45,(2),1.,1st\n"
        "3,Åse,A,19,5 DNF,3,2\n",
        "League 2026\n\n" + TABLE.replace("DNS", "") + "Starters,3,3,2\n",
        workbook(TABLE),
    ],
    ids=range(8),
)
def test_a_table_as_clubs_keep_it_gives_the_clean_result(league, content):
    assert imported(league, content).data["imported"] == ["1/1", "1/2", "1/3"]
    assert standings(league, "driver", "net") == SCORES
    assert imported(league, content).data["imported"] == []


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("Ola,2", "Ola,x", "line 3: Ola has `x` under 1"),
        ("Ola,2", "Ola,1", "line 3: place 1 of race 1 goes to both Kari and Ola"),
        ("Ola,2", "Ola,2.5", "line 3: Ola has `2.5`"),
        ("Ola,2", ",2", "line 3: the driver is missing"),
        ("Ola", "KARI", "line 3: KARI is in race 1 twice"),
        ("Åse,DNF", "Åse,9", "line 4: Åse has place 9"),
    ],
)
def test_a_faulty_cell_is_named(league, old, new, complaint):
    assert complaint in refusal(league, TABLE.replace(old, new))


def test_each_total_that_differs_is_listed(league):
    report = imported(league, "Driver,1,2,Total,Net\nKari,1,2,3,3\nOla,2,1,4,2\n")
    listed = [
        (total["column"], total["theirs"], total["ours"]) for total in report.data["differences"]
    ]
    assert listed == [("Total", "4", 3), ("Net", "2", 3)]
    assert "line 3: Ola has Total 4 in the file, and 3 here" in " ".join(report.warnings)


def test_a_growing_table_of_circuits_adds_only_its_new_race(league):
    imported(league, "Driver,Monaco\nKari,1\nOla,2\n")
    assert imported(league, "Driver,Monaco,Spa\nKari,1,2\nOla,2,1\n").data["imported"] == ["1/2"]


def test_circuit_and_date_are_kept_and_shown(league, tmp_path):
    imported(league, "race,circuit,date,driver,position\n1,Zandvoort,5.3.2026,Kari,1\n")
    rows = league.book.sql("SELECT circuit, date FROM league_results").rows
    assert rows == [("Zandvoort", "2026-03-05")]
    league.book.publish(tmp_path / "site")
    home = (tmp_path / "site" / "index.html").read_text(encoding="utf-8")
    assert "Zandvoort" in home
    assert "2026-03-05" in home


@pytest.mark.parametrize(
    ("table", "options"),
    [("Driver,1,2\nKari,1,1\n", {"takeover": True}), ("Driver,1,2,XP\nKari,1,1,26\n", {})],
)
def test_a_takeover_does_not_count_xp_twice(new_table, table, options):
    league = new_table("formula-de", driver("Kari", xp=26) + SPONSORS)
    imported(league, table, **options)
    assert (league.state.drivers["Kari"].xp, league.state.drivers["Kari"].offers) == (26, [])
    imported(league, "Driver,1,2,3\nKari,1,1,1\n")
    assert standings(league, "net", "xp") == [(3, 28)]
    assert league.book.verify().ok


def test_xp_on_top_of_the_setups_is_pointed_out(new_table):
    league = new_table("formula-de", driver("Kari", xp=26))
    assert "--takeover" in imported(league, "Driver,1,2\nKari,1,1\n").text


def test_a_formula_without_a_stored_value_is_refused_by_its_cell(league):
    assert "cell C3 is a formula" in refusal(
        league, saved(as_workbook(TABLE.replace("Ola,2,1", "Ola,2,=B2")))
    )


def test_hidden_rows_and_sheets_get_a_note(league):
    book = as_workbook(TABLE)
    book.active.row_dimensions[3].hidden = True
    book.create_sheet("Old").append(["Driver", 1, date(2020, 1, 1)])
    book["Old"].sheet_state = "hidden"
    notes = [note for note in imported(league, saved(book)).warnings if "hidden" in note]
    assert len(notes) == 2
    assert standings(league, "driver", "net") == SCORES


def test_a_huge_row_number_is_refused(league):
    plain = zipfile.ZipFile(io.BytesIO(saved(as_workbook(TABLE))))
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as forged:
        for name in plain.namelist():
            forged.writestr(name, plain.read(name).replace(b'<row r="4"', b'<row r="99999999999"'))
    assert "99999999999" in refusal(league, file.getvalue()).replace(",", "")


@pytest.mark.parametrize(
    ("heading", "meant"),
    [
        ("R7", RaceName(7)),
        ("Løp 12", RaceName(12)),
        ("3 Monaco", RaceName(3, "Monaco")),
        ("Monza 5.3.2026", RaceName(None, "Monza", "2026-03-05")),
        ("12.3.", RaceName(None, "", "12.3.")),
    ],
)
def test_a_heading_names_a_race(heading, meant):
    assert race_in(heading) == meant


@given(
    st.integers(1, 99),
    st.sampled_from(["{}", "{}.", "{}.0", "{},0"]),
    st.sampled_from([("", None), (" DNF", "dnf"), (" dnc", "dns"), (" RET", "dnf")]),
    st.sampled_from(["{}", "({})", "[{}]", "-{}"]),
)
def test_a_cell_means_the_same_however_it_is_dressed(place, number, status, discard):
    assert result_in(discard.format(number.format(place) + status[0])) == (place, status[1])
