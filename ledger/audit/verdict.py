"""What an audit has found, in words and as JSON."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass

from events.base import Event
from events.codec import encode, plain
from events.common import START
from events.errors import UNFORESEEN, PitbookError
from ledger.audit.disclosure import Remark
from ledger.audit.kept_gazettes import Comparison, compare_gazette
from ledger.audit.verify import Damage, Findings, WrongEvent, audit
from ledger.core.game import Progress
from ledger.core.history import History
from ledger.core.mail_game import as_mail_game
from ledger.files.given import GivenFile
from ledger.mail.submission import Submissions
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


def verify(
    history: History[S],
    gazettes: Iterable[GivenFile | str],
    sheets: Submissions | None,
    lang: str | None,
    progress: Progress | None,
    *,
    cache_left: bool = False,
) -> Report:
    """`history` is as for `audit`. A gazette can be given as its seal."""
    findings, comparisons = audit(history, progress), []
    say = wording_of(history, lang)
    if not findings.faults:
        comparisons = [compare_gazette(history, kept, say) for kept in gazettes]
        if sheets is not None:
            game = as_mail_game(history.game, "verify --sheet")
            comparisons.append(Comparison(game.compare_sheets(history, sheets, say)))
    return _verdict(history, findings, comparisons, say, cache_left)


def _verdict(
    history: History[S],
    findings: Findings[S],
    comparisons: Sequence[Comparison],
    say: Wording,
    cache_left: bool,
) -> Report:
    faults = [_fault(fault, say) for fault in findings.faults]
    reports, disclosures = [own.report for own in comparisons], findings.disclosures
    acts, ok = disclosures.acts(say), not faults and all(report.ok for report in reports)
    beside_log = [text for own in comparisons for text in own.cautions]
    beside_log += [say("audit.caution.cache")] * cache_left
    cautions = [*disclosures.cautions(say), *(Remark(text=text) for text in beside_log)]
    only_seal = list(dict.fromkeys(own.only_seal for own in comparisons if own.only_seal))
    counts = {
        "commits": len(history.log.commits),
        "rounds": max(0, sum(bool(ref.round) for ref in history.refs) - 1),
        "events": findings.events,
        "dice": findings.dice,
    }
    seal = None if faults else history.log.commits[-1].seal
    heading = [say("audit.passed"), *[say("audit.only_seal", files=only_seal)] * bool(only_seal)]
    warnings = layout.sentences((say("audit.caution.line", text=own.text) for own in cautions), "")
    text = layout.page(
        [" ".join(heading), *warnings] if ok else [say("audit.failed")],
        *(report.text.split("\n") for report in reports),
        *(fault.text.split("\n") for fault in faults),
        [] if ok else warnings,
        _checks_section(counts, seal, say) if seal else [],
        layout.wrap(say("audit.advice")) if ok and not comparisons else [],
        _discretion_section(acts, findings.complete, say),
    )
    data = {"ok": ok, **counts, "seal": seal} | {
        "faults": [*map(asdict, faults)],
        "cautions": [own._asdict() for own in cautions],
        "comparisons": [report.data for report in reports],
        "discretion": [own._asdict() | {"text": own.text.replace("\n", " ")} for own in acts],
    }
    strays = [say("audit.stray", name=name) for name in history.log.strays()]
    return Report(text, data, ok, tuple(strays))


def checks_passed(counts: Mapping[str, int], say: Wording) -> list[str]:
    keys = (f"audit.checked.{name}" for name in ("seals", "dice", "rounds", "sums"))
    return [say(key, **counts) for key in keys if say.templates(key)]


def _checks_section(counts: Mapping[str, int], seal: str, say: Wording) -> list[str]:
    checks = layout.sentences(checks_passed(counts, say))
    return layout.paragraphs(checks, [say("audit.last_seal"), f"  {seal}"])


def act_in_words(act: Remark, say: Wording) -> str:
    superseded = act.superseded and say("audit.superseded")
    return say("audit.act", **act._asdict() | {"superseded": superseded})


def _discretion_section(acts: list[Remark], complete: bool, say: Wording) -> list[str]:
    lines = []
    for act in acts:
        first, *details = act_in_words(act, say).split("\n")
        lines += [*layout.sentences([first]), *layout.sentences(details, "    ")]
    lines += [] if complete else layout.sentences([say("audit.unread")])
    return layout.section(say("audit.discretion"), lines or layout.sentences([say("term.none")]))


def _shown(value: object, say: Wording) -> str:
    if isinstance(value, Event):
        return encode([value]).decode().strip()
    return say("audit.nothing") if value is None else str(value)


def _fault(fault: Damage | WrongEvent, say: Wording) -> _Fault:
    if isinstance(fault, Damage):
        return _Fault(fault.cause, fault.commit)
    commit, label, seq, wrong = fault
    key = f"audit.what.{wrong.what}"
    what = say(key) if say.templates(key) else say("audit.what.sum", what=wrong.what)
    lines = layout.wrap(say("audit.fault", commit=commit, seq=seq, round=label, what=what))
    for side, value in (("expected", wrong.expected), ("found", wrong.found)):
        lead = f"  {say(f'audit.{side}'):<10}"
        if isinstance(value, Event):
            with suppress(PitbookError, *UNFORESEEN):
                lines, lead = [*lines, *layout.wrap(in_words(value, say), lead)], " " * len(lead)
        lines.append(lead + _shown(value, say))
    return _Fault("\n".join(lines), commit, seq, plain(wrong.expected), plain(wrong.found))
