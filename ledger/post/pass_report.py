"""The report of a pass, as text and as data."""

from typing import Any

from ledger.post.current_pass import Outcome, Pass
from projections.core.report import Report
from projections.core.wording import Wording
from projections.render import layout


def report_of(run: Pass) -> Report:
    """Returns the report of a finished pass. Its faults are the report's warnings."""
    outcome = run.outcome
    lines = outcome_in_words(outcome, run.say)
    if not lines and not outcome.faults:
        lines = [run.say("post.nothing")]
    heading = [run.say("post.dry_run")] if run.dry_run else []
    text = layout.page(heading, lines) if heading or lines else ""
    data = outcome_as_data(outcome, dry_run=run.dry_run)
    return Report(text, data, ok=not outcome.faults, warnings=tuple(outcome.faults))


def busy_report() -> Report:
    """Returns the report of a pass that has found another one running."""
    data = outcome_as_data(Outcome(), dry_run=False) | {"busy": True}
    return Report("Another pass is under way, so this one does nothing.\n", data)


def outcome_in_words(outcome: Outcome, say: Wording) -> list[str]:
    """Returns a line for each thing that was done, each letter, and a round that is held."""
    lines = list(outcome.done)
    lines += [say("post.sent", to=letter.to, subject=letter.subject) for letter in outcome.sent]
    if outcome.why_held:
        lines.append(outcome.why_held)
    return lines


def outcome_as_data(outcome: Outcome, *, dry_run: bool) -> dict[str, Any]:
    return {
        "busy": False,
        "done": outcome.done,
        "sent": [
            {"kind": letter.kind, "to": letter.to, "subject": letter.subject}
            for letter in outcome.sent
        ],
        "faults": outcome.faults,
        "played": outcome.played_round,
        "held": outcome.why_held,
        "paused": outcome.why_paused,
        "dry_run": dry_run,
    }
