"""Trying sheets out without storing them: `check`, `odds` and `practice`."""

from collections.abc import Sequence

from events.errors import PitbookError
from ledger.core.progress import Progress
from ledger.files.faults import FaultyFileError
from ledger.journal.players import Tenure
from ledger.mail.submission import Submissions
from ledger.turbo2000.desk.acknowledgement import acknowledge, receipts_for
from ledger.turbo2000.desk.desk import Desk
from ledger.turbo2000.desk.errors import RefusedFilesError
from ledger.turbo2000.desk.incoming import read_incoming
from ledger.turbo2000.desk.intake import Intake
from ledger.turbo2000.desk.journal_state import TurboJournalState
from ledger.turbo2000.desk.odds_report import odds_report
from ledger.turbo2000.desk.records import RoundRecord
from ledger.turbo2000.desk.trial_entries import TrialEntries, trial_entries
from projections.core.report import Report
from projections.core.wording import Wording


def check(desk: Desk, submissions: Submissions) -> Report:
    """Returns the receipts that these sheets would get, if nothing else were waiting."""
    say = desk.say
    # The intake is told the teams' passwords, and nothing else. A sheet that is only checked has
    # not been sent yet, so its sender's address does not matter.
    only_passwords = TurboJournalState()
    for team in desk.state.teams:
        only_passwords.players.begin(Tenure(team=team, password=desk.roster.player(team).password))
    intake = Intake(desk.state, only_passwords, desk.now).take(read_incoming(submissions))
    for taken in intake.taken:
        taken.submission.unknown_sender = ""
        taken.is_checked_alone = True
    receipts = receipts_for(intake, _nothing_on_file, desk.preview, say)
    for taken, receipt in zip(intake.taken, receipts, strict=True):
        if taken.gives_password and not desk.journal.private:
            receipt.notes.append(say("desk.note.password_unchecked"))
        elif taken.player_before.password and not taken.gives_password:
            receipt.notes.append(say("refusal.no_password", team=receipt.team))
    return acknowledge(intake, receipts, say, stored=False)


def _nothing_on_file(_label: str, _team: str) -> list[RoundRecord]:
    return []


def odds(desk: Desk, submissions: Submissions, say: Wording) -> Report:
    """Returns the exact chances of each entry in these sheets."""
    return odds_report(trial_entries(desk, submissions, say), desk.state, say)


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
    from ledger.turbo2000.practice.session import PracticeRequest, run_practice

    say = desk.say
    history = desk.history
    plan_trials = [trial_entries(desk, plan, say) for plan in plans]
    rivals_trial = TrialEntries() if rivals is None else trial_entries(desk, rivals, say)
    trials = [*plan_trials, rivals_trial]
    _require_no_problems(trials, say)
    entries = [trial.entries for trial in plan_trials]
    track = PracticeTrack(desk.state, history.game.version(history.open_version()).replacements)
    outcome = run_practice(
        track, PracticeRequest(entries, rivals_trial.entries, runs), say, progress
    )
    changes = []
    for trial in trials:
        changes += trial.changes
    return practice_report(outcome, changes, say)


def _require_no_problems(trials: list[TrialEntries], say: Wording) -> None:
    """Raises with every reason why a car of these trials is missing."""
    problems = []
    faults = []
    for trial in trials:
        problems += trial.problems
        faults += trial.faults
    if problems:
        # The problems are worded in one language only. The faults say the same in all.
        messages = {**FaultyFileError(faults, say).translations, say.lang: "\n".join(problems)}
        refusal = PitbookError(messages[say.lang]).translated(say.lang, messages)
        raise RefusedFilesError(refusal, faults)
