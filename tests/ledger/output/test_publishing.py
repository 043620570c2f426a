import json

import pytest

from ledger import Campaign
from tests.club import entry, joining, race, racer


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@pytest.fixture
def published(pitbook):
    pitbook.init(race() + race() + racer("Ford"))
    pitbook.play(entry("Ford", [1, 2]), joining("Lotus"))
    pitbook("publish", "site")
    return pitbook


def test_an_updated_site_equals_a_new_one(published, tmp_path):
    corrected = published.file("right.txt", entry("Ford", [2, 2]))
    changes = [
        published.play,
        published.play,
        lambda: published("amend", "1/1", corrected, "--reason", "typo", "--yes"),
        (tmp_path / "site/why/1-1.html").unlink,
    ]
    for number, change in enumerate(changes):
        change()
        published("publish", "site")
        published("publish", f"new{number}")
        assert contents(tmp_path / "site") == contents(tmp_path / f"new{number}")


def test_only_its_own_stale_pages_are_deleted(published, tmp_path):
    site = tmp_path / "site"
    published.file("site/forms/notes.html", "mine")
    published.file("site/teams/team-lotus.html", "changed by the game master")
    published("amend", "1/1", "--without", "Lotus", "--reason", "late", "--yes")
    published("publish", site)
    assert not (site / "forms/form-lotus.html").exists()
    assert contents(site)["forms/notes.html"] == b"mine"
    assert contents(site)["teams/team-lotus.html"] == b"changed by the game master"


def test_a_list_of_files_cannot_reach_outside_the_site(published, tmp_path):
    manifest = tmp_path / "site/.pitbook-site.json"
    listed = json.loads(manifest.read_bytes())
    outside = published.file("paper.css", (tmp_path / "site/paper.css").read_bytes())
    manifest.write_text(json.dumps(listed | {"../paper.css": listed["paper.css"]}), "utf-8")
    published("publish", "site")
    assert outside.exists()


def test_somebody_elses_page_is_not_replaced(published, tmp_path):
    published.file("home/index.html", "mine")
    assert "index.html was not written by Pitbook" in published.refuses("publish", "home")
    assert contents(tmp_path / "home") == {"index.html": b"mine"}


@pytest.mark.parametrize(
    ("folder", "cause"),
    [(".", "must not go online"), ("club", "must not go online"), ("club/log", "must not lie in")],
)
def test_the_site_stays_apart_from_the_campaigns_files(published, folder, cause):
    assert cause in published.refuses("publish", folder)


def test_an_interrupted_run_can_be_repeated(published, tmp_path):
    def interrupt(done, total):
        if done > total // 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Campaign(published.folder).publish("again", progress=interrupt)
    published("publish", "again")
    assert contents(tmp_path / "again") == contents(tmp_path / "site")
