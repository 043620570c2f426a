"""drand as a beacon, with rounds that it has published, and a stand-in for its relay.

A numbered test is for that row of the table in docs/disputes.md.
"""

import json
import sys
from datetime import UTC, datetime, timedelta

import pytest

from ledger.core import drand
from ledger.output.serving import served
from tests.club import entry, race, racer, table
from tests.forgery import first, replay_last
from tests.ledger.post.host import kinds, text_of

PUBLISHED = {
    1000: "b44679b9a59af2ec876b1a6b1ad52ea9b1615fc3982b19576350f93447cb1125e342b73a8dd2bacbe47e4b6b63ed5e39",  # noqa: E501
    657413: "b713718a38ae728dfd477991af2822e08d2f305e47718cef9f7848ce4050e7be41076862b98fad56e91a6b85b89cd97b",  # noqa: E501
}
SIGNATURE = PUBLISHED[657413]
OTHER = PUBLISHED[1000]
DEADLINE = "2023-09-15T13:00:00+02:00"


@pytest.fixture
def relay(tmp_path, monkeypatch):
    """Gives a function that makes it publish a signature for the round after the deadline."""

    def publish(signature):
        path = tmp_path / drand.address_of(657413, "relay")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps({"round": 657413, "signature": signature}), encoding="utf-8")

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with served(tmp_path / "relay") as address:
        monkeypatch.setenv("PITBOOK_DRAND_RELAY", address)
        yield publish


@pytest.fixture
def club(pitbook, relay):
    return pitbook.init(
        table("", deadline=DEADLINE, beacon_source="drand") + race() + racer("Ford")
    )


def cautions(club):
    return " ".join(caution["text"] for caution in club.json("verify")["cautions"])


def test_the_round_is_the_first_after_the_deadline():
    time = datetime(2023, 9, 15, 11, 0, 3, tzinfo=UTC)
    around = ((time + timedelta(seconds=n)).isoformat() for n in (-4, -3, -1, 0))
    assert [drand.round_due("drand", moment) for moment in around] == [
        657412,
        657413,
        657413,
        657414,
    ]
    assert all(drand.Pulse(*pulse).is_genuine() for pulse in PUBLISHED.items())


def test_it_is_fetched_checked_and_logged(club, relay):
    assert "404" in club.refuses("resolve", "1/1")
    relay(OTHER)
    assert "is not the signature of drand's round 657413" in club.refuses("resolve", "1/1")
    relay(SIGNATURE)
    assert club.json("resolve", "1/1")["proof"]["beacon"] == f"drand-quicknet 657413 {SIGNATURE}"
    assert cautions(club) == ""
    assert "already past when it was set" in " ".join(club("verify").split())


@pytest.mark.parametrize(
    "typed", [SIGNATURE.upper(), f'{{"round":657413,"signature":"{SIGNATURE}"}}']
)
def test_however_it_is_typed_it_is_logged_in_one_form(club, typed):
    for wrong in ("4 8 15", OTHER, "f" * 96, "c" + "0" * 95):
        assert "is not the signature" in club.refuses("resolve", "1/1", "--beacon", wrong)
    beacon = club.json("resolve", "1/1", "--beacon", typed)["proof"]["beacon"]
    assert beacon == f"drand-quicknet 657413 {SIGNATURE}"


@pytest.mark.parametrize(
    ("beacon", "fault"),
    [(f"657413 {OTHER}", "not drand's signature"), (f"1000 {OTHER}", "first round")],
)
def test_29_another_signature_or_round_is_a_fault(club, beacon, fault):
    club("resolve", "1/1", "--beacon", SIGNATURE)
    replay_last(
        club.folder, lambda e: first(e, "round.opened").update(beacon=f"drand-quicknet {beacon}")
    )
    assert fault in club.refuses("verify")


def test_what_cannot_be_checked_is_a_caution(club, monkeypatch):
    club("resolve", "1/1", "--beacon", SIGNATURE)
    monkeypatch.setitem(sys.modules, "py_arkworks_bls12381", None)
    assert drand.address_of(657413) in cautions(club)
    replay_last(club.folder, lambda events: first(events, "round.opened").update(beacon="4 8 15"))
    assert "no signature that can be checked" in cautions(club)


def test_30_a_deadline_that_is_moved_to_a_known_value_is_a_caution(pitbook, relay):
    pitbook.init(table("", deadline="2099-01-01", beacon_source="drand"))
    assert pitbook.json("status")["deadline"].startswith("2099-01-01T23:59:59")
    assert "comes out just after the deadline" in pitbook.refuses("resolve", "1/1")
    pitbook(
        "announce", pitbook.file("notice.toml", f"deadline = {DEADLINE}"), "--reason", "why not"
    )
    pitbook("resolve", "1/1", "--beacon", SIGNATURE)
    assert "was moved" in cautions(pitbook)


def test_it_needs_a_deadline_which_no_amendment_moves(pitbook, relay):
    pitbook.init().play(master='beacon_source = "drand"')
    assert "no deadline" in pitbook.refuses("resolve", "1/2")
    sheet = pitbook.file("other.toml", table("", beacon_source="drand", deadline=DEADLINE))
    assert "cannot move the deadline" in pitbook.refuses("amend", "1/1", "--master", sheet)


def test_post_waits_for_the_relay_and_goes_on_with_drand(host, relay):
    host.now = datetime(2023, 9, 10, tzinfo=UTC)
    host.start(["Ford"], deadline=DEADLINE, beacon_source="drand").send("Ford", entry("Ford", [1]))
    host.wait_for_deadline()
    assert "--beacon SIGNATURE" in text_of(host.post()[-1])
    relay(SIGNATURE)
    assert kinds(host.post()) == [("gazette", "ford"), ("gazette", "gm")]
    assert host.pitbook.json("status")["beacon_source"] == "drand"
    assert "already past" not in host.pitbook("verify")
