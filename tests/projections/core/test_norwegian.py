"""Whatever the league can say, it can say in Norwegian."""

import string

import pytest

from projections.core.wording import catalogue
from projections.formula_de.wording import LeagueWording, LeagueWording2, LeagueWording3
from tests.paths import ROOT

FOLDERS = sorted({*LeagueWording.folders, *LeagueWording2.folders})
each_folder = pytest.mark.parametrize(
    "folder", FOLDERS, ids=lambda folder: folder.relative_to(ROOT).as_posix()
)


def entries_in(folder):
    areas = (catalogue((folder,), path.stem) for path in folder.glob("*.toml"))
    return {key: entry for area in areas for key, entry in area.items()}


def pairs_in(folder):
    return {key: entry for key, entry in entries_in(folder).items() if isinstance(entry, list)}


def fields_of(template):
    """Returns a template's fields with their specs, but without the words of `{n:one|many}`."""
    pieces = string.Formatter().parse(template)
    return {(name, "" if "|" in spec else spec) for _, name, spec, _ in pieces if name}


@each_folder
def test_norwegian_has_exactly_the_keys_that_have_a_pair(folder):
    assert entries_in(folder / "no").keys() == pairs_in(folder).keys()


@each_folder
def test_norwegian_has_the_fields_of_english_and_german(folder):
    pairs = pairs_in(folder)
    for key, template in entries_in(folder / "no").items():
        english, german = map(fields_of, pairs[key])
        assert english & german <= fields_of(template) <= english | german, key


def test_the_clubs_terms_replace_sentences_that_have_the_same_fields():
    replaced = entries_in(LeagueWording3.folders[-1] / "no")
    assert replaced
    for key, template in replaced.items():
        if LeagueWording2("no").templates(key):
            assert fields_of(template) == fields_of(LeagueWording2("no").template(key)), key
