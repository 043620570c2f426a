"""The game master steps in: he takes a kept mail, dismisses one, or takes sheets back."""

from collections.abc import Sequence
from itertools import islice

from msgspec.structs import replace

from events.errors import FileFault, PitbookError
from events.names import name_key
from events.turbo2000.terms import Round, split_round
from ledger.files.faults import FaultyFileError, Place, RefusalError, fault_at
from ledger.files.given import GivenFile
from ledger.journal.inbox import DISMISSED, UNFETCHED, KeptMail, MailJudged
from ledger.mail.submission import Submission, Submissions
from ledger.turbo2000.desk.acknowledgement import acknowledge, receipts_for
from ledger.turbo2000.desk.arrival import (
    arrival_at,
    assume_round_of_arrival,
    round_open_at,
    source_of_mail,
)
from ledger.turbo2000.desk.desk import Desk
from ledger.turbo2000.desk.errors import RefusedFilesError
from ledger.turbo2000.desk.incoming import Incoming, read_incoming
from ledger.turbo2000.desk.intake import Redating, Way
from ledger.turbo2000.desk.records import (
    EntryRetracted,
    TakenBack,
    TakenSheets,
    in_order,
    just_after,
)
from ledger.turbo2000.desk.waiting import WaitingSheets
from projections.core.known_names import known_name
from projections.core.report import Report, with_warnings
from projections.core.wording.errors import error_for
from projections.render import layout

# The refusals that the game master can overrule by naming a round.
ABOUT_THE_ROUND = ("past_round", "bad_round", "no_such_round")


def _error(desk: Desk, key: str, mail: KeptMail) -> PitbookError:
    return desk.say.refusal(f"inbox.settle.{key}", id=mail.short_id)


def kept_submission(desk: Desk, mail: KeptMail) -> Submission:
    """Loads a kept mail from private/, as a submission. Raises if its file is not there.

    The submission is marked so that its sheets are read even if it looks like an automatic mail.
    """
    private = desk.journal.require_private()
    if mail.reason == UNFETCHED:
        raise _error(desk, "unfetched", mail)
    if not (mail.file and private.has(mail.file)):
        raise _error(desk, "not_kept", mail)
    file = GivenFile(source_of_mail(mail.arrived), private.load(mail.file))
    return Submission(file, is_mail=True, is_vouched_for=True)


def _read_kept_mail(desk: Desk, mail: KeptMail) -> Incoming:
    """Reads the sheets in a kept mail. Raises if it has none that can be read."""
    [incoming] = read_incoming([kept_submission(desk, mail)])
    if mail.reason == "too_large" or not incoming.sheets:
        error = RefusedFilesError(
            _error(desk, "no_sheet", mail), [_fault_for_no_sheet(incoming, desk)]
        )
        raise error.remedied_by("copy_of_sheet")
    return incoming


def _read_masters_copy(desk: Desk, copy: Submissions) -> Incoming:
    """Reads the file into which the game master has copied a mail's orders.

    It raises unless there is exactly one file, and that has a sheet.
    """
    # Two are enough to know that there are too many.
    incomings = list(islice(read_incoming(copy), 2))
    if len(incomings) != 1:
        raise desk.say.refusal("inbox.settle.one_file")
    incoming = incomings[0].read_anyway()
    if incoming.refusal:
        raise FaultyFileError([incoming.refusal.fault(desk.say)], desk.say)
    if not incoming.sheets:
        no_sheet = desk.say.refusal("inbox.settle.no_sheet_in", file=incoming.source)
        raise RefusedFilesError(no_sheet, [_fault_for_no_sheet(incoming, desk)])
    if not incoming.mail:
        incoming.entered_because = desk.say("desk.note.copied")
    return incoming


def _fault_for_no_sheet(incoming: Incoming, desk: Desk) -> FileFault:
    if incoming.refusal:
        return incoming.refusal.fault(desk.say)
    return fault_at(Place(incoming.source), desk.say, "refusal.no_sheet")


def take(
    desk: Desk, mail: KeptMail, as_round: Round | None, reason: str, sheet: Submissions | None
) -> Report:
    """Stores the sheets of a mail that was not taken, whoever has sent it and however late.

    It returns their receipts. `as_round` overrules the round that they name. If Pitbook cannot read
    the mail, `sheet` is the game master's copy of its orders, and counts in its place.
    """
    if mail.status == "taken":
        raise _error(desk, "taken_already", mail)
    incoming = _read_kept_mail(desk, mail) if sheet is None else _read_masters_copy(desk, sheet)
    incoming.arrived = mail.arrived
    intake = desk.intake(Way.VOUCHED_FOR, Redating(as_round, reason) if as_round else None)
    intake.identify_teams([incoming])
    warnings = [] if as_round else _leave_out_past_sheets(desk, incoming, mail)
    arrival = arrival_at(incoming, mail.arrived)
    intake.mark_refusals([arrival])
    if refusal := incoming.refusal:
        cause = desk.say.refusal_worded_by(refusal.cause)
        cannot = desk.say.refusal("inbox.settle.cannot", id=mail.short_id, cause=cause)
        error = RefusedFilesError(cannot, [refusal.fault(desk.say)])
        if refusal.reason in ABOUT_THE_ROUND and not as_round:
            error.remedied_by("open_round", round=desk.state.open_round)
        raise error
    submissions = [taken.submission for taken in intake.accept([arrival])]
    for submission in submissions:
        submission.mail = mail.id
    receipts = receipts_for(intake, desk.records, desk.preview, desk.say)
    settled = replace(
        mail,
        status="taken",
        reason="by_master",
        details={"reason": reason},
        teams=tuple(dict.fromkeys(submission.team for submission in submissions)),
        rounds=tuple(dict.fromkeys(submission.round for submission in submissions)),
    )
    desk.write(*submissions, MailJudged(settled))
    return with_warnings(acknowledge(intake, receipts, desk.say, stored=True), *warnings)


def refusal_if_taken(desk: Desk, mail: KeptMail, incoming: Incoming) -> RefusalError | None:
    """Returns why a kept mail, read as `incoming`, could not be taken as it is, or else None."""
    intake = desk.intake(Way.VOUCHED_FOR)
    intake.identify_teams([incoming])
    _leave_out_past_sheets(desk, incoming, mail)
    intake.mark_refusals([arrival_at(incoming, mail.arrived)])
    return incoming.refusal


def _leave_out_past_sheets(desk: Desk, incoming: Incoming, mail: KeptMail) -> list[str]:
    """Drops a mail's sheets for played rounds, and returns a warning for each such round.

    If all its sheets are for played rounds, none is dropped, so that the mail is refused.
    """
    open_round = desk.state.open_round
    assume_round_of_arrival(
        incoming, round_open_at(mail.arrived, desk.history, desk.state), open_round
    )
    past = [
        sheet for sheet in incoming.sheets if sheet.round and sheet.round < split_round(open_round)
    ]
    if len(past) == len(incoming.sheets):
        return []
    incoming.sheets = [sheet for sheet in incoming.sheets if sheet not in past]
    rounds = dict.fromkeys(str(sheet.round) for sheet in past)
    return [desk.say("inbox.settle.left_out", round=label) for label in rounds]


def dismiss(desk: Desk, mail: KeptMail) -> Report:
    """Marks a mail as ignored. If its sheets were taken, all that they did is undone.

    It raises if they have been played already.
    """
    all_waiting = desk.journal.state.waiting_submissions()
    waiting = [submission for submission in all_waiting if submission.mail == mail.id]
    if mail.status == "taken" and not waiting:
        raise _error(desk, "played", mail)
    teams = list(dict.fromkeys(submission.team for submission in waiting))
    taken_back = []
    for team in teams:
        of_team = [submission for submission in waiting if submission.team == team]
        taken_back.append(_taken_back(desk, team, of_team))
    dismissed = replace(mail, status="ignored", reason=DISMISSED, details={})
    desk.write(*taken_back, MailJudged(dismissed))
    text = desk.say("inbox.settle.dismissed", id=mail.short_id, teams=teams)
    data = {"id": mail.short_id, "status": "ignored", "taken_back": teams}
    return Report(layout.page(layout.wrap(text)), data)


def mark_read(desk: Desk, mail: KeptMail) -> None:
    """Takes the words beside a taken mail's sheets off the inbox. The sheets and the mail stay."""
    if mail.status != "taken":
        raise error_for("desk.not_taken", id=mail.short_id)
    if mail.words:
        desk.write(MailJudged(replace(mail, words="")))


def _taken_back(desk: Desk, team: str, submissions: Sequence[TakenSheets]) -> TakenBack:
    """Returns the record that undoes these submissions of a team.

    If a newcomer's first submission is among them, it undoes all his others too, unless one of
    those gives an address with which he can still join.
    """
    if ends_joining(desk, team, submissions):
        waiting = desk.journal.state.waiting_submissions(team)
        return TakenBack(team, [submission.key for submission in waiting], forgets_files=True)
    return TakenBack(team, [submission.key for submission in submissions])


def ends_joining(desk: Desk, team: str, submissions: Sequence[TakenSheets]) -> bool:
    """Tells whether a newcomer cannot join any more once these submissions are taken back."""
    journal_state = desk.journal.state
    keys = [submission.key for submission in submissions]
    waiting = journal_state.waiting_submissions(team)
    has_first_sheet = any(tenure.joins_with in keys for tenure in journal_state.players.joining())
    can_still_join = any(submission.address for submission in waiting if submission.key not in keys)
    return has_first_sheet and not can_still_join


def first_waiting(desk: Desk, team: str) -> tuple[str, WaitingSheets]:
    """Returns the first round for which a team has sheets waiting, and those sheets."""
    name = known_team(desk, team)
    for label in desk.coming_rounds():
        if waiting := desk.waiting_of(label, name):
            return label, waiting
    raise error_for("desk.nothing_waits", team=name)


def known_team(desk: Desk, typed: str) -> str:
    return known_name("team", typed, desk.roster.teams())


def retract(desk: Desk, team: str, driver: str | None, *, last: bool) -> Report:
    """Cancels a team's sheets for its first waiting round, and reports what is left.

    With `driver`, it cancels only that driver's entry. With `last`, it cancels only the team's
    latest submission.
    """
    if last and driver:
        raise error_for("desk.entry_or_last")
    team = known_team(desk, team)
    waiting_before = desk.journal.state.waiting_submissions(team)
    if last:
        what = "last"
        label = _retract_last(desk, team)
    elif driver:
        what = "entry"
        label = _retract_entry(desk, team, driver)
    else:
        what = "sheets"
        label = _retract_sheets(desk, team)
    lines = layout.wrap(desk.say(f"desk.retracted.{what}", team=team, round=label, driver=driver))
    remaining = desk.waiting_of(label, team)
    remaining_hash = remaining.hash(label) if remaining else None
    if remaining_hash:
        lines += [desk.say("desk.retracted.rest"), f"  {remaining_hash}"]
    other_rounds = {submission.round for submission in waiting_before} - {label}
    warnings = [
        desk.say("desk.retracted.other_round", team=team, round=other_round)
        for other_round in other_rounds
        if not desk.waiting_of(other_round, team)
    ]
    data = {"team": team, "round": label, "driver": driver, "hash": remaining_hash}
    return Report(layout.page(lines), data, warnings=tuple(sorted(warnings)))


def _retract_sheets(desk: Desk, team: str) -> str:
    """Takes back a team's sheets for the first round that has any, and returns that round."""
    label, _ = first_waiting(desk, team)
    submissions = desk.journal.state.sheets_of(label, team).submissions
    desk.write(replace(_taken_back(desk, team, submissions), forgets_files=True))
    return label


def last_submissions(desk: Desk, team: str) -> list[TakenSheets]:
    """Returns a team's latest submission. If that is a mail, it has one for each of its rounds."""
    submissions = in_order(desk.journal.state.waiting_submissions(team))
    if not submissions:
        raise error_for("desk.nothing_waits", team=team)
    latest = submissions[-1]
    if not latest.mail:
        return [latest]
    return [submission for submission in submissions if submission.mail == latest.mail]


def _retract_last(desk: Desk, team: str) -> str:
    """Takes back a team's latest submission, and returns the first round that it was for."""
    together = last_submissions(desk, team)
    desk.write(_taken_back(desk, team, together))
    return min((submission.round for submission in together), key=split_round)


def _retract_entry(desk: Desk, team: str, driver: str) -> str:
    """Takes back one driver's entry, and returns the round that it was for."""
    label, waiting = first_waiting(desk, team)
    drivers = desk.preview.drivers
    if drivers.key_of(driver) not in [drivers.key_of(name) for name in waiting.drivers]:
        key = "desk.no_such_entry" if waiting.drivers else "desk.no_entries"
        raise error_for(key, team=team, driver=driver, round=label, drivers=list(waiting.drivers))
    time = just_after(record.time for record in desk.records(label, name_key(team)))
    desk.write(EntryRetracted(driver, team=team, round=label, time=time))
    return label
