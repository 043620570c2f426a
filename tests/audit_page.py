"""What the audit page's worker does, driven without a browser."""

import io
import json
import zipfile

from ledger.browser.worker import Worker
from projections.render.page_words import SavedPage


def zipped_log(folder):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path in sorted((folder / "log").iterdir()):
            archive.write(path, f"log/{path.name}")
    return packed.getvalue()


class AuditPage:
    def __init__(self, folder, lang="en"):
        self._worker = Worker(lambda *_: None)
        self.open(folder, lang)

    def call(self, method, *parameters):
        answer = json.loads(self._worker.answer(method, parameters))
        assert "refusal" not in answer, answer
        return answer["result"]

    def open(self, folder, lang="en"):
        self.call("open", "log.zip", zipped_log(folder), lang)
        self.report = self.call("audit")

    def give(self, name, content):
        """Returns the findings on all that has been given so far."""
        self.call("keep", name, content if isinstance(content, bytes) else content.encode())
        return self.call("kept")

    def clear(self):
        for name in {finding["file"] for finding in self.call("kept")}:
            self.call("take_out", name)

    def findings_on(self, site):
        """Returns the findings on a site by path, with None for a gazette that is missing."""
        by_path = {}
        for path in (path for paths in self.call("site_paths") for path in paths):
            if not (site / path).exists():
                by_path[path] = None
                continue
            words = (site / path).read_text(encoding="utf-8-sig")
            signposts = ""
            if path.endswith(".html"):
                page = SavedPage(words)
                words = page.text
                signposts = page.signposts
            if findings := self.call("site_gazette", path, words, signposts):
                by_path[path] = findings
        return by_path


def sorts(findings):
    return [finding["sort"] for finding in findings]


def words(findings):
    return " ".join(finding["text"] for finding in findings)
