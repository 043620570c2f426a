"""Campaigns that were stored once must always verify, and print the same gazettes."""

import shutil

import pytest

from events.common import MoneyPaid
from events.games import GAMES
from ledger.games.turbo2000 import GAME
from tests.forgery import forge
from tests.freeze import FROZEN, gazettes


def thaw(pitbook, name):
    shutil.copytree(FROZEN / name / "log", pitbook.folder / "log")
    return {
        path.name: path.read_bytes().decode() for path in (FROZEN / name / "gazettes").iterdir()
    }


@pytest.mark.parametrize(
    "name", sorted({*(f"{game}-1" for game in GAMES), *(p.name for p in FROZEN.iterdir())})
)
def test_a_frozen_campaign_verifies_and_prints_the_same_gazettes(pitbook, name):
    printed = thaw(pitbook, name)
    pitbook("verify")
    assert gazettes(pitbook.folder) == printed


def test_a_second_rules_version_leaves_the_old_rounds_alone(pitbook, monkeypatch):
    def with_a_new_step(proceedings):
        GAME.deciders[1](proceedings)
        proceedings.record(MoneyPaid("sponsors", "bank", 1, "correction", rule="T99"))

    printed = thaw(pitbook, "turbo2000-1")
    with monkeypatch.context() as patch:
        patch.setitem(GAME.deciders, 2, with_a_new_step)
        pitbook("reseed", "--reason", "the frozen campaign has no seed")
        pitbook.play()
        assert printed.items() <= gazettes(pitbook.folder).items()
        pitbook("amend", "1/6", "--without", "Adler", "--reason", "test", "--yes")
        pitbook("verify")
        assert pitbook.rows("SELECT round FROM event.money_paid WHERE rule = 'T99'") == [("2/1",)]
    assert "only a newer Pitbook has" in pitbook.refuses("verify")


def test_a_round_cannot_go_back_to_an_older_rules_version(pitbook, monkeypatch):
    monkeypatch.setitem(GAME.deciders, 2, GAME.deciders[1])
    pitbook.init().play()
    pitbook.play()
    forge(pitbook.folder, 2, "round.opened", lambda _: {"rules_version": 1})
    assert "rules version has gone back" in pitbook.refuses("verify")
