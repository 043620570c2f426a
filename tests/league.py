"""Races for a Formula Dé league, written in short."""

import csv
import io

import pytest
from openpyxl import Workbook

from cli.advice import with_advice
from ledger import PitbookError
from tests.paths import EXAMPLES

HEADER = "race,driver,position,status,npcs\n"
_EXAMPLE = (EXAMPLES / "formula-de" / "setup.toml").read_text(encoding="utf-8")
SPONSORS = _EXAMPLE[_EXAMPLE.index("[[sponsor]]") :]


def driver(name, **keys):
    """Returns a setup's table for a driver. The values of `keys` are written as they stand."""
    lines = [f"{key} = {value}" for key, value in keys.items()]
    return "\n".join(["[[driver]]", f'name = "{name}"', *lines, ""])


def take(table, cars=5, **places):
    """Imports each driver's places in the races to come, such as `Ola=[1, 0, -3]`.

    0 means that he did not start, and a negative place that he did not finish. Cars of no player
    fill the field up to `cars`.
    """
    season, first_race = table.state.next_race
    text = f"season,{HEADER}"
    for race, places_in_race in enumerate(zip(*places.values(), strict=True), first_race):
        starters = [place for place in places_in_race if place != 0]
        npcs = cars - len(starters)
        for name, place in zip(places, places_in_race, strict=True):
            text += f"{season},{race},{name},{_position_and_status(place)},{npcs}\n"
    return table.book.import_results(table.file("results.csv", text))


def _position_and_status(place):
    if place == 0:
        return ",DNS"
    if place < 0:
        return f"{-place},DNF"
    return f"{place},FIN"


def standings(table, *keys):
    """Returns these columns of the standings, with a tuple for each row."""
    return [tuple(row[key] for key in keys) for row in table.book.standings().data["standings"]]


def imported(table, content, **options):
    """Imports a file with this text or these bytes, and returns the report."""
    return table.book.import_results(table.file("results", content), **options)


def refusal(table, content, **options):
    """Imports a file that must be refused and change nothing. Returns the message and advice."""
    before = table.book.open_round
    with pytest.raises(PitbookError) as error:
        imported(table, content, **options)
    assert table.book.open_round == before
    return with_advice(error.value)


def workbook(*sheets):
    """Returns the bytes of an Excel file with a sheet for each of these CSV texts.

    Like a club's real file, it begins with a sheet of notes, and leaves each first column empty.
    """
    book = Workbook()
    saved = io.BytesIO()
    book.active.append(["Notes for the secretary"])
    for text in sheets:
        sheet = book.create_sheet()
        for row in csv.reader(io.StringIO(text)):
            sheet.append([None, *(float(cell) if cell.isdigit() else cell for cell in row)])
    book.save(saved)
    return saved.getvalue()
