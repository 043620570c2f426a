"""A race's replay shows what its events say, and nothing before its time."""

import json
from collections import Counter
from random import Random

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from events.codec import plain
from events.turbo2000.house_rules import HouseRules
from projections.replay.packing import packed
from projections.turbo2000.replay import race_replay
from projections.turbo2000.wording import TurboWording
from tests.club import Club, entry, race, racer
from tests.freeze import FROZEN, thaw
from tests.histories import history_of
from tests.races import cars_in, entry_sheet, field_of, running_order
from tests.replays import frames_of, replay_on, unpacked

MEETINGS = ("car.overtook", "car.held_up")


def replay_of(club, lang="en", **options):
    return race_replay(club.before, club.last, club.state, TurboWording(lang), **options)


def seq_of(step):
    return int(step.reasons.rpartition("-")[2])


def moves_told(events, step_seq, is_opening):
    """Returns the events on the track that a viewer has seen after a step in a section.

    A section opens, then cars retire, and then the others have their turns one after the other.
    """
    current = events[step_seq]
    section = current["section"]
    on_track = {seq: event for seq, event in events.items() if event["type"].startswith("car.")}
    told = [event for event in on_track.values() if 0 < event.get("section", 0) < section]
    if is_opening:
        return told
    of_section = {seq: event for seq, event in on_track.items() if event.get("section") == section}
    if current["type"] == "car.retired":
        return told + [event for seq, event in of_section.items() if seq <= step_seq]
    turns = [event["driver"] for event in of_section.values() if "risk" in event]
    earlier_drivers = turns[: turns.index(current["driver"])]
    his_seqs = [seq for seq, event in of_section.items() if event["driver"] == current["driver"]]
    # His last pass takes him as far as he gets in this section.
    is_last_meeting = current["type"] in MEETINGS and step_seq == his_seqs[-2]
    his_last_seq = his_seqs[-1] if is_last_meeting else step_seq
    for seq, event in of_section.items():
        is_his = seq in his_seqs and seq <= his_last_seq
        if is_his or event["type"] == "car.retired" or event["driver"] in earlier_drivers:
            told.append(event)
    return told


def fold_positions(grid, moves):
    """Returns each running driver with his distance, in their order after these events."""
    order = list(grid)
    distances = dict.fromkeys(grid, 0)
    for event in moves:
        if event["type"] == "car.retired":
            order.remove(event["driver"])
        if event["type"] == "car.overtook":
            order.remove(event["driver"])
            order.insert(order.index(event["rival"]), event["driver"])
        if "distance" in event:
            distances[event["driver"]] = event["distance"]
    return [(driver, distances[driver]) for driver in order]


def fold_ratings(events):
    """Returns the ratings that the race has left to each driver's car."""
    ratings = {}
    for event in events.values():
        if event["type"] == "entry.accepted":
            parts = {"W": event["chassis"], "M": event["engine"], "R": event["tyres"]}
            car = {kind: int(part.rpartition(f"-{kind}")[2]) for kind, part in parts.items()}
            ratings[event["driver"]] = car | {"F": event["driver_rating"]}
        elif event["type"] == "car.engine_worn":
            ratings[event["driver"]]["M"] = event["rating"]
        elif event["type"] == "car.chassis_worn":
            ratings[event["driver"]]["W"] = event["rating"]
        elif event["type"] == "car.risk_checked":
            ratings[event["driver"]].update(event.get("ratings", {}))
    return ratings


def positions_in(frame, replay):
    cars = cars_in(frame, replay)
    return [(driver, cars[driver]["distance"]) for driver in running_order(frame, replay)]


def check_positions(replay, events):
    """Holds the positions after each step from the grid on to the fold of the events."""
    grid = [event["driver"] for event in events.values() if event["type"] == "car.qualified"]
    finishers = [event for event in events.values() if event["type"] == "car.finished"]
    for step, frame in zip(replay.steps, frames_of(replay), strict=True):
        phase = frame["race"]["phase"]
        if phase in ("grid", "start"):
            assert positions_in(frame, replay) == fold_positions(grid, [])
        elif phase == "section":
            moves = moves_told(events, seq_of(step), is_opening=not step.actors)
            assert positions_in(frame, replay) == fold_positions(grid, moves), step
        elif phase == "qualifying":
            cars = cars_in(frame, replay)
            points = [cars[driver]["points"] for driver in running_order(frame, replay)]
            assert points == sorted(points, reverse=True)
        elif phase != "entries":
            result = [(event["driver"], event["distance"]) for event in finishers]
            assert positions_in(frame, replay) == result


def check_completeness(replay, events):
    """Checks that every die, pass and retirement has its step, and that all wear is shown."""
    dice = [event for event in events.values() if event["type"] == "die.rolled"]
    race_streams = ("qualifying/", "start/", "section/", "lot/grid/")
    rolled = [die["face"] for die in dice if die["stream"].startswith(race_streams)]
    shown = [face for step in replay.steps for roll in step.rolls for face in roll.faces]
    assert Counter(shown) == Counter(rolled)
    told_seqs = {seq_of(step) for step in replay.steps if step.actors}
    notable = (*MEETINGS, "car.retired", "car.not_qualified", "bonus.won")
    assert {seq for seq, event in events.items() if event["type"] in notable} <= told_seqs
    last_cars = cars_in(frames_of(replay)[-1], replay)
    for driver, ratings in fold_ratings(events).items():
        assert {kind: last_cars[driver][kind] for kind in ratings} == ratings
    assert all(replay.steps[section.first_step].actors == [] for section in replay.sections)


def check_result(replay, gazette):
    """Holds the last frame to the gazette's result."""
    last_frame = frames_of(replay)[-1]
    cars = cars_in(last_frame, replay)
    printed = gazette["race"]["cars"]
    finishers = [(car["driver"], car["distance"]) for car in printed if car["place"]]
    assert positions_in(last_frame, replay) == finishers
    statuses = {
        car["driver"]: car["status"].replace("not qualified", "excluded") for car in printed
    }
    assert {driver: car["status"] for driver, car in cars.items()} == statuses
    assert all(driver in replay.steps[-1].words for driver, _ in finishers[:3])


def check_replay(replay, play, gazette):
    events = dict(enumerate(plain(play.events), play.first_seq))
    check_positions(replay, events)
    check_completeness(replay, events)
    check_result(replay, gazette)


@st.composite
def played_races(draw):
    """Returns a club after a race, with any track, risk table and entries."""
    sections = draw(st.integers(1, 4))
    overtaking = draw(st.lists(st.integers(0, 4), max_size=3))
    track = {"grid": draw(st.integers(1, 8)), "overtaking": overtaking}
    tables, drivers = field_of(draw(st.integers(1, 4)), sections, cars_each=2, **track)
    risk_table = draw(st.permutations(HouseRules().risk_table))
    club = Club(tables, risk_table=list(risk_table), start_wear=draw(st.sampled_from([0, 1, 9])))
    rng = Random(draw(st.integers(0, 10**6)))
    sheets = []
    for name, team in drivers:
        points = [rng.choice([0, 5, 5, 8, 13, 21]) for _ in range(sections + 1)]
        tuning = {"boost": rng.choice([1, 3, 9]), "daring": rng.choice([1, 1, 5])}
        sheets.append(entry_sheet(name, team, points, **tuning))
    club.play(*sheets, calm=False)
    return club


@settings(max_examples=50)
@given(played_races(), st.sampled_from(["en", "de"]))
def test_each_step_agrees_with_the_events_and_the_last_with_the_gazette(club, lang):
    replay = replay_of(club, lang)
    check_replay(replay, club.last, plain(club.gazette().data))
    assert not any("?" in step.words or "{" in step.words for step in replay.steps)


def test_the_rulebooks_race_is_replayed_on_the_site(rulebook, tmp_path):
    rulebook("publish", tmp_path / "site")
    replay = replay_on(tmp_path / "site/replay/2-3.html")
    history = history_of(rulebook.folder)
    check_replay(replay, history.play(history.in_force["2/3"]), rulebook.json("gazette"))


@pytest.mark.parametrize("name", sorted(path.name for path in FROZEN.glob("turbo2000-*")))
def test_the_races_of_earlier_releases_are_replayed(name, tmp_path):
    history = history_of(thaw(name, tmp_path / "club"))
    for ref in history.in_force.values():
        before, play, after = history.load(ref)
        replay = race_replay(before, play, after, history.wording("de", ref))
        gazette = plain(history.gazette(ref, "en").data)
        if gazette["race"] and gazette["race"]["cars"]:
            check_replay(replay, play, gazette)
        else:
            assert replay is None


def duel(points_of_bert, dice=None):
    """Plays one section, in which Anna starts ahead of Bert, covers 10, and a pass costs 4."""
    club = Club(race(1, overtaking=[4]), racer("Anna"), racer("Bert"))
    club.play(entry("Anna", [9, 10]), entry("Bert", [5, points_of_bert]), dice=dice)
    return club


def step_about(replay, words):
    [step] = [step for step in replay.steps if words in step.words]
    return step


def test_a_pass_shows_its_cost_and_the_points_that_were_left():
    passing = step_about(replay_of(duel(16)), "takes the lead")
    assert passing.words == "Bert closes 10 lengths and takes the lead from Anna, pulling 2 clear!"
    assert passing.rolls[-1].needed == "Passing costs 4, and the car has 6 points in hand"
    assert (passing.actors, passing.rule, passing.pace) == ([1, 0], "T15", "slow")
    failing = step_about(replay_of(duel(13)), "cannot pass")
    assert failing.rolls[-1].needed == "Passing costs 4, but the car has only 3 points in hand"
    assert failing.change == {"1": {"distance": 10, "mark": "held"}}


def test_a_mishap_shows_which_dice_fell_short_and_that_they_were_rolled_by_hand():
    replay = replay_of(duel(16, dice={"section/1/risk/Anna": [0, 1, 0, 1, 7]}))
    retirement = step_about(replay, "bursts a tyre")
    [roll] = retirement.rolls
    assert (roll.faces, roll.failed) == ([0, 1, 0, 1, 7], [0, 1, 2, 3])
    assert roll.needed == "Risk: safe at 2 or more (rolled by hand)"
    assert retirement.words.endswith("Bert inherits the lead!")
    assert retirement.pace == "slow"


def test_races_that_end_differently_begin_alike():
    won, lost = replay_of(duel(16)), replay_of(duel(13))
    assert (won.actors, won.scenery) == (lost.actors, lost.scenery)
    frames = list(zip(frames_of(won), frames_of(lost), strict=True))
    passing = won.steps.index(step_about(won, "takes the lead"))
    assert all(one == other for one, other in frames[:passing])
    assert frames[passing][0] != frames[passing][1]


def test_tied_cars_stay_in_their_order_until_the_lot_is_drawn():
    club = Club(racer("Anna"), racer("Bert"))
    dice = {"lot/grid/Anna": [2], "lot/grid/Bert": [7]}
    club.play(entry("Anna", [5, 1]), entry("Bert", [5, 1]), dice=dice)
    replay = replay_of(club)
    lot = replay.steps.index(step_about(replay, "Bert wins the lot"))
    orders = [running_order(frame, replay) for frame in frames_of(replay)]
    assert orders[lot - 1 : lot + 1] == [["Anna", "Bert"], ["Bert", "Anna"]]


def test_a_round_without_cars_has_no_replay_and_one_outside_the_log_no_reasons():
    club = duel(16)
    assert {step.reasons for step in replay_of(club, with_reasons=False).steps} == {""}
    club.play()
    assert replay_of(club) is None


@settings(max_examples=25)
@given(st.text(min_size=1), st.text())
def test_packing_loses_nothing_whatever_the_names_are(name, words):
    replay = replay_of(duel(16))
    replay.actors[0].name = name
    replay.steps[1].words = f"{words}{name} 007 {10**20}\t{name}"
    assert unpacked(json.loads(msgspec.json.encode(packed(replay)))) == replay
