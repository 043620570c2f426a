"""What an audit has found, in words and as JSON."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Any

from events.base import Event
from events.codec import encode, plain
from events.common import START
from events.errors import UNFORESEEN, PitbookError
from ledger.audit.disclosure import Remark
from ledger.audit.examination import Comparison
from ledger.audit.kept_gazettes import compare_gazette, compare_seal
from ledger.audit.seals import refuse_look_alike
from ledger.audit.verify import Damage, Findings, WrongEvent, audit
from ledger.core.history import History
from ledger.core.mail_game import as_mail_game
from ledger.core.progress import Progress
from ledger.core.sheet_findings import Answers
from ledger.files.given import GivenFile
from ledger.mail.submission import Submissions
from projections.core.archive import Archive
from projections.core.fold import S
from projections.core.report import Report
from projections.core.sentences import in_words
from projections.core.wording import Wording
from projections.render import layout


@dataclass
class _Fault:
    """`text` says it all. The rest is None where a commit is unreadable."""

    text: str
    commit: int
    seq: int | None = None
    expected: object = None
    found: object = None


def wording_of(history: History[S], lang: str | None) -> Wording:
    """Even of a log that is too damaged to say which game it plays."""
    say = Wording(lang if lang in Wording.languages else "en")
    with suppress(PitbookError, *UNFORESEEN):
        newest = history.game.version(history.game.newest_version)
        say = newest.wording("en")
        say = newest.wording(lang or history.state(START).lang)
    return say


def archive_of(history: History[S], say: Wording) -> Archive[S] | None:
    """None for a log that is too damaged to say which matches it has."""
    with suppress(PitbookError, *UNFORESEEN):
        return history.game.reports.archive(history.state(), say)
    return None


def verify(
    history: History[S],
    gazettes: Iterable[GivenFile | str],
    sheets: Submissions | None,
    lang: str | None,
    progress: Progress,
    *,
    since: str | None = None,
    cache_left: bool = False,
) -> Report:
    """Audits the log, and holds it to what a player has kept. A gazette can be given as its seal.

    `history` and `since` are as for `audit`, but a log that lacks `since` is at fault.
    """
    findings = audit(history, progress, since)
    say = wording_of(history, lang)
    if since and not findings.since and not findings.faults:
        refuse_look_alike(history, since, say)
        last = history.log.commits[-1].number
        findings.faults.append(Damage(last, say("audit.against.unknown", seal=since, last=last)))
    comparisons = []
    if not findings.faults:
        archive = history.game.reports.archive(history.state(), say)
        for kept in gazettes:
            if isinstance(kept, str):
                comparisons.append(compare_seal(history, archive, kept))
            else:
                comparisons.append(compare_gazette(history, archive, kept))
        if sheets is not None:
            comparisons.append(_compare_sheets(history, sheets, say))
    return verdict(history, findings, comparisons, say, cache_left=cache_left)


def _compare_sheets(history: History[S], sheets: Submissions, say: Wording) -> Comparison:
    """The command is given all files at once, so it takes them for all that were sent."""
    game = as_mail_game(history.game, "verify --sheet")
    found = game.checks.compare_sheets(history, sheets, Answers(), say)
    for own in found:
        if own.sort == "no_sheet":
            raise PitbookError(own.text).remedied_by("sheet")
        if own.sort == "refused" and not own.asks:
            raise PitbookError(own.text)
    if not found:
        raise PitbookError("There is no player's sheet in these files.")
    judged = [own for own in found if own.sort != "caution"]
    data = [{"same": own.sort == "fine", "text": own.text} for own in judged]
    sentences = [own.text for own in judged]
    if any(own.asks == "round" for own in judged):
        sentences.append(say("audit.sheet.add_round"))
    text = "\n".join(layout.sentences(sentences, ""))
    report = Report(text, data, all(own.sort == "fine" for own in judged))
    cautions = [own.text for own in found if own.sort == "caution"]
    is_undecided = not report.ok and all(own.sort != "fault" for own in found)
    return Comparison(report, cautions, is_undecided=is_undecided)


def verdict(
    history: History[S],
    findings: Findings[S],
    comparisons: Sequence[Comparison],
    say: Wording,
    *,
    cache_left: bool = False,
) -> Report:
    archive = archive_of(history, say)
    faults = [_fault(fault, archive, say) for fault in findings.faults]
    reports = [own.report for own in comparisons]
    ok = not faults and all(report.ok for report in reports)
    acts = findings.disclosures.acts(say)
    cautions = list(findings.disclosures.cautions(say))
    cautions += [Remark(text=text) for own in comparisons for text in own.cautions]
    if cache_left:
        cautions.append(Remark(text=say("audit.caution.cache")))
    since = findings.since
    data = {
        "ok": ok,
        "commits": len(history.log.commits),
        "rounds": findings.rounds,
        "events": findings.events,
        "dice": findings.dice,
        "seal": None if faults else history.log.commits[-1].seal,
        "since": {"commit": since.number, "seal": since.seal} if since else None,
        "faults": [*map(asdict, faults)],
        "cautions": [own._asdict() for own in cautions],
        "comparisons": [report.data for report in reports],
        "discretion": [own._asdict() | {"text": own.text.replace("\n", " ")} for own in acts],
    }
    warnings = layout.sentences((say("audit.caution.line", text=own.text) for own in cautions), "")
    text = layout.page(
        [_heading(findings, comparisons, say), *(warnings if ok else ())],
        *(report.text.split("\n") for report in reports if report.text),
        *(fault.text.split("\n") for fault in faults),
        [] if ok else warnings,
        [] if faults else _checks_section(data, say),
        layout.wrap(say("audit.advice")) if ok and not (comparisons or since) else [],
        _discretion_section([act_in_words(own, archive, say) for own in acts], findings, say),
    )
    strays = [say("audit.stray", name=name) for name in history.log.strays()]
    return Report(text, data, ok, tuple(strays))


def _heading(findings: Findings[S], comparisons: Sequence[Comparison], say: Wording) -> str:
    wanting = [own for own in comparisons if not own.report.ok]
    if findings.faults or any(not own.is_undecided for own in wanting):
        return say("audit.failed")
    if wanting:
        return say("audit.undecided")
    sentences = [say("audit.passed")]
    if findings.since:
        sentences.append(say("audit.only_since", commit=findings.since.number))
    if only_seal := list(dict.fromkeys(own.only_seal for own in comparisons if own.only_seal)):
        sentences.append(say("audit.only_seal", files=only_seal))
    return " ".join(sentences)


def checks_passed(data: Mapping[str, Any], say: Wording) -> list[str]:
    """Words what the audit with this `data` has checked."""
    keys = ["audit.checked.seals"]
    if data["since"]:
        keys.append("audit.checked.since")
    if data["rounds"] or not data["since"]:
        keys += ["audit.checked.dice", "audit.checked.rounds", "audit.checked.sums"]
    facts = {**data, **(data["since"] or {})}
    return [say(key, **facts) for key in keys if say.templates(key)]


def _checks_section(data: Mapping[str, Any], say: Wording) -> list[str]:
    checks = layout.sentences(checks_passed(data, say))
    return layout.paragraphs(checks, [say("audit.last_seal"), f"  {data['seal']}"])


def _match_title(label: str | None, archive: Archive[S] | None) -> str:
    return archive.match_title(label) if archive and label else ""


def act_in_words(act: Remark, archive: Archive[S] | None, say: Wording) -> str:
    superseded = say("audit.superseded") if act.superseded else ""
    match = _match_title(act.round, archive)
    # A table game's opening is no action.
    label = None if match and act.round == START else act.round
    facts = {"round": label, "match": match, "superseded": superseded}
    return say("audit.act", **act._asdict() | facts)


def _discretion_section(acts: list[str], findings: Findings[S], say: Wording) -> list[str]:
    lines = []
    for act in acts:
        first, *details = act.split("\n")
        lines += [*layout.sentences([first]), *layout.sentences(details, "    ")]
    if not findings.complete:
        lines += layout.sentences([say("audit.unread")])
    return layout.section(say("audit.discretion"), lines or layout.sentences([say("term.none")]))


def _shown(value: object, say: Wording) -> str:
    if isinstance(value, Event):
        return encode([value]).decode().strip()
    return say("audit.nothing") if value is None else str(value)


def _fault(fault: Damage | WrongEvent, archive: Archive[S] | None, say: Wording) -> _Fault:
    if isinstance(fault, Damage):
        return _Fault(fault.cause, fault.commit)
    commit, label, seq, wrong = fault
    key = f"audit.what.{wrong.what}"
    what = say(key) if say.templates(key) else say("audit.what.sum", what=wrong.what)
    where = {"commit": commit, "seq": seq, "round": label, "match": _match_title(label, archive)}
    lines = layout.wrap(say("audit.fault", what=what, **where))
    for side, value in (("expected", wrong.expected), ("found", wrong.found)):
        lead = f"  {say(f'audit.{side}'):<10}"
        if isinstance(value, Event):
            with suppress(PitbookError, *UNFORESEEN):
                lines, lead = [*lines, *layout.wrap(in_words(value, say), lead)], " " * len(lead)
        lines.append(lead + _shown(value, say))
    return _Fault("\n".join(lines), commit, seq, plain(wrong.expected), plain(wrong.found))
