"""What the page "What if" is told by its worker."""

import shutil

import pytest

from events.errors import PitbookError
from ledger import Campaign
from tests.club import KIT, driver, entry, race, team
from tests.command_line import Pitbook
from tests.what_if import SPARES, WhatIf, entry_sheets, play_three_races


@pytest.fixture(scope="module")
def club(tmp_path_factory):
    return play_three_races(Pitbook(tmp_path_factory.mktemp("what-if") / "club"))


@pytest.fixture
def what_if(club):
    return WhatIf(club.folder)


def drivers_in(results):
    return [result["driver"] for result in results]


def test_the_form_has_the_parts_and_the_entry_of_that_round(what_if):
    first = what_if("choose", "1/1", "Ford")
    assert first["cars"][0]["points"] == [10, 40, 40]
    assert {part["name"] for part in first["parts"] if part["held"]} == {*KIT, *SPARES}
    assert (first["sections"], first["notes"]) == (2, [])
    third = what_if("choose", "1/3", "Ford")
    assert third["cars"] == []
    assert "Turbo-R12" not in [part["name"] for part in third["parts"]]


def test_the_difference_is_the_one_that_amend_reports(club, what_if):
    sheet = entry("Ford", (30, 70, 70), SPARES, driver="Abt")
    what_if("choose", "1/1", "Ford")
    race = what_if("race", sheet)
    comparison = race["comparison"]
    assert not race["is_unchanged"]
    assert drivers_in(comparison["results"]["real"]) == ["Clark", "Abt"]
    assert drivers_in(comparison["results"]["what_if"]) == ["Abt", "Clark"]
    assert comparison["payments"] == [{"name": "Place money", "real": 100_000, "what_if": 300_000}]
    assert comparison["others"] == [{"team": "Lotus", "points": -3, "money": -200_000}]
    assert comparison["points"]["what_if"] - comparison["points"]["real"] == 3
    assert [step[4] for step in race["replay"]["steps"] if step[4]] == []

    today = what_if("today", sheet)
    report = Campaign(club.folder).amend("1/1", club.file("ford.txt", sheet), refit=True).data
    [cash] = [change for change in report["money"] if change["name"] == "Ford"]
    assert (today["cash"]["real"], today["cash"]["what_if"]) == (cash["before"], cash["after"])
    eternal = {row["name"]: row["what_if"]["points"] for row in today["eternal"]["rows"]}
    assert report["eternal"]
    for change in report["eternal"]:
        assert eternal[change["name"]] == change["after"]
    # The parts of Ford's second race would have been used in the first.
    assert (today["refitted"], today["lost"]) == (1, 0) == (len(report["refitted"]["1/2"]), 0)
    assert len(today["years"]) == 1
    assert what_if.progress[-1] == (3, 3)


def test_the_wear_of_more_boost_is_shown_as_amend_reports_it(club, what_if):
    sheet = entry("Lotus", (21, 50, 50), d=9, driver="Clark")
    what_if("choose", "1/1", "Lotus")
    after_race = what_if("race", sheet)["comparison"]["parts_and_drivers"]
    [engine] = [row for row in after_race if "Turbo-M" in row["name"]]
    assert (engine["real"], engine["what_if"]) == (1, 0)

    report = Campaign(club.folder).amend("1/1", club.file("lotus.txt", sheet), refit=True).data
    expected = [
        {"name": f"Left in stock: {row['detail']}", "real": row["before"], "what_if": row["after"]}
        for row in report["parts"]
        if row["name"] == "Lotus"
    ]
    assert expected
    assert what_if("today", sheet)["parts_and_drivers"] == expected


def test_the_rating_that_the_training_camp_would_bring_is_shown(what_if):
    past = what_if("choose", "1/1", "Ford")
    race = what_if("race", entry_sheets("Ford", past["cars"], [("Öz", 50_000)]))
    [rating] = race["comparison"]["parts_and_drivers"]
    assert (rating["name"], rating["real"]) == ("Rating of Öz", 8)
    assert rating["what_if"] > 8


def test_more_boost_whose_points_are_not_spent_gets_a_notice(what_if):
    [car] = what_if("choose", "1/1", "Lotus")["cars"]
    [notice] = what_if("race", entry_sheets("Lotus", [car | {"boost": 2}]))["unspent"]
    assert notice.startswith("Clark leaves 11 performance points unspent.")
    spent = car | {"boost": 2, "points": [32, 50, 50]}
    assert what_if("race", entry_sheets("Lotus", [spent]))["unspent"] == []


def test_each_change_to_the_real_entry_is_told(what_if):
    past = what_if("choose", "1/1", "Ford")
    assert what_if("race", entry_sheets("Ford", past["cars"]))["changes"] == []
    tuned = past["cars"][0] | {"engine": "Turbo-M12", "boost": 3, "points": [20, 40, 40]}
    second = tuned | {"driver": "Öz", "chassis": "Turbo-W12", "engine": "Turbo-M10"}
    assert what_if("race", entry_sheets("Ford", [tuned, second]))["changes"] == [
        "Abt: Turbo-M12 instead of Turbo-M10, boost 3 instead of 1,"
        " points 20 + 40 + 40 instead of 10 + 40 + 40.",
        "Öz is entered, although he really was not.",
    ]
    assert what_if("race", entry_sheets("Ford", [], [("Abt", 50_000)]))["changes"] == [
        "Abt is not entered, although he really was.",
        "Abt: DM 50,000 instead of DM 0 is bid for the training camp.",
    ]


def test_a_race_of_an_earlier_year_shows_who_would_have_won_that_year(pitbook):
    teams = team("Ford", stock=KIT) + team("Lotus", stock=KIT)
    pitbook.init(race(2) * 2 + teams + driver("Abt", 10, "Ford") + driver("Clark", 10, "Lotus"))
    pitbook.play(entry("Ford", (1, 2, 2), driver="Abt"), entry("Lotus", (9, 9, 9), driver="Clark"))
    for _ in range(6):
        pitbook.play()
    what_if = WhatIf(pitbook.folder)
    what_if("choose", "1/1", "Ford")
    today = what_if("today", entry("Ford", (21, 50, 50), driver="Abt"))
    own_year, this_year = today["years"]
    assert "year 1" in own_year["title"]
    assert f"year {today['round'][0]}" in this_year["title"] != own_year["title"]
    champion = own_year["championships"][0]["rows"][0]
    assert champion["name"] == "Abt"
    assert (champion["real"]["rank"], champion["what_if"]["rank"]) == (2, 1)
    assert today["summary"][-1] == "No later entry had to be refitted."


def test_a_later_entry_is_lost_if_no_part_is_left_for_it(what_if):
    what_if("choose", "1/1", "Lotus")
    # This boost destroys the team's only engine.
    today = what_if("today", entry("Lotus", (1, 1, 1), d=9, driver="Clark"))
    assert today["lost"] == 2
    assert today["summary"][-1].startswith("2 later entries were lost")


def test_a_rejected_car_is_offered_again_with_the_reason(what_if):
    past = what_if("choose", "1/1", "March")
    assert past["cars"] == []
    assert [car["tyres"] for car in past["rejected_cars"]] == ["Turbo-R11"]
    [note] = past["notes"]
    assert note.startswith("Rejected at the time, for Moss:")

    sheet = entry_sheets("March", past["rejected_cars"])
    [remark] = what_if("race", sheet)["remarks"]
    assert remark["is_rejection"]
    assert sheet.splitlines()[remark["line"] - 1] == "R: Turbo-R11"


def test_a_team_that_sent_no_sheet_can_try_a_car(what_if):
    assert "sent no sheet" in what_if("choose", "1/2", "March")["notes"][0]
    assert what_if("race", "")["is_unchanged"]
    results = what_if("race", entry("March", (1, 60, 60), driver="Moss"))["comparison"]["results"]
    assert set(drivers_in(results["what_if"])) - set(drivers_in(results["real"])) == {"Moss"}


def test_a_standing_orders_car_is_shown_and_can_stay_at_home(what_if):
    past = what_if("choose", "1/3", "Lotus")
    assert "standing order" in past["notes"][0]
    assert what_if("race", entry_sheets("Lotus", past["cars"]))["is_unchanged"]
    at_home = what_if("race", "")
    assert at_home["replay"] is None
    assert drivers_in(at_home["comparison"]["results"]["real"]) == ["Clark"]
    assert "latest round" in what_if("today", "")["summary"][0]


@pytest.mark.parametrize(
    ("label", "team", "refusal"),
    [
        ("1/4", "Ford", 'no race "1/4"'),
        ("start", "Ford", 'no race "start"'),
        ("", "Ford", "no race"),
        ("1/1", "{team}<b>", 'no team "{team}<b>"'),
    ],
)
def test_an_unknown_race_or_team_is_refused(what_if, label, team, refusal):
    with pytest.raises(PitbookError) as raised:
        what_if("choose", label, team)
    assert refusal in str(raised.value)


def test_another_teams_sheet_is_refused(what_if):
    what_if("choose", "1/1", "Ford")
    with pytest.raises(PitbookError, match="Lotus"):
        what_if("race", entry("Lotus", driver="Clark"))


def test_a_team_that_had_left_is_refused_in_the_pages_language(club, pitbook):
    shutil.copytree(club.folder, pitbook.folder)
    pitbook.play(master='[[withdrawal]]\nteam = "Brabham"\nreason = "Gone"\n')
    pitbook.play()
    what_if = WhatIf(pitbook.folder, "de")
    assert "keinen Fahrer" in what_if("choose", "1/4", "Brabham")["notes"][0]
    with pytest.raises(PitbookError, match="nicht im Spiel"):
        what_if("choose", "1/5", "Brabham")
