import re

import pytest

from projections.render.document import Prose, Span
from projections.render.markdown import rule_blocks
from tests.club import orders, racer, table
from tests.manual import TABLE_PAGES, table_page
from tests.site.frozen_sites import frozen_site, reading_pages  # noqa: F401
from tests.site.pages import Html
from tests.table import play_example

NUMBER = r"\b(?:T|FD|SK|AS|WT)\d+\b"
COUNTS = {"T": 47, "FD": 30, "SK": 20, "AS": 12, "WT": 14}


def test_every_rule_has_its_anchor_and_every_mention_links_there(frozen_site):  # noqa: F811
    ids = Html.at(frozen_site / "rules.html").values("id")
    numbers = {anchor for anchor in ids if re.fullmatch(NUMBER, anchor)}
    [prefix] = {number.rstrip("0123456789") for number in numbers}
    assert numbers >= {f"{prefix}{n + 1}" for n in range(COUNTS[prefix])}
    for path in reading_pages(frozen_site):
        markup = path.read_text(encoding="utf-8")
        for anchor in re.findall(r'href="[./]*rules\.html#([^"]*)"', markup):
            assert anchor in ids, path
        # A replay's data names each step's rule, and the player makes a link of it.
        markup = re.sub(r"(?s)<script.*?</script>", "", markup)
        rest = re.sub(rf'<a href="[./]*rules\.html#({NUMBER})">\1</a>|<h2>.*?</h2>', "", markup)
        assert re.findall(rf"\b{prefix}\d+\b", Html(rest.partition("<main>")[2]).text) == [], path


@pytest.mark.parametrize("lang", ["en", "de"])
def test_only_house_rules_that_differ_are_listed(pitbook, tmp_path, lang):
    pitbook.init(table("[rules]", max_boost=7, interest_percent=10) + racer("Ford"))
    pitbook("publish", tmp_path / "site", "--lang", lang)
    text = Html.at(tmp_path / "site/rules.html").text
    assert "max_boost = " in text and "max_daring = " not in text
    assert re.search("T8: (highest boost|höchster Ladedruck): 7", text)
    assert ("Sprachmodell" in text) == (lang == "de") and "language model" not in text


def test_a_german_site_says_that_a_table_games_rules_are_english(pitbook, tmp_path):
    play_example(pitbook, "autoscooter")("publish", tmp_path / "site", "--lang", "de")
    page = Html.at(tmp_path / "site/rules.html")
    assert "nur auf Englisch" in page.text
    assert page.values("lang") == ["de", "en"]


def test_a_campaign_named_like_a_rule_keeps_its_words(pitbook, tmp_path):
    pitbook.init(table("", name="T12 Cup") + racer("Ford"))
    pitbook.play(orders("Ford", "KONTAKTE: see T12"))
    pitbook("publish", tmp_path / "site")
    audit = pitbook.json("verify", "--against", tmp_path / "site/gazettes/1-1.html")
    assert not audit["comparisons"][0]["only_seal"]


def test_raw_html_stays_text_and_no_link_leaves_the_page():
    assert rule_blocks("<b>x</b> [y](../z.toml)") == [Prose([Span("<b>x</b> "), Span("y")])]


@pytest.mark.parametrize("game", TABLE_PAGES)
def test_a_table_games_page_in_docs_is_up_to_date(game):
    assert TABLE_PAGES[game].read_text(encoding="utf-8") == table_page(game), (
        f"Edit projections/{game}/wording/rules.md, then run: python -m tests.manual"
    )
