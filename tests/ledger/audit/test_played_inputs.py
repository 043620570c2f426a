"""A played round gives back its inputs, and an amendment takes them again as they are edited."""

import tomllib

import pytest

from ledger import Campaign, PitbookError
from tests.club import driver, entry, joining, orders, racer
from tests.mails import mail

FORD = orders(
    "Ford",
    "KENNWORT: opensesame",
    "BAU: W 600.000 R 40.000",
    "PRESSE: First paragraph.",
    "PRESSE: Second paragraph.",
    "BAU: lots",
    "Ring me on 555 0100",
) + entry("Ford", [5, 9], extra=["TRAINING: Ford DM 20.000"])
MASTER = {
    "editorial": "Dear all,\n\nhello.",
    "deadline": "2031-01-15",
    "rules": {"driver_points": [9, 5, 1]},
    "rules_reason": "voted",
    "race": {"name": "Monza", "bonus": [{"kind": "PQ", "money": [50_000]}]},
    "credit": [{"team": "Ford", "limit": 3_000_000, "conditions": "thrift", "reason": "asked"}],
    "conditions": [{"team": "Opel", "text": "no bids", "reason": "debts"}],
    "correction": [
        {
            "team": "Opel",
            "money": -5000,
            "give": ["2 Turbo-R9"],
            "take": ["Turbo-R10"],
            "points": {"W": 2},
            "eternal": 3,
            "development": {"M": {"level": 11, "digits": "2122222222"}, "R": {"level": 0}},
            "if_possible": True,
            "reason": "a slip",
        }
    ],
    "driver_correction": [{"name": "Opel", "points": 1, "rating": 9, "reason": "a slip"}],
    "new_driver": [{"name": "Neu", "rating": 8}],
    "remove_driver": [{"name": "Alt"}],
    "contract": [{"driver": "Neu", "year": 2, "team": "Ford", "salary": 50_000, "reason": "due"}],
    "dissolve": [{"driver": "Opel", "year": 1, "reason": "agreed"}],
    "withdrawal": [{"team": "Audi", "reason": "gone"}],
}


@pytest.fixture
def club(pitbook):
    pitbook.init(racer("Ford", makes="WR") + racer("Opel") + racer("Audi") + driver("Alt"))
    pitbook.play(FORD, entry("Opel", [4, 9]), joining("Lotus"))
    return Campaign(pitbook.folder)


def texts(campaign, label):
    return {sheet["team"]: sheet["text"] for sheet in campaign.played_inputs(label)["sheets"]}


def test_a_played_sheet_has_its_orders_and_nothing_private(club):
    sheets = club.played_inputs("1/1")["sheets"]
    assert [sheet["team"] for sheet in sheets if not sheet["has_sheet"]] == ["Audi"]
    everything = "".join(sheet["text"] for sheet in sheets)
    assert everything.count("BAU: W 600.000 R 40.000") == 1
    assert "PRESSE: Second paragraph." in everything
    for private in ("opensesame", "555", "Erika", "example.org"):
        assert private not in everything


def test_unchanged_texts_amend_nothing(club):
    report = club.amend("1/1", edited=texts(club, "1/1"), mode="commit", reason="none")
    assert report.data["inputs"] == []
    assert report.data["seal"] is None


def test_the_texts_of_three_years_are_read_as_they_were_played(three_years):
    campaign = Campaign(three_years.folder)
    label = campaign.rounds[-2]
    sheets = [sheet for sheet in campaign.played_inputs(label)["sheets"] if sheet["has_sheet"]]
    commented = {sheet["team"]: sheet["text"] + "# read anew\n" for sheet in sheets}
    assert commented
    assert campaign.amend(label, edited=commented).data["inputs"] == []


def test_an_edit_changes_only_its_lines_and_the_log_still_verifies(club):
    played = texts(club, "1/1")
    edited = {
        "Ford": played["Ford"].replace("BAU: lots", ""),
        "Lotus": played["Lotus"] + "KONTAKTE: Hello",
    }
    report = club.amend("1/1", edited=edited, mode="commit", reason="typos")
    assert report.data["teams"] == []
    assert not [change for change in report.data["inputs"] if "PRESSE" in change or "W:" in change]
    assert "KONTAKTE: Hello" in texts(club, "1/1")["Lotus"]
    assert "Lotus" in club.participants()
    assert club.verify().ok


def test_a_car_that_is_struck_from_the_text_does_not_race(club):
    without_car = texts(club, "1/1")["Ford"].partition("RENNMELDEBLATT")[0]
    teams = club.amend("1/1", edited={"Ford": without_car}).data["teams"]
    [ford] = [team for team in teams if team["team"] == "Ford"]
    assert [place["after"] for place in ford["places"]] == [None]


def test_a_void_entry_keeps_a_sheet_of_its_own(club, pitbook):
    void = entry("Opel", [1, 2], driver="Alt").replace("+d 1", "+d much")
    pitbook.play(entry("Opel", [4, 9]), void, entry("Ford"))
    sheets = {sheet["team"]: sheet for sheet in club.played_inputs("1/2")["sheets"]}
    assert sheets["Ford"]["is_whole"]
    assert not sheets["Opel"]["is_whole"]
    assert sheets["Opel"]["text"].count("RENNMELDEBLATT") == 2
    edited = {"Opel": sheets["Opel"]["text"] + "# read anew\n"}
    assert club.amend("1/2", edited=edited).data["teams"] == []


def test_a_text_cannot_hold_another_teams_sheet(club):
    with pytest.raises(PitbookError, match="no sheet of Opel"):
        club.amend("1/1", edited={"Ford": entry("Opel")})


def test_the_game_masters_keys_give_the_orders_that_were_played(club):
    club.resolve("1/2", master=MASTER)
    keys = club.played_inputs("1/2")["master"]
    assert keys["editorial"] == MASTER["editorial"]
    assert club.amend("1/2", master=keys).data["inputs"] == []


def test_a_late_mail_is_listed_for_the_round_that_it_names(club):
    late = mail(entry("Audi", [9, 9], extra=["RENNEN: 1/1"]))
    club.submit(("late.eml", late.as_bytes()))
    club.submit(("next.eml", mail(entry("Opel", [9, 9]), "opel@example.org").as_bytes()))
    for _ in range(3):
        club.resolve(club.open_round)
    [listed] = club.played_inputs("1/1")["mail"]
    assert (listed["teams"], listed["code"]) == (["Audi"], "past_round")
    assert club.amend("1/1", listed["id"]).data["inputs"]


def test_a_compensation_has_its_sheet_as_keys(club):
    report = club.amend("1/1", without="Ford", mode="compensate", reason="late")
    assert report.data["keys"]["correction"]
    assert report.data["keys"] == tomllib.loads(report.text)
