"""The years before a takeover."""

import pytest

from tests.club import entry, race, racer
from tests.forgery import forge

PAST = """
[[past]]
year = 2
drivers = [
  { name = "Old Hand", team = "ford", points = 31 },
  { name = "Jones", team = "Gone", points = 31 },
  { name = "Third", points = 4 },
]
chassis = ["Ford", "Gone"]

[[past]]
year = 1
drivers = ["Jones"]
"""
SETUP = 'round = "3/6"\n' + race() + racer("Ford") + PAST


def test_the_past_is_in_sql_records_and_site(pitbook, tmp_path):
    pitbook.init(SETUP).play(entry("Ford"))
    champions = pitbook.json("sql", "--report", "champions")
    assert [(row["year"], row["name"], row["team"]) for row in champions if row["year"] < 3] == [
        (1, "Jones", None),
        (2, "Ford", "Ford"),
        (2, "Jones", "Gone"),
        (2, "Old Hand", "Ford"),
    ]
    rows = pitbook.rows("SELECT driver, rank, points, starts FROM driver_years WHERE year = 2")
    assert rows == [("Jones", 1, 31, None), ("Old Hand", 1, 31, None), ("Third", 3, 4, None)]
    pitbook("verify")
    pitbook("publish", site := tmp_path / "site")
    pages = ("records.html", "years/2.html", "years/3.html")
    records, past, present = ((site / name).read_text(encoding="utf-8") for name in pages)
    assert "Old Hand" in records
    assert "Third" in past
    assert "2.html" in present
    assert "driver-old" not in records + past


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("year = 2", "year = 3", "year 3 is not over"),
        ("year = 2", "year = 1", "year 1 is given twice"),
        ("points = 4", "points = 40", "Third has more points than the one before"),
        ('"Third"', '"jones"', "jones is in this list twice"),
        ("chassis = [", "chasis = [", "Did you mean chassis"),
    ],
)
def test_a_faulty_past_is_refused(pitbook, old, new, complaint):
    setup = pitbook.file("setup.toml", SETUP.replace(old, new))
    assert complaint in pitbook.refuses("init", pitbook.folder, "--setup", setup)


def test_a_past_that_is_not_over_does_not_verify(pitbook):
    forge(pitbook.init(SETUP).folder, 0, "championship.past_ranked", lambda _: {"year": 3})
    assert "NOT VERIFIED" in pitbook.refuses("verify")
