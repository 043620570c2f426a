"""The list of a campaign's gazettes."""

from ledger import Campaign
from tests.paths import EXAMPLES, SEED


def example(folder, game):
    campaign = Campaign.create(
        folder / "club", game=game, setup=EXAMPLES / game / "setup.toml", seed=SEED
    )
    campaign.act_script(EXAMPLES / game / "play.txt")
    return campaign


def test_each_round_is_listed_with_the_race_that_was_run_and_its_editions(tmp_path):
    campaign = Campaign.create(tmp_path / "club", setup={"race": [{"name": "Monza"}]})
    campaign.resolve("1/1", master={"race": {"name": "Spa"}})
    campaign.resolve("1/2")
    campaign.amend("1/2", master={"editorial": "Forgotten"}, reason="my slip", mode="commit")

    assert campaign.gazettes() == [
        {"round": "start", "title": "Opening issue", "race": "", "editions": 1},
        {"round": "1/1", "title": "Round 1/1", "race": "Monza", "editions": 1},
        {"round": "1/2", "title": "Round 1/2", "race": "Spa", "editions": 2},
    ]
    assert campaign.gazettes(lang="de")[1]["title"] == "Runde 1/1"


def test_a_table_game_lists_one_report_for_each_match(tmp_path):
    campaign = example(tmp_path, "autoscooter")
    opening, match = campaign.gazettes()
    assert (opening["round"], match["title"]) == ("start", "Match m1")
    assert campaign.gazette(match["round"]).text == campaign.gazette("m1").text


def test_a_league_names_the_circuit_of_a_race(tmp_path):
    campaign = example(tmp_path, "formula-de")
    campaign.import_results(("races.csv", b"race,driver,position,circuit\n2,Kari,1,Monaco\n"))
    races = {gazette["title"]: gazette["race"] for gazette in campaign.gazettes()}
    assert races == {"The opening": "", "Race 2026/1": "", "Race 2026/2": "Monaco"}
