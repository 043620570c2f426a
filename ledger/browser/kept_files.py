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
    """Compares each gazette when it is given, and all sheets together whenever it is asked."""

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
        """Returns the same files for another log, or no files if that is another campaign's."""
        kept_files = KeptFiles(history, say)
        if history.log.commits[0].seal == self.history.log.commits[0].seal:
            for file in self._files.values():
                kept_files.add(file)
            kept_files.named_rounds = self.named_rounds
            kept_files.complete_rounds = self.complete_rounds
        return kept_files

    def add(self, file: GivenFile) -> None:
        """Adds a file, unless it was given before. A second file of a name gets a number."""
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
        # What the player has confirmed was about the files as they were.
        self.complete_rounds.clear()

    def findings(self) -> list[Finding]:
        """Returns at least one finding for each file, in the order in which they were given."""
        sheet_findings = list(self._compare_sheets())
        findings = []
        for name, result in self._results.items():
            on_sheets = [
                about_sheet for about_sheet in sheet_findings if about_sheet["file"] == name
            ]
            if result.findings or on_sheets:
                findings += [*result.findings, *on_sheets]
            else:
                findings.append(self._finding_on_other_text(name))
        return findings

    def _finding_on_other_text(self, name: str) -> Finding:
        """Returns the finding on a file without gazette or sheet. It may be a receipt.

        A receipt ends in the hash of its orders, which the log has if they were played.
        """
        history = self.history
        hashes = {digits.decode() for digits in re.findall(SEAL.encode(), self._files[name].data)}
        # A gazette that lacks its seal has more than one.
        if len(hashes) == 1:
            [receipt_hash] = hashes
            for ref in reversed(history.in_force.values()):
                if receipt_hash in history.game.checks.sheet_hashes(history.play(ref)):
                    text = self._say("tools.audit.receipt", file=name, round=ref.round)
                    return finding("fine", text, file=name)
        return finding("refused", self._say("tools.audit.nothing_kept", file=name), file=name)

    def _compare_sheets(self) -> Iterator[Finding]:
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
        # A mail with sheets may well quote a gazette, and only a part of it.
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
        if comparison.may_be_newer:
            last = self._archive.title(self.history.last.round)
            text = self._say("tools.audit.newer", file=name, last=last)
            return [finding("caution", text, file=name)]
        text = " ".join(comparison.about_file_first)
        sort: Sort = "fine" if comparison.report.ok else "fault"
        cautions = [finding("caution", caution, file=name) for caution in comparison.cautions]
        return [finding(sort, text, file=name, only_seal=comparison.only_seal), *cautions]


def _needs_missing_library(file: GivenFile) -> bool:
    """Tells whether a browser cannot read the file: it has no library for sheets in HTML."""
    try:
        content_of(Submission(file))
    except ModuleNotFoundError:
        return True
    except PitbookError:
        return False
    return False
