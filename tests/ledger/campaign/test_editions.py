"""`explain` and `standings` answer for an earlier edition as they did before the amendment."""

import pytest

from ledger import Campaign, PitbookError
from tests.club import entry, race, racer
from tests.command_line import Pitbook
from tests.league import imported

SUPERSEDED = "This is edition 1, which is superseded"
RESULTS = "race,driver,position\n1,Kari,{}\n1,Ola,{}\n2,Kari,1\n2,Ola,2"
QUESTIONS = [
    ("standings",),
    ("standings", "--at", "1/1"),
    ("standings", "--at", "1/1", "--format", "json"),
    ("explain", "--team", "Ford"),
    ("explain", "1/1", "--team", "Ford", "--format", "json"),
    ("explain", "1/1", "--driver", "Ford"),
]


def amended_club(pitbook, before_amending=lambda: None):
    """Plays two rounds. Ford wins the first, until an amendment takes its sheet away."""
    pitbook.init(race() + racer("Ford") + racer("Lotus"))
    pitbook.play(entry("Ford", [20, 90]), entry("Lotus", [10, 20]))
    pitbook.play(entry("Lotus", [10, 20]))
    before_amending()
    pitbook("amend", "1/1", "--without", "Ford", "--reason", "it came late", "--yes")
    return pitbook


@pytest.fixture(scope="module")
def amended(tmp_path_factory):
    """Gives an amended campaign, the number of a superseded event, and the earlier answers."""
    pitbook = Pitbook(tmp_path_factory.mktemp("editions") / "club")
    printed = {}
    events = []

    def ask_all():
        events.append(str(next(Campaign(pitbook.folder).events("1/1", type="money"))["seq"]))
        for question in (*QUESTIONS, ("explain", "--event", events[0])):
            for lang in ("en", "de"):
                asked = (*question, "--lang", lang)
                printed[asked] = pitbook.run(*asked).stdout

    return amended_club(pitbook, ask_all), events[0], printed


def test_the_first_edition_is_what_was_printed_and_says_that_it_is_superseded(amended):
    pitbook, _, printed = amended
    for question, text in printed.items():
        first = pitbook.run(*question, "--edition", "1")
        assert first.exit_code == 0 and first.stdout == text != "", question
        assert (SUPERSEDED if "en" in question else "gilt nicht mehr") in first.stderr
        assert pitbook.run(*question).stdout != text, question


@pytest.mark.parametrize("question", QUESTIONS)
def test_the_latest_edition_is_the_default_and_has_no_warning(amended, question):
    pitbook, _, _ = amended
    latest = pitbook.run(*question, "--edition", "2")
    assert (latest.stdout, latest.stderr) == (pitbook.run(*question).stdout, "")


@pytest.mark.parametrize("edition", ["0", "3"])
def test_an_edition_that_does_not_exist_is_refused_as_for_a_gazette(amended, edition):
    pitbook, event, _ = amended
    refusal = pitbook.refuses("gazette", "1/1", "--edition", edition)
    for question in (QUESTIONS[1], QUESTIONS[-1], ("explain", "--event", event)):
        assert pitbook.refuses(*question, "--edition", edition) == refusal


def test_an_event_of_another_edition_is_refused(amended):
    pitbook, event, _ = amended
    refusal = pitbook.refuses("explain", "--event", event, "--edition", "2")
    assert "edition 1 of round 1/1" in refusal


def test_a_league_has_the_editions_of_a_race_by_its_name(new_table):
    league = new_table("formula-de")
    imported(league, RESULTS.format(1, 2))
    campaign = league.book
    event = next(campaign.events("1/1", team="Kari"))["seq"]

    def answers(**options):
        return [
            campaign.standings("1/1", **options),
            campaign.standings(lang="no", **options),
            campaign.explain("1/1", **options),
            campaign.explain("1/2", driver="Kari", **options),
            campaign.explain("1/1", event=event, **options),
        ]

    before = answers()
    imported(league, RESULTS.format(2, 1), replace=True, reason="misread")
    for then, first, now in zip(before, answers(edition=1), answers(), strict=True):
        assert (first.text, first.data) == (then.text, then.data)
        assert len(first.warnings) == 1 and first.text != now.text
    with pytest.raises(PitbookError, match="1/1 has no edition 3"):
        campaign.standings("1/1", edition=3)
