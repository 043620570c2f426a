import hashlib
import hmac

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ledger.core.dice import Dice
from tests.club import entry, race, racer
from tests.paths import CASES, SEED


def by_the_recipe(seed, beacon, stream, sides, count):
    key = hashlib.sha256(seed + beacon.encode()).digest()
    blocks = b"".join(hmac.digest(key, f"{stream}#{i}".encode(), "sha256") for i in range(20))
    return [byte % sides for byte in blocks if byte < 256 - 256 % sides][:count]


@given(st.binary(min_size=32, max_size=32), st.text(), st.text(), st.sampled_from([6, 10, 20, 129]))
def test_rolls_follow_the_published_recipe(seed, beacon, stream, sides):
    dice = Dice(seed, beacon)
    rolled = [dice.roll(stream, sides).face for _ in range(100)]
    assert rolled == by_the_recipe(seed, beacon, stream, sides, 100)


def test_a_short_table_stream_goes_on_with_the_seeds_later_rolls():
    dice = Dice(bytes(32), table={"a": [7]})
    first, second = dice.roll("a", 10), dice.roll("a", 10)
    assert first == (1, 7, "table")
    assert second == (2, by_the_recipe(bytes(32), "", "a", 10, 2)[1], "seed")


def test_a_round_reveals_the_seed_that_the_gazette_before_committed_to(pitbook):
    pitbook.init()
    seed = hmac.digest(bytes.fromhex(SEED), b"1/1", "sha256")
    assert hashlib.sha256(seed).hexdigest() in pitbook("gazette", "start")
    assert seed.hex() not in (pitbook.folder / "log" / "000000.jsonl").read_text(encoding="utf-8")
    assert seed.hex() in pitbook.play()


def test_a_beacon_is_required_if_announced_and_refused_otherwise(pitbook):
    pitbook.init(racer("A") + race())
    assert "announced no beacon" in pitbook.refuses("resolve", "1/1", "--beacon", "7")
    assert "the lottery" in pitbook.play(master='beacon_source = "the lottery"')
    pitbook("submit", pitbook.file("a.txt", entry("A")))
    assert "--beacon" in pitbook.refuses("resolve", "1/2")
    assert "Beacon of this round: 4 8 15" in pitbook("resolve", "1/2", "--beacon", "4 8 15")
    seed = hmac.digest(bytes.fromhex(SEED), b"1/2", "sha256")
    faces = pitbook.rows("SELECT face FROM dice WHERE stream = 'qualifying/risk/A' ORDER BY n")
    assert [face for (face,) in faces] == by_the_recipe(
        seed, "4 8 15", "qualifying/risk/A", 10, len(faces)
    )


def test_a_dry_run_stores_nothing_and_shows_none_of_the_real_dice(pitbook):
    pitbook.init()
    runs = [pitbook.json("resolve", "1/1", "--dry-run")["proof"] for _ in range(2)]
    assert runs[0]["seed"] != runs[1]["seed"]
    assert "DRY RUN" in pitbook("resolve", "1/1", "--dry-run")
    assert pitbook.json("status")["open_round"] == "1/1"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Prost: 4 3 0 9", "Prost: 4 3 0", "line 9: too few faces"),
        ("Prost: 4 3 0 9", "Prost: 4 3 0 9 1", "line 9: too many faces"),
        (
            "1/risk/Prost",
            "1/risk/prost",
            "never rolls section/1/risk/prost. Did you mean section/1/risk/Prost?",
        ),
        ("Prost: 4 3 0 9", "Prost: 4 3 0 10", "show 0 to 9, not 10"),
        ("Prost: 4 3 0 9", "Prost 4 3 0 9", "line 9: expected a stream and its faces"),
        (
            "section/2/risk/Prost",
            "section/1/risk/Prost",
            "line 10: section/1/risk/Prost is on line 9 too",
        ),
    ],
)
def test_a_faulty_dice_file_plays_nothing(pitbook, old, new, message):
    case = CASES / "rulebook-race"
    pitbook.init((case / "setup.toml").read_text(encoding="utf-8"))("submit", case / "sheets")
    dice = (case / "dice-2-3.txt").read_text(encoding="utf-8").replace(old, new)
    assert message in pitbook.refuses("resolve", "2/3", "--dice", pitbook.file("dice.txt", dice))
    assert pitbook.json("status")["open_round"] == "2/3"


def test_a_faulty_dice_file_is_refused_before_the_beacon_is_looked_at(pitbook):
    dice = pitbook.file("d.txt", "nonsense")
    refusal = pitbook.init().refuses("resolve", "1/1", "--yes", "--dice", dice, "--beacon", "4 8")
    assert "expected a stream and its faces" in refusal


def test_an_empty_dice_file_is_not_taken_for_no_dice(pitbook):
    assert "lists no dice" in pitbook.init().refuses(
        "resolve", "1/1", "--dice", pitbook.file("d.txt", "")
    )
