"""Trying sheets out without storing them: `check`, `odds` and `practice`."""

from collections.abc import Sequence

from events.errors import PitbookError
from ledger.core.progress import Progress
from ledger.journal.players import Tenure
from ledger.mail.submission import Submissions
from ledger.turbo2000.desk.acknowledgement import acknowledge, receipts_for
from ledger.turbo2000.desk.desk import Desk
from ledger.turbo2000.desk.incoming import read_incoming
from ledger.turbo2000.desk.intake import Intake
from ledger.turbo2000.desk.odds_report import odds_report
from ledger.turbo2000.desk.state import DeskState
from ledger.turbo2000.desk.trial_entries import TrialEntries, trial_entries
from projections.core.report import Report
from projections.core.wording import Wording


def check(desk: Desk, submissions: Submissions) -> Report:
    """Returns the receipts that these sheets would get."""
    say = desk.say
    # Only the password counts here: whoever checks a sheet has not sent it yet.
    empty_desk = DeskState()
    for team in desk.state.teams:
        empty_desk.players.begin(Tenure(team=team, password=desk.roster.player(team).password))
    intake = Intake(desk.state, empty_desk, desk.now).take(read_incoming(submissions))
    for taken in intake.taken:
        taken.submission.unknown_sender = ""
    receipts = receipts_for(intake, lambda _label, _team: [], desk.preview, say)
    for taken, receipt in zip(intake.taken, receipts, strict=True):
        if taken.submission.is_addendum:
            alone = say("desk.note.nothing_to_add_to")
            unchecked = say("desk.note.addendum_checked_alone")
            receipt.notes = [unchecked if note == alone else note for note in receipt.notes]
        given = any(incoming.personal(receipt.team, "password") for incoming in taken.came_in)
        if given and not desk.journal.private:
            receipt.notes.append(say("desk.note.password_unchecked"))
        elif taken.known.password and not given:
            receipt.notes.append(say("refusal.no_password", team=receipt.team))
    return acknowledge(intake, receipts, say, stored=False)


def odds(desk: Desk, submissions: Submissions, say: Wording) -> Report:
    """Returns the exact chances of each entry in these sheets."""
    return odds_report(_entries_in(desk, submissions, say), desk.state, say)


def practice(
    desk: Desk,
    plans: Sequence[Submissions],
    rivals: Submissions | None,
    runs: int,
    progress: Progress,
) -> Report:
    """Races each plan's entries `runs` times with throwaway dice, and compares the plans."""
    from ledger.turbo2000.practice.races import PracticeTrack
    from ledger.turbo2000.practice.report import practice_report
    from ledger.turbo2000.practice.session import practise

    say = desk.say
    history = desk.history
    trials = [_entries_in(desk, sheets, say) for sheets in (*plans, rivals) if sheets is not None]
    if problems := [line for trial in trials for line in trial.problems]:
        raise PitbookError("\n".join(problems))
    entries = [trial.entries for trial in trials]
    made_up = entries.pop() if rivals is not None else []
    track = PracticeTrack(desk.state, history.game.version(history.open_version()).replacements)
    outcome = practise(track, desk.state, entries, made_up, runs, say, progress)
    return practice_report(outcome, [change for trial in trials for change in trial.changes], say)


def _entries_in(desk: Desk, submissions: Submissions, say: Wording) -> TrialEntries:
    intake = Intake(desk.state, DeskState(), desk.now).take(read_incoming(submissions))
    return trial_entries(intake, desk.preview, say)
