"""What an audit has found, in words and as JSON."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from events.base import Event
from events.codec import encode, plain
from events.common import START
from events.errors import UNFORESEEN, PitbookError
from ledger.audit.comparison import Comparison
from ledger.audit.disclosure import Remark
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
from projections.core.wording.errors import error_for
from projections.render import layout


@dataclass
class _Fault:
    """A fault as the JSON report has it. An unreadable commit has only `text` and `commit`."""

    text: str
    commit: int
    seq: int | None = None
    expected: object = None
    found: object = None


def wording_of(history: History[S], lang: str | None) -> Wording:
    """Returns the campaign's wording. For a damaged log, it is the nearest that can be had."""
    say = Wording(lang if lang in Wording.languages else "en")
    with suppress(PitbookError, *UNFORESEEN):
        newest = history.game.version(history.game.newest_version)
        # Each step may fail, and then leaves the wording of the step before.
        say = newest.wording("en")
        say = newest.wording(lang or history.state(START).lang)
    return say


def archive_of(history: History[S], say: Wording) -> Archive[S] | None:
    """Returns the `Archive` that has the gazettes' titles, or None if the log is too damaged."""
    with suppress(PitbookError, *UNFORESEEN):
        return history.game.reports.archive(history.state(), say)
    return None


class PlayersCopies(NamedTuple):
    """What a player has kept, and wants the log compared with."""

    # Each is a file, or just its seal.
    gazettes: Iterable[GivenFile | str] = ()
    sheets: Submissions | None = None
    # The last seal of his previous audit. Only what follows it is decided again.
    verified_seal: str | None = None


def verify(
    history: History[S],
    copies: PlayersCopies,
    lang: str | None,
    progress: Progress,
    *,
    cache_left: bool = False,
) -> Report:
    """Audits the log, compares it with a player's copies, and returns the verdict.

    `history` must have no cache, and must have read nothing yet. `cache_left` says that the folder
    cache/ could not be emptied.
    """
    since = copies.verified_seal
    findings = audit(history, progress, since)
    say = wording_of(history, lang)
    if since and not findings.since and not findings.faults:
        # The log lacks the seal that the player has verified before. Unless he has given a wrong
        # seal, the log was rewritten or cut short.
        refuse_look_alike(history, since, say)
        last = history.log.commits[-1].number
        findings.faults.append(Damage(last, say("audit.against.unknown", seal=since, last=last)))
    comparisons = []
    if not findings.faults:
        for comparison in _compare_copies(history, copies, say):
            comparisons.append(comparison)
            # This reports nothing new, but it raises if the audit was cancelled.
            progress.report("verifying", progress.done, progress.total)
    return verdict(history, findings, comparisons, say, cache_left=cache_left)


def _compare_copies(
    history: History[S], copies: PlayersCopies, say: Wording
) -> Iterator[Comparison]:
    archive = history.game.reports.archive(history.state(), say)
    for gazette in copies.gazettes:
        if isinstance(gazette, str):
            yield compare_seal(history, archive, gazette)
        else:
            yield compare_gazette(history, archive, gazette)
    if copies.sheets is not None:
        yield _compare_sheets(history, copies.sheets, say)


def _compare_sheets(history: History[S], sheets: Submissions, say: Wording) -> Comparison:
    """Compares the log with a player's sheets, assuming that he has sent no others.

    It raises if a file holds no sheet, or cannot be compared.
    """
    game = as_mail_game(history.game, say("audit.sheet_command"))
    findings = game.checks.compare_sheets(history, sheets, Answers(), say)
    if not findings:
        raise error_for("audit.no_sheet")
    for finding in findings:
        if finding.sort == "no_sheet":
            raise PitbookError(finding.text).remedied_by("sheet")
        if finding.sort == "refused" and not finding.asks:
            raise PitbookError(finding.text)
    cautions = [finding.text for finding in findings if finding.sort == "caution"]
    results = [finding for finding in findings if finding.sort != "caution"]
    sentences = [result.text for result in results]
    if any(result.asks == "round" for result in results):
        sentences.append(say("audit.sheet.add_round"))
    data = [
        {"same": result.sort == "fine", "text": result.text, "is_fault": result.sort == "fault"}
        for result in results
    ]
    all_are_fine = all(result.sort == "fine" for result in results)
    has_fault = any(result.sort == "fault" for result in results)
    report = Report("\n".join(layout.sentences(sentences, "")), data, all_are_fine)
    return Comparison(report, cautions, is_undecided=not all_are_fine and not has_fault)


def verdict(
    history: History[S],
    findings: Findings[S],
    comparisons: Sequence[Comparison],
    say: Wording,
    *,
    cache_left: bool = False,
) -> Report:
    """Puts an audit's findings, and its comparisons with a player's files, into one report."""
    archive = archive_of(history, say)
    faults = [_fault_in_words(fault, archive, say) for fault in findings.faults]
    reports = [comparison.report for comparison in comparisons]
    ok = not faults and all(report.ok for report in reports)
    acts = findings.disclosures.acts(say)
    cautions = list(findings.disclosures.cautions(say))
    for comparison in comparisons:
        cautions += [Remark(text=text) for text in comparison.cautions]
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
        "faults": [asdict(fault) for fault in faults],
        "cautions": [caution._asdict() for caution in cautions],
        "comparisons": [report.data for report in reports],
        "discretion": [act._asdict() | {"text": act.text.replace("\n", " ")} for act in acts],
        "verdict": _verdict_code(findings, comparisons),
        "only_seal": _only_seal(comparisons),
        "is_complete": findings.complete,
    }
    data["checked"] = [] if faults else checks_passed(data, say)

    heading = _heading(findings, comparisons, say)
    caution_sentences = [say("audit.caution.line", text=caution.text) for caution in cautions]
    caution_lines = layout.sentences(caution_sentences, "")
    details = [report.text.split("\n") for report in reports if report.text]
    details += [fault.text.split("\n") for fault in faults]
    # Cautions stand right below the verdict, unless there is something worse to tell first.
    sections = [[heading, *caution_lines], *details] if ok else [[heading], *details, caution_lines]
    if not faults:
        sections.append(_checks_section(data, say))
    if ok and not comparisons and not since:
        sections.append(layout.wrap(say("audit.advice")))
    sections.append(_discretion_section(acts, archive, say, is_complete=findings.complete))
    strays = [say("audit.stray", name=name) for name in history.log.strays()]
    return Report(layout.page(*sections), data, ok, tuple(strays))


def _verdict_code(findings: Findings[S], comparisons: Sequence[Comparison]) -> str:
    not_ok = [comparison for comparison in comparisons if not comparison.report.ok]
    if findings.faults or any(not comparison.is_undecided for comparison in not_ok):
        return "failed"
    return "undecided" if not_ok else "passed"


def _only_seal(comparisons: Sequence[Comparison]) -> list[str]:
    """Returns the names of the files of which only the seal could be confirmed."""
    files = [comparison.only_seal for comparison in comparisons if comparison.only_seal]
    return list(dict.fromkeys(files))


def _heading(findings: Findings[S], comparisons: Sequence[Comparison], say: Wording) -> str:
    """Returns the report's first line, which is the verdict itself."""
    code = _verdict_code(findings, comparisons)
    if code == "failed":
        return say("audit.failed")
    if code == "undecided":
        return say("audit.undecided")
    sentences = [say("audit.passed")]
    if findings.since:
        sentences.append(say("audit.only_since", commit=findings.since.number))
    if files := _only_seal(comparisons):
        sentences.append(say("audit.only_seal", files=files))
    return " ".join(sentences)


def checks_passed(data: Mapping[str, Any], say: Wording) -> list[str]:
    """Returns a sentence for each check that has passed. `data` is the `verdict` report's."""
    keys = ["audit.checked.seals"]
    facts = dict(data)
    if data["since"]:
        keys.append("audit.checked.since")
        facts |= data["since"]
    # If no round has followed the earlier audit, these checks had nothing to check.
    if data["rounds"] or not data["since"]:
        keys += ["audit.checked.dice", "audit.checked.rounds", "audit.checked.sums"]
    return [say(key, **facts) for key in keys if say.templates(key)]


def _checks_section(data: Mapping[str, Any], say: Wording) -> list[str]:
    checks = layout.sentences(checks_passed(data, say))
    return layout.paragraphs(checks, [say("audit.last_seal"), f"  {data['seal']}"])


def _match_title(label: str | None, archive: Archive[S] | None) -> str:
    """Returns the title of the match that an action belongs to, or "" if there is none."""
    if archive and label:
        # A forged log may not say where its matches begin, and must still get its verdict.
        with suppress(PitbookError, *UNFORESEEN):
            return archive.match_title(label)
    return ""


def act_in_words(act: Remark, archive: Archive[S] | None, say: Wording) -> str:
    """Returns the text of an act of discretion, with its place in the log before it."""
    superseded = say("audit.superseded") if act.superseded else ""
    match = _match_title(act.round, archive)
    # In a table game, the place is named as an action. The opening is none, so it is not named.
    label = None if match and act.round == START else act.round
    facts = act._asdict() | {"round": label, "match": match, "superseded": superseded}
    return say("audit.act", **facts)


def _discretion_section(
    acts: list[Remark], archive: Archive[S] | None, say: Wording, *, is_complete: bool
) -> list[str]:
    """Returns the lines that list the game master's acts of discretion.

    `is_complete` is false if some commits could not be read, so that acts may be missing.
    """
    lines = []
    for act in acts:
        first_line, *details = act_in_words(act, archive, say).split("\n")
        lines += layout.sentences([first_line])
        lines += layout.sentences(details, "    ")
    if not is_complete:
        lines += layout.sentences([say("audit.unread")])
    if not lines:
        lines = layout.sentences([say("term.none")])
    return layout.section(say("audit.discretion"), lines)


def _fault_in_words(fault: Damage | WrongEvent, archive: Archive[S] | None, say: Wording) -> _Fault:
    """Words a fault: where it is in the log, what was expected there, and what was found."""
    if isinstance(fault, Damage):
        return _Fault(fault.translations.get(say.lang, fault.cause), fault.commit)
    discrepancy = fault.discrepancy
    key = f"audit.what.{discrepancy.what}"
    # A wrong sum has no sentence of its own. Its `what` already says which sum it is.
    what = say(key) if say.templates(key) else say("audit.what.sum", what=discrepancy.what)
    match = _match_title(fault.round, archive)
    place = {"commit": fault.commit, "seq": fault.seq, "round": fault.round, "match": match}
    lines = layout.wrap(say("audit.fault", what=what, **place))
    lines += _value_lines(say("audit.expected"), discrepancy.expected, say)
    lines += _value_lines(say("audit.found"), discrepancy.found, say)
    text = "\n".join(lines)
    return _Fault(
        text, fault.commit, fault.seq, plain(discrepancy.expected), plain(discrepancy.found)
    )


def _value_lines(label: str, value: object, say: Wording) -> list[str]:
    """Shows what was expected or found. An event is shown in words, and then as JSON."""
    lead = f"  {label:<10}"
    if value is None:
        return [lead + say("audit.nothing")]
    if not isinstance(value, Event):
        return [lead + str(value)]
    as_json = encode([value]).decode().strip()
    try:
        return [*layout.wrap(in_words(value, say), lead), " " * len(lead) + as_json]
    except (PitbookError, *UNFORESEEN):
        # A forged event may be impossible to word.
        return [lead + as_json]
