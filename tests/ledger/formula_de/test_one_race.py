"""A column that is known to be the place is never mistaken, and nor is a season's table."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ledger.files.given import GivenFile
from ledger.formula_de.spreadsheets.reading import read_results
from projections.formula_de.state.model import State
from projections.formula_de.wording import LeagueWording
from tests.league import imported, refusal, standings, workbook

RACE = "Driver,Position,Grid\nKari,1,3\nOla,2,1\nNils,3,2\n"
ORDER = [("Kari", [1]), ("Ola", [2]), ("Nils", [3])]
SEASON = "1,Kari,2,1,1\n2,Ola,1,3,2\n3,Nils,3,2,3\n"
SCORES = [("Kari", [2, 1, 1]), ("Ola", [1, 3, 2]), ("Nils", [3, 2, 3])]
PLACES = [
    "Position",
    "Pos.",
    "Platz",
    "Plass",
    "Plassering",
    "Rank",
    "Rang",
    "#",
    "Resultat",
    "Finishing place",
]
OTHERS = [
    *("Grid", "Laps", "Points", "Time", "Start", "Car number", "Best lap", "Startplass", "No"),
    *(
        "Startplatz",
        "Runden",
        "Pit stops",
        "Quali",
        "Lap 1",
        "1st lap",
        "Time (min)",
        "Poeng",
        "Team",
    ),
]


@pytest.fixture
def league(new_table):
    return new_table("formula-de")


@given(st.sampled_from(PLACES), st.lists(st.sampled_from(OTHERS), unique=True), st.randoms())
def test_the_place_is_read_whatever_stands_beside_it(place, others, random):
    columns = [["Fører", "Kari", "Ola", "Nils"], [place, "1", "2", "3"]]
    columns += [[heading, "3", "1", "2"] for heading in others]
    random.shuffle(columns)
    text = "\n".join(";".join(row) for row in zip(*columns, strict=True))
    file = read_results(GivenFile("race.csv", text.encode()), State(), LeagueWording("en"))
    (race,) = file.results
    assert [(entry.driver, entry.place) for entry in race.entries] == [
        ("Kari", 1),
        ("Ola", 2),
        ("Nils", 3),
    ]
    assert {column.heading for column in file.columns if not column.meaning} == set(others)


@pytest.mark.parametrize(
    "content", [RACE, workbook(RACE), RACE.replace("Grid", "Luck")], ids=range(3)
)
def test_a_file_that_names_no_race_is_the_next_one(league, content):
    report = imported(league, content)
    assert standings(league, "driver", "scores") == ORDER
    (ignored,) = report.data["ignored_columns"]
    assert f"column Position. Not read: {ignored}." in " ".join(report.text.split())
    assert imported(league, "Driver,Place\nOla,1\n").data["imported"] == ["1/2"]


def test_the_same_file_twice_adds_nothing_even_after_the_seasons_last_race(league):
    imported(league, "Driver,Place\nOla,1\n")
    imported(league, RACE)
    league("close")
    again = imported(league, RACE)
    assert (again.data["imported"], again.data["unchanged"]) == ([], ["1/2"])
    assert "another race with the same result" in again.text


def test_a_correction_must_say_which_race_it_is_about(league):
    imported(league, RACE)
    fixed = "Driver,Position\nOla,1\nKari,2\n"
    assert "which race it corrects" in refusal(league, fixed, replace=True, reason="swapped")
    report = imported(league, "Race 1,\n" + fixed, replace=True, reason="swapped")
    assert report.data["replaced"] == ["1/1"]


def test_sheets_without_a_race_need_a_title_that_numbers_it(league):
    other = "Driver,Position\nOla,1\n"
    assert "the column `race` is missing" in refusal(league, workbook(RACE, other))
    report = imported(league, workbook(f"Løp 1\n{RACE}", f"Løp 2\n{other}"))
    assert report.data["imported"] == ["1/1", "1/2"]


@pytest.mark.parametrize(
    ("heading", "place", "time"),
    [
        ("Time/Retired", "NC", "DNF"),
        ("Time/Retired", "5", "Engine"),
        ("Time", "", "DNF"),
        ("Time", "5", "DNF (lap 2)"),
        ("Tid", "brøt", ""),
        ("Zeit", "", "aufgegeben"),
    ],
)
def test_dnf_counts_in_the_place_or_the_time(league, heading, place, time):
    imported(league, f"Pos,Driver,{heading}\n1,Kari,41:10.2\n2,Ola,+1 lap\n{place},Nils,{time}\n")
    assert standings(league, "statuses") == [(["finished"],), (["finished"],), (["dnf"],)]


@pytest.mark.parametrize("rank", ["Rank", "Pos", "Plass", "#", "Overall position"])
@pytest.mark.parametrize(
    "races",
    [
        "1,2,3",
        "R1,R2,R3",
        "1. runde,R2 pts,Race 3 result",
        "Monaco,Spa,Monza GP",
        "Spa,Garage,Monza",
        "5.3.,12.3.,19.3.",
    ],
)
def test_a_seasons_table_with_a_rank_is_read_race_by_race(league, rank, races):
    imported(league, f"{rank},Driver,{races}\n{SEASON}")
    assert standings(league, "driver", "scores") == SCORES


def test_a_total_or_the_leagues_own_circuits_show_that_unknown_headings_are_races(league):
    imported(league, "Pos,Driver,Attic,Garage,Sum\n1,Kari,2,1,3\n2,Ola,1,3,4\n3,Nils,3,2,5\n")
    imported(league, f"Rank,Driver,Attic,Garage,Cellar\n{SEASON}")
    assert standings(league, "driver", "scores") == SCORES


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (f"Pos,Driver,Attic,Garage,Cellar\n{SEASON}", "season with the races Attic, Garage"),
        ("Pos,Driver,Attic,Garage\n1,Kari,25,18\n2,Ola,18,15\n", "or the rank in a season"),
        ("Rank,Driver,Attic\n1,Kari,2\n2,Ola,1\n", "or the rank in a season"),
        ("Driver,Place,Monaco\nKari,1,2\nOla,2,1\n", "season with the races Monaco"),
        (f"Pos,Driver,Monaco,Spa,Luck\n{SEASON}", "whether these columns are races: Luck"),
        ("Rank,Driver,Net,Gross\n1,Kari,4,4\n2,Ola,5,6\n", "looks like a season's standings"),
        (f",,Monaco,Spa,Monza\nPos,Driver\n{SEASON}", "no heading of their own"),
        (f",,Monaco,Spa,Monza\nPos,Driver,Pts,Pts,Pts\n{SEASON}", "no heading of their own"),
        ("Pos,Driver,Attic,Garage,Time\n1,Kari,P2,P1,9\n2,Ola,P1,P3,8\n", "rank in a season"),
        ("Pos,Driver,Monaco,Spa\n1,Kari,1/25,2/18\n", "Kari has `1/25` under Monaco"),
        ("#,Driver,Grid\n3,Kari,1\n1,Ola,2\n", "what the column `#` holds"),
        ("Driver,Grid,Laps\nKari,1,2\nOla,2,3\n", "no row has the headings"),
        ("Pos,Driver,DNF\n1,Kari,\n2,Ola,x\n", "Is it `DNF`?"),
        ("Race,Driver,Position\nn/a,Kari,1\n", "line 2: a race is named by"),
        ("Race,Driver,Position\n1,Kari,1\n#N/A,Ola,2\n", "line 3: a race is named by"),
        ("Track,Driver,Position\nn/a,Kari,1\n", "line 2: the race is missing"),
    ],
    ids=range(16),
)
def test_what_could_be_read_in_two_ways_is_refused_with_its_cause(league, content, complaint):
    assert complaint in refusal(league, content)


@pytest.mark.parametrize("races", [("Monaco", "Spa"), ("Attic", "Garage")])
def test_a_race_may_stand_to_the_left_of_the_drivers(league, races):
    imported(league, "{},Sum,Driver,Pos,{}\n2,3,Kari,1,1\n1,4,Ola,2,3\n".format(*races))
    assert standings(league, "driver", "scores") == [("Kari", [2, 1]), ("Ola", [1, 3])]
