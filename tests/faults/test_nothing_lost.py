"""Whatever goes wrong in a write, it leaves the old state or the new, and play goes on."""

import os
import shutil
from typing import NamedTuple

import pytest

from tests.club import driver, entry, joining, orders, race, racer, table
from tests.command_line import Pitbook
from tests.faults.injection import FAULTS, run_at_once, run_with_fault
from tests.faults.observation import observe
from tests.faults.power_loss import Disk
from tests.needs import scaled, slow
from tests.paths import SEED

SETUP = racer("A", player="Anna", address="anna@example.org") + driver("Spare") + race()
WRITERS = ("init", "submit", "resolve", "amend", "reseed")


class Scene(NamedTuple):
    """A campaign just before a command, and what it is before and after."""

    template: object
    folder: object
    arguments: list
    old: object
    new: object

    def reset(self):
        shutil.rmtree(self.folder, ignore_errors=True)
        if self.template.exists():
            shutil.copytree(self.template, self.folder)

    def recover(self):
        """Checks the state, and that repeating the command leads to the new one."""
        if (found := observe(self.folder)) != self.new:
            assert found == self.old
            Pitbook(self.folder)(*self.arguments)
            assert observe(self.folder) == self.new
        Pitbook(self.folder).play()
        return found


def contents(folder):
    paths = (path for path in folder.rglob("*") if "cache" not in path.parts)
    return frozenset((path, path.is_dir() or path.read_bytes()) for path in paths)


def set_scene(tmp_path, command):
    template, folder = Pitbook(tmp_path / "template"), tmp_path / "disk" / "club"
    folder.parent.mkdir()
    setup = template.file("setup.toml", SETUP + "[rules]\nfree_drivers = 1")
    handover = table("[[handover]]", team="A", player="Max", address="max@example.org", reason="x")
    if command != "init":
        template("init", template.folder, "--setup", setup, "--seed", SEED)
        template.play(entry("A", [1, 5]))
        template("submit", template.file("b.txt", joining("B")))
    arguments = {
        "init": ["init", folder, "--setup", setup, "--seed", SEED],
        "submit": ["submit", template.file("new.txt", joining("C") + orders("A", "KONTAKTE: hi"))],
        "resolve": ["resolve", "1/2", "--yes", "--master", template.file("m.toml", handover)],
        "amend": [
            "amend",
            "1/1",
            template.file("d.txt", joining("D")),
            "--reason",
            "lost",
            "--yes",
        ],
        "reseed": ["reseed", "--reason", "handover", "--seed", "1" * 64],
    }[command]
    scene = Scene(template.folder, folder, arguments, observe(template.folder), None)
    scene.reset()
    Pitbook(folder)(*arguments)
    scene = scene._replace(new=observe(folder))
    assert scene.new != scene.old
    scene.reset()
    return scene


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize(
    "command", [own if own == "resolve" else pytest.param(own, marks=slow) for own in WRITERS]
)
def test_a_fault_at_every_file_operation(tmp_path, command, fault):
    scene = set_scene(tmp_path, command)
    operations = run_with_fault(scene.folder, scene.arguments).operations
    judged = {}
    # In a quick run, the faults take turns.
    for at in scaled(range(1 + FAULTS.index(fault), operations + 1, 3), range(1, operations + 1)):
        scene.reset()
        outcome = run_with_fault(scene.folder, scene.arguments, fault, at)
        assert outcome.status in ((None,) if fault == "kill" else (0, 1)), (at, outcome)
        if (files := contents(scene.folder)) not in judged:
            judged[files] = scene.recover() == scene.new
        is_new = judged[files]
        assert is_new or outcome.status != 0, (at, outcome)
        assert outcome.status != 1 or "Error: " in outcome.output
    assert False in judged.values()


@pytest.mark.skipif(os.name == "nt", reason="Windows syncs no folders")
@pytest.mark.parametrize("command", WRITERS)
def test_power_loss_at_every_moment(tmp_path, monkeypatch, command):
    scene = set_scene(tmp_path, command)
    disk = Disk(scene.folder.parent)
    with monkeypatch.context() as patch:
        disk.watch(patch)
        Pitbook(scene.folder)(*scene.arguments)
    images = []
    for moment in disk.moments:
        for lucky in ((), ("log", "club"), ("private", "journal", "club")):
            images.append(tmp_path / f"image-{len(images)}")
            disk.write_out(moment, images[-1], lambda name, lucky=lucky: name in lucky)
    disk.close()
    seen, found = [], []
    for image in images:
        files = {p.relative_to(image): p.is_dir() or p.read_bytes() for p in image.rglob("*")}
        if files not in seen or image in images[-3:]:
            seen.append(files)
            scene._replace(template=image / "club").reset()
            found.append(scene.recover())
    assert found[0] == scene.old
    # Once the command has returned, no luck is needed.
    assert found[-3:] == [scene.new] * 3


@pytest.mark.parametrize("command", WRITERS)
def test_a_file_system_without_hard_links(tmp_path, command):
    scene = set_scene(tmp_path, command)
    assert run_with_fault(scene.folder, scene.arguments, "no_links").status == 0
    assert scene.recover() == scene.new


@pytest.mark.parametrize("fault", [None, "no_links"])
@pytest.mark.parametrize("command", ["init", "resolve"])
def test_of_three_equal_writers_exactly_one_wins(tmp_path, command, fault):
    scene = set_scene(tmp_path, command)
    outcomes = run_at_once(scene.folder, [scene.arguments] * 3, fault)
    assert sorted(outcome.status for outcome in outcomes) == [0, 1, 1]
    assert scene.recover() == scene.new


@slow
def test_submits_that_race_a_resolve_are_in_or_refused(tmp_path):
    scene = set_scene(tmp_path, "resolve")
    pitbook, names = Pitbook(scene.folder), ("P", "Q", "S")
    submits = [
        ["submit", pitbook.file(f"{name}.txt", joining(name, "RENNEN: 1/2"))] for name in names
    ]
    for _ in range(5):
        scene.reset()
        *submitted, resolved = run_at_once(scene.folder, [*submits, scene.arguments])
        teams = {team["name"] for team in observe(scene.folder)[1]["teams"]}
        assert resolved.status == 0
        for name, outcome in zip(names, submitted, strict=True):
            assert (outcome.status, name in teams) in ((0, True), (1, False)), outcome
