"""The game master's routines without a mailbox: T49, T50, his own letters, and amendments."""

import email
import email.policy
import re
import shlex

import pytest
from click.testing import CliRunner

from cli.main import pitbook as command
from tests.club import entry, orders, race, racer, table
from tests.command_line import Pitbook
from tests.forgery import forge
from tests.mails import mail

PAST = "2020-01-15"
FUTURE = "2099-01-15"


def start(pitbook, rules="", **keys):
    teams = (racer(t, player=t, address=f"{t.lower()}@example.org") for t in ("Ford", "Lotus"))
    prizes = race(place_money=[500_000, 100_000])
    return pitbook.init(table("", **keys) + rules + prizes + "".join(teams))


def extend(pitbook, team="Ford", deadline=FUTURE):
    notice = pitbook.file("notice.toml", table("[[extension]]", team=team, deadline=deadline))
    return ("announce", notice, "--reason", "away on business")


def flat(text):
    return " ".join(text.split())


def drafts(pitbook, kind):
    folder = pitbook.folder.with_name("drafts")
    files = [folder / row["file"] for row in pitbook.json("outbox", folder, "--only", kind)]
    return [email.message_from_bytes(f.read_bytes(), policy=email.policy.default) for f in files]


def text_of(draft):
    return flat(draft.get_body().get_content())


def test_t49_one_team_has_longer_and_the_gazette_gives_the_reason(pitbook):
    club = start(pitbook, '[rules]\nlate_sheets = "refuse"\n', deadline=PAST)
    club(*extend(club, "ford"))
    assert (FUTURE in club("form", "Ford"), FUTURE in club("form", "Lotus")) == (True, False)
    assert f"Ford until {FUTURE}" in club("status")
    assert "after the deadline" in club.refuses("submit", club.file("l.txt", entry("Lotus")))
    assert "waits for Ford" in club.refuses("resolve", "1/1")
    club("submit", club.file("f.txt", entry("Ford")))
    gazette = flat(club("resolve", "1/1"))
    assert f"Ford has until {FUTURE} for round 1/1" in gazette
    assert ("away on business" in gazette, "After the deadline" in gazette) == (True, False)
    assert "away on business" in flat(club("verify"))
    assert club.json("status")["extensions"] == {}


def test_t49_a_late_sheet_becomes_punctual_and_a_later_deadline_for_all_counts(pitbook):
    club = start(pitbook, deadline=PAST)
    club("submit", club.file("both.txt", entry("Ford") + entry("Lotus")))
    assert "has a sheet in already" in club.run(*extend(club)).output
    assert [sheet["late"] for sheet in club.json("status")["sheets"]] == [False, True]
    club("announce", "--deadline", "2099-02-01", "--reason", "the holidays")
    assert (club.json("status")["extensions"], "2099-02-01" in club("form", "Ford")) == ({}, True)


@pytest.mark.parametrize(
    ("keys", "extension", "cause"),
    [
        ({"deadline": PAST, "beacon_source": "the lottery"}, {}, "a beacon has no extension"),
        ({"deadline": f"{PAST}T20:00:00Z", "beacon_source": "drand"}, {}, "a beacon has no"),
        ({}, {}, "has no deadline"),
        ({"deadline": FUTURE}, {}, "must be later"),
        ({"deadline": PAST}, {"team": "Frod"}, "Did you mean Ford?"),
    ],
)
def test_t49_it_is_refused(pitbook, keys, extension, cause):
    club = start(pitbook, **keys)
    said = club.refuses(*extend(club, **extension))
    assert (cause in said, "notice.toml, line" in said) == (True, True)


def test_t49_under_a_beacon_it_is_a_fault_of_the_log(pitbook):
    club = start(pitbook, deadline=PAST, beacon_source="the lottery")
    club("announce", "--deadline", FUTURE, "--reason", "the holidays")
    forge(
        club.folder,
        1,
        "announced.deadline",
        lambda _: {"type": "announced.extension", "team": "Ford"},
    )
    club.refuses("verify")


def enter(club, sheet):
    return club("submit", club.file("phone.txt", sheet), "--entered", "--reason", "he rang")


def entered(club):
    club.play()
    club("verify")
    return club.rows("SELECT team, order_sheet, drivers FROM event.sheet_entered")


def test_t50_the_receipt_the_gazette_and_the_audit_say_so(pitbook):
    club = start(pitbook, '[rules]\nlate_sheets = "refuse"\n', deadline=PAST)
    said = "The game master has entered orders for Ford himself. They enter Ford. Reason: he rang"
    assert club.run("submit", club.file("f.txt", entry("Ford")), "--entered").exit_code == 2
    assert said in flat(enter(club, entry("Ford")))
    assert "written by you" in club("status")
    assert said in flat(club.play())
    assert said in [act["text"] for act in club.json("verify")["discretion"]]
    club("amend", "1/1", club.file("l.txt", entry("Lotus")), "--reason", "lost", "--yes")
    assert said in flat(club("gazette"))


@pytest.mark.parametrize(
    ("later", "stays"),
    [
        (orders("Ford", "KONTAKTE: b"), [("Ford", False, ["Ford"])]),
        (entry("Ford", [1, 2]), [("Ford", True, [])]),
        ("NACHTRAG\nRENNSTALL: Ford\nPRESSE: Hi.", [("Ford", True, ["Ford"])]),
        (orders("Ford") + entry("Ford"), []),
    ],
)
def test_t50_it_is_on_record_for_as_long_as_any_of_it_stands(pitbook, later, stays):
    club = start(pitbook)
    enter(club, orders("Ford", "KONTAKTE: a") + entry("Ford"))
    club("submit", club.file("later.txt", later))
    assert entered(club) == stays


def test_t50_it_explains_only_the_part_that_he_entered(pitbook):
    club = start(pitbook)
    move = orders("Ford", "RENNEN: 1/1", "KONTAKTE: a") + entry("Ford", [50, 50])
    club("submit", kept := club.file("move.txt", move))
    enter(club, entry("Ford", [60, 40]))
    club.play()
    assert "entered other orders himself" in flat(club("verify", "--sheet", kept))
    other = club.file("other.txt", move.replace("KONTAKTE: a", "KONTAKTE: b"))
    assert "is NOT what was played" in club.refuses("verify", "--sheet", other)


def test_a_letter_is_drafted_until_it_was_drafted_and_a_round_is_played(pitbook):
    club = start(pitbook)
    letter = club.file("letter.txt", "Grüß euch!\r\n\r\nBcc: x@example.org\r\n".encode("cp1252"))
    club("write", letter, "--subject", "Club\nBcc: y@example.org")
    assert "does not go out twice" in flat(
        club("write", letter, "--subject", "Club Bcc: y@example.org")
    )
    club("write", letter, "--subject", "For you", "--team", "lotus")
    club.play()
    written = drafts(club, "letter")
    assert [(d["Subject"][:7], d["To"].addresses[0].username, d["Bcc"]) for d in written] == [
        ("Club Bc", "ford", None),
        ("Club Bc", "lotus", None),
        ("For you", "lotus", None),
    ]
    assert (text_of(written[0]), len(drafts(club, "letter"))) == (
        "Grüß euch! Bcc: x@example.org",
        3,
    )
    assert "euch" not in club.play()
    assert drafts(club, "letter") == []


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        (b" \n", ["--subject", "x"], "has no text"),
        (b"PK\x03\x04", ["--subject", "x"], "Save it as plain text"),
        (b"Hi", ["--subject", " "], "needs a subject"),
        (b"Hi", ["--subject", "x", "--team", "Frod"], "Did you mean Ford"),
    ],
)
def test_a_letter_is_refused(pitbook, data, options, cause):
    assert cause in start(pitbook).refuses("write", pitbook.file("letter.txt", data), *options)


def test_after_amendments_each_draft_begins_with_what_changed_for_its_team(pitbook):
    club = start(pitbook)
    club.play(entry("Ford", [10, 10]), entry("Lotus", [50, 50]))
    club.play()
    club("amend", "1/1", "--without", "Lotus", "--reason", "it came late", "--yes")
    club(
        "amend", "1/2", club.file("c.txt", orders("Ford", "KONTAKTE: a")), "--reason", "x", "--yes"
    )
    ford, lotus = (text_of(draft).partition("Your form")[0] for draft in drafts(club, "gazette"))
    assert ford.startswith("Round 1/1 has been corrected. This is what changes for Ford: Places")
    assert ("Ford (Ford) 2 -> 1" in ford, "(+400,000)" in ford, "Lotus" in ford) == (
        True,
        True,
        False,
    )
    assert all(title in lotus for title in ("Places", "Money now", "Points", "Parts now"))
    assert "Round 1/2 has been corrected. For Lotus nothing changes" in lotus


@pytest.mark.parametrize("named", ["1/1", "1/3", "1/9", "2"])
def test_amend_does_not_call_the_amended_round_the_open_one(pitbook, named):
    club = start(pitbook)
    club.play()
    club.play()
    sheet = club.file("sheet.txt", orders("Ford", f"RENNEN: {named}"))
    said = club.refuses("amend", "1/2", sheet)
    assert ("open round" in said, "add --as-round 1/2" in said) == (False, True)


def test_advice_works_when_pasted_whatever_the_folder_is_called(tmp_path, monkeypatch):
    club = start(Pitbook(tmp_path / "Erika's $5 club"))
    monkeypatch.chdir(tmp_path.parent)
    club.run(
        "submit",
        club.file("m.eml", mail(orders("Ford", "RENNEN: 1"), "ford@example.org").as_bytes()),
    )
    [row] = club.json("inbox")
    advice = club("status") + club("inbox") + club("inbox", row["id"])
    commands = re.findall(r"pitbook [^`\n]+", advice)
    assert len(commands) == 4
    for line in commands:
        result = CliRunner().invoke(command, shlex.split(line)[1:])
        assert result.exit_code == 0, (line, result.output)


def test_somebody_who_asks_to_join_gets_a_draft_with_the_form(pitbook):
    club = start(pitbook)
    club.run(
        "submit", club.file("m.eml", mail("Kann ich mitspielen?", "vera@example.org").as_bytes())
    )
    [draft] = drafts(club, "receipt")
    assert "SPIELER:" in next(draft.iter_attachments()).get_content()
