"""Backup, restore and reseed."""

import shutil
import zipfile

import pytest

from tests.club import orders
from tests.command_line import Pitbook
from tests.forgery import read_commits, write_commits


@pytest.fixture
def backed_up(rulebook):
    rulebook("submit", rulebook.file("a.txt", orders("Ford", "KONTAKTE: waiting")))
    rulebook("backup", "b.zip")
    return rulebook


def test_a_restored_campaign_plays_on_with_the_same_dice_and_sheets(backed_up, tmp_path):
    backed_up("restore", "b.zip", "again")
    again = Pitbook(tmp_path / "again")
    assert again("status") == backed_up("status")
    assert "waiting" in again.play()
    backed_up.play()
    assert again("log") == backed_up("log")
    assert (again.folder / ".gitignore").exists()
    again("verify")


def test_restoring_overwrites_nothing(backed_up, tmp_path):
    backed_up.file("other/notes.txt", "mine")
    for folder in ("club", "other", "a.txt"):
        assert "is not empty" in backed_up.refuses("restore", "b.zip", folder)
    assert [path.name for path in (tmp_path / "other").iterdir()] == ["notes.txt"]


def test_a_backup_replaces_only_an_earlier_one_and_never_lies_in_the_log(backed_up):
    backed_up.play()
    backed_up("backup", "b.zip")
    assert "no earlier backup" in backed_up.refuses("backup", "a.txt")
    assert "must not lie in" in backed_up.refuses("backup", "club/log/b.zip")


@pytest.mark.parametrize(
    "name",
    ["../outside.txt", "private/../../outside.txt", "private\\..\\..\\outside.txt", "log/run.sh"],
)
def test_restoring_writes_only_inside_its_folder(backed_up, tmp_path, name):
    with zipfile.ZipFile(tmp_path / "b.zip", "a") as archive:
        archive.writestr(name, "x")
    before = set(tmp_path.rglob("*"))
    assert "which no backup does" in backed_up.refuses("restore", "b.zip", "again")
    assert set(tmp_path.rglob("*")) == before


def test_a_damaged_backup_restores_nothing(backed_up, tmp_path):
    data = (tmp_path / "b.zip").read_bytes()
    middle = len(data) // 3
    for damaged in (data[:middle], data[:middle] + bytes(50) + data[middle + 50 :], b""):
        assert "damaged" in backed_up.refuses(
            "restore", backed_up.file("bad.zip", damaged), "again"
        )
        assert not (tmp_path / "again").exists()


def test_with_the_log_alone_reseed_lets_the_campaign_go_on_on_the_record(rulebook):
    last_gazette = rulebook("gazette")
    shutil.rmtree(rulebook.folder / "private")
    assert "pitbook reseed" in rulebook.refuses("resolve", "2/4", "--yes")
    notice = rulebook("reseed", "--reason", "the disk died")
    assert rulebook.json("status")["commitment"] in notice
    assert "the disk died" in rulebook("log", "--type", "dice.reseeded")
    assert "the disk died" in " ".join(rulebook.play().split())
    assert rulebook("gazette", "2/3") == last_gazette
    assert "the disk died" in " ".join(
        rulebook("verify", "--against", rulebook.file("n.txt", notice)).split()
    )


def test_a_reseed_cannot_be_hidden(rulebook):
    rulebook("reseed", "--reason", "I did not like the dice")
    rulebook.play()
    start, race, _, played = read_commits(rulebook.folder)
    write_commits(rulebook.folder, [start, race, played])
    assert "not the commitment" in rulebook.refuses("verify")


@pytest.mark.parametrize("seeds", [b"", b"\xff{", b'{"format":1,"items":["01"]}'])
def test_a_damaged_or_wrong_seed_is_an_error_that_reseed_cures(rulebook, seeds):
    (rulebook.folder / "private" / "seeds.json").write_bytes(seeds)
    assert "pitbook reseed" in rulebook.refuses("resolve", "2/4", "--yes")
    rulebook("reseed", "--reason", "lost")
    rulebook.play()
