"""The audit of a log, as its page shows it."""

from typing import Any

from events.common import START
from ledger.audit.disclosure import Remark
from ledger.audit.verdict import act_in_words, archive_of, checks_passed, verdict, wording_of
from ledger.audit.verify import Damage, audit
from ledger.browser.findings import Sort, finding
from ledger.core.history import History
from ledger.core.progress import Progress
from projections.core.archive import Archive
from projections.core.fold import S


def audit_for_page(
    history: History[S], since: str | None, lang: str, progress: Progress
) -> dict[str, Any]:
    """Audits the log, and returns all that the audit page shows of the result.

    `history` must have no cache, and must have read nothing yet. If the log has the seal `since`,
    only the rounds after it are decided again.
    """
    findings = audit(history, progress, since)
    say = wording_of(history, lang)
    report = verdict(history, findings, [], say)
    archive = archive_of(history, say)
    data = report.data
    first_fault = findings.faults[0] if findings.faults else None
    is_too_new = isinstance(first_fault, Damage) and first_fault.is_too_new
    fault_sort: Sort = "caution" if is_too_new else "fault"
    page_findings = [finding(fault_sort, fault["text"]) for fault in data["faults"]]
    page_findings += [finding("caution", caution["text"]) for caution in data["cautions"]]
    page_findings += [finding("caution", warning) for warning in report.warnings]
    acts = [act_in_words(Remark(**act), archive, say) for act in data["discretion"]]
    page_data: dict[str, Any] = {
        "ok": report.ok,
        "is_too_new": is_too_new,
        "since": data["since"],
        "findings": page_findings,
        "discretion": acts,
        "checked": [],
        "editions": [],
        "rounds": [],
    }
    if not report.ok or not archive:
        return page_data
    reach = say("tools.audit.reach", title=archive.title(history.last.round), seal=data["seal"])
    return page_data | {
        "discretion": acts if acts else [say("term.none")],
        "checked": [*checks_passed(data, say), reach],
        "editions": _editions(history, archive),
        "rounds": [label for label in reversed(history.in_force) if label != START],
    }


def _editions(history: History[S], archive: Archive[S]) -> list[dict[str, Any]]:
    """Lists every gazette that can be printed, latest first."""
    say = archive.say
    gazettes = []
    for ref in reversed(history.refs):
        if not ref.round:
            continue
        edition = ref.edition if len(history.editions(ref.round)) > 1 else None
        superseded = say("audit.superseded") if history.is_superseded(ref) else ""
        title = archive.title(ref.round)
        gazettes.append(
            {
                "title": say(
                    "tools.audit.edition", round=title, edition=edition, superseded=superseded
                ),
                "round": ref.round,
                "edition": ref.edition,
                "is_interim": archive.is_interim(ref.round),
            }
        )
    return gazettes
