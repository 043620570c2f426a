"""The cars that sheets would put on the track, for `odds` and `practice`."""

from typing import NamedTuple

from events.turbo2000.race import EntryAccepted
from ledger.turbo2000.desk.intake import Intake
from ledger.turbo2000.desk.preview import Preview
from ledger.turbo2000.desk.receipt import ReceiptWriter
from ledger.turbo2000.desk.receipt_text import fault_lines
from ledger.turbo2000.desk.waiting import waiting_sheets
from projections.core.wording import Wording


class TrialEntries(NamedTuple):
    """`problems` says why a car is missing, and `changes` why one is not as it was written."""

    entries: list[EntryAccepted]
    problems: list[str]
    changes: list[str]


def trial_entries(intake: Intake, preview: Preview, say: Wording) -> TrialEntries:
    label = preview.state.open_round
    problems = [refusal.message(say) for refusal in intake.refusals]
    now = [taken.submission for taken in intake.taken if taken.submission.round == label]
    entries, changes = [], []
    for waiting in waiting_sheets(now, preview.spellings).values():
        entries += [own for own in preview.run(waiting).events if isinstance(own, EntryAccepted)]
        faults = ReceiptWriter(preview, say).receipt(waiting, label, None).faults
        void = [f for f in faults if f.severity == "rejected" and f.rule in ("T8", "T43", "T44")]
        problems += fault_lines(void, say)
        changes += [f.message for f in faults if f.rule == "T9"]
    if not entries and not problems:
        problems.append(say("odds.no_entry", round=label))
    return TrialEntries(entries, problems, changes)
