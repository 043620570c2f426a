"""The audit of a log, as its page shows it."""

from typing import Any

from events.common import START
from ledger.audit.disclosure import Remark
from ledger.audit.verdict import act_in_words, archive_of, checks_passed, verdict, wording_of
from ledger.audit.verify import Damage, audit
from ledger.browser.findings import finding
from ledger.core.history import History
from ledger.core.progress import Progress
from projections.core.archive import Archive
from projections.core.fold import S


def audited(
    history: History[S], since: str | None, lang: str, progress: Progress
) -> dict[str, Any]:
    """`history` has read nothing yet."""
    findings = audit(history, progress, since)
    say = wording_of(history, lang)
    report = verdict(history, findings, [], say)
    archive = archive_of(history, say)
    data = report.data
    is_too_new = any(isinstance(own, Damage) and own.is_too_new for own in findings.faults[:1])
    cautions = [*(caution["text"] for caution in data["cautions"]), *report.warnings]
    acts = [act_in_words(Remark(**act), archive, say) for act in data["discretion"]]
    shown: dict[str, Any] = {
        "ok": report.ok,
        "is_too_new": is_too_new,
        "since": data["since"],
        "findings": [
            *(finding("caution" if is_too_new else "fault", own["text"]) for own in data["faults"]),
            *(finding("caution", text) for text in cautions),
        ],
        "discretion": acts,
        "checked": [],
        "editions": [],
        "rounds": [],
    }
    if not (report.ok and archive):
        return shown
    reach = say("tools.audit.reach", title=archive.title(history.last.round), seal=data["seal"])
    return shown | {
        "discretion": acts or [say("term.none")],
        "checked": [*checks_passed(data, say), reach],
        "editions": _editions(history, archive),
        "rounds": [label for label in reversed(history.in_force) if label != START],
    }


def _editions(history: History[S], archive: Archive[S]) -> list[dict[str, Any]]:
    """Lists every gazette that can be printed, latest first."""
    say = archive.say
    listed = []
    for ref in reversed(history.refs):
        if not ref.round:
            continue
        edition = ref.edition if len(history.editions(ref.round)) > 1 else None
        superseded = say("audit.superseded") if history.is_superseded(ref) else ""
        title = archive.title(ref.round)
        listed.append(
            {
                "title": say(
                    "tools.audit.edition", round=title, edition=edition, superseded=superseded
                ),
                "round": ref.round,
                "edition": ref.edition,
                "is_interim": archive.is_interim(ref.round),
            }
        )
    return listed
