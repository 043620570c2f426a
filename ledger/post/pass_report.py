"""The report of a pass, as text and as data."""

from collections.abc import Sequence
from typing import Any

from ledger.post.current_pass import Outcome, Pass
from projections.core.report import Report
from projections.core.wording import Wording
from projections.hosting.messages import Message
from projections.render import layout


def report_of(run: Pass) -> Report:
    """Returns the report of a finished pass. Its faults are the report's warnings."""
    outcome = run.outcome
    lines = outcome_in_words(outcome, run.say)
    if not lines and not outcome.faults:
        lines = [run.say("post.nothing")]
    heading = [run.say("post.dry_run")] if run.dry_run else []
    text = layout.page(heading, lines) if heading or lines else ""
    data = outcome_as_data(outcome, run.say, dry_run=run.dry_run)
    warnings = tuple(fault.as_warning(run.say) for fault in outcome.faults)
    return Report(text, data, ok=not outcome.faults, warnings=warnings)


def busy_report(say: Wording) -> Report:
    """Returns the report of a pass that has found another one running."""
    data = outcome_as_data(Outcome(), say, dry_run=False) | {"busy": True}
    return Report(say("post.busy") + "\n", data)


def outcome_in_words(outcome: Outcome, say: Wording) -> list[str]:
    """Returns a line for each thing that was done, each letter, and a round that is held."""
    lines = [done.with_command(say) for done in outcome.done]
    lines += [say("post.sent", to=letter.to, subject=letter.subject) for letter in outcome.sent]
    if outcome.why_held:
        lines.append(outcome.why_held.with_command(say))
    return lines


def outcome_as_data(outcome: Outcome, say: Wording, *, dry_run: bool) -> dict[str, Any]:
    return {
        "busy": False,
        "done": [done.fact(say) for done in outcome.done],
        "sent": [
            {"kind": letter.kind, "to": letter.to, "subject": letter.subject}
            for letter in outcome.sent
        ],
        **faults_as_data(outcome.faults, say),
        "played": outcome.played_round,
        **message_as_data("held", outcome.why_held, say),
        **message_as_data("paused", outcome.why_paused, say),
        "dry_run": dry_run,
    }


def faults_as_data(faults: Sequence[Message], say: Wording) -> dict[str, list[str]]:
    """Returns the sentences on these faults, and their codes in the same order."""
    return {
        "faults": [fault.fact(say) for fault in faults],
        "fault_reasons": [fault.reason for fault in faults],
    }


def message_as_data(key: str, news: Message | None, say: Wording) -> dict[str, str | None]:
    """Returns a message's sentence under `key`, and its code under `<key>_reason`."""
    if news is None:
        return {key: None, f"{key}_reason": None}
    return {key: news.fact(say), f"{key}_reason": news.reason}
