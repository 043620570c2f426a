"""The printed form of the game master's sheet."""

import re
import tomllib

import pytest

from ledger import Campaign
from tests.club import team


def uncommented(form):
    return re.sub(r"(?m)^# ", "", form)


@pytest.mark.parametrize("lang", ["en", "de"])
def test_the_form_explains_every_key_and_has_an_example_for_it(pitbook, lang):
    form = pitbook.init(f'lang = "{lang}"')("form", "--master")
    explanations = " ".join(re.findall(r"(?m)^## (.*)", form))

    def check(keys, examples):
        assert {key["name"] for key in keys} == examples.keys()
        for key in keys:
            assert f"{key['title']}: {key['description']}" in explanations
            example = examples[key["name"]]
            if key["type"] == "table" and key["repeats"]:
                check(key["keys"], example[0])
            elif key["name"] == "race":
                check(key["keys"], example)

    assert tomllib.loads(form) == {}
    check(Campaign.keys("master", lang=lang), tomllib.loads(uncommented(form)))


def test_the_german_form_can_be_played_with_every_example_in_use(pitbook):
    pitbook.init('lang = "de"\n' + team("Ford", stock=["Turbo-M10"])).play()
    gazette = pitbook.play(master=uncommented(pitbook("form", "--master")))
    assert "Willkommen zur neuen Saison." in gazette
    assert "Nachtrennen" in gazette


def test_the_form_names_its_round_the_next_and_the_file_for_post(pitbook):
    form = pitbook.init('round = "2/6"')("form", "--master")
    assert "for round 2/6. The next round is 3/1." in form
    assert "pitbook resolve 2/6 --master FILE" in form
    assert "private/master/2-6.toml" in form
