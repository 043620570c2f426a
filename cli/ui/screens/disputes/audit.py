"""The audit. It reads nothing else of the campaign, so that it works on a damaged log."""

from typing import Any, NamedTuple

from flask import render_template

from cli.ui import current
from cli.ui.actions import action
from cli.ui.outcomes import Done, Outcome, Shown
from cli.ui.screens.disputes.blueprint import screen
from cli.ui.sent_form import NamedBytes, SentForm
from ledger import Report


class Findings(NamedTuple):
    """An audit's report, with what it has found in a player's files sorted by kind."""

    campaign_id: str
    data: dict[str, Any]
    contradictions: list[str]
    questions: list[str]
    confirmations: list[str]


@screen.get("")
def show() -> str:
    findings = current.result_of("disputes.run_audit")
    if findings and findings.campaign_id != current.open_campaign().id:
        findings = None
    return render_template("disputes/audit.html", findings=findings)


@screen.post("/audit")
@action()
def run_audit(form: SentForm) -> Outcome:
    report = current.campaign().verify(
        against=_files_and_pasted_text(form, "gazettes", "gazette_text"),
        sheets=_files_and_pasted_text(form, "sheets", "sheet_text"),
        lang=current.wording().lang,
        progress=form.progress,
    )
    findings = _findings_of(report)
    if report.ok:
        # The form is emptied, so that the next audit does not take these texts along unseen.
        return Done("", result=findings, warnings=report.warnings)
    return Shown(result=findings, warnings=report.warnings)


def _files_and_pasted_text(form: SentForm, files_field: str, text_field: str) -> list[NamedBytes]:
    files = form.files(files_field)
    if text := form.text(text_field):
        files.append((current.say(f"disputes.audit.pasted.{text_field}"), text.encode()))
    return files


def _findings_of(report: Report) -> Findings:
    findings = Findings(current.open_campaign().id, report.data, [], [], [])
    for comparison in report.data["comparisons"]:
        # All sheets are compared together, and give a list.
        for result in comparison if isinstance(comparison, list) else [comparison]:
            if result["same"]:
                findings.confirmations.append(result["text"])
            elif result.get("is_fault", True):
                findings.contradictions.append(result["text"])
            else:
                findings.questions.append(result["text"])
    return findings
