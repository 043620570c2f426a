"""What runs in a browser's worker, here without a browser."""

import io
import json
import shutil
import subprocess
import sys
import zipfile

import pytest

from ledger.browser import Visit
from ledger.store import source
from tests.paths import FROZEN, ROOT

# The browser has none of these.
AUDIT = """
import json, sys
absent = "click duckdb filelock jinja2 markdown_it matplotlib openpyxl pydantic rich selectolax"
sys.modules.update(dict.fromkeys(absent.split()))
from ledger.browser import Visit
for path in sys.argv[1:]:
    (visit := Visit(lambda *_: None)).open(path, open(path, "rb").read(), "de")
    report = visit.audit()
    _, *edition = report["editions"][0]
    print(report["ok"], "NICHT" in visit.site_gazette("a.html", *edition, "", ""))
"""


def test_every_frozen_log_is_audited_with_only_the_browsers_libraries(tmp_path):
    logs = [shutil.make_archive(tmp_path / own.name, "zip", own, "log") for own in FROZEN.iterdir()]
    run = subprocess.run([sys.executable, "-c", AUDIT, *logs], capture_output=True, cwd=ROOT)
    assert (run.stderr, run.stdout.split()) == (b"", [b"True"] * 2 * len(logs))


def archive(*names):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as zipped:
        for name in names:
            zipped.write(FROZEN / "turbo2000-1/log/000000.jsonl", name)
    return packed.getvalue()


def audit_of(data):
    visit = Visit(lambda *_: None)
    opened = json.loads(visit.answer("open", ["x.zip", data, "en"]))
    return opened.get("refusal") or json.loads(visit.answer("audit", []))


def test_a_log_that_was_unpacked_and_packed_again_is_read():
    data = archive("log-2/log/000000.jsonl", "__MACOSX/log/._000000.jsonl")
    assert audit_of(data)["result"]["findings"] == []


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"no archive", "is damaged"),
        (archive("holiday.jpg"), "no campaign"),
        (archive("log/000000.jsonl", "other/log/000000.jsonl"), "two files of the same name"),
    ],
    ids=["text", "pictures", "two logs"],
)
def test_another_file_is_refused(data, cause):
    assert cause in str(audit_of(data))


def test_a_log_past_the_limit_is_not_unpacked(monkeypatch):
    monkeypatch.setattr(source, "MAX_ZIPPED_LOG_BYTES", 100)
    assert "limit" in audit_of(archive("log/000000.jsonl"))
