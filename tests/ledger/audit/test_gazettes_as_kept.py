"""A true gazette, after all that saving, mailing and copying can do to it, is no fault."""

import re

import pytest

from ledger import Campaign
from projections.render.page_words import SavedPage
from tests.club import entry, orders, race, racer, table
from tests.command_line import Pitbook
from tests.mails import mail


@pytest.fixture(scope="module")
def club(tmp_path_factory):
    pitbook = Pitbook(tmp_path_factory.mktemp("kept") / "club")
    pitbook.init(table("", lang="de") + race(1, place_money=[700_000]) + racer("Ford"))
    press = "PRESSE: Geht's noch? \u2014 \U0001f3c1 Mehr auf https://example.org/ford"
    pitbook.play(entry("Ford", [1, 2]), orders("Ford", press))
    return pitbook


def quoted(text, mark="> "):
    return "".join(f"{mark}{line}\n" for line in text.splitlines())


def snipped(text):
    lines = quoted(text).splitlines(keepends=True)
    return "".join([*lines[:20], "> [...]\n", "Well done!\n", *lines[30:]])


CHANGES = {
    "ANSI": lambda text: text.encode("cp1252", errors="replace"),
    "PowerShell": lambda text: text.encode().decode("cp850").encode("utf-16"),
    "curled": lambda text: text.replace("'", "\u2019"),
    "Outlook's links": lambda text: re.sub(r"https://\S+", r"\g<0><\g<0>>", text),
    "bars": lambda text: quoted(text, "| "),
    "snipped": snipped,
    "snipped without quoting": lambda text: re.sub(r"(?s)\nPresse\n.*?\n\n", "\n[...]\n", text),
    "mail by another name": lambda text: mail(text, cte="quoted-printable").as_bytes(),
}


@pytest.mark.parametrize("change", CHANGES)
def test_it_is_no_fault_and_hides_no_changed_figure(club, change):
    true = club("gazette")
    assert club.json("verify", "--against", club.file("kept.txt", CHANGES[change](true)))["ok"]
    doctored = CHANGES[change](true.replace("700.000", "900.000"))
    assert "ist NICHT" in club.refuses("verify", "--against", club.file("kept.txt", doctored))


def test_a_piece_of_a_gazette_before_a_whole_one_is_a_caution(club):
    true = club("gazette")
    for piece in (club("gazette", "start")[:-80], true[:-80], club("gazette", "--format", "json")):
        assert club.json("verify", "--against", club.file("kept.txt", piece + true))["cautions"]


def test_a_changed_sign_is_shown(club):
    kept = club.file("kept.txt", club("gazette").replace("noch?", "noch!"))
    [caution] = club.json("verify", "--against", kept)["cautions"][-1:]
    assert "noch!" in caution["text"]


def test_a_mailbox_is_refused_and_not_compared_undecoded(club):
    letter = mail(club("gazette"), cte="quoted-printable").as_bytes()
    kept = club.file("kept.mbox", b"From gm Mon Dec  7 20:00:00 2026\n" + letter)
    said = club.refuses("verify", "--against", kept)
    assert "Rohform" in said and "NICHT BESTANDEN" not in said


def test_the_lower_part_of_a_page_has_only_its_seal_checked(club):
    shown = SavedPage(Campaign(club.folder).gazette_html()).text
    copied = shown[shown.index("Ergebnis") :].replace("Ford", "Ford\nFord", 1)
    [comparison] = club.json("verify", "--against", club.file("kept.txt", copied))["comparisons"]
    assert comparison["only_seal"]
