"""A log that is forged at random is either caught, or is harmless.

The log alone cannot show which inputs were really given. So a forgery may pass, but only if it is
a log that an honest game master could have written with other inputs. `why_no_honest_log` says
what such a log must be like, without asking the audit. A player's kept seal still exposes it.
"""

import json
import re
import tempfile
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from events.base import Input
from events.common import START, Amended, Derived, RoundOpened
from events.errors import UNFORESEEN
from events.turbo2000.orders import Order, UnreadableOrder, as_understood
from ledger import Campaign, PitbookError
from ledger.core.history import History
from ledger.core.play import play_round
from ledger.games import game_named
from ledger.store.folder import Folder
from ledger.store.source import LogFolder
from tests.forgery import as_line, read_commits, replay_last, write_commits
from tests.freeze import thaw
from tests.needs import scaled, slow
from tests.paths import FROZEN
from tests.projections.turbo2000.test_views_against_folds import check_views

CAMPAIGNS = [
    *["turbo2000-1-faults", "turbo2000-1-refit"] * 2,
    *("formula-de-1-corrections", "stokk-kar-1", "autoscooter-1", "wide-turns-1"),
]
WAYS = ["opening", "opening", "inputs", "inputs", "anywhere", "header", "key", "seed"]
ODD_VALUES = {
    int: [0, -1, 1, 2, 11, 10**6, 2**53 + 1, 10**30],
    str: ["", "Z", "x/y", "1/1", "Z-X0", "a\nb", "\0", "team:Nobody"],
    bool: [True, False],
    float: [0.0, -1.0, 1e300],
}


def edit_value(random, holder, donors):
    """Changes or deletes a value somewhere within a dict or a list."""
    keys = [key for key in holder if key != "type"] if type(holder) is dict else range(len(holder))
    key = random.choice(keys)
    value = holder[key]
    if isinstance(value, dict | list) and value and random.random() < 0.8:
        edit_value(random, value, donors)
        return
    alike = [donor[key] for donor in donors if key in donor]
    choices = [*ODD_VALUES.get(type(value), [[], {}]), *random.sample(alike, min(8, len(alike)))]
    if random.random() < 0.1:
        del holder[key]
    else:
        holder[key] = random.choice(choices)


def edit(random, events, donors):
    """Changes, drops, repeats, moves or adds one event. The first of the list stays."""
    index = random.randrange(1, len(events))
    other_index = random.randrange(1, len(events))
    match random.choice(["value"] * 5 + ["drop", "repeat", "swap", "graft"]):
        case "value":
            edit_value(random, events[index], donors)
        case "drop":
            del events[index]
        case "repeat":
            events.insert(other_index, events[index])
        case "swap":
            events[index], events[other_index] = events[other_index], events[index]
        case "graft":
            events.insert(index, random.choice(donors))


def forge_at_random(random, folder, way):
    """Cuts the log short, edits it in one way, and seals it again.

    Mostly the rules then play the last round again, since such a forgery is likelier to pass.
    """
    commits = read_commits(folder)
    donors = [event for commit in read_commits(folder) for event in commit[1:]]
    commits = commits[: random.randint(1, 2 if way == "opening" else len(commits))]
    commit = commits[0] if way == "opening" else random.choice(commits)
    with suppress(IndexError, ValueError):
        if way == "header":
            edit_value(random, commit[0], [header for header, *_ in commits])
        elif way == "key":
            index = random.randrange(1, len(commit))
            twin = json.loads(as_line(commit[index]))
            edit_value(random, twin, donors)
            commit[index] = f"{as_line(twin)[:-1]},{as_line(commit[index])[1:]}"
        elif way in ("opening", "anywhere"):
            edit(random, commit, donors)
    write_commits(folder, commits)

    def edit_inputs(inputs):
        if way == "inputs":
            edit(random, inputs, donors)
        elif way == "seed":
            inputs[0]["seed"] = random.randbytes(32).hex()

    if way in ("opening", "inputs", "seed"):
        with suppress(PitbookError, *UNFORESEEN):
            replay_last(folder, edit_inputs)


def history_of(folder):
    """Reads a log without a cache, so that nothing is written beside it."""
    return History(LogFolder(Folder(folder)), game_named).refresh()


def has_key_twice(folder):
    repeats = []

    def note_repeats(pairs):
        repeats.append(len(dict(pairs)) < len(pairs))

    for path in folder.glob("log/*.jsonl"):
        for line in path.read_bytes().split(b"\n")[:-1]:
            json.loads(line, object_pairs_hook=note_repeats)
    return any(repeats)


def place_of(ref):
    return ref.commit.number, ref.round, ref.edition


def given_inputs(play):
    return [event for event in play.all(Input) if not isinstance(event, Amended | Derived)]


def why_no_honest_log(folder, honest_folder):
    """Yields the reasons why no honest game master could have written the log in `folder`."""
    if has_key_twice(folder):
        yield "a line has two readings"
    history = history_of(folder)
    honest = history_of(honest_folder)
    for ref, honest_ref in zip(history.refs, honest.refs, strict=False):
        if place_of(ref) != place_of(honest_ref) or ref.commit.header.game != honest.game.name:
            yield "a commit is not for the game and the rounds that were open"
        if not re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", ref.commit.header.time):
            yield "a commit's time is no time"
        if ref.round not in ("", START):
            yield from why_no_honest_round(history, ref, honest.play(honest_ref))


def why_no_honest_round(history, ref, honest_play):
    play = history.play(ref)
    if play.first(RoundOpened).seed != honest_play.first(RoundOpened).seed:
        yield "the seed is not the one that was promised"
    before = history.state_after(ref.after)
    commitment = play.events[-1].commitment
    if (
        play_round(history.game, before, play.all(Input), lambda _: commitment).events
        != play.events
    ):
        yield "the rules give other results"
    meanings = {}
    for order in honest_play.all(Order):
        meanings.setdefault((order.team, order.text), []).append(as_understood(order))
    for order in play.all(Order):
        true_meanings = meanings.get((order.team, order.text))
        # Why a line could not be read has no effect on the game.
        is_read = not isinstance(order, UnreadableOrder)
        if is_read and true_meanings and as_understood(order) not in true_meanings:
            yield "an order is not what its text says"
    note = play.first(Amended)
    if note and ref.round not in (note.first_round, *note.also_corrected):
        replaced = history.play(history.ref(ref.round, ref.edition - 1))
        if given_inputs(play) != given_inputs(replaced):
            yield "an amendment has changed a round that it does not name"


def check_verdict(name, folder):
    """Asserts that the audit's verdict on a forged copy of a campaign is right, and returns it."""
    campaign = Campaign(folder)
    audit = campaign.verify()
    last_commit = len(read_commits(folder)) - 1
    honest_seal = history_of(FROZEN / name).log.commits[last_commit].seal
    if is_only_cut_short(folder, FROZEN / name):
        assert audit.ok, audit.text
    elif audit.ok:
        assert list(why_no_honest_log(folder, FROZEN / name)) == []
        assert not campaign.verify(against=[honest_seal]).ok
    else:
        assert audit.data["faults"]
    return audit.ok


def is_only_cut_short(folder, honest_folder):
    paths = folder.glob("log/*.jsonl")
    return all(
        path.read_bytes() == (honest_folder / "log" / path.name).read_bytes() for path in paths
    )


def read_all(campaign, scratch):
    """Asks for every report. A forged log may be refused, but must give no traceback."""
    names = []
    with suppress(PitbookError, *UNFORESEEN):
        names += list(history_of(scratch / "club").state().participants())[:3]

    for read in (
        *(campaign.gazette, campaign.gazette_html, campaign.standings, campaign.rules),
        *(campaign.state, campaign.status, campaign.form, campaign.grid, campaign.explain),
        lambda: list(campaign.events()),
        lambda: [campaign.explain(team=name) for name in names],
        lambda: [campaign.finances(name) for name in names],
        lambda: [campaign.sql(query) for query in campaign.sql_reports().values()],
        lambda: campaign.export(scratch / "books", format="beancount"),
    ):
        with suppress(PitbookError):
            read()


def check_tables(campaign):
    """SQL has the events as the folds were given them."""
    logged = [(event["seq"], event["type"]) for event in campaign.events()]
    assert (
        campaign.sql("SELECT seq, type FROM events WHERE NOT superseded ORDER BY 1").rows == logged
    )


def check_gazette(campaign):
    """It can be printed, unless a line's fault has a cause that only a newer release may know."""
    try:
        campaign.gazette()
    except PitbookError as error:
        assert "has no words for 'fault." in str(error)


@slow
@settings(max_examples=scaled(16, 200))
@given(
    name=st.sampled_from(CAMPAIGNS),
    way=st.sampled_from(WAYS),
    random=st.randoms(use_true_random=True),
)
def test_a_forgery_is_caught_or_harmless_and_breaks_no_report(name, way, random):
    with tempfile.TemporaryDirectory() as scratch:
        folder = thaw(name, Path(scratch, "club"))
        forge_at_random(random, folder, way)
        has_passed = check_verdict(name, folder)
        campaign = Campaign(folder)
        read_all(campaign, Path(scratch))
        if not has_passed:
            return
        check_gazette(campaign)
        if campaign.kind == "mail":
            check_views(folder)
        else:
            check_tables(campaign)


def check_forgeries(way, scratch, count):
    for seed in range(count):
        folder = thaw("turbo2000-1-faults", scratch / str(seed))
        forge_at_random(Random(seed), folder, way)
        check_verdict("turbo2000-1-faults", folder)


@pytest.mark.parametrize("way", dict.fromkeys(WAYS))
def test_a_few_forgeries_of_each_sort_get_the_right_verdict(tmp_path, way):
    check_forgeries(way, tmp_path, count=4)


def finds_nothing(*_):
    return iter(())


def accepts_any_result(auditor, play):
    auditor._state = auditor._game.fold.copy(auditor._state)
    auditor._game.fold.apply(auditor._state, play)


# By the reason that must then come up: a check, what stands in for it, and the way of forging.
DISABLED_CHECKS = {
    "two readings": ("ledger.audit.replay.ambiguous_lines", finds_nothing, "key"),
    "seed": ("ledger.audit.replay.Auditor._broken_promises", finds_nothing, "seed"),
    "other results": ("ledger.audit.replay.Auditor._decide_again", accepts_any_result, "anywhere"),
    "its text": ("ledger.turbo2000.audit.read_back.misquoted_orders", finds_nothing, "inputs"),
    "does not name": ("ledger.audit.amendment_checks._changed_events", finds_nothing, "inputs"),
}


@slow
@pytest.mark.parametrize("reason", DISABLED_CHECKS)
def test_the_forgeries_show_up_an_audit_that_lacks_a_check(tmp_path, monkeypatch, reason):
    check, stand_in, way = DISABLED_CHECKS[reason]
    monkeypatch.setattr(check, stand_in)
    with pytest.raises(AssertionError, match=reason):
        check_forgeries(way, tmp_path, count=300)
