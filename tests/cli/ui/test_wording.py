"""Holds the page's wording files to the templates and the Python that name their keys."""

import re
from pathlib import Path

import pytest

import cli.ui
from cli.ui.wording import PageWording
from projections.core.wording import catalogue

UI = Path(cli.ui.__file__).parent
AREAS = sorted(path.stem for path in (UI / "wording").glob("*.toml"))
# A string that begins like a key, up to its end or to the first field that is put into it.
NAME = re.compile(rf"""["']((?:{"|".join(AREAS)})\.[\w.-]*)["'{{]""")
FILE_ENDINGS = (".html", ".css", ".js", ".json")
# Each of these words has a rival, on the right, which the gazettes and the rules use.
AVOIDED_WORDS = {
    "ausgewertet": "gespielt",
    "Leitartikel": "Vorwort",
    "Website": "Webseite",
    "ins Protokoll": "ins Log",
    "Berichtigung": "Korrektur",
}


def entries_of(area):
    return catalogue(PageWording.folders, area)


def all_keys():
    keys = set()
    for area in AREAS:
        keys.update(entries_of(area))
    return keys


def names_in_the_source():
    names = set()
    for path in [*UI.rglob("*.py"), *UI.rglob("*.html")]:
        names.update(NAME.findall(path.read_text(encoding="utf-8")))
    return names


def is_stem(name):
    """Says whether a name is only the beginning of keys, which the code completes."""
    return name.endswith((".", "_"))


def test_every_key_that_is_named_exists(visit):
    keys = all_keys()
    endpoints = visit().app.view_functions
    missing = []
    for name in names_in_the_source():
        if is_stem(name):
            if not any(key.startswith(name) for key in keys):
                missing.append(name)
        elif name not in keys and name not in endpoints and not name.endswith(FILE_ENDINGS):
            missing.append(name)
    assert missing == []


def test_every_key_is_named_in_full_or_by_its_stem():
    names = names_in_the_source()
    stems = tuple(name for name in names if is_stem(name))
    assert [key for key in all_keys() - names if not key.startswith(stems)] == []


@pytest.mark.parametrize("area", AREAS)
def test_both_languages_show_the_same_fields(area):
    # A field that only chooses between singular and plural is left out.
    shown_field = re.compile(r"\{(\w+)(?::[^|}]*)?\}")
    for key, (english, german) in entries_of(area).items():
        assert set(shown_field.findall(english)) == set(shown_field.findall(german)), key


@pytest.mark.parametrize("area", AREAS)
def test_the_german_uses_the_words_of_the_gazette(area):
    for key, (_, german) in entries_of(area).items():
        for avoided, preferred in AVOIDED_WORDS.items():
            assert avoided not in german, f"{key} should say {preferred}"
