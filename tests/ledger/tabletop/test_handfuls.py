"""Dice that are rolled at the table are asked for by the handful."""

import random

import pytest

from ledger import Campaign, PitbookError
from tests.paths import EXAMPLES
from tests.table import GameTable

GUNNERS = """
dice = "table"

[[team]]
name = "Red"
weight = "heavy"
weapon = "bolter"
crew = ["mechanic", "apprentice", "apprentice", "gunner-storm", "gunner-storm"]

[[team]]
name = "Blue"
weight = "light"
weapon = "plasma"
crew = ["mechanic", "apprentice", "apprentice", "gunner-storm", "gunner-storm"]
"""
SHOT = "shoot Red Blue rear 10"


@pytest.fixture
def derby(tmp_path):
    table = GameTable(tmp_path, "stokk-kar", GUNNERS)
    table("start free-for-all; next = 6 1; next")
    return table


def asked(table, line, *rolled):
    return table.book.dice_for(line, rolled).text.splitlines()


def test_a_shot_is_rolled_one_purpose_after_another(derby):
    hits = (6, 5, 2, 4)
    assert asked(derby, SHOT) == ["Red: 4 × d6 for hit (needs 3 or more)"]
    assert asked(derby, SHOT, *hits) == ["Red: 3 × d6 for location"]
    assert asked(derby, SHOT, *hits, 5, 1, 2) == ["Red: 1 × d6 for seat"]
    assert asked(derby, SHOT, *hits, 1, 1, 2) == ["Red: 3 × d6 for penetration (needs 5 or more)"]
    assert asked(derby, SHOT, *hits, 1, 1, 2, 6, 5, 1) == [
        "Red: 1 × d6 for damage (1 is added)",
        "Red: 1 × d6 for damage",
    ]


def test_the_line_has_the_faces_in_the_order_of_the_rules(derby):
    tray = derby.book.dice_for(SHOT, [6, 5, 2, 4, 5, 1, 2, 6, 6, 1, 2]).data
    assert tray["missing"] == 0
    assert tray["line"] == f"{SHOT} = 6 5 2 4 5 6 1 2 6 1 2"
    assert "3" in tray["handfuls"][1]["before"][0]["words"]


def test_no_die_is_asked_for_that_a_wreck_makes_needless(derby):
    rolled = [6] * 4 + [1] * 4
    while (tray := derby.book.dice_for(SHOT, rolled).data)["missing"]:
        rolled += [6] * tray["missing"]
    derby(tray["line"])
    assert derby.state.arena.teams["Blue"].out
    assert tray["unused"] == 0


def test_a_roll_off_asks_everybody_at_once_and_then_the_tied(tmp_path):
    league = GameTable(tmp_path, "formula-de", 'dice = "table"')
    league("join Kari; join Ola; join Per")
    assert len(asked(league, "race Kari Ola Per")) == 3
    assert asked(league, "race Kari Ola Per", 7, 20, 7) == [
        "Kari: 1 × d20 for the grid",
        "Per: 1 × d20 for the grid",
    ]


def test_faces_that_were_typed_come_first(derby):
    assert asked(derby, f"{SHOT} = 6 5") == ["Red: 2 × d6 for hit (needs 3 or more)"]
    assert derby.book.dice_for(f"{SHOT} = 2 2", [1, 2]).data["line"] == f"{SHOT} = 2 2 1 2"


@pytest.mark.parametrize(
    ("line", "rolled", "cause"),
    [
        (SHOT, [1, 7], "shows 1 to 6, not 7"),
        (SHOT, [2, 2, 2, 2, 5], "Left over: 5"),
        ("shoot Red Blue side 99", [], "SK3"),
        ("shot Red", [], "shoot"),
    ],
)
def test_what_does_not_fit_is_refused(derby, line, rolled, cause):
    with pytest.raises(PitbookError, match=cause):
        derby.book.dice_for(line, rolled)


@pytest.mark.parametrize("line", ["undo", "help", "", "next"])
def test_a_line_without_dice_is_ready(derby, line):
    assert derby.book.dice_for(line).data["line"] == line
    assert derby.book.dice_for(line).data["missing"] == 0


def test_the_questions_do_not_depend_on_the_seed(tmp_path):
    trays = []
    for seed in ("0" * 64, "1" * 64):
        setup = EXAMPLES / "stokk-kar" / "setup.toml"
        campaign = Campaign.create(tmp_path / seed, game="stokk-kar", setup=setup, seed=seed)
        campaign.act("start free-for-all")
        trays.append(campaign.dice_for("next", [1, 2, 3]).data)
    assert trays[0] == trays[1]
    assert trays[0]["missing"]


@pytest.mark.parametrize("seed", range(6))
def test_any_handfuls_make_a_line_that_is_played_with_no_die_to_spare(derby, seed):
    hand = random.Random(seed)
    rolled = []
    while (tray := derby.book.dice_for(SHOT, rolled).data)["missing"]:
        rolled += [hand.randint(3, 6) for _ in range(tray["missing"])]
    derby(tray["line"])
    assert len(derby.last("die.rolled")) == len(rolled) - tray["unused"]
