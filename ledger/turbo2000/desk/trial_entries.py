"""The cars that sheets would put on the track, for `odds` and `practice`."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from events.errors import FileFault
from events.turbo2000.race import EntryAccepted
from ledger.files.faults import Place, fault_at
from ledger.mail.submission import Submissions
from ledger.turbo2000.desk.desk import Desk
from ledger.turbo2000.desk.incoming import read_incoming
from ledger.turbo2000.desk.intake import Intake
from ledger.turbo2000.desk.journal_state import TurboJournalState
from ledger.turbo2000.desk.receipt import Receipt, ReceiptWriter
from ledger.turbo2000.desk.receipt_faults import Fault
from ledger.turbo2000.desk.receipt_text import fault_lines
from ledger.turbo2000.desk.waiting import WaitingSheets, waiting_sheets
from projections.core.wording import Wording

# A line that one of these rules rejects keeps its car off the track.
_RULES_FOR_ENTRIES = ("T8", "T43", "T44")
# This rule changes how an entry's points are spread.
_RULE_FOR_POINTS = "T9"


@dataclass
class TrialEntries:
    """The entries that the rules accept, and what has become of the others."""

    entries: list[EntryAccepted] = field(default_factory=list)
    # Why a car is missing: as lines of text, and the same as data.
    problems: list[str] = field(default_factory=list)
    faults: list[FileFault] = field(default_factory=list)
    # Why a car is not as it was written.
    changes: list[str] = field(default_factory=list)


def trial_entries(desk: Desk, submissions: Submissions, say: Wording) -> TrialEntries:
    """Tries sheets on the rules as if nothing else were waiting, and returns their cars."""
    label = desk.state.open_round
    incomings = list(read_incoming(submissions))
    intake = Intake(desk.state, TurboJournalState(), desk.now).take(incomings)
    trial = TrialEntries()
    for refusal in intake.refusals:
        trial.problems.append(refusal.message(say))
        trial.faults.append(refusal.fault(say))
    for_open_round = [taken.submission for taken in intake.taken if taken.submission.round == label]
    for waiting in waiting_sheets(for_open_round, desk.preview.spellings).values():
        _add_team(trial, waiting, desk, say)
    if not trial.entries and not trial.problems:
        trial.problems.append(say("odds.no_entry", round=label))
        for incoming in incomings:
            trial.faults.append(fault_at(Place(incoming.source), say, "odds.no_entry", round=label))
    return trial


def _add_team(trial: TrialEntries, waiting: WaitingSheets, desk: Desk, say: Wording) -> None:
    """Adds one team's cars to a trial, with the faults that void or change any of them."""
    events = desk.preview.run(waiting).events
    trial.entries += [event for event in events if isinstance(event, EntryAccepted)]
    receipt = _receipt(waiting, desk, say)
    trial.changes += [fault.message for fault in receipt.faults if fault.rule == _RULE_FOR_POINTS]
    if voiding := _voiding_faults(receipt):
        trial.problems += fault_lines(voiding, say)
        trial.faults += _as_file_faults(waiting, desk, say)


def _receipt(waiting: WaitingSheets, desk: Desk, say: Wording) -> Receipt:
    return ReceiptWriter(desk.preview, say).receipt(waiting, desk.state.open_round, None)


def _voiding_faults(receipt: Receipt) -> list[Fault]:
    return [fault for fault in receipt.rejected_lines if fault.rule in _RULES_FOR_ENTRIES]


def _as_file_faults(waiting: WaitingSheets, desk: Desk, say: Wording) -> Iterator[FileFault]:
    """Yields each fault that voids one of a team's entries, with its cause in every language."""
    # A receipt is made in each language. All have the same faults in the same order.
    faults_by_lang = {
        lang: _voiding_faults(_receipt(waiting, desk, desk.history.wording(lang)))
        for lang in say.languages
    }
    for index, fault in enumerate(faults_by_lang[say.lang]):
        causes = {
            lang: f"{faults[index].message} ({fault.rule})"
            for lang, faults in faults_by_lang.items()
        }
        line = fault.line if fault.line else None
        yield FileFault(fault.file, line, (), causes[say.lang], translations=causes)
