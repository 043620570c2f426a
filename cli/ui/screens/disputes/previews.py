"""A correction, and what it would change. The job that works that out keeps both."""

from dataclasses import dataclass, field
from typing import Any, Literal

from flask import url_for

from cli.ui import current, master_sheet
from cli.ui.outcomes import Outcome, Shown
from cli.ui.sent_form import NamedBytes, SentForm
from ledger import Progress, Report

# He gives his reason only once he has seen the preview.
_REASON_TO_COME = "\N{HORIZONTAL ELLIPSIS}"
# After a change of these, a preview is over. Amending changes the one, and compensating the other.
TOPICS = master_sheet.TOPICS


@dataclass(frozen=True)
class Correction:
    """All that `Campaign.amend` is given, so that it gets the same when he has decided."""

    round: str
    # Uploaded files, and the IDs of kept mails.
    sheets: list[NamedBytes | str] = field(default_factory=list)
    # The other arguments, by name.
    changes: dict[str, Any] = field(default_factory=dict)
    refit: bool = False
    # Whether its orders may be meant for a round that is not played yet.
    is_sealed: bool = False

    def play(
        self,
        mode: Literal["show", "commit", "compensate"],
        reason: str,
        progress: Progress,
        lang: str | None,
    ) -> Report:
        return current.campaign().amend(
            self.round,
            *self.sheets,
            **self.changes,
            refit=self.refit,
            mode=mode,
            reason=reason,
            progress=progress,
            lang=lang,
        )


@dataclass(frozen=True)
class Preview:
    correction: Correction
    # The state of the campaign for which it was worked out.
    revision: str
    data: dict[str, Any]
    # It leads back to the form, as he has filled it in. It is empty if that is the job's own form.
    form_address: str


def work_out(correction: Correction, form: SentForm, form_address: str = "") -> Outcome:
    """Plays the correction without storing anything, and leads to what it would change."""
    revision = current.revision()
    # This mode writes nothing either, and also says what a compensation would be.
    mode: Literal["show", "compensate"] = "show"
    if current.campaign().kind == "mail":
        mode = "compensate"
    report = correction.play(mode, _REASON_TO_COME, form.progress, current.wording().lang)
    preview = Preview(correction, revision, report.data, form_address)
    return Shown(to=url_for("disputes.open_preview"), result=preview)
