"""A write names the revision that it was made for, and is refused if that has passed."""

import pickle
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Barrier

import pytest

from events.games import GAMES
from ledger import Campaign, CampaignChangedError, PitbookError
from ledger.campaign.changes import TOPICS
from tests.club import entry, orders, race, racer
from tests.mails import mail
from tests.paths import ROOT

SETTINGS = {
    "address": "gm@example.org",
    "imap": {"host": "127.0.0.1", "port": 1},
    "smtp": {"host": "127.0.0.1", "port": 1},
}
UNKNOWN = ["What you saw was another campaign, or a state of this one that is gone."]


def sheet(team, points=(50, 50)):
    return f"{team}.txt", entry(team, list(points)).encode()


def strangers_mail():
    message = mail(entry("Nobody", [50, 50]), sender="stranger@example.org")
    return "stranger.eml", message.as_bytes()


@pytest.fixture
def campaign(pitbook):
    """Gives a campaign in round 1/2, with a sheet from Ford and a stranger's mail."""
    teams = [racer(team, address=f"{team.lower()}@example.org") for team in ("Ford", "Lotus")]
    campaign = Campaign(pitbook.init(race() + "".join(teams)).folder)
    campaign.resolve("1/1")
    campaign.submit(("ford.txt", orders("Ford", "BAU: Unsinn").encode()), strangers_mail())
    return campaign


@pytest.fixture
def other(campaign, pitbook):
    return Campaign(pitbook.folder)


def strangers_id(campaign):
    [mail_id] = [row["id"] for row in campaign.inbox().data if row["status"] != "taken"]
    return mail_id


def changes_since(campaign, revision, *topics, lang="en"):
    try:
        with campaign.expecting(revision, *topics):
            return []
    except CampaignChangedError as refusal:
        return refusal.changes_in(lang)


def files_of(folder):
    paths = [*folder.glob("log/*"), *folder.glob("private/**/*")]
    kept = [path for path in paths if path.is_file() and "cache" not in path.parts]
    return {path: path.read_bytes() for path in kept if path.name != "lock"}


# Each kind of write, with its topic and its sentence.
WRITES = {
    "submit": (lambda c: c.submit(sheet("Lotus")), "sheets", "A sheet from Lotus came in."),
    "interpret": (
        lambda c: c.interpret("Ford", 3, "BAU: W 600.000", reason="typo"),
        "sheets",
        "A line of Ford's sheet is now read differently.",
    ),
    "retract": (lambda c: c.retract("Ford"), "sheets", "A sheet from Ford was retracted."),
    "dismiss": (
        lambda c: c.inbox(strangers_id(c), dismiss=True),
        "sheets",
        "A mail from stranger@example.org was dismissed.",
    ),
    "take": (
        lambda c: c.inbox(
            strangers_id(c), take=True, as_round="1/2", reason="his", sheet=sheet("Lotus")
        ),
        "sheets",
        "A sheet from Lotus came in.",
    ),
    "write": (
        lambda c: c.write(("letter.txt", b"Hello"), subject="News"),
        "letters",
        'Your letter "News" was stored.',
    ),
    "players": (
        lambda c: c.players("Ford", address="new@example.org"),
        "players",
        "The player or the address of Ford was changed.",
    ),
    "erase": (
        lambda c: c.erase("stranger@example.org"),
        "players",
        "Somebody's mail and address were erased.",
    ),
    "resolve": (lambda c: c.resolve("1/2"), "log", "Round 1/2 was played."),
    "announce": (
        lambda c: c.announce({"deadline": "2999-01-15"}, reason="holidays"),
        "log",
        "An announcement was made.",
    ),
    "reseed": (lambda c: c.reseed("leaked"), "log", "The campaign got new dice."),
    "amend": (
        lambda c: c.amend("1/1", sheet("Lotus"), reason="lost", mode="commit"),
        "log",
        "Round 1/1 was amended.",
    ),
    "handover": (
        lambda c: c.handover("next.zip"),
        "log",
        "The campaign was handed over to another game master.",
    ),
    "store_master_sheet": (
        lambda c: c.store_master_sheet("1/2", {"editorial": "Hello"}),
        "master_sheet",
        "Your sheet for the gazette was changed.",
    ),
    "store_post_settings": (
        lambda c: c.store_post_settings(SETTINGS),
        "post_settings",
        "The settings of the mailbox were changed.",
    ),
    "post_setup": (
        lambda c: c.post_setup(SETTINGS, password="secret"),
        "post_settings",
        "The settings of the mailbox were changed.",
    ),
}


@pytest.mark.parametrize("kind", WRITES)
def test_a_write_is_checked_under_the_lock_and_changes_only_its_topic(
    campaign, other, pitbook, kind
):
    write, topic, sentence = WRITES[kind]
    with campaign.expecting(campaign.revision()):
        other.players("Lotus", address="moved@example.org")
        files = files_of(pitbook.folder)
        with pytest.raises(CampaignChangedError, match="address of Lotus"):
            write(campaign)
    assert files_of(pitbook.folder) == files

    revision = campaign.revision()
    with campaign.expecting(revision):
        write(campaign)
    assert changes_since(other, revision) == changes_since(other, revision, topic) == [sentence]
    assert changes_since(other, revision, lang="de") not in ([], [sentence])
    assert not changes_since(other, revision, *set(TOPICS) - {topic})


def test_the_blocks_own_writes_do_not_count_but_those_of_others_after_them_do(campaign, other):
    revision = campaign.revision()
    with campaign.expecting(revision), campaign.expecting(revision, "log"):
        for kind in ("submit", "erase", "store_master_sheet", "resolve", "write"):
            WRITES[kind][0](campaign)
        other.submit(sheet("Ford"))
        with pytest.raises(CampaignChangedError) as refusal:
            campaign.resolve("1/3")
    assert refusal.value.changes_in("en") == ["A sheet from Ford came in."]
    assert campaign.resolve("1/3").ok


@pytest.mark.parametrize("shares_object", [True, False])
def test_of_threads_with_one_revision_only_one_writes(campaign, pitbook, shares_object):
    revision = campaign.revision()
    all_have_entered = Barrier(4, timeout=30)

    def click(number):
        clicked = campaign if shares_object else Campaign(pitbook.folder)
        with clicked.expecting(revision, "log"):
            all_have_entered.wait()
            clicked.announce({"deadline": f"2999-01-1{number}"}, reason="holidays")

    with ThreadPoolExecutor(4) as pool:
        errors = [future.exception() for future in [pool.submit(click, n) for n in range(4)]]
    assert errors.count(None) == 1
    assert sum(isinstance(error, CampaignChangedError) for error in errors) == 3
    assert len(list((pitbook.folder / "log").iterdir())) == 3


@pytest.mark.parametrize("game", [game for game in GAMES if game != "turbo2000"])
def test_an_action_is_not_played_twice(tmp_path, game):
    example = ROOT / "examples" / game
    campaign = Campaign.create(tmp_path, game=game, setup=example / "setup.toml", seed="0" * 64)
    lines = (example / "play.txt").read_text(encoding="utf-8").splitlines()
    line = next(line for line in lines if line and not line.startswith("#"))
    revision = campaign.revision()
    with campaign.expecting(revision):
        Campaign(tmp_path).act(line)
        with pytest.raises(CampaignChangedError, match="Action 1 was played"):
            campaign.act(line)
        with pytest.raises(CampaignChangedError):
            campaign.act_script(("play.txt", line.encode()))
        if campaign.kind == "league":
            with pytest.raises(CampaignChangedError):
                campaign.import_results(("races.csv", b""))
    campaign.act("undo")
    assert changes_since(campaign, revision) == ["Action 1 was played.", "Action 1 was undone."]


@pytest.mark.parametrize("revision", ["", "x", None, 7, "1-" * 9999, "\u0661-0-0" + "-0" * 5])
def test_a_malformed_revision_counts_as_changed(campaign, revision):
    assert changes_since(campaign, revision, "letters") == UNKNOWN


def test_a_revision_of_another_campaign_or_of_a_replaced_log_counts_as_changed(campaign, pitbook):
    assert changes_since(campaign, Campaign.create("another").revision(), "letters") == UNKNOWN
    shutil.copytree(pitbook.folder, "copy")
    copy = Campaign("copy")
    campaign.submit(sheet("Lotus"))
    assert changes_since(copy, campaign.revision(), "letters") == UNKNOWN
    copy.retract("Ford")
    assert changes_since(copy, campaign.revision(), "letters") == UNKNOWN
    shutil.rmtree("copy/private")
    revision = copy.revision()
    assert not changes_since(copy, revision)
    Path("copy/log/000001.jsonl").write_bytes(b"")
    assert changes_since(copy, revision, "letters") == UNKNOWN


def test_reading_changes_no_revision_and_a_revision_is_short(campaign, other):
    revision = campaign.revision()
    campaign.status()
    campaign.resolve("1/2", dry_run=True)
    campaign.verify()
    assert other.revision() == revision
    assert re.fullmatch("[0-9a-f-]{1,100}", revision)


@pytest.mark.parametrize("last_write", ["submit", "announce", "reseed", "amend"])
def test_a_sheet_edited_by_hand_counts_whatever_the_log_ends_in(campaign, pitbook, last_write):
    WRITES[last_write][0](campaign)
    revision = campaign.revision()
    folder = pitbook.folder / "private" / "master"
    folder.mkdir()
    (folder / "1-3.toml").write_text("# for a later round", encoding="utf-8")
    assert campaign.revision() == revision
    (folder / "1-2.toml.txt").write_text("", encoding="utf-8")
    assert changes_since(campaign, revision) == ["Your sheet for the gazette was changed."]


def test_a_sheet_that_was_played_is_not_called_changed(campaign):
    campaign.store_master_sheet("1/2", {"editorial": "Hello"})
    revision = campaign.revision()
    campaign.resolve("1/2")
    assert changes_since(campaign, revision, "master_sheet") == ["Round 1/2 was played."]
    assert changes_since(campaign, revision) == ["Round 1/2 was played."]


def test_a_new_address_on_a_sheet_and_a_new_player_change_the_players(campaign):
    revision = campaign.revision()
    campaign.submit(("lotus.txt", orders("Lotus", "ADRESSE: lotus@example.org").encode()))
    assert not changes_since(campaign, revision, "players")
    campaign.submit(("lotus.txt", orders("Lotus", "ADRESSE: moved@example.org").encode()))
    handover = {"team": "Ford", "player": "Max", "address": "max@example.org", "reason": "left"}
    campaign.resolve("1/2", master={"handover": [handover]})
    assert changes_since(campaign, revision, "players") == [
        f"The player or the address of {team} was changed." for team in ("Lotus", "Ford")
    ]


def test_many_changes_are_cut_short_and_the_error_can_be_pickled(campaign):
    revision = campaign.revision()
    for number in range(10):
        campaign.write(("letter.txt", b"Hello"), subject=f"News {number}")
    with pytest.raises(CampaignChangedError) as refusal, campaign.expecting(revision):
        pytest.fail("The block must not begin.")
    error = pickle.loads(pickle.dumps(refusal.value))
    assert error.changes_in("no")[7:] == ["There are 3 more changes."]
    assert error.message_in("de").endswith("Dazu kommen 3 weitere Änderungen.")


def test_a_misspelt_topic_is_refused(campaign):
    with pytest.raises(PitbookError, match="no topic sheet"):
        changes_since(campaign, campaign.revision(), "sheet")
