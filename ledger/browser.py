"""What the site's scripts ask of Pitbook, which runs in their worker. It is no public API."""

import gc
import json
import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from events.errors import UNFORESEEN, PitbookError
from ledger.audit.disclosure import Remark
from ledger.audit.kept_gazettes import compare_gazette
from ledger.audit.site_gazettes import fault_in
from ledger.audit.verdict import act_in_words, checks_passed, verify, wording_of
from ledger.core.game import Progress
from ledger.core.history import History
from ledger.core.mail_game import Desk, MailGame, as_mail_game
from ledger.files.given import GivenFile
from ledger.games import game_named
from ledger.mail.submission import Submission
from ledger.store.backup import BROKEN_ZIP
from ledger.store.source import ZippedLog
from projections.core.fold import CampaignState
from projections.core.wording import Wording

Finding = dict[str, str]


def _finding(sort: str, text: str, **more: str) -> Finding:
    """A page breaks its own lines."""
    return {"sort": sort, "text": re.sub(r"\n(?!  \w+: ) *", " ", text), **more}


def _fitting(wording: type[Wording], lang: str) -> Wording:
    """A log of any game can be dropped on a page in a language that only some games speak."""
    return wording(lang if lang in wording.languages else "en")


def _typed(name: str, text: str) -> list[Submission]:
    return [Submission(GivenFile(name, text.encode(errors="replace")))]


class Visit:
    """One log, which `open` names. The other public methods take and return plain data."""

    def __init__(self, progress: Progress) -> None:
        self._tell = progress
        # As in the command: reading a log makes many objects, and next to no garbage.
        gc.set_threshold(200_000)

    def _progress(self, done: int, total: int) -> None:
        """A message costs time, and a bar needs no more than a hundred."""
        if done % (1 + total // 100) == 0:
            self._tell(done, total)

    def answer(self, method: str, parameters: Sequence[object]) -> str:
        try:
            return json.dumps({"result": getattr(self, method)(*parameters)})
        except PitbookError as error:
            return json.dumps({"refusal": str(error)})

    def open(self, name: str, archive: bytes, lang: str) -> None:
        try:
            self._source, self._lang = ZippedLog(name, bytes(archive)), lang
        except BROKEN_ZIP as error:
            raise PitbookError(_fitting(Wording, lang)("tools.audit.no_zip", file=name)) from error
        self._read: History[CampaignState] | None = None
        self._open_desk: Desk | None = None

    @property
    def _history(self) -> History[CampaignState]:
        self._read = self._read or History(self._source, game_named).refresh()
        return self._read

    @property
    def _say(self) -> Wording:
        return _fitting(type(self._history.wording("en")), self._lang)

    def audit(self) -> dict[str, Any]:
        history = History(self._source, game_named)
        report = verify(history, (), None, self._lang, self._progress)
        data, say = report.data, wording_of(history, self._lang)
        cautions = [*(caution["text"] for caution in data["cautions"]), *report.warnings]
        acts = [act_in_words(Remark(**act), say) for act in data["discretion"]]
        shown: dict[str, Any] = data | {
            "findings": [_finding("fault", fault["text"]) for fault in data["faults"]]
            + [_finding("caution", text) for text in cautions],
            "discretion": acts or [say("term.none")] * report.ok,
            "checked": [],
            "editions": [],
        }
        if not report.ok:
            return shown
        self._read = history
        return shown | {
            "first_seal": history.log.commits[0].seal,
            "checked": [*checks_passed(data, say), f"{say('audit.last_seal')} {data['seal']}"],
            "editions": list(self._editions(say)),
        }

    def _editions(self, say: Wording) -> Iterator[tuple[str, str, int]]:
        """Latest first, each with its title."""
        history = self._history
        for ref in (ref for ref in reversed(history.refs) if ref.round):
            edition = len(history.editions(ref.round)) > 1 and ref.edition
            superseded = history.is_superseded(ref) and say("audit.superseded")
            title = say(
                "tools.audit.edition", round=ref.round, edition=edition, superseded=superseded
            )
            yield title, ref.round, ref.edition

    def knows(self, seal: str) -> bool:
        return any(commit.seal == seal for commit in self._history.log.commits)

    def gazette(self, label: str, edition: int) -> str:
        return self._history.gazette(self._history.ref(label, edition), self._say.lang).text

    def site_gazette(self, path: str, label: str, edition: int, words: str, signposts: str) -> str:
        """A second worker can get here before the audit has found the log unsound."""
        try:
            return fault_in(self._history, path, label, edition, words, signposts, self._say)
        except (PitbookError, *UNFORESEEN) as error:
            return f"{path}: {error}"

    def kept(self, name: str, data: bytes) -> list[Finding]:
        """A gazette or sheets, whichever it is. A mail with sheets may well quote a gazette."""
        file, ways = GivenFile(name, bytes(data)), [self._kept_gazette, self._kept_sheets]
        if file.data.startswith(b"%PDF"):
            raise PitbookError(self._say("tools.audit.pdf", file=name))
        refusals = []
        for way in reversed(ways) if name.lower().endswith(".eml") else ways:
            try:
                if findings := way(file):
                    return findings
            except PitbookError as refusal:
                refusals += [refusal] * (refusal.remedy not in ("seal", "sheet"))
            except ModuleNotFoundError:
                refusals.append(PitbookError(self._say("tools.audit.needs_command", file=name)))
        raise (refusals or [PitbookError(self._say("tools.audit.nothing_kept", file=name))])[0]

    def _kept_gazette(self, file: GivenFile) -> list[Finding]:
        report, cautions, only_seal = compare_gazette(self._history, file, self._say)
        # What it says of the file itself matters most, so that goes before the seal's sentence.
        before, name, after = report.data["text"].partition(f". {file.name} ")
        text = f"{name[2:]}{after} {before}." if name else before
        verdict = _finding("fine" if report.ok else "fault", text, only_seal=only_seal)
        return [verdict, *(_finding("caution", text) for text in cautions)]

    def _kept_sheets(self, file: GivenFile) -> list[Finding]:
        if not isinstance(game := self._history.game, MailGame):
            return []
        report = game.compare_sheets(self._history, [Submission(file)], self._say)
        return [_finding("fine" if own["same"] else "fault", own["text"]) for own in report.data]

    def _desk(self, now: str) -> Desk:
        history = self._history
        self._open_desk = self._open_desk or as_mail_game(history.game, "check").desk(
            history, None, datetime.fromisoformat(now), self._lang
        )
        return self._open_desk

    def check(self, now: str, name: str, sheet: str) -> Any:
        return self._desk(now).check(_typed(name, sheet)).data

    def practice(
        self, now: str, plans: Sequence[tuple[str, str]], rivals: tuple[str, str], runs: int
    ) -> Any:
        """Sheets come with their names."""
        made_up = _typed(*rivals) if rivals[1].strip() else None
        sheets = [_typed(*plan) for plan in plans]
        return self._desk(now).practice(sheets, made_up, runs, self._progress).data
