"""Reading and saving gazettes, and how the screen Gazette looks in a browser."""

import sys

import pytest

from ledger import Campaign
from tests.cli.ui.browsing import address_of, flaws_of, press
from tests.cli.ui.test_gazette import ENTRIES, MARKUP, SETUP, SPA, edit_by_hand
from tests.needs import slow
from tests.paths import EXAMPLES, SEED


@pytest.fixture
def folder(pitbook):
    campaign = Campaign.create(pitbook.folder, setup=SETUP)
    campaign.resolve("1/1", master={"editorial": f"First thoughts, Grüße {MARKUP}"})
    campaign.resolve("1/2")
    campaign.amend("1/1", master={"editorial": "Second thoughts"}, reason="Slip", mode="commit")
    return pitbook.folder


def framed(screen):
    return screen.visitor.open(screen.tree.css_first("iframe").attributes["src"])


def test_he_steps_through_gazettes_editions_and_languages(visit, folder):
    screen = visit(folder).open("/gazette").follow("Read and save")
    assert screen.texts("option") == [
        "Round 1/2 · Spa · 2 editions",
        "Round 1/1 · Monza · 2 editions",
        "Opening issue",
    ]
    assert not screen.has("[rel=next]")
    screen = screen.follow("Round 1/1")
    assert "Second thoughts" in framed(screen).text
    screen = screen.follow("Read edition 1").follow("Read in German")
    assert "A later one has replaced it" in screen.text
    page = framed(screen)
    assert MARKUP in page.text and page.has("html[lang=de]") and not page.has("script")
    assert page.headers["Content-Security-Policy"].startswith("default-src 'none'; style-src")
    screen = screen.follow("Opening issue")
    assert "Startausgabe" in framed(screen).text and not screen.has("[rel=prev]")


@pytest.mark.parametrize(
    ("button", "format", "suffix"),
    [("Save as text", "text", "txt"), ("Save as page", "html", "html"), ("a PDF", "pdf", "pdf")],
)
def test_a_saved_file_has_the_bytes_that_the_command_gives(
    visit, folder, pitbook, tmp_path, button, format, suffix
):
    screen = visit(folder).open("/gazette/read?round=1/1&edition=1&lang=de")
    file = screen.press(button).follow("Save gazette") if format == "pdf" else screen.follow(button)
    path = tmp_path / "by-command"
    pitbook("gazette", "1/1", "--edition", "1", "--lang", "de", "--format", format, "-o", path)
    assert file.data == path.read_bytes()
    assert file.headers["Content-Disposition"] == f"attachment; filename=gazette-1-1.{suffix}"


def test_a_pdf_without_its_extra_is_refused_in_words(visit, folder, monkeypatch):
    monkeypatch.setitem(sys.modules, "typst", None)
    screen = visit(folder).open("/gazette/read").press("Make a PDF")
    assert screen.is_refusal and "typst" in screen.notice


@pytest.mark.parametrize("query", ["round=9/9", "edition=3", "edition=0", "lang=no"])
def test_a_gazette_that_there_is_not_is_refused(visit, folder, query):
    screen = visit(folder).open(f"/gazette/read?{query}")
    assert screen.status == 404 and not screen.has("iframe")


@pytest.mark.parametrize("game", ["autoscooter", "formula-de", "stokk-kar", "wide-turns"])
def test_a_table_game_has_only_its_reports(visit, tmp_path, game):
    folder = tmp_path / "club"
    campaign = Campaign.create(folder, game=game, setup=EXAMPLES / game / "setup.toml", seed=SEED)
    visitor = visit(folder)
    assert "only the opening" in visitor.open("/gazette/rules").text
    campaign.act_script(EXAMPLES / game / "play.txt")
    screen = visitor.open("/gazette")
    assert screen.texts("nav.menu [aria-current]") == ["Reports"]
    assert "gazette" not in screen.text.lower()
    assert screen.follow("Save as text").html == campaign.gazette().text
    screen = visitor.open("/gazette/read?round=2")
    assert screen.follow("Save as text").html == campaign.gazette("2").text


@slow
@pytest.mark.parametrize("lang", ["en", "de"])
def test_every_page_is_accessible_and_fits_a_phone(browse, axe, tmp_path, lang):
    folder = tmp_path / "club"
    campaign = Campaign.create(folder, setup=SETUP | {"lang": lang})
    keys = {kind: [entry] for kind, (_, entry, _) in ENTRIES.items()}
    keys["remove_driver"] = [{"name": "Clark"}]
    keys["driver_correction"] = [{"name": "Hill", "points": 2, "reason": "Slip"}]
    keys |= {"race": SPA, "rules": {"driver_points": [10, 5]}, "beacon_source": "x" * 80}
    campaign.store_master_sheet("1/1", keys)
    tab, server = browse(folder, lang)

    def flaws_at(path):
        tab.goto(address_of(server, f"/gazette{path}"))
        return flaws_of(tab, axe)

    for path in ["", "/race", "/rules", "/beacon", *(f"/entry/{kind}" for kind in ENTRIES)]:
        assert flaws_at(path) == [], path
    edit_by_hand(folder, "editorial = " + "x" * 200)
    assert flaws_at("") == flaws_at("/mend") == []
    campaign.resolve("1/1", master=keys)
    campaign.amend("1/1", master=keys | {"editorial": "Again"}, reason="Slip", mode="commit")
    assert flaws_at("/read?edition=1") == flaws_at("/read/page?edition=1") == []


@slow
def test_in_a_browser_a_draft_outlives_the_round_and_a_gazette_fills_its_frame(browse, folder):
    tab, server = browse(folder)
    tab.goto(address_of(server, "/gazette"))
    tab.get_by_label("Your editorial").fill("One.\n\nTwo.")
    Campaign(folder).resolve("1/3")
    tab.reload()
    tab.get_by_role("button", name="Copy it into the box for round 1/4").click()
    press(tab, "Save editorial")
    assert Campaign(folder).resolve("1/4").data["editorial"] == "One.\n\nTwo."

    press(tab, "Read and save")
    tab.get_by_label("Choose a gazette").select_option("1/1")
    press(tab, "Show")
    tab.frame_locator("iframe").get_by_text("Second thoughts").wait_for()
    tab.locator("iframe[style]").wait_for()
    hidden_height = "document.documentElement.scrollHeight - innerHeight"
    assert tab.frames[1].evaluate(hidden_height) == 0
