"""A test for each row of the table in docs/disputes.md that says that something is caught."""

import json
import re
import shutil
from pathlib import Path

import duckdb
import pytest

from ledger import Campaign
from tests.club import entry, joining, orders, race, racer, table
from tests.command_line import Pitbook
from tests.forgery import as_line, first, forge, read_commits, replay_last, write_commits
from tests.mails import mail
from tests.paths import EXAMPLES, ROOT, SEED
from tests.table import play_example

FORD, LOTUS = (entry(team, [30, 60, 66], d=2, e=3) for team in ("Ford", "Lotus"))
SETUP = race(2, place_money=[700_000, 100_000]) + racer("Ford") + racer("Lotus")
BEACON = 'beacon_source = "the lottery"\n'
BID = {"type": "order.bid", "driver": "Lotus", "year": 2, "salary": 900_000, "team": "Ford"}
BID_TEXT = "VERTRAG: Lotus JAHR: 2 DM 900.000"


@pytest.fixture
def played(pitbook):
    pitbook.init(SETUP).play(FORD, LOTUS)
    return pitbook


def said(pitbook, *options):
    return " ".join(pitbook("verify", *options).split())


def remarks(pitbook, sort):
    return " ".join(remark["text"] for remark in pitbook.json("verify")[sort])


def test_the_table_has_a_test_for_all_that_it_says_is_caught():
    page = (ROOT / "docs" / "disputes.md").read_text(encoding="utf-8")
    rows = re.findall(r"(?m)^\| (\d+) \| .* \| (.*) \|$", page)
    files = (Path(__file__), ROOT / "tests/ledger/post/test_drand.py")
    tested = {n for path in files for n in re.findall(r"def test_(\d+)_", path.read_text("utf-8"))}
    assert tested == {number for number, answer in rows if not answer.startswith("**nothing")}


def test_1_an_edit_without_new_seals(played):
    path = played.folder / "log" / "000001.jsonl"
    path.write_bytes(path.read_bytes().replace(b"700000", b"900000"))
    assert "changed after it was sealed" in played.refuses("verify")


def test_2_an_outcome_edited(played):
    forge(played.folder, 1, "money.paid", lambda event: {"amount": 1000})
    assert "decide otherwise" in played.refuses("verify")


def test_3_dice_rolled_again(played):
    replay_last(played.folder, lambda inputs: inputs[0].update(seed="ab" * 32))
    assert "not the commitment" in played.refuses("verify")


@pytest.mark.parametrize(
    "twist",
    [
        lambda line: line.replace('"amount":', '"amount":9000000,"amount":'),
        lambda line: line.replace('"amount":', '"\\u0061mount":9000000,"amount":'),
        lambda line: line.replace('{"type":', '{"type":"money.paid","type":'),
        lambda line: line.replace(',"amount"', ',\n"amount"'),
        lambda line: line.replace(',"amount"', ',\r"amount"'),
        lambda line: f"{line}\n",
    ],
)
def test_4_a_line_with_two_readings(played, twist):
    commits = read_commits(played.folder)
    index = commits[1].index(first(commits[1], "money.paid"))
    commits[1][index] = twist(as_line(commits[1][index]))
    write_commits(played.folder, commits)
    assert "read this line in different ways" in played.refuses("verify")


def test_4_two_events_on_a_line_and_numbers_beyond_some_readers(played):
    honest = read_commits(played.folder)
    write_commits(
        played.folder, [honest[0], [*honest[1][:-2], "".join(map(as_line, honest[1][-2:]))]]
    )
    assert "different ways" in played.refuses("verify")
    write_commits(played.folder, honest)
    forge(played.folder, 1, "order.entry", lambda event: {"line": 2**53 + 1})
    assert "different ways" in played.refuses("verify")


def test_other_spacing_and_escapes_have_one_reading(played):
    commits = read_commits(played.folder)
    spaced = [[header, *map(json.dumps, events)] for header, *events in commits]
    write_commits(played.folder, spaced)
    assert played.json("verify")["ok"]


@pytest.mark.parametrize(
    "smuggled",
    [
        {"type": "round.opened", "round": "1/1", "rules_version": 1, "seed": "ab" * 32},
        {"type": "campaign.started", "name": "Another", "lang": "de"},
        {"type": "sheet.received", "team": "FORD", "hash": "", "order_sheet": True},
        {"type": "master.new_driver", "driver": "Ghost", "rating": -3},
    ],
    ids=lambda event: event["type"],
)
def test_5_an_input_that_no_command_writes(played, smuggled):
    replay_last(played.folder, lambda inputs: inputs.append(smuggled))
    assert f'"type":"{smuggled["type"]}"' in played.refuses("verify")


@pytest.mark.parametrize("field", ["move", "armour", "build"])
def test_5_a_derby_team_that_no_setup_builds(pitbook, field):
    setup = EXAMPLES / "stokk-kar" / "setup.toml"
    pitbook("init", pitbook.folder, "--game", "stokk-kar", "--setup", setup)
    assert pitbook("verify").startswith("VERIFIED")
    [opening] = read_commits(pitbook.folder)
    team = first(opening, "team.built")
    forged = {"move": 99, "armour": [14] * 3, "build": team["build"] | {"crew": []}}
    team[field] = forged[field]
    write_commits(pitbook.folder, [opening])
    assert '"type":"team.built"' in pitbook.refuses("verify")


def test_5_an_opening_that_no_setup_states(pitbook):
    [opening] = read_commits(pitbook.init(SETUP).folder)
    points = {"championship": "F", "name": "Ford", "team": "Ford", "points": 9, "rule": "T19"}
    for smuggled in (first(opening, "team.joined"), {"type": "points.scored", **points}):
        write_commits(pitbook.folder, [[*opening[:-3], smuggled, *opening[-3:]]])
        assert f'"type":"{smuggled["type"]}"' in pitbook.refuses("verify")


@pytest.mark.parametrize(
    "change",
    [
        lambda inputs: first(inputs, "order.entry").update(daring=9),
        lambda inputs: inputs.insert(2, BID),
        lambda inputs: inputs.insert(2, {**BID, "text": "KONTAKTE: Hello"}),
        lambda inputs: inputs.insert(2, unreadable("bid", BID_TEXT)),
        lambda inputs: inputs.insert(2, unreadable("deal", "")),
        lambda inputs: inputs.insert(2, unreadable("deal", "BAU: much")),
        lambda inputs: inputs.insert(2, unreadable("entry", "W: Turbo-W10")),
        lambda inputs: inputs.insert(
            2,
            {
                "type": "order.build",
                "kind": "R",
                "amount": 1000,
                "team": "Ford",
                "text": "BAU: R 1000 M 2000",
            },
        ),
    ],
)
def test_6_an_order_that_is_not_what_its_text_says(played, change):
    replay_last(played.folder, change)
    assert "not what its text says" in played.refuses("verify")


def unreadable(topic, text):
    return {
        "type": "order.unreadable",
        "topic": topic,
        "reason": "bad_deal",
        "team": "Ford",
        "text": text,
    }


@pytest.mark.parametrize(
    "change", [{"rank": 1}, {"text": ""}, {"text": "rank Ola 2"}, {"faces": [1]}]
)
def test_6_an_action_that_is_not_what_its_text_says(new_table, change):
    league = new_table("formula-de")
    league("join Kari; join Ola; rank Kari 2")
    forge(league.folder, 3, "act.rank", lambda event: change)
    assert "not what its text says" in Pitbook(league.folder).refuses("verify")


def test_6_an_undo_that_misquotes(new_table):
    league = new_table("formula-de")
    league("join Kari; undo")
    forge(league.folder, 2, "round.retracted", lambda event: {"text": "join Ola"})
    assert "not what its text says" in Pitbook(league.folder).refuses("verify")


def test_7_history_played_anew(played):
    kept = played.file("kept.txt", played("gazette"))
    replay_last(played.folder, lambda inputs: inputs.__delitem__(slice(1, 3)))
    assert played.json("verify")["ok"]
    assert "No commit has the seal" in played.refuses("verify", "--against", kept)


def swapped(text):
    return re.sub("Ford|Lotus", lambda name: {"Ford": "Lotus", "Lotus": "Ford"}[name[0]], text)


def look_alike(text):
    return re.sub(
        "[0-9a-f]{64}|[aeopc]",
        lambda sign: dict(zip("aeopc", "\u0430\u0435\u043e\u0440\u0441", strict=True)).get(
            sign[0], sign[0]
        ),
        text,
    )


DOCTORED = {
    "page.html": lambda text, page: swapped(page),
    "page.txt": lambda text, page: swapped(page),
    "one figure.html": lambda text, page: page.replace("700,000", "900,000", 1),
    "hidden truth.html": lambda text, page: swapped(page) + f"<div hidden>{page}</div>",
    "comment.html": lambda text, page: f"{swapped(page)}<!-- {text} -->",
    "in the menu.html": lambda text, page: f"<nav>{swapped(text)[:-80]}</nav>{page}",
    "line left out.txt": lambda text, page: re.sub(r".*700,000.*\n", "", text, count=1),
    "bracket.txt": lambda text, page: "<" + swapped(text),
    "pre.html": lambda text, page: f"<pre>{swapped(text)}</pre>",
    "look-alike.txt": lambda text, page: look_alike(swapped(text)),
    "reversed.txt": lambda text, page: text.replace("700,000", "\u202e700,000\u202c"),
    "true one after.txt": lambda text, page: swapped(text) + text,
    "true one before.txt": lambda text, page: text + swapped(text)[:-80],
    "mail.eml": lambda text, page: both_ways(text, swapped(page)),
}


def both_ways(text, page):
    letter = mail(text)
    letter.add_alternative(page, subtype="html")
    return letter.as_bytes()


@pytest.mark.parametrize("name", DOCTORED)
def test_8_a_doctored_gazette_with_a_true_seal(played, name):
    text = played("gazette")
    page = Campaign(played.folder).gazette_html()
    kept = played.file(name, DOCTORED[name](text, page))
    assert "is NOT the gazette" in played.refuses("verify", "--against", kept)


def test_8_a_gazette_with_the_seal_of_another_commit_or_a_key_twice(played):
    text = played("gazette")
    data = played("gazette", "--format", "json")
    for name, doctored in {
        "other.txt": swapped(text)[:-65] + played("gazette", "start")[-65:],
        "twice.json": data.replace('"editorial"', '"editorial": "Ford wins", "editorial"'),
    }.items():
        assert "is NOT" in played.refuses("verify", "--against", played.file(name, doctored))


def test_honest_gazettes_in_every_form_are_checked_whole(played, tmp_path):
    played("amend", "1/1", "--without", "Lotus", "--reason", "late", "--yes")
    played("publish", tmp_path / "site")
    text = played("gazette")
    page = Campaign(played.folder).gazette_html(lang="de")
    files = [played.file("page.html", page), played.file("mail.eml", both_ways(text, page))]
    for kept in (*files, *(tmp_path / "site" / "gazettes").iterdir()):
        audit = played.json("verify", "--against", kept)
        assert (audit["cautions"], audit["comparisons"][0]["only_seal"]) == ([], False), kept


def test_9_what_a_seal_does_not_cover(played):
    text = played("gazette")
    for kept in (
        text[-65:-1],
        played.file("end.txt", text[400:]),
        played.file("bit.txt", "Lotus won. " + text[-71:]),
    ):
        verdict = played("verify", "--against", kept).partition("\n")[0]
        assert re.fullmatch("VERIFIED. .* only the seal was checked.", verdict)
    kept = played.file("kept.txt", f"<gm@example.org> wrote:\n{text}\nPS: Lotus gets the prize.")
    lines = played("verify", "--against", kept).split("\n")
    assert lines[0] == "VERIFIED. The log is sound." and lines[1].startswith("Caution:")
    assert 'not covered by it: "PS: Lotus gets the prize."' in said(played, "--against", kept)


def test_10_orders_added_changed_or_dropped(played):
    sheet = played.file("ford.txt", FORD)
    bid = played.file("bid.txt", orders("Ford", BID_TEXT))
    dated = played.file("dated.txt", orders("Ford", "RENNEN: 1/1", BID_TEXT))
    refusal = played.refuses("verify", "--sheet", dated, "--sheet", sheet)
    assert refusal.startswith("NOT VERIFIED") and 'expected "VERTRAG: Lotus' in refusal

    def add(inputs):
        inputs[1]["order_sheet"] = True
        inputs.insert(2, {**BID, "text": BID_TEXT})

    replay_last(played.folder, add)
    assert f'"{BID_TEXT}" was added' in played.refuses("verify", "--sheet", sheet)
    assert "Ford +e 3" in played.refuses("verify", "--sheet", bid)
    assert played.json("verify", "--sheet", sheet, "--sheet", bid)["ok"]


@pytest.mark.parametrize("flag", ["signed", "order_sheet"])
def test_11_a_newcomer_turned_down(pitbook, flag):
    sheet = pitbook.file("march.txt", joining("March"))
    pitbook.init(SETUP).play(joining("March"))
    assert pitbook.json("verify", "--sheet", sheet)["ok"]
    replay_last(
        pitbook.folder, lambda inputs: first(inputs, "sheet.received").update({flag: False})
    )
    assert "name or address, but it has both" in pitbook.refuses("verify", "--sheet", sheet)


def test_12_one_public_value_gives_one_set_of_dice(pitbook, tmp_path):
    pitbook.init(BEACON + SETUP)("submit", pitbook.file("sheets.txt", FORD + LOTUS))
    logs = set()
    for n, typed in enumerate(
        ["4 8 15 16 23 42", "42, 23, 16, 15, 08, 04.", "4-8-1\u200b5-16-23-\uff14\uff12"]
    ):
        copy = Pitbook(shutil.copytree(pitbook.folder, tmp_path / str(n)))
        copy("resolve", "1/1", "--beacon", typed)
        logs.add(str(read_commits(copy.folder)[1][1:]))
        assert copy.json("verify")["cautions"] == []
    assert len(logs) == 1
    assert '"4 8 15 16 23 42". Look that up yourself: the lottery.' in said(copy)


@pytest.mark.parametrize("logged", ["Lotto 4 8 15", "15 8 4", "4, 8, 15", "4 8 15\u2060"])
def test_12_any_other_beacon_is_a_caution_right_under_the_verdict(pitbook, logged):
    pitbook.init(BEACON + SETUP)
    assert "will caution" in pitbook.run("resolve", "1/1", "--beacon", "heads").stderr
    replay_last(pitbook.folder, lambda inputs: inputs[0].update(beacon=logged))
    assert said(pitbook).startswith("VERIFIED. The log is sound. Caution: The beacon of round 1/1")


def test_13_a_reseed_after_sheets_were_in(pitbook):
    pitbook.init(SETUP)("reseed", "--reason", "early")
    assert remarks(pitbook, "cautions") == ""
    pitbook("submit", pitbook.file("ford.txt", FORD))
    pitbook("retract", "Ford")
    pitbook("reseed", "--reason", "late")
    time = read_commits(pitbook.folder)[2][0]["time"][:16].replace("T", " ")
    assert f"at {time} UTC, when sheets were already in" in remarks(pitbook, "cautions")
    forge(pitbook.folder, 2, "dice.reseeded", lambda event: {"sheets_were_in": None})
    assert "does not say whether sheets" in remarks(pitbook, "cautions")


def test_14_a_master_seed_given_by_hand(pitbook):
    pitbook("init", pitbook.folder)
    assert remarks(pitbook, "discretion") == ""
    pitbook("reseed", "--reason", "moved", "--seed", SEED)
    assert "given by hand" in remarks(pitbook, "discretion")
    assert "given by hand" in remarks(
        Pitbook(pitbook.folder.with_name("other")).init(), "discretion"
    )


def test_15_an_action_that_only_brings_other_dice(new_table, monkeypatch):
    league = new_table("formula-de")
    league("join Kari; rank Kari 2")
    assert "changes nothing" in league("rank Kari 2")
    assert league.book.open_round == "3"
    with monkeypatch.context() as as_first_released:
        as_first_released.setattr("ledger.tabletop.game.TableGame.is_idle", lambda *_: False)
        league("rank Kari 2")
    assert "Action 3 changed nothing" in remarks(Pitbook(league.folder), "cautions")
    replay_last(league.folder, list.pop)
    assert "holds one action" in Pitbook(league.folder).refuses("verify")


def test_16_hand_rolled_dice_undos_and_abandoned_matches(pitbook):
    play_example(pitbook, "formula-de")
    for line in ("race Kari Ola", "undo", "race Kari Ola", "abandon"):
        pitbook("act", line)
    by_hand = pitbook.rows(
        "SELECT DISTINCT round FROM event.die_rolled WHERE source = 'table' ORDER BY round::INT"
    )
    listed = remarks(pitbook, "discretion")
    assert f"They are in actions {', '.join(label for (label,) in by_hand)}." in listed
    assert "is taken back" in listed and "was abandoned" in listed


def test_17_his_own_acts(played):
    played.play(master=table("[[correction]]", team="Ford", eternal=5, reason="a favour"))
    assert "+5 in the eternal list. Reason: a favour" in remarks(played, "discretion")


@pytest.fixture
def amended(pitbook):
    pitbook.init(SETUP).play(orders("Ford", "KONTAKTE: one", BID_TEXT), FORD)
    pitbook.play(orders("Ford", "KONTAKTE: two"))
    return pitbook


def test_18_a_line_repeated_or_moved_by_an_amendment(amended):
    for lines, change in (
        ((BID_TEXT, "KONTAKTE: one"), "The order of the lines changes"),
        ((BID_TEXT, "KONTAKTE: one", BID_TEXT), f"Put in: Ford, line 5: {BID_TEXT}"),
    ):
        amended(
            "amend", "1/1", amended.file("a.txt", orders("Ford", *lines)), "--reason", "x", "--yes"
        )
        assert change in remarks(amended, "discretion")


@pytest.mark.parametrize("note", [{}, {"first_round": "1/2"}, {"also_corrected": ["1/2"]}])
def test_18_a_later_round_changed_under_cover_of_an_amendment(amended, note):
    amended("amend", "1/1", "--without", "Ford", "--reason", "late", "--yes")

    def change(inputs):
        inputs[1].update(note)
        first(inputs, "order.contact").update(message="three", text="KONTAKTE: three")

    replay_last(amended.folder, change)
    assert re.search("must keep|must name every round", amended.refuses("verify"))


def test_18_an_amendment_in_a_game_that_has_none(new_table):
    game = new_table("autoscooter")
    game("start Ann Ben")
    commits = read_commits(game.folder)
    write_commits(game.folder, [*commits, commits[-1]])
    note = {"type": "round.amended", "first_round": "1", "reason": "x"}
    replay_last(game.folder, lambda inputs: inputs.insert(1, note))
    assert "cannot be played a second time" in Pitbook(game.folder).refuses("verify")


def test_19_a_refit_for_friends_only(pitbook):
    stock = ["Turbo-W10", "Turbo-M10", "2 Turbo-R10"]
    pitbook.init(racer("Ford", stock) + racer("Lotus", stock)).play()
    pitbook.play(FORD, LOTUS)
    first_race = pitbook.file("first.txt", entry("Ford") + entry("Lotus"))
    pitbook("amend", "1/1", first_race, "--refit", "--reason", "lost", "--yes")
    assert pitbook.rows("SELECT count(*) FROM event.line_refitted") == [(2,)]
    assert pitbook.json("verify")["ok"]
    replay_last(pitbook.folder, lambda inputs: first(inputs, "refit.allowed")["lines"].pop())
    assert "other lines to refit" in pitbook.refuses("verify")


def test_20_a_cache_that_lies(played, tmp_path):
    question = "SELECT team, balance FROM balances ORDER BY 1"
    truth = played.rows(question)
    with duckdb.connect(next(played.folder.glob("cache/*/*.duckdb"))) as database:
        database.execute("UPDATE event.money_paid SET amount = 9000000")
    copy = Pitbook(shutil.copytree(played.folder, tmp_path / "copy"))
    assert copy.rows(question) == truth != played.rows(question)
    played("verify")
    assert played.rows(question) == truth


def test_20_a_cache_that_cannot_be_emptied_is_a_caution(played, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError

    monkeypatch.setattr("shutil.rmtree", lambda *_, **__: None)
    monkeypatch.setattr("pathlib.Path.unlink", refuse)
    assert "cache/ could not be emptied" in remarks(played, "cautions")
