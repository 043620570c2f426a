"""Races for a Formula Dé league, written in short."""

import csv
import io

import pytest
from openpyxl import Workbook

from ledger import PitbookError
from tests.paths import EXAMPLES

HEADER = "race,driver,position,status,npcs\n"
_EXAMPLE = (EXAMPLES / "formula-de" / "setup.toml").read_text(encoding="utf-8")
SPONSORS = _EXAMPLE[_EXAMPLE.index("[[sponsor]]") :]


def driver(name, **keys):
    return f'[[driver]]\nname = "{name}"\n' + "".join(f"{k} = {v}\n" for k, v in keys.items())


def take(table, cars=5, **places):
    """Imports each driver's places in the races to come. 0 is DNS, and a negative place DNF."""
    first = table.state.next_race[1]
    rows = []
    for race, race_places in enumerate(zip(*places.values(), strict=True), first):
        npcs = cars - sum(map(bool, race_places))
        rows += [
            f"{race},{name},{abs(n) or ''},{'FIN' if n > 0 else 'DNF' if n else 'DNS'},{npcs}"
            for name, n in zip(places, race_places, strict=True)
        ]
    season = table.state.next_race[0]
    text = f"season,{HEADER}" + "".join(f"{season},{row}\n" for row in rows)
    return table.book.import_results(table.file("results.csv", text))


def standings(table, *keys):
    return [tuple(row[key] for key in keys) for row in table.book.standings().data["standings"]]


def imported(table, content, **options):
    return table.book.import_results(table.file("results", content), **options)


def refusal(table, content, **options):
    before = table.book.open_round
    with pytest.raises(PitbookError) as error:
        imported(table, content, **options)
    assert table.book.open_round == before
    return str(error.value)


def workbook(*sheets):
    book = Workbook()
    saved = io.BytesIO()
    book.active.append(["Notes for the secretary"])
    for text in sheets:
        sheet = book.create_sheet()
        for row in csv.reader(io.StringIO(text)):
            sheet.append([None, *(float(cell) if cell.isdigit() else cell for cell in row)])
    book.save(saved)
    return saved.getvalue()
