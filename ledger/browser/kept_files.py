"""All that a player has given the audit page: gazettes, seals and sheets, compared together."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from events.errors import PitbookError
from ledger.audit.comparison import Comparison
from ledger.audit.kept_gazettes import compare_gazette, is_mail
from ledger.audit.seals import SEAL, NoSealError
from ledger.browser.findings import Finding, Sort, finding
from ledger.core.history import History
from ledger.core.mail_game import MailGame
from ledger.core.sheet_findings import Answers
from ledger.files.given import GivenFile
from ledger.mail.submission import Submission, content_of
from projections.core.fold import CampaignState
from projections.core.wording import Wording


class _FileResult(NamedTuple):
    """What can be said of a file without the others. `sheets` is its part that may hold sheets."""

    findings: list[Finding]
    sheets: GivenFile | None = None


class KeptFiles:
    """Holds a player's files, and compares them with the log.

    A gazette is compared as soon as it is added. Sheets are compared together, in `findings`.
    """

    def __init__(self, history: History[CampaignState], say: Wording) -> None:
        self.history = history
        self._say = say
        self._archive = history.game.reports.archive(history.state(), say)
        # By the name under which the page lists the file.
        self._files: dict[str, GivenFile] = {}
        self._results: dict[str, _FileResult] = {}
        # The player's answers: see `Answers`.
        self.named_rounds: dict[str, str] = {}
        self.complete_rounds: set[str] = set()

    def for_other_log(self, history: History[CampaignState], say: Wording) -> "KeptFiles":
        """Returns these files as compared with another log. For another campaign, it has none."""
        kept_files = KeptFiles(history, say)
        if history.log.commits[0].seal == self.history.log.commits[0].seal:
            for file in self._files.values():
                kept_files.add(file)
            kept_files.named_rounds = self.named_rounds
            kept_files.complete_rounds = self.complete_rounds
        return kept_files

    def add(self, file: GivenFile) -> None:
        """Adds a file, unless one with the same content is there. A repeated name gets a number."""
        if any(earlier.data == file.data for earlier in self._files.values()):
            return
        name = file.name
        number = 1
        while name in self._files:
            number += 1
            name = f"{file.name} ({number})"
        self._files[name] = file
        self._results[name] = self._examine(file, name)

    def remove(self, name: str) -> None:
        del self._files[name]
        del self._results[name]
        self.named_rounds.pop(name, None)
        # The player has confirmed that he gave all his sheets, which may not hold without this
        # file.
        self.complete_rounds.clear()

    def findings(self) -> list[Finding]:
        """Returns at least one finding for each file, in the order in which they were given."""
        sheet_findings = list(self._compare_sheets())
        findings = []
        for name, result in self._results.items():
            on_sheets = [on_sheet for on_sheet in sheet_findings if on_sheet["file"] == name]
            if result.findings or on_sheets:
                findings += [*result.findings, *on_sheets]
            else:
                findings.append(self._finding_on_other_text(name))
        return findings

    def _finding_on_other_text(self, name: str) -> Finding:
        """Judges a file that holds neither a gazette nor a sheet, and so may be a receipt.

        A receipt ends in the hash of its orders. It is fine if the log has that hash, since the
        orders were then played. Any other file is refused.
        """
        history = self.history
        hashes = {digits.decode() for digits in re.findall(SEAL.encode(), self._files[name].data)}
        # A receipt has just one hash. A file with more may be a gazette that has lost its seal.
        if len(hashes) == 1:
            [receipt_hash] = hashes
            for ref in reversed(history.in_force.values()):
                if receipt_hash in history.game.checks.sheet_hashes(history.play(ref)):
                    text = self._say("tools.audit.receipt", file=name, round=ref.round)
                    return finding("fine", text, file=name)
        return finding("refused", self._say("tools.audit.nothing_kept", file=name), file=name)

    def _compare_sheets(self) -> Iterator[Finding]:
        """Compares the sheets of all files with the log. A table game has no sheets."""
        game = self.history.game
        if not isinstance(game, MailGame):
            return
        files = [result.sheets for result in self._results.values() if result.sheets]
        submissions = [Submission(file, prefers_plain=True) for file in files]
        answers = Answers(self.named_rounds, self.complete_rounds)
        for result in game.checks.compare_sheets(self.history, submissions, answers, self._say):
            if result.sort != "no_sheet":
                details = {"file": result.file, "round": result.round, "asks": result.asks}
                yield finding(result.sort, result.text, **details)

    def _examine(self, original: GivenFile, name: str) -> _FileResult:
        """Compares a file's gazettes with the log, and sets aside what may hold sheets."""
        file = GivenFile(name, original.data)
        if file.data.startswith(b"%PDF"):
            return self._refusal("tools.audit.pdf", name)
        # A mail with sheets counts only as sheets. It may quote a gazette, but often only in part.
        if is_mail(original) and self._holds_sheets(file):
            return _FileResult([], sheets=file)
        try:
            comparison = compare_gazette(self.history, self._archive, original, name)
        except NoSealError:
            if _needs_missing_library(file):
                return self._refusal("tools.audit.needs_command", name)
            return _FileResult([], sheets=file)
        except PitbookError as refusal:
            sheets = file if self._holds_sheets(file) else None
            return _FileResult([finding("refused", str(refusal), file=name)], sheets)
        except ModuleNotFoundError:
            return self._refusal("tools.audit.needs_command", name)
        rest = GivenFile(name, comparison.rest.encode(errors="replace"))
        if is_mail(original) or not self._holds_sheets(rest):
            return _FileResult(self._findings_on_gazette(comparison, name))
        # The rest is compared as sheets, so it needs no caution that the seal does not cover it.
        cautions = [text for text in comparison.cautions if text not in comparison.cautions_on_rest]
        comparison = comparison._replace(cautions=cautions)
        return _FileResult(self._findings_on_gazette(comparison, name), sheets=rest)

    def _refusal(self, key: str, name: str) -> _FileResult:
        return _FileResult([finding("refused", self._say(key, file=name), file=name)])

    def _holds_sheets(self, file: GivenFile) -> bool:
        game = self.history.game
        if not isinstance(game, MailGame):
            return False
        try:
            return game.checks.holds_sheets(Submission(file, prefers_plain=True))
        except ModuleNotFoundError:
            return False

    def _findings_on_gazette(self, comparison: Comparison, name: str) -> list[Finding]:
        """Turns the comparison of the file `name` with the log into findings for the page."""
        if comparison.may_be_newer:
            last = self._archive.title(self.history.last.round)
            text = self._say("tools.audit.newer", file=name, last=last)
            return [finding("caution", text, file=name)]
        text = " ".join(comparison.about_file_first)
        sort: Sort = "fine" if comparison.report.ok else "fault"
        cautions = [finding("caution", caution, file=name) for caution in comparison.cautions]
        return [finding(sort, text, file=name, only_seal=comparison.only_seal), *cautions]


def _needs_missing_library(file: GivenFile) -> bool:
    """Tells whether reading the file needs a library that a browser lacks, as HTML sheets do."""
    try:
        content_of(Submission(file))
    except ModuleNotFoundError:
        return True
    except PitbookError:
        return False
    return False
