"""A whole race as the one line `result`."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from events.errors import RollNeededError
from events.formula_de.actions import EnterResult
from ledger.formula_de.result_line import write_result
from ledger.formula_de.verbs import GRAMMAR
from projections.formula_de.state.model import Driver, State
from tests.league import SPONSORS, driver, imported, standings

DRIVERS = (
    driver("Kari", xp=22, last_season=1)
    + driver("Ola", xp=9, last_season=2, deals="{Example-A = 1}")
    + driver("Bjørn", xp=14, rank=3)
    + driver("Nils", xp=50, rank=4)
)
HEAD = "race,driver,position,xp_spent\n"
FIX = {"replace": True, "reason": "misheard"}


@pytest.fixture
def league(new_table):
    return new_table("formula-de", DRIVERS + SPONSORS)


def places(league):
    race = league.state.season.last_race
    return {placing.driver: placing.place for placing in race.placings}, race.starters


@pytest.mark.parametrize(
    ("line", "expected", "cars"),
    [
        ("result Kari Ola", {"Kari": 1, "Ola": 2}, 5),
        ("result NPC1 k, npc, npc bjorn", {"Kari": 2, "Bjørn": 5}, 5),
        ("result Kari npc npc npc npc npc Ola", {"Kari": 1, "Ola": 7}, 7),
        ("result Kari dnf Ola Nils", {"Kari": 1, "Ola": 4, "Nils": 5}, 5),
        ("result Kari DNF Ola npc Nils npc", {"Kari": 1, "Ola": 2, "Nils": 4}, 5),
        ("result Kari dnf Ola Nils tied", {"Kari": 1, "Ola": 4, "Nils": 4}, 5),
        ("result dnf Kari", {"Kari": 5}, 5),
    ],
)
def test_places_follow_the_line(league, line, expected, cars):
    league(line)
    assert places(league) == (expected, cars)
    assert league.book.verify().ok


@pytest.mark.parametrize("version", [1, 2, 3])
def test_a_typed_race_does_all_that_an_imported_one_does(new_table, version):
    setup = "[rules]\nraces = 2\ndiscards = 0\n" + DRIVERS + SPONSORS
    typed, filed = (new_table("formula-de", setup, version=version) for _ in range(2))
    typed("result Ola npc Kari dnf Bjørn spent Kari 5 Ola 5 at Spa Francorchamps; result Kari Nils")
    imported(
        filed,
        "race,driver,position,xp_spent,circuit\n1,Ola,1,5,Spa Francorchamps\n1,Kari,3,5,\n"
        "1,Bjørn,DNF,,\n2,Kari,1,,\n2,Nils,2,,",
    )
    assert typed.state.season.over
    assert typed.state.drivers["Kari"].offers
    assert typed.state.drivers["Ola"].deals == {}
    assert typed.state.season == filed.state.season
    assert typed.state.drivers == filed.state.drivers
    assert typed.state.venues == filed.state.venues
    assert typed.book.verify().ok


def test_a_typed_race_counts_like_a_refereed_one(new_table):
    typed, live = (new_table("formula-de", DRIVERS + SPONSORS) for _ in range(2))
    typed("result Ola Kari dnf Bjørn npc npc spent Ola 5")
    live("race Kari Ola Bjørn; weather rain 1-4 sun 9-20; Ola 1 = 10 1; reroll")
    live("finish Ola; finish Kari; end Bjørn")
    assert typed.book.standings().data == live.book.standings().data
    assert typed.book.state()["drivers"] == live.book.state()["drivers"]


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("result", "CARS is missing"),
        ("result npc npc", "at least one driver"),
        ("result Kair Ola", "no driver `Kair`. Did you mean `Kari`?"),
        ("result Kari dfn Ola", "no driver `dfn`"),
        ("result Kari Ola dnf kari", "Kari is named twice"),
        ("result Kari Ola dnf", "OUT is missing"),
        ("result Kari dnf Ola tied", "at least two drivers"),
        ("result Kari tied Ola", "`Ola` does not belong here"),
        ("result Kari spent Kari", "After Kari comes the number of XP"),
        ("result Kari Ola spent Kari Ola 5", "After Kari comes the number of XP"),
        ("result Kari spent Kari 5 Kari 5", "Kari is named twice"),
        ("result Kari spent Ola 5", "Ola is not in this race"),
        ("result Ola spent Ola 10", "costs 10 XP, and Ola has 9"),
        ("result Kari at 1/2", "will not do for CIRCUIT"),
        ("result Kari at Spa at Monza", "`at` does not belong here"),
    ],
)
def test_a_faulty_line_is_refused(league, line, why):
    assert why in league.refuses(line)


def test_too_many_cars_are_refused(new_table):
    league = new_table("formula-de", driver("A") + driver("B") + driver("C") + driver("D"))
    assert "at most 99 cars" in league.refuses("result A B C D" + " npc" * 96)


def test_a_driver_who_has_left_is_a_member_again_once_he_has_raced(league):
    league("leave Nils; result Nils Kari")
    assert places(league) == ({"Nils": 1, "Kari": 2}, 5)
    assert "Nils" in league.state.members


def test_it_ends_a_race_that_is_only_lined_up_but_not_one_that_is_under_way(league):
    league("race Kari Ola; weather rain 1-4 sun 9-20; Ola 1")
    assert "still being played" in league.refuses("result Kari Ola")
    league("undo; result Kari Ola")
    assert not league.state.playing
    assert places(league) == ({"Kari": 1, "Ola": 2}, 5)


def test_a_name_like_a_keyword_needs_quotes(league):
    league('join "Dnf"; join "Kari at Home"')
    assert '`"Dnf"`' in league.refuses("result Ola Dnf Nils")
    assert '`"Kari at Home"`' in league.refuses("result Ola kari at home")
    league('result "Dnf" "Kari at Home" dnf Ola')
    assert places(league) == ({"Dnf": 1, "Kari at Home": 2, "Ola": 5}, 5)


@pytest.mark.parametrize("name", ["Result", "Resultatet"])
def test_a_turn_of_a_driver_called_result_reads_as_it_did(league, name):
    league(f"join {name}; race {name}; weather rain 1-4 sun 9-20; result 1")
    assert league.last("act.gear")[0].car == name
    league(f"abandon; result {name} Kari")
    assert places(league) == ({name: 1, "Kari": 2}, 5)


AWKWARD = ["Anne", "Marie", "Anne Marie", "Team", "Team 1", "dnf", "At", "Al npc", "Result", "Bo;"]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.permutations([*AWKWARD, "npc", "npc", "npc"]),
    st.integers(0, 12),
    st.lists(st.sampled_from(AWKWARD), unique=True),
    st.sampled_from(["", "Spa", "Tied", "Lap at Dawn"]),
)
def test_a_written_line_is_read_as_it_was_meant(cars, finishers, spenders, circuit):
    state = State(drivers={name: Driver() for name in AWKWARD})
    fields = {
        "cars": tuple(cars[:finishers]),
        "out": tuple(cars[finishers:]),
        "driver": tuple(spenders),
        "xp": tuple(range(len(spenders))),
        "circuit": circuit,
    }
    line = write_result(EnterResult(**fields), AWKWARD)
    assert GRAMMAR.read(line, state) == EnterResult(**fields, text=line)


def test_undo_and_a_file(league):
    before = league.book.state()
    league.book.act_script(league.file("night.txt", "join Siri\nresult Siri Kari spent Kari 5"))
    assert standings(league, "driver", "xp")[:2] == [("Siri", 2), ("Kari", 19)]
    league("undo; undo")
    assert league.book.state() == before


def test_the_tables_dice_are_asked_for_and_outlast_a_correction(new_table):
    league = new_table("formula-de", 'dice = "table"\n' + DRIVERS + SPONSORS)
    with pytest.raises(RollNeededError):
        league.book.act("result Kari Ola")
    league("result Kari Ola = 3 2 20")
    imported(league, HEAD + "1,Ola,1,\n1,Kari,2,", **FIX)
    assert [offer.sponsor for offer in league.state.drivers["Kari"].offers] == ["Example-B"]
    assert league.state.drivers["Ola"].offers == []
    assert league.book.verify().ok


def test_a_spreadsheet_without_xp_agrees_with_the_typed_race_and_refunds_none(league, tmp_path):
    league("result Kari Ola spent Kari 5 at Spa; result Ola Kari; rename Kari Karianne")
    same = "race,driver,position\n1,Kari,1\n1,Ola,2"
    assert imported(league, same).data["unchanged"] == ["1/1"]
    swapped = "race,driver,position\n1,Kari,2\n1,Ola,1"
    league.book.amend("1/1", league.file("swapped.csv", swapped), reason="misheard", mode="commit")
    assert imported(league, swapped).data["unchanged"] == ["1/1"]
    assert standings(league, "driver", "net", "xp")[:2] == [("Ola", 2, 13), ("Karianne", 4, 21)]
    imported(league, HEAD + "1,Karianne,2,10", **FIX)
    assert league.state.drivers["Karianne"].xp == 16
    assert league.state.venues["1/1"].circuit == "Spa"
    assert league.book.verify().ok
    league.book.publish(tmp_path / "site")
    assert "5 XP spent" in (tmp_path / "site/changes/1-1.html").read_text(encoding="utf-8")


def test_the_reports_tell_it(league):
    line = "result Kari dnf Ola spent Ola 5 at Spa"
    league(line)
    assert "1. Kari, 5. Ola (not finished)" in league.book.gazette("1/1").text
    assert line in league.book.explain("1/1", team="Ola").text
    assert league.book.sql("SELECT verb, text FROM actions").rows == [("result", line)]
    query = "SELECT points, status, circuit FROM league_results WHERE driver = 'Ola'"
    assert league.book.sql(query).rows == [(5, "dnf", "Spa")]


@pytest.mark.parametrize(
    ("version", "last_rows"), [(2, [(4, "Nils"), (5, "NPC")]), (3, [(4, "Ola"), (4, "Nils")])]
)
def test_both_drivers_who_share_a_place_are_shown(new_table, tmp_path, version, last_rows):
    league = new_table("formula-de", DRIVERS + SPONSORS, version=version)
    imported(league, HEAD + "1,Kari,1,\n1,Ola,DNF,\n1,Nils,DNF,")
    rows = league.book.gazette("1/1").data["state"]["result"]
    assert [(row["place"], row["driver"]) for row in rows[3:]] == last_rows
    rows = league.book.status().data["state"]["result"]
    assert [(row["place"], row["driver"]) for row in rows[3:]] == [(4, "Ola"), (4, "Nils")]
    league.book.publish(tmp_path / "site")
    replay = (tmp_path / "site/replay/1-1.html").read_text(encoding="utf-8")
    assert "Place 4: Ola, who did not finish" in replay
    assert "Place 4: Nils, who did not finish" in replay
