"""The rules pages are up to date, and all languages give the same rules and rulings."""

import re

import pytest

from events.languages import LANGUAGES
from projections.turbo2000.rulebook import chapters, markdown
from projections.turbo2000.wording import TurboWording
from tests.manual import PAGES, TABLE_PAGES
from tests.paths import ROOT

THOUSANDS_SEPARATOR = re.compile(r"(?<=\d)[.,](?=\d{3})")
CODE_OR_NUMBER = re.compile(r"`.*?`|T?\d+")
LEAGUE_WORDING = ROOT / "projections" / "formula_de" / "wording"
RULING_MARK = re.compile(r"\*(?:Ruling|Auslegung|Tolkning)\w*:\*")


def rules_in(lang):
    rules = []
    for chapter in chapters(TurboWording(lang)):
        rules += chapter.rules
    return rules


def facts_in(text):
    """Returns what a translation must keep: the numbers, the code, and the count of rulings."""
    one_line = " ".join(THOUSANDS_SEPARATOR.sub("", text).split())
    return sorted(CODE_OR_NUMBER.findall(one_line)), len(RULING_MARK.findall(text))


@pytest.mark.parametrize("lang", LANGUAGES)
def test_the_page_is_up_to_date(lang):
    assert PAGES[lang].read_text(encoding="utf-8") == markdown(TurboWording(lang)), (
        "Edit projections/turbo2000/wording/rulebook.toml, then run: python -m tests.manual"
    )


def test_the_numbers_have_no_gap_and_none_comes_twice():
    numbers = [rule.number for rule in rules_in("en")]
    assert sorted(numbers) == sorted(f"T{n + 1}" for n in range(len(numbers)))


def test_both_languages_give_the_same_figures_code_and_rulings():
    for english, german in zip(rules_in("en"), rules_in("de"), strict=True):
        assert facts_in(english.text) == facts_in(german.text), english.number


def test_the_leagues_rules_give_the_same_figures_code_and_rulings_in_norwegian():
    english_rules = (LEAGUE_WORDING / "rules.md").read_text(encoding="utf-8").split("- **FD")
    norwegian_rules = (LEAGUE_WORDING / "no/rules.md").read_text(encoding="utf-8").split("- **FD")
    for english, norwegian in zip(english_rules, norwegian_rules, strict=True):
        assert facts_in(english) == facts_in(norwegian), english


@pytest.mark.parametrize(
    "path",
    [*PAGES.values(), *TABLE_PAGES.values(), LEAGUE_WORDING / "no/rules.md"],
    ids=lambda path: path.name,
)
def test_a_ruling_begins_its_paragraph(path):
    """Otherwise a reader could not tell which sentences are the author's."""
    for paragraph in path.read_text(encoding="utf-8").split("\n\n"):
        without_rule_number = re.sub(r"^(- )?\*\*\w+\*\* ", "", paragraph.strip())
        for mark in RULING_MARK.finditer(without_rule_number):
            assert mark.start() == 0, paragraph


@pytest.mark.parametrize("lang", LANGUAGES)
def test_a_rule_links_only_to_chapters(lang):
    links = set()
    for rule in rules_in(lang):
        links.update(re.findall(r"\]\((.*?)\)", rule.text))
    assert links
    assert links <= {f"#{chapter.anchor}" for chapter in chapters(TurboWording(lang))}
