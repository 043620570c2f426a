"""What the stepper has for each round is what the campaign says of that round."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from ledger import Campaign
from projections.core.ranking import ranked
from projections.core.slugs import slug
from projections.core.wording import Wording
from projections.stepper.changes import Changes
from tests.club import driver, entry, table, team
from tests.freeze import thaw
from tests.league import driver as league_driver
from tests.league import take


def steps_on(path):
    """Returns each step of a page as parsed HTML, by its round. A page may have none."""
    data = LexborHTMLParser(path.read_text(encoding="utf-8")).css_first("#stepper-data")
    if data is None:
        return {}
    packed = json.loads(data.text())
    return {
        step["label"]: LexborHTMLParser("".join(packed["pieces"][i] for i in step["pieces"]))
        for step in packed["steps"]
    }


def number_in(words):
    return int(re.sub(r"[^\d-]", "", words.replace("\N{MINUS SIGN}", "-")) or 0)


def rows_in(step, ranking):
    """Returns each row's rank, name, score, places risen and points gained."""
    rows = []
    for row in step.css(f"tr[id^={ranking}-]"):
        rank, name, score = row.css("td")[:3]
        risen = sum(number_in(mark.text()) for mark in name.css(".up"))
        risen -= sum(number_in(mark.text()) for mark in name.css(".down"))
        points = number_in(score.text().split()[0])
        gained = number_in(score.css_first(".change").text())
        rows.append((int(rank.text()), name.css_first("a").text(), points, risen, gained))
    return rows


def expected_rows(rows, rows_before, name="name", score="points"):
    """Returns what `rows_in` should find, given two rounds' rows from `Campaign.standings`."""
    before = {row[name]: row for row in rows_before}
    had_order = len(before) == 1 or any(row["rank"] > 1 for row in rows_before)
    expected = []
    for row in rows:
        earlier = before.get(row[name], {"rank": row["rank"], score: 0})
        risen = earlier["rank"] - row["rank"] if had_order else 0
        gained = row[score] - earlier[score] if before else 0
        expected.append((row["rank"], row[name], row[score], risen, gained))
    return expected


def facts_in(step):
    pairs = zip(step.css("dt"), step.css("dd"), strict=True)
    return {label.text(): value.text().replace("\xa0", " ") for label, value in pairs}


@pytest.fixture(scope="module", params=["turbo2000-1", "turbo2000-1-faults"])
def published(request, tmp_path_factory):
    """Gives each of some frozen campaigns in turn, with its site and its rounds."""
    root = tmp_path_factory.mktemp("steps")
    campaign = Campaign(thaw(request.param, root / "club"))
    campaign.publish(root / "site", lang="en")
    return campaign, root / "site", [gazette["round"] for gazette in campaign.gazettes()]


def test_the_eternal_list_of_each_round_is_that_of_the_standings(published):
    campaign, site, rounds = published
    steps = steps_on(site / "eternal.html")
    assert list(steps) == [label for label in rounds if campaign.participants(label)]
    before = []
    for label in steps:
        rows = campaign.standings(label).data["eternal"]
        assert rows_in(steps[label], "eternal") == expected_rows(rows, before, "team"), label
        assert steps[label].text().count("(withdrawn)") == sum(row["withdrawn"] for row in rows)
        before = rows


def test_each_championship_of_each_round_is_that_of_the_standings(published):
    campaign, site, rounds = published
    checked = set()
    for path in (site / "years").iterdir():
        before = {}
        for label, step in steps_on(path).items():
            standings = campaign.standings(label).data
            assert standings["year"] == int(path.stem)
            for kind, rows in standings["championships"].items():
                assert rows_in(step, kind) == expected_rows(rows, before.get(kind, [])), label
            assert ("Prize" in step.text()) == standings["final"]
            before = standings["championships"]
            checked.add(label)
    assert checked >= set(rounds[1:])


def test_a_teams_cash_parts_and_drivers_are_those_of_the_state(published):
    campaign, site, rounds = published
    steps = {
        name: steps_on(site / f"teams/team-{slug(name)}.html") for name in campaign.participants()
    }
    cash_before = {}
    for label in rounds:
        for listed in campaign.state(label)["teams"]:
            step = steps[listed["name"]][label]
            shown = facts_in(step)
            assert number_in(shown["Cash"].split()[1]) == listed["cash"]
            gained = sum(number_in(mark.text()) for mark in step.css_first("dd").css(".change"))
            assert gained == listed["cash"] - cash_before.get(listed["name"], listed["cash"])
            cash_before[listed["name"]] = listed["cash"]
            parts = [
                f"{count} {part}".removeprefix("1 ") for part, count in listed["stock"].items()
            ]
            assert shown["Parts"] == (", ".join(parts) or "none")
            contracts = [
                (contract["driver"], str(contract["rating"]), f"{contract['salary']:,}")
                for contract in listed["drivers"] + listed["next_year"]
            ]
            lines = [shown[key] for key in shown if key.startswith(("Drivers", "Year"))]
            assert re.findall(r"(\w[^,]*)-F(\d+) \(([\d,]+)\)", ", ".join(lines)) == contracts


@pytest.mark.parametrize(
    ("event_type", "words"),
    [
        ("parts.built", "Just built"),
        ("team.withdrew", "has left the game"),
        ("team.beyond_limit", "BEYOND ITS CREDIT LIMIT"),
    ],
)
def test_a_teams_step_tells_what_befell_it_in_just_that_round(published, event_type, words):
    campaign, site, _ = published
    told = set()
    for name in campaign.participants():
        for label, step in steps_on(site / f"teams/team-{slug(name)}.html").items():
            if words in step.text():
                told.add((name, label))
    events = [event for event in campaign.events(type=event_type) if event["round"] != "start"]
    assert told == {(event["team"], event["round"]) for event in events}


def test_a_team_that_was_handed_over_keeps_its_past(pitbook, tmp_path):
    pitbook.init(team("Ford")).play()
    new_player = {"player": "Max", "address": "max@example.org"}
    pitbook.play(master=table("[[handover]]", team="Ford", reason="a move abroad", **new_player))
    pitbook("publish", tmp_path / "site")
    steps = steps_on(tmp_path / "site/teams/team-ford.html")
    is_told = {label: "has a new player" in step.text() for label, step in steps.items()}
    assert is_told == {"start": False, "1/1": False, "1/2": True}


def test_a_year_that_was_taken_over_starts_with_the_points_carried_over(pitbook, tmp_path):
    setup = (
        table("", round="3/4") + team("Ford", eternal=40) + driver("Jones", 10, "Ford", points=7)
    )
    pitbook.init(setup)
    pitbook("publish", site := tmp_path / "site")
    assert steps_on(site / "eternal.html") == steps_on(site / "teams/team-ford.html") == {}
    pitbook.play(entry("Ford"))
    pitbook("publish", site)
    steps = steps_on(site / "years/3.html")
    assert list(steps) == ["start", "3/4"]
    assert rows_in(steps["start"], "F") == [(1, "Jones", 7, 0, 0)]


def test_a_leagues_table_after_each_race_has_todays_names(new_table, tmp_path):
    league = new_table("formula-de", "".join(map(league_driver, ("Kari", "Ola", "Liv"))))
    tables = []
    for kari, ola, liv in [(1, 2, 0), (3, 1, 2), (4, 5, 1)]:
        take(league, Kari=[kari], Ola=[ola], Liv=[liv])
        rows = league.book.standings().data["standings"]
        tables.append([row for row in rows if set(row["statuses"]) != {"dns"}])
    league.book.act("rename Ola Olav")
    league.book.publish(tmp_path / "site")
    [path] = (tmp_path / "site/seasons").iterdir()
    before = []
    for step, rows in zip(steps_on(path).values(), tables, strict=True):
        renamed = [row | {"driver": row["driver"].replace("Ola", "Olav")} for row in rows]
        assert rows_in(step, "season") == expected_rows(renamed, before, "driver", "net")
        before = renamed


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1, max_size=6))
def test_a_row_rises_by_as_many_places_as_fewer_rows_are_ahead_of_it(scores):
    before = {f"Team {number}": old for number, (old, _) in enumerate(scores)}
    after = {f"Team {number}": new for number, (_, new) in enumerate(scores)}
    changes = Changes(ranked(before), Wording("en"))
    for row in ranked(after):
        ahead_before = sum(score > before[row.name] for score in before.values())
        ahead_now = sum(score > row.score for score in after.values())
        marks = {span.style: span.text for span in changes.places(row)}
        shown = int(marks.get("up", 0)) - int(marks.get("down", 0))
        was_all_tied = len(set(before.values())) == 1
        assert shown == (0 if was_all_tied else ahead_before - ahead_now)
