"""The game master steps in: he takes a kept mail, dismisses one, or takes sheets back."""

from collections.abc import Sequence
from itertools import islice

from msgspec.structs import replace

from events.errors import PitbookError
from events.names import known_name, name_key
from events.turbo2000.terms import Round, split_round
from ledger.files.given import GivenFile
from ledger.journal.inbox import DISMISSED, UNFETCHED, KeptMail, MailJudged
from ledger.mail.submission import Submission, Submissions
from ledger.turbo2000.desk import overview
from ledger.turbo2000.desk.acknowledgement import acknowledge, receipts_for
from ledger.turbo2000.desk.arrival import arrival_at, date_sheets, round_open_at, source_of_mail
from ledger.turbo2000.desk.desk import Desk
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
from projections.core.report import Report, with_warnings
from projections.render import layout

ABOUT_THE_ROUND = ("past_round", "bad_round", "no_such_round")


def _refusal(desk: Desk, key: str, mail: KeptMail, **facts: object) -> PitbookError:
    return PitbookError(desk.say(f"inbox.settle.{key}", id=mail.short_id, **facts))


def kept_submission(desk: Desk, mail: KeptMail) -> Submission:
    """A kept mail as it came, to be read whatever its headers say."""
    private = desk.journal.require_private()
    if mail.reason == UNFETCHED:
        raise _refusal(desk, "unfetched", mail)
    if not (mail.file and private.has(mail.file)):
        raise _refusal(desk, "not_kept", mail)
    file = GivenFile(source_of_mail(mail.arrived), private.load(mail.file))
    return Submission(file, is_mail=True, is_vouched_for=True)


def _as_kept(desk: Desk, mail: KeptMail) -> Incoming:
    [incoming] = read_incoming([kept_submission(desk, mail)])
    if mail.reason == "too_large" or not incoming.sheets:
        raise _refusal(desk, "no_sheet", mail)
    return incoming


def _as_copied(desk: Desk, sheet: Submissions) -> Incoming:
    found = list(islice(read_incoming(sheet), 2))
    if len(found) != 1:
        raise PitbookError(desk.say("inbox.settle.one_file"))
    incoming = found[0].read_anyway()
    if incoming.refusal:
        raise PitbookError(incoming.refusal.message(desk.say))
    if not incoming.sheets:
        raise PitbookError(desk.say("inbox.settle.no_sheet_in", file=incoming.source))
    if not incoming.mail:
        incoming.entered_because = desk.say("desk.note.copied")
    return incoming


def take(
    desk: Desk, mail: KeptMail, as_round: Round | None, reason: str, sheet: Submissions | None
) -> Report:
    """Takes a mail that was not taken, whoever has sent it and however late.

    `sheet` is the game master's copy of what Pitbook cannot read in it, and counts in its place.
    """
    if mail.status == "taken":
        raise _refusal(desk, "taken_already", mail)
    incoming = _as_kept(desk, mail) if sheet is None else _as_copied(desk, sheet)
    incoming.arrived = mail.arrived
    intake = desk.intake(Way.VOUCHED_FOR, Redating(as_round, reason) if as_round else None)
    intake.settle_teams([incoming])
    left_out = [] if as_round else _leave_out_past_sheets(desk, incoming, mail)
    arrival = arrival_at(incoming, mail.arrived)
    intake.check([arrival])
    if refusal := incoming.refusal:
        is_misdated = refusal.reason in ABOUT_THE_ROUND and not as_round
        instead = desk.state.open_round if is_misdated else None
        raise _refusal(desk, "cannot", mail, cause=refusal.cause(desk.say), open=instead)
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
    return with_warnings(acknowledge(intake, receipts, desk.say, stored=True), *left_out)


def _leave_out_past_sheets(desk: Desk, incoming: Incoming, mail: KeptMail) -> list[str]:
    """Of a mail that is also for a round to come, only that part is taken. Returns the warnings."""
    open_round = desk.state.open_round
    date_sheets(incoming, round_open_at(mail.arrived, desk.history, desk.state), open_round)
    past = [s for s in incoming.sheets if s.round and s.round < split_round(open_round)]
    if len(past) == len(incoming.sheets):
        return []
    incoming.sheets = [sheet for sheet in incoming.sheets if sheet not in past]
    rounds = dict.fromkeys(str(sheet.round) for sheet in past)
    return [desk.say("inbox.settle.left_out", round=label) for label in rounds]


def dismiss(desk: Desk, mail: KeptMail) -> Report:
    """Settles a mail without playing it. If it was taken, all that it did is undone."""
    waiting = [s for s in desk.journal.state.waiting_submissions() if s.mail == mail.id]
    if mail.status == "taken" and not waiting:
        raise _refusal(desk, "played", mail)
    teams = list(dict.fromkeys(submission.team for submission in waiting))
    taken_back = [_taken_back(desk, team, [s for s in waiting if s.team == team]) for team in teams]
    dismissed = replace(mail, status="ignored", reason=DISMISSED, details={})
    desk.write(*taken_back, MailJudged(dismissed))
    text = desk.say("inbox.settle.dismissed", id=mail.short_id, teams=teams)
    data = {"id": mail.short_id, "status": "ignored", "taken_back": teams}
    return Report(layout.page(layout.wrap(text)), data)


def _taken_back(desk: Desk, team: str, submissions: Sequence[TakenSheets]) -> TakenBack:
    """With a newcomer's first sheet his others go too, unless he can join with one of them."""
    state = desk.journal.state
    keys = [submission.key for submission in submissions]
    waiting = state.waiting_submissions(team)
    has_first_sheet = any(tenure.joins_with in keys for tenure in state.players.joining())
    if has_first_sheet and not any(s.address for s in waiting if s.key not in keys):
        return TakenBack(team, [submission.key for submission in waiting], forgets_files=True)
    return TakenBack(team, keys)


def first_waiting(desk: Desk, team: str) -> tuple[str, WaitingSheets]:
    """A team's sheets from the first round that has any: as a rule, the open one."""
    name = _known_team(desk, team)
    for label in desk.coming_rounds():
        if waiting := desk.waiting_of(label, name):
            return label, waiting
    raise PitbookError(f"No sheet of {name} is waiting.")


def _known_team(desk: Desk, typed: str) -> str:
    return known_name("team", typed, desk.roster.teams())


def retract(desk: Desk, team: str, driver: str | None, *, last: bool) -> Report:
    """Takes back a team's sheets for a round, one driver's entry, or its latest submission."""
    if last and driver:
        raise PitbookError("Take back either one driver's entry or the last submission.")
    team = _known_team(desk, team)
    rounds_before = {s.round for s in desk.journal.state.waiting_submissions(team)}
    if last:
        label = _retract_last(desk, team)
    elif driver:
        label = _retract_entry(desk, team, driver)
    else:
        label, _ = first_waiting(desk, team)
        submissions = desk.journal.state.sheets_of(label, team).submissions
        desk.write(replace(_taken_back(desk, team, submissions), forgets_files=True))
    left = desk.waiting_of(label, team)
    report = overview.retracted(
        team, label, driver, last, left.hash(label) if left else None, desk.say
    )
    emptied = [other for other in rounds_before - {label} if not desk.waiting_of(other, team)]
    warnings = (f"The sheets of {team} for round {other} went with it." for other in emptied)
    return with_warnings(report, *sorted(warnings))


def _retract_last(desk: Desk, team: str) -> str:
    """One mail can have sheets for several rounds. They all go. Returns the first round."""
    submissions = in_order(desk.journal.state.waiting_submissions(team))
    if not submissions:
        raise PitbookError(f"No sheet of {team} is waiting.")
    latest = submissions[-1]
    together = [s for s in submissions if s is latest or (latest.mail and s.mail == latest.mail)]
    desk.write(_taken_back(desk, team, together))
    return min((submission.round for submission in together), key=split_round)


def _retract_entry(desk: Desk, team: str, driver: str) -> str:
    label, waiting = first_waiting(desk, team)
    drivers = desk.preview.drivers
    if drivers.key_of(driver) not in [drivers.key_of(name) for name in waiting.drivers]:
        raise PitbookError(
            f"{team} has no entry for {driver} in round {label}. "
            f"It has entered: {', '.join(waiting.drivers) or 'nobody'}."
        )
    time = just_after(record.time for record in desk.records(label, name_key(team)))
    desk.write(EntryRetracted(driver, team=team, round=label, time=time))
    return label
