"""The rules' pages are up to date, and both languages give the same rules."""

import re

import pytest

from events.languages import LANGUAGES
from projections.turbo2000.rulebook import chapters, markdown
from projections.turbo2000.wording import TurboWording
from tests.manual import PAGES


def rules_in(lang):
    return [rule for chapter in chapters(TurboWording(lang)) for rule in chapter.rules]


@pytest.mark.parametrize("lang", LANGUAGES)
def test_the_page_is_up_to_date(lang):
    assert PAGES[lang].read_text(encoding="utf-8") == markdown(TurboWording(lang)), (
        "Edit projections/turbo2000/wording/rulebook.toml, then run: python -m tests.manual"
    )


def test_the_numbers_have_no_gap_and_none_comes_twice():
    numbers = [rule.number for rule in rules_in("en")]
    assert sorted(numbers) == sorted(f"T{n + 1}" for n in range(len(numbers)))


def test_both_languages_give_the_same_figures_and_code():
    def facts(rule):
        text = re.sub(r"(?<=\d)[.,](?=\d{3})", "", rule.text)
        return sorted(re.findall(r"`.*?`|T?\d+", " ".join(text.split())))

    for english, german in zip(rules_in("en"), rules_in("de"), strict=True):
        assert facts(english) == facts(german), english.number


@pytest.mark.parametrize("lang", LANGUAGES)
def test_a_rule_links_only_to_chapters(lang):
    links = {link for rule in rules_in(lang) for link in re.findall(r"\]\((.*?)\)", rule.text)}
    assert links
    assert links <= {f"#{chapter.anchor}" for chapter in chapters(TurboWording(lang))}
