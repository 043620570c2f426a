"""The replays of matches: their steps, their cards, their size and the ways to them."""

import random
import re
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from events.formula_de.actions import RaceReported
from events.formula_de.league import DriverJoined, XpSpent
from events.formula_de.terms import PARTS
from events.tabletop import MatchOpened
from ledger import Campaign, PitbookError
from ledger.tabletop.session import act
from projections.core.sentences import in_words
from projections.tabletop.commentary import is_told, sentence_for
from tests.freeze import FROZEN, thaw
from tests.histories import history_of, writer_of
from tests.league import driver, imported, take
from tests.needs import scaled
from tests.paths import EXAMPLES
from tests.replays import data_on, frames_of, replay_on
from tests.table import GameTable, random_line

GAMES_WITH_CARDS = ("stokk-kar", "formula-de")
FROZEN_TABLES = sorted(path.name for path in FROZEN.iterdir() if "turbo2000" not in path.name)
# The steps that reveal a bare result, in each language. The report has no such sentences.
REVEALING = re.compile(r"(Place|Platz) \d+: |\d+\. plass: ")
# Below this many steps, the player's own words outweigh a match.
TINY_MATCH = 20


def example_table(folder, game):
    return GameTable(folder, game, (EXAMPLES / game / "setup.toml").read_text(encoding="utf-8"))


def example_lines(game):
    script = (EXAMPLES / game / "play.txt").read_text(encoding="utf-8")
    lines = [line.partition("#")[0].strip() for line in script.splitlines()]
    return [line for line in lines if line]


def play(table, lines, dice=None, random_tries=0):
    """Plays the lines, and then tries random ones, with an undo now and then."""
    with writer_of(table.folder) as writer:
        history = writer.history
        for line in lines:
            act(history.game, writer, line)
        version = history.game.version(history.open_version())
        for _ in range(random_tries):
            line = random_line(dice, version, history.open_state())
            with suppress(PitbookError):
                act(history.game, writer, "undo" if dice.random() < 0.02 else line)


def publish(folder, lang=None):
    return Campaign(folder).publish(folder.with_name("site"), lang=lang).parent


def cards_by_name(replay, frame):
    """Returns the cards of a frame that are not blank."""
    cards = {actor.name: frame[str(index)] for index, actor in enumerate(replay.actors)}
    return {name: card for name, card in cards.items() if card["look"] != "waiting"}


def derby_in_state(state):
    return {
        name: [team.models[who].health for who in ("", "driver", "codriver")] + [team.out]
        for name, team in state.arena.teams.items()
    }


def derby_on_cards(cards):
    return {
        name: [card[key][0] for key in ("sp", "driver", "codriver")] + [card["look"] == "wrecked"]
        for name, card in cards.items()
    }


def race_in_state(state):
    return {name: (car.wear, car.gear or "-", car.lap) for name, car in state.race.cars.items()}


def race_on_cards(cards):
    return {
        name: ({part: card[part][0] for part in PARTS if card[part]}, card["gear"], card["lap"])
        for name, card in cards.items()
        if card.get("lap")
    }


READERS = {
    "stokk-kar": (derby_in_state, derby_on_cards),
    "formula-de": (race_in_state, race_on_cards),
}


def is_left_out(event, action):
    """Tells whether this is an imported race's event that would betray the order of its places."""
    return isinstance(event, DriverJoined | XpSpent) and action.first(RaceReported) is not None


def outcomes_with_a_step(history, report):
    """Returns the sentences of a report that its replay must have."""
    outcomes = []
    for story in report["actions"]:
        action = history.play(history.ref(story["round"]))
        told = zip(filter(is_told, action.events), story["outcomes"], strict=True)
        outcomes += [outcome for event, outcome in told if not is_left_out(event, action)]
    return outcomes


def cars_by_fold(history):
    """Folds the whole log. Returns, by match, its cars after each event told since it opened."""
    fold = history.game.fold
    in_state, _ = READERS[history.game.name]
    state = fold.empty()
    cars = {}
    for action in history.plays():
        for event in action.events:
            if recorder := fold.recorders.get(type(event)):
                recorder(state, event)
            if isinstance(event, MatchOpened):
                cars[state.match] = []
            is_in_match = state.playing or state.endings.get(state.match) == action.round
            if is_told(event) and is_in_match and not is_left_out(event, action):
                cars[state.match].append(repr(in_state(state)))
    return cars


def check_last_cards(cards, report):
    """Holds the last step's cards to the tables of the report."""
    scene = report["state"]
    if scene.get("arena"):
        rows = scene["arena"]["cars"]
        keys = ("sp", "driver", "codriver", "out")
        assert derby_on_cards(cards) == {row["team"]: [row[key] for key in keys] for row in rows}
    elif scene.get("race"):
        for row in scene["race"]["cars"]:
            card = cards[row["car"]]
            assert (card["xp"], card["note"], card["lap"]) == (row["xp"], row["note"], row["lap"])
    else:
        for row in scene["result"]:
            if "rank" in row:
                assert cards[row["name"]]["place"] == row["rank"]
            elif row["status"]:
                card = cards[row["driver"]]
                assert (card["place"], card["xp"]) == (row["place"], row["xp"])
                assert (card["look"] == "finished") == (row["status"] == "finished")


def check_replays(folder, lang="en"):
    """Holds each replay of a campaign to its report and the fold. Returns how many there are."""
    site = publish(folder, lang)
    history = history_of(folder)
    has_cards = history.game.name in READERS
    folded_cars = cars_by_fold(history) if has_cards else {}
    rules_page = (site / "rules.html").read_text(encoding="utf-8")
    # Only the edition in force has a replay.
    reports = [path for path in site.glob("gazettes/*.html") if "-edition-" not in path.name]
    for report_page in reports:
        page = site / "replay" / report_page.name
        match = page.stem.replace("-", "/")
        replay = replay_on(page)
        report = Campaign(folder).gazette(match, lang=lang).data
        told = outcomes_with_a_step(history, report)
        shown = [
            (step, frame)
            for step, frame in zip(replay.steps, frames_of(replay), strict=True)
            if not REVEALING.match(step.words)
        ]
        assert [{"rule": step.rule, "words": step.words} for step, _ in shown] == told
        assert all(f'id="{step.rule}"' in rules_page for step in replay.steps if step.rule)
        assert not [phrase for phrase in replay.phrases if "?" in phrase]
        is_tiny = len(replay.steps) < TINY_MATCH
        size = len(data_on(page).encode()) if is_tiny else page.stat().st_size
        assert size <= report_page.stat().st_size
        if has_cards:
            _, on_cards = READERS[history.game.name]
            cards = [cards_by_name(replay, frame) for _, frame in shown]
            expected = folded_cars[match]
            assert [repr(on_cards(each)) for each in cards[-len(expected) :]] == expected
            assert cards[0] == {}
            check_last_cards(cards[-1], report)
    return len(reports)


@pytest.mark.parametrize("game", GAMES_WITH_CARDS)
@settings(max_examples=scaled(2, 12))
@given(seed=st.integers(0, 10**6))
def test_each_step_is_the_folds_and_the_last_is_the_reports(game, seed):
    dice = random.Random(seed)
    lines = example_lines(game)
    with tempfile.TemporaryDirectory() as scratch:
        table = example_table(Path(scratch), game)
        play(table, lines[: dice.randint(5, len(lines))], dice, scaled(60, 1200))
        check_replays(table.folder)


@pytest.mark.parametrize("name", scaled(["formula-de-1-corrections"], FROZEN_TABLES))
def test_every_released_campaign_can_be_watched(name, tmp_path):
    check_replays(thaw(name, tmp_path / "club"), "no" if name == "formula-de-2" else "de")


@pytest.fixture(scope="module", params=GAMES_WITH_CARDS)
def example(request, tmp_path_factory):
    """Gives the folder of a game's example, with its site beside it."""
    table = example_table(tmp_path_factory.mktemp("example"), request.param)
    play(table, example_lines(request.param))
    assert check_replays(table.folder) == 1
    return table.folder


def test_the_front_page_the_list_and_the_report_lead_to_the_replay(example):
    site = example.with_name("site")
    [page] = site.glob("replay/*.html")
    link = f'replay/{page.name}">Watch'
    front_page = (site / "index.html").read_text(encoding="utf-8")
    assert front_page.partition("<main>")[2].split("\n")[1].count(link) == 1
    assert link in (site / "gazettes.html").read_text(encoding="utf-8")
    report = site / "gazettes" / page.name
    assert link in report.read_text(encoding="utf-8").partition("</header>")[0]
    assert Campaign(example).verify(against=[report]).ok
    assert f'gazettes/{page.name}">Read the report (it gives' in page.read_text(encoding="utf-8")


def test_a_volley_shows_its_dice_and_its_harm_concerns_both_teams(tmp_path):
    table = example_table(tmp_path, "stokk-kar")
    play(table, example_lines("stokk-kar")[:9])
    replay = replay_on(publish(table.folder) / "replay/m1.html")
    [volley] = [step for step in replay.steps if " fires at " in step.words]
    [roll] = volley.rolls
    assert (roll.faces, roll.failed) == ([3, 2, 4, 1, 6, 6], [1, 3])
    assert replay.phrases[roll.needed].startswith("Needs 3 or more. The firer's skill is 4.")
    loss = replay.steps[-1]
    assert loss.change == {"0": {"sp": [3, 4]}}
    assert [replay.actors[index].name for index in loss.actors] == ["Blue", "Red"]
    assert [section.title for section in replay.sections] == [
        *("Before the start", "Round 1", "Round 1: movement phase", "Round 1: shooting phase")
    ]


def test_a_bare_result_is_revealed_from_the_back(new_table):
    table = new_table("formula-de", driver("Zoe") + driver("Ola") + driver("Ann") + driver("Ivy"))
    take(table, cars=4, Zoe=[1], Ola=[-4], Ann=[2], Ivy=[0])
    [page] = publish(table.folder).glob("replay/*.html")
    replay = replay_on(page)
    assert [actor.name for actor in replay.actors] == ["Ann", "Ola", "Zoe"]
    assert [step.words for step in replay.steps[1:5]] == [
        *("Place 4: Ola, who did not finish.", "Place 3: an NPC."),
        *("Place 2: Ann.", "Place 1: Zoe."),
    ]
    revealed = [sorted(cards_by_name(replay, frame)) for frame in frames_of(replay)]
    assert revealed[:5] == [[], ["Ola"], ["Ola"], ["Ann", "Ola"], ["Ann", "Ola", "Zoe"]]
    assert check_replays(table.folder) == 1


def test_newcomers_and_spent_xp_do_not_betray_the_order_of_a_bare_result(new_table):
    table = new_table("formula-de", driver("Ola", xp=20))
    imported(table, "race,driver,position,xp_spent\n1,Zoe,1,\n1,Ola,2,5\n1,Ann,3,\n")
    [page] = publish(table.folder).glob("replay/*.html")
    replay = replay_on(page)
    first_named = dict.fromkeys(index for step in replay.steps for index in step.actors)
    assert [replay.actors[index].name for index in first_named] == ["Ann", "Ola", "Zoe"]
    assert "Zoe joins" in table.book.gazette(table.state.match).text
    assert check_replays(table.folder) == 1


def test_a_large_fields_result_is_no_larger_than_its_report(new_table):
    names = [f"Driver{number}" for number in range(30)]
    table = new_table("formula-de", "".join(map(driver, names)))
    take(table, cars=30, **{name: [place] for place, name in enumerate(names, 1)})
    assert check_replays(table.folder) == 1


def test_a_site_that_is_published_again_equals_a_fresh_one(tmp_path):
    table = example_table(tmp_path, "stokk-kar")
    play(table, example_lines("stokk-kar")[:9])
    site = publish(table.folder)
    table("undo; shoot Blue Green side 11")
    publish(table.folder)
    table.book.publish(tmp_path / "fresh")
    page = site / "replay/m1.html"
    assert "fires at Red" not in data_on(page)
    assert page.read_bytes() == (tmp_path / "fresh/replay/m1.html").read_bytes()


def test_a_kept_sentence_is_only_used_for_the_same_event_in_the_same_language(example):
    history = history_of(example)
    events = [event for action in history.plays() for event in action.events if is_told(event)]
    for lang in ("en", "de", "en"):
        say = history.wording(lang)
        kept = [sentence_for(event, say) for event in events]
        assert kept == [in_words(event, say) for event in events]
