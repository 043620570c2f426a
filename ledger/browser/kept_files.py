"""All that a player has given the audit page: gazettes, seals and sheets, compared together."""

import re
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from events.errors import PitbookError
from ledger.audit.examination import Comparison, NoSealError
from ledger.audit.kept_gazettes import compare_gazette, is_mail
from ledger.audit.seals import SEAL
from ledger.browser.findings import Finding, Sort, finding
from ledger.core.history import History
from ledger.core.mail_game import MailGame
from ledger.core.sheet_findings import Answers
from ledger.files.given import GivenFile
from ledger.mail.submission import Submission, content_of
from projections.core.fold import CampaignState
from projections.core.wording import Wording


class _Read(NamedTuple):
    """What a file says by itself. `sheets` is the part of it that may hold some."""

    findings: list[Finding]
    sheets: GivenFile | None = None


class KeptFiles:
    def __init__(self, history: History[CampaignState], say: Wording) -> None:
        self.history = history
        self._say = say
        self._archive = history.game.reports.archive(history.state(), say)
        self._files: dict[str, GivenFile] = {}
        self._read: dict[str, _Read] = {}
        # The player's answers.
        self.rounds: dict[str, str] = {}
        self.complete: set[str] = set()

    def held_against(self, history: History[CampaignState], say: Wording) -> "KeptFiles":
        """Gives the same files for another log, or none if that is another campaign's."""
        kept = KeptFiles(history, say)
        if history.log.commits[0].seal == self.history.log.commits[0].seal:
            for file in self._files.values():
                kept.add(file)
            kept.rounds = self.rounds
            kept.complete = self.complete
        return kept

    def add(self, file: GivenFile) -> None:
        """A second file of the same name gets a number, and the same file again is nothing new."""
        if any(own.data == file.data for own in self._files.values()):
            return
        names = (f"{file.name} ({n})" if n > 1 else file.name for n in count(1))
        name = next(own for own in names if own not in self._files)
        self._files[name] = file
        self._read[name] = self._read_alone(file, name)

    def remove(self, name: str) -> None:
        del self._files[name], self._read[name]
        self.rounds.pop(name, None)
        # What he has confirmed was about the files as they were.
        self.complete.clear()

    def findings(self) -> list[Finding]:
        by_file = {name: list(read.findings) for name, read in self._read.items()}
        for own in self._of_sheets():
            by_file[own["file"]].append(own)
        for name, findings in by_file.items():
            if not findings:
                findings.append(self._of_other_text(name))
        return [own for findings in by_file.values() for own in findings]

    def _of_other_text(self, name: str) -> Finding:
        """A receipt ends in the hash of its orders, which the log has if they were played."""
        history = self.history
        hashes = {own.decode() for own in re.findall(SEAL.encode(), self._files[name].data)}
        # A gazette that lacks its seal has more than one.
        if len(hashes) == 1:
            for ref in reversed(history.in_force.values()):
                if hashes & set(history.game.checks.sheet_hashes(history.play(ref))):
                    text = self._say("tools.audit.receipt", file=name, round=ref.round)
                    return finding("fine", text, file=name)
        return finding("refused", self._say("tools.audit.nothing_kept", file=name), file=name)

    def _of_sheets(self) -> Iterator[Finding]:
        game = self.history.game
        if not isinstance(game, MailGame):
            return
        files = (read.sheets for read in self._read.values() if read.sheets)
        submissions = [Submission(file, prefers_plain=True) for file in files]
        answers = Answers(self.rounds, self.complete)
        for own in game.checks.compare_sheets(self.history, submissions, answers, self._say):
            if own.sort != "no_sheet":
                yield finding(own.sort, own.text, file=own.file, round=own.round, asks=own.asks)

    def _read_alone(self, given: GivenFile, name: str) -> _Read:
        file = GivenFile(name, given.data)
        if file.data.startswith(b"%PDF"):
            return self._refused(name, self._say("tools.audit.pdf", file=name))
        # A mail with sheets may well quote a gazette, and only a part of it.
        if is_mail(given) and self._holds_sheets(file):
            return _Read([], file)
        try:
            comparison = compare_gazette(self.history, self._archive, given, name)
        except NoSealError:
            if self._needs_command(file):
                return self._refused(name, self._say("tools.audit.needs_command", file=name))
            return _Read([], file)
        except PitbookError as refusal:
            sheets = file if self._holds_sheets(file) else None
            return _Read([finding("refused", str(refusal), file=name)], sheets)
        except ModuleNotFoundError:
            return self._refused(name, self._say("tools.audit.needs_command", file=name))
        rest = GivenFile(name, comparison.rest.encode(errors="replace"))
        if is_mail(given) or not self._holds_sheets(rest):
            return _Read(list(self._of_gazette(comparison, name)))
        cautions = [own for own in comparison.cautions if own not in comparison.cautions_on_rest]
        return _Read(list(self._of_gazette(comparison._replace(cautions=cautions), name)), rest)

    def _refused(self, name: str, text: str) -> _Read:
        return _Read([finding("refused", text, file=name)])

    def _needs_command(self, file: GivenFile) -> bool:
        """A browser has no library to turn HTML into the text of sheets."""
        try:
            content_of(Submission(file))
        except ModuleNotFoundError:
            return True
        except PitbookError:
            return False
        return False

    def _holds_sheets(self, file: GivenFile) -> bool:
        game = self.history.game
        try:
            return isinstance(game, MailGame) and game.checks.holds_sheets(
                Submission(file, prefers_plain=True)
            )
        except ModuleNotFoundError:
            return False

    def _of_gazette(self, comparison: Comparison, name: str) -> Iterator[Finding]:
        if comparison.may_be_newer:
            last = self._archive.title(self.history.last.round)
            text = self._say("tools.audit.newer", file=name, last=last)
            yield finding("caution", text, file=name)
            return
        text = " ".join(comparison.about_file_first)
        sort: Sort = "fine" if comparison.report.ok else "fault"
        yield finding(sort, text, file=name, only_seal=comparison.only_seal)
        for caution in comparison.cautions:
            yield finding("caution", caution, file=name)
