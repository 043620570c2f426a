"""Whatever is done to a log, `verify` fails or folds and SQL agree. Nothing gives a traceback."""

import tempfile
from contextlib import suppress
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from events.errors import UNFORESEEN
from ledger import Campaign, PitbookError
from tests.forgery import as_line, read_commits, replay_last, write_commits
from tests.freeze import thaw
from tests.histories import history_of
from tests.needs import scaled, slow
from tests.projections.turbo2000.test_views_against_folds import check_views

CAMPAIGNS = [
    *["turbo2000-1-faults", "turbo2000-1-refit"] * 2,
    *("formula-de-1-corrections", "stokk-kar-1", "autoscooter-1", "wide-turns-1"),
]
ODD_VALUES = {
    int: [0, -1, 1, 2, 11, 10**6, 2**53 + 1, 10**30],
    str: ["", "Z", "x/y", "1/1", "Z-X0", "a\nb", "\0", "team:Nobody"],
    bool: [True, False],
    float: [0.0, -1.0, 1e300],
}


def edit_value(random, holder, donors):
    """Somewhere within a dict or a list."""
    key = random.choice(
        [k for k in holder if k != "type"] if type(holder) is dict else range(len(holder))
    )
    value = holder[key]
    if isinstance(value, dict | list) and value and random.random() < 0.8:
        return edit_value(random, value, donors)
    alike = [own[key] for own in donors if key in own]
    choices = [*ODD_VALUES.get(type(value), [[], {}]), *random.sample(alike, min(8, len(alike)))]
    if random.random() < 0.1:
        del holder[key]
    else:
        holder[key] = random.choice(choices)
    return None


def edit(random, events, donors):
    index, other = (random.randrange(1, len(events)) for _ in range(2))
    match random.choice(["value"] * 5 + ["drop", "repeat", "swap", "graft"]):
        case "value":
            edit_value(random, events[index], donors)
        case "drop":
            del events[index]
        case "repeat":
            events.insert(other, events[index])
        case "swap":
            events[index], events[other] = events[other], events[index]
        case "graft":
            events.insert(index, random.choice(donors))


def forge_at_random(random, folder):
    """A forger who stops early, or has the rules play his inputs, is the likeliest to pass."""
    commits = read_commits(folder)
    donors = [event for commit in read_commits(folder) for event in commit[1:]]
    way = random.choice(["opening", "opening", "inputs", "inputs", "anywhere", "header", "key"])
    commits = commits[: random.randint(1, 2 if way == "opening" else len(commits))]
    commit = commits[0] if way == "opening" else random.choice(commits)
    with suppress(IndexError, ValueError):
        if way == "header":
            edit_value(random, commit[0], [own[0] for own in commits])
        elif way == "key":
            index = random.randrange(1, len(commit))
            edit_value(random, twin := dict(commit[index]), donors)
            commit[index] = f"{as_line(twin)[:-1]},{as_line(commit[index])[1:]}"
        elif way != "inputs":
            edit(random, commit, donors)
    write_commits(folder, commits)
    if way != "anywhere":
        with suppress(PitbookError, *UNFORESEEN):
            replay_last(folder, lambda inputs: way == "inputs" and edit(random, inputs, donors))


def read_all(campaign, scratch):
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


def survives(name, random, scratch):
    forge_at_random(random, folder := thaw(name, scratch / "club"))
    campaign = Campaign(folder)
    verified = campaign.verify().ok
    read_all(campaign, scratch)
    if verified:
        campaign.gazette()
        check_views(folder) if campaign.kind == "mail" else check_tables(campaign)
    return verified


@slow
@settings(max_examples=scaled(16, 200))
@given(name=st.sampled_from(CAMPAIGNS), random=st.randoms(use_true_random=True))
def test_a_log_that_is_edited_and_sealed_again(name, random):
    with tempfile.TemporaryDirectory() as scratch:
        survives(name, random, Path(scratch))
