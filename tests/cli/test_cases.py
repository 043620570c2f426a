"""The campaigns with known results, through the command line."""

import csv
import io
import tomllib

import pytest

from tests.paths import CASES

VIEWS = sorted(path.stem for path in (CASES / "three-years" / "expected").iterdir())


def compare(pitbook, case, view):
    header, *expected = csv.reader(
        io.StringIO((CASES / case / "expected" / f"{view}.csv").read_text(encoding="utf-8"))
    )
    _, *found = csv.reader(
        io.StringIO(pitbook("sql", f"SELECT {', '.join(header)} FROM {view}", "--format", "csv"))
    )
    if view == "drivers":
        setup = tomllib.loads((CASES / case / "setup.toml").read_text(encoding="utf-8"))
        found = [row for row in found if row[1] in {driver["name"] for driver in setup["driver"]}]
    assert sorted(found) == sorted(expected), view


def test_the_rulebook_race(rulebook):
    for view in VIEWS:
        compare(rulebook, "rulebook-race", view)


@pytest.mark.parametrize("view", VIEWS)
def test_three_years(three_years, view):
    compare(three_years, "three-years", view)
