"""What holds for every command."""

import os
import subprocess
import sys

import pytest

from cli.main import pitbook as command_group
from tests.paths import ROOT


def real_process(*arguments, **environment):
    return subprocess.run(
        [sys.executable, *map(str, arguments)],
        capture_output=True,
        cwd=ROOT,
        env=os.environ | environment,
    )


@pytest.mark.parametrize("name", command_group.commands)
def test_every_command_is_in_the_help_with_an_example(pitbook, name):
    assert f"\n  {name} " in pitbook("--help")
    assert f"pitbook {name}" in pitbook(name, "--help")


def test_help_loads_nothing_heavy():
    imported = real_process("-X", "importtime", "-m", "cli", "--help").stderr.decode()
    assert " click\n" in imported.replace("\r", "")
    assert not any(
        heavy in imported for heavy in ("duckdb", "pydantic", "ledger", "rich", "msgspec")
    )


def test_output_is_utf_8_whatever_the_system_says(rulebook):
    run = real_process(
        "-m",
        "cli",
        "gazette",
        "--lang",
        "de",
        PITBOOK_CAMPAIGN=str(rulebook.folder),
        PYTHONIOENCODING="ascii",
    )
    assert run.stdout == rulebook("gazette", "--lang", "de").encode()


def test_without_a_campaign_the_message_says_what_to_do(pitbook):
    assert "pitbook init" in pitbook.refuses("status")
    assert not pitbook.folder.exists()


def test_wrong_usage_is_status_2(pitbook):
    assert pitbook.run("gazette", "--format", "docx").exit_code == 2


def test_a_report_goes_to_a_file_but_never_into_the_log(rulebook, tmp_path):
    assert rulebook("gazette", "-o", "g.txt") == ""
    assert (tmp_path / "g.txt").read_bytes() == rulebook("gazette").encode()
    assert "inside the campaign's log/" in rulebook.refuses(
        "gazette", "-o", "club/log/000001.jsonl"
    )


def test_a_bad_output_file_stops_resolve_before_it_plays(rulebook):
    rulebook.refuses("resolve", "2/4", "--yes", "-o", "nowhere/g.txt")
    assert rulebook.json("status")["open_round"] == "2/4"


def test_a_report_never_replaces_its_own_input(rulebook):
    sheet = rulebook.file("ford.txt", "ZUGABGABEBLATT\nRENNSTALL: Ford")
    assert "is also an input" in rulebook.refuses("check", sheet, "-o", "ford.txt")


def test_a_bad_output_file_stops_outbox_before_it_drafts(rulebook, tmp_path):
    assert "Cannot write" in rulebook.refuses("outbox", "drafts", "-o", "nowhere/list.txt")
    assert not (tmp_path / "drafts").exists()


def test_outbox_writes_its_list_into_the_folder_that_it_makes(rulebook, tmp_path):
    rulebook("outbox", "drafts", "-o", "drafts/list.txt")
    assert "Nothing was sent" in (tmp_path / "drafts" / "list.txt").read_text(encoding="utf-8")
