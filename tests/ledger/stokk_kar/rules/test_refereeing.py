"""A made-up mission (SK20), and corrections of structure points (SK1)."""

import pytest

from tests.ledger.stokk_kar.rules.conftest import CREW

ROUND = "next; next; next = 6 5"
ALL_VERSIONS = pytest.mark.parametrize("version", [1, 2, 3])
# A missile takes 3 structure points, and both occupants survive the hit on the fuel tank.
THREE_POINTS_OFF_B = "shoot A B rear 5 = 6 1 6 6"


def two_teams(new_table, version=None, setup=""):
    table = new_table("stokk-kar", setup, version)
    table(f"team A light bolter crew {CREW}; team B light bolter crew {CREW}")
    return table


def team(table, name):
    return table.state.arena.teams[name]


@ALL_VERSIONS
def test_sk20_the_referee_names_a_mission_gives_points_and_ends_it(new_table, version):
    table = two_teams(new_table, version)
    assert "Made-up mission: King of the hill." in table("mission King of the hill")
    assert "(King of the hill)" in table.book.act("show").text
    table("next; points A 2; points B 5; points A +1; points B -3")
    assert "Result: 1. A 3, 2. B 2." in table("end")
    assert table.book.verify().ok


def test_sk20_a_made_up_mission_can_have_a_limit_and_go_on_with_one_side(new_table):
    table = two_teams(new_table)
    assert "rounds" in table.refuses("mission Tag rounds 0")
    table("mission Tag teams B A rounds 1; next; sp A to 0 it left the table; points A 1; next")
    assert "Result: 1. A 1, 2. B 0." in table("next; next")


def test_sk20_only_a_made_up_mission_takes_points(derby):
    assert "mission is: free-for-all" in derby().refuses("points A 1")


@ALL_VERSIONS
def test_sk1_a_correction_is_on_the_record(derby, version):
    table = derby(version=version)
    assert "from 5 to 2. Reason: we forgot a ram" in table("sp A to 2 we forgot a ram")
    assert team(table, "A").car.health == 2
    verdict = table.book.verify()
    assert verdict.ok
    assert any("sp A to 2 we forgot a ram" in act["text"] for act in verdict.data["discretion"])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("sp A to 6 a gift", "0 to 5"),
        ("sp A to -1 a curse", "0 to 5"),
        ("sp A to 5 nothing", "already"),
        ("sp A to 3", "REASON"),
        ('sp A to 3 ""', "needs a reason"),
        # Nobody can take the number for an amount that is added.
        ("sp A +1 a repair", "sp TEAM to SP"),
    ],
)
def test_sk1_an_impossible_correction_is_refused(derby, line, cause):
    assert cause in derby().refuses(line)


def test_sk1_a_correction_to_0_destroys_the_car_for_nobody(derby):
    table = derby(mission="kills")
    assert "The car of B is destroyed." in table("sp B to 0 it fell off the table")
    assert team(table, "A").points == 0


def test_sk1_a_wreck_comes_back_and_its_kill_does_not_count(derby):
    table = derby("medium missile", mission="kills", phase="shooting")
    table(f"sp B to 3 a dent; {THREE_POINTS_OFF_B}")
    assert team(table, "A").points == 1
    assert table.book.sql("SELECT killer FROM kills").rows == [("A",)]
    assert "back in the match" in table("sp B to 1 it was out of range")
    assert team(table, "A").points == 0
    assert table.book.sql("SELECT killer FROM kills").rows == []
    assert "fires" in table("shoot B A front 5")
    assert "new car" not in table("next; next")


def test_sk1_a_wreck_that_has_missed_the_initiative_acts_last(derby):
    table = derby(*["light bolter"] * 3)
    table(f"sp A to 0 a mistake; {ROUND}; sp A to 4 it was a mistake; next")
    assert table.state.arena.order == ["B", "C", "A"]
    assert "fires" in table("shoot A B front 5")


def test_sk1_structure_points_do_not_bring_back_a_team_without_a_crew(derby):
    no_spare = "medium bolter crew mechanic apprentice apprentice chief spy"
    table = derby("medium heavy-bolter", no_spare, phase="shooting")
    table("shoot A B front 5 = 6 6 6 6 6" + " 5 6" * 5)
    assert "nobody is left to drive" in table.refuses("sp B to 2 pity")


def test_sk19_a_reroll_cannot_take_a_correction_away(derby):
    table = derby("medium bolter crew mechanic apprentice apprentice chief spy", phase="shooting")
    table("shoot A B front 5 = 2 2 2 2; sp B to 1 an old hit")
    assert "0 dice" in table.refuses("reroll A 1")


@pytest.mark.parametrize("lang", ["en", "de"])
def test_every_report_tells_the_new_events(new_table, tmp_path, lang):
    table = two_teams(new_table, setup=f'lang = "{lang}"')
    table("mission Fangen; next; sp A to 0 weg; sp A to 2 doch nicht; points A 1; end")
    for report in (table.book.gazette("m1"), table.book.explain("m1")):
        assert "Fangen" in report.text
        assert "doch nicht" in report.text
        assert "?" not in report.text
    table.book.publish(tmp_path / "site")
    replay = (tmp_path / "site" / "replay" / "m1.html").read_text(encoding="utf-8")
    assert "Fangen" in replay
    assert "doch nicht" in replay
