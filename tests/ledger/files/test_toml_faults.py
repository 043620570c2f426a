"""A TOML file is refused with all its faults as data, and their causes in both languages."""

import re

import pytest

from ledger.files.faults import FaultyFileError
from ledger.files.given import GivenFile, GivenKeys
from ledger.files.toml_file import TomlFile
from ledger.games import game_named
from ledger.post.setup import as_file
from projections.core.wording import catalogue
from tests.paths import ROOT

STOKK_KAR_TEAM = '[[team]]\nname = "Red"\nweight = "light"\nweapon = "bolter"\ncrew = []\n'


def refusal_of(text, game="turbo2000", kind=GivenFile):
    data = text if isinstance(text, bytes) else text.encode()
    with pytest.raises(FaultyFileError) as refusal:
        game_named(game).read_setup(kind("s.toml", data))
    return refusal.value


@pytest.mark.parametrize(
    ("game", "text", "line", "key", "english", "german"),
    [
        ("turbo2000", b"%PDF", None, (), "PDF document", "PDF-Dokument"),
        ("turbo2000", "\nname = Club", 2, (), "Text needs quotes", "braucht Anführungszeichen"),
        ("turbo2000", "a" + ".a" * 200 + " = 1", 1, (), "100 dots", "100 Punkte"),
        ("turbo2000", "nmae = 'x'", 1, ("nmae",), "Did you mean name?", "Ist name gemeint?"),
        ("turbo2000", "lang = 'fr'", 1, ("lang",), "expected 'en' or 'de'.", "'en' oder 'de'"),
        ("turbo2000", "round = 'x'", 1, ("round",), 'a round like "2/3"', 'Runde wie "2/3"'),
        ("turbo2000", f"contact = '{'x' * 201}'", 1, ("contact",), "most 200", "200 Zeichen"),
        ("turbo2000", "[rules]\nrisk_table = []", 2, ("rules", "risk_table"), "1 item", "Eintrag"),
        (
            "turbo2000",
            "[[race]]\n[[race]]\nsections = 10",
            3,
            ("race", 1, "sections"),
            "at most 9 sections",
            "höchstens 9 Abschnitte",
        ),
        (
            "turbo2000",
            "[[team]]\nname = 'Ford'\npoints = { name = 1 }",
            3,
            ("team", 0, "points", "name"),
            "expected 'W', 'M' or 'R'.",
            "'W', 'M' oder 'R'",
        ),
        (
            "turbo2000",
            "[[driver]]\nname = 'A'\nteam = 'Ford'\nsalary = 1",
            3,
            ("driver", 0, "team"),
            "no [[team]] named Ford",
            "kein [[team]]",
        ),
        (
            "formula-de",
            "[[driver]]\nname = 'NPC1'",
            2,
            ("driver", 0, "name"),
            "automatic car",
            "automatischen Wagens",
        ),
        ("formula-de", "[[driver]]\nname = '1'", 2, ("driver", 0, "name"), "not '1'", "Buchstaben"),
        ("stokk-kar", STOKK_KAR_TEAM, 1, ("team", 0), "(SK4)", "Boxencrew"),
        ("autoscooter", "lang = 'no'", 1, ("lang",), "speaks en and de", "Deutsch"),
    ],
)
def test_a_fault_has_its_place_and_its_cause_in_both_languages(
    game, text, line, key, english, german
):
    [fault] = refusal_of(text, game).faults
    assert (fault.file, fault.line, fault.key) == ("s.toml", line, key)
    assert english in fault.cause
    assert fault.cause_in("en") == fault.cause
    assert german in fault.cause_in("de")
    assert fault.cause_in("de") != fault.cause


def test_the_error_keeps_all_faults_and_its_message_lists_twenty():
    error = refusal_of("[[race]]\ngrid = 0\n" * 25)
    assert [fault.key for fault in error.faults] == [("race", index, "grid") for index in range(25)]
    assert len(str(error).splitlines()) == 20


def test_faults_that_read_alike_are_all_kept_and_said_once():
    error = refusal_of("[[race]]\novertaking = [-1, 2, -1]")
    assert [fault.key[-1] for fault in error.faults] == [0, 2]
    assert str(error) == "s.toml, line 2: race.overtaking: expected greater than or equal to 0."


@pytest.mark.parametrize("text", ["\nround = 5", "\nround = '1/7'", "\nround = null"])
def test_keys_from_a_dict_have_no_line(text):
    error = refusal_of(text, kind=GivenKeys)
    assert [fault.line for fault in error.faults] == [None]
    assert str(error).startswith("s.toml: ")
    assert "line" not in str(error)


def test_a_line_leads_back_to_its_key():
    file = TomlFile(GivenFile("m.toml", b"deadline = 1\n\n[[credit]]\n[[credit]]\nteam = 'Ford'"))
    assert [file.key_on_line(line) for line in range(1, 6)] == [
        ("deadline",),
        (),
        ("credit", 0),
        ("credit", 1),
        ("credit", 1, "team"),
    ]


def test_a_warning_about_keys_from_a_dict_names_no_file_and_no_key():
    [warning] = game_named("turbo2000").read_setup(GivenKeys("setup", b"[[race]]")).warnings
    assert warning == "This race pays no prize money, since it has no place money."


def test_all_faults_of_the_settings_for_post_come_together():
    settings = {
        "address": "nobody",
        "imap": {"host": "example.org", "password": "secret"},
        "smtp": {"host": "example.org", "security": "none"},
        "schedule": {"time_zone": "Mars", "round_days": "14"},
    }
    with pytest.raises(FaultyFileError) as refusal:
        as_file(settings)
    assert [fault.key for fault in refusal.value.faults] == [
        ("address",),
        ("imap",),
        ("smtp",),
        ("schedule", "time_zone"),
        ("schedule", "round_days"),
    ]
    for fault in refusal.value.faults:
        assert fault.line is None
        assert "englische Meldung" not in fault.cause_in("de")


@pytest.mark.parametrize(
    "path",
    list(ROOT.glob("projections/*/wording/files/setup.toml")),
    ids=lambda path: path.parts[-4],
)
def test_a_game_has_words_for_exactly_the_faults_that_its_code_names(path):
    sources = (ROOT / "ledger" / path.parts[-4]).rglob("*.py")
    code = "".join(source.read_text(encoding="utf-8") for source in sources)
    named = set(re.findall(r'"(setup\.(?!toml")[\w.]+)"', code))
    assert named == catalogue((path.parent,), "setup").keys()
