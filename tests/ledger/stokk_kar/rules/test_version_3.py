"""What rules version 3 changes in SK16 to SK18, each beside what the earlier versions do."""

import pytest

from ledger import PitbookError

ROUND = "next; next; next = 6 5"
OLD_VERSIONS = pytest.mark.parametrize("version", [1, 2])
UNWELCOME = "medium bolter with plates but unwelcome"
WITHOUT_FUEL = "medium bolter with plates ram but unwelcome empty-tank"
EXPLOSIVE = "medium bolter with explosive but badly-built"
SHOT_AT_THE_MECHANIC = "next; shoot B A mechanic 5 = 6 2 2 2 2 2 6"


def model(table, who=""):
    return table.state.arena.teams["A"].models[who]


def announce(table, text):
    return table.book.announce(table.file("notice.toml", text), reason="agreed")


def stuck_in_round_3(derby, version):
    table = derby(UNWELCOME, version=version)
    table(f"{ROUND}; move A 1 into swamp = 1 1 1 1 5; move A 1 into open; next; next")
    return table, table("next = 6 5")


@OLD_VERSIONS
def test_sk16_sand_slowed_and_covered_people_too(derby, version):
    table = derby(version=version)
    table("walk A mechanic 1 into sand = 4")
    assert model(table, "mechanic").allowance == 2
    assert "saves on 5+" in table(f"{SHOT_AT_THE_MECHANIC} 5")
    assert "Sand gives cover" in table.book.explain(table.book.rounds[-1]).text


def test_sk16_sand_affects_only_cars(derby):
    table = derby()
    table("move A 1 into sand = 4; walk A mechanic 1 into sand")
    assert (model(table).allowance, model(table, "mechanic").allowance) == (8, 6)
    assert "saves on" not in table(SHOT_AT_THE_MECHANIC)
    assert model(table, "mechanic").health == 0


@OLD_VERSIONS
def test_sk17_a_pit_gunner_had_no_explosive_rounds(derby, version):
    table = derby(EXPLOSIVE, phase="shooting", version=version)
    assert "lacks" in table.refuses("shoot A B front 5 by gunner-bolter explosive")


def test_sk17_a_pit_gunner_may_use_explosive_rounds(derby):
    table = derby(EXPLOSIVE, phase="shooting")
    assert "S 6" in table("shoot A B front 5 by gunner-bolter explosive = 1 2 2 2 2 3 3")
    assert (model(table, "gunner-bolter").health, model(table, "codriver").health) == (0, 2)
    assert "lacks" in table.refuses("shoot B A front 5 by gunner-bolter explosive")


@OLD_VERSIONS
def test_sk18_a_stuck_car_swerved(derby, version):
    table, told = stuck_in_round_3(derby, version)
    assert "A swerves" in told
    assert model(table).moved >= 2


def test_sk18_a_stuck_car_does_not_swerve_and_still_cannot_shoot(derby):
    table, told = stuck_in_round_3(derby, 3)
    assert "does not swerve" in told
    assert "cannot move: stuck" in table.book.explain(table.book.rounds[-1]).text
    assert model(table).moved == 0
    assert "attack phase" in table.refuses("charge A B front 0")
    table("next")
    assert "cannot shoot" in table.refuses("shoot A B front 5")
    table("shoot A B front 5 by gunner-bolter = 2 2 2 2 2; next")
    assert "unwelcome" not in table("next = 6 5")
    assert "fires" in table("next; shoot A B front 5")


@OLD_VERSIONS
def test_sk18_she_could_not_be_called_while_the_car_could_not_move(derby, version):
    assert "cannot move" in derby(WITHOUT_FUEL, version=version).refuses("swerve A")


def test_sk18_she_can_be_called_while_the_car_cannot_move(derby):
    table = derby(WITHOUT_FUEL)
    assert "does not swerve" in table("swerve A")
    assert "used that up" in table.refuses("swerve A")


@pytest.mark.parametrize(
    ("version", "setup", "rounds"),
    [
        (1, "", [3]),
        (2, "", [3]),
        (3, "", [3]),
        (3, "[rules]\nunwelcome_round = 1", [1]),
        (3, "[rules]\nunwelcome_round = 4", [4]),
        (3, "[rules]\nunwelcome_round = 0", []),
    ],
)
def test_sk18_the_round_by_which_she_appears_is_a_setting(derby, version, setup, rounds):
    table = derby(UNWELCOME, setup=setup, version=version)
    swerved_in = []
    for number in range(1, 6):
        if table.last("car.swerved"):
            swerved_in.append(number)
        table(ROUND)
    assert swerved_in == rounds


@OLD_VERSIONS
def test_sk18_an_old_version_refuses_the_setting_and_does_not_list_it(new_table, version):
    table = new_table("stokk-kar", version=version)
    assert table.book.rules().data == {"fixed_sp": False}
    assert "unwelcome" not in table.book.rules().text
    with pytest.raises(PitbookError, match=r"together with rules\s+version 3"):
        announce(table, "[rules]\nunwelcome_round = 5")
    announce(table, "rules_version = 3\n[rules]\nunwelcome_round = 5")
    assert table.book.rules().data["unwelcome_round"] == 5
    [opening] = table.book.events(type="rules.set")
    assert opening["rules"] == {"fixed_sp": False}
    with pytest.raises(PitbookError, match="does not have this house rule"):
        announce(table, f"rules_version = {version}")
    assert table.book.verify().ok


@pytest.mark.parametrize(
    ("version", "is_new"), [(1, False), (2, False), (3, True)], ids=["1", "2", "3"]
)
def test_the_site_has_the_rules_of_the_campaigns_version(new_table, tmp_path, version, is_new):
    new_table("stokk-kar", 'lang = "de"', version).book.publish(tmp_path / "site")
    page = (tmp_path / "site" / "rules.html").read_text(encoding="utf-8")
    for new in ("Sand affects only cars", "explosive rounds too", "unwelcome_round", "stays where"):
        assert (new in page) == is_new
    assert ("Gunners in the pit crew cannot" in page) != is_new
    assert "{{effect" not in page


def test_the_log_of_a_new_campaign_lists_the_setting(new_table):
    [opening] = new_table("stokk-kar").book.events(type="rules.set")
    assert opening["rules"] == {"fixed_sp": False, "unwelcome_round": 3}


def test_a_german_report_gives_distances_in_zoll_and_says_what_the_ground_did(derby):
    table = derby()
    table("move A 3.5 into swamp = 1 1 1 1 2; move A 1 into difficult = 2; move B 1 into sand = 4")
    text = " ".join(table.book.gazette(table.book.rounds[-1], lang="de").text.split())
    assert "A zieht 3,5 Zoll (Sumpf)." in text
    assert "A würfelt 2 für Sumpf: bleibt nicht stecken." in text
    assert "um -3,75 (schwieriges Gelände) auf 8,25 Zoll." in text
    assert "B würfelt 4 für Sand: so viele Zoll langsamer." in text
