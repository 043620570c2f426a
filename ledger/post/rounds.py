"""The reminder before a deadline, and the round after it."""

from datetime import datetime, timedelta
from typing import NamedTuple

from events.common import START
from events.errors import PitbookError, SheetsMissingError
from ledger.core import drand
from ledger.core.deadlines import due_at, is_late, next_deadline
from ledger.core.mail_game import Upcoming
from ledger.core.writer import Writer
from ledger.files.faults import RefusalError
from ledger.journal.inbox import UNFETCHED
from ledger.journal.outbox import LetterOwed, Note, OutgoingMail
from ledger.mail.addresses import first_address
from ledger.post.current_pass import Pass, tell_once
from ledger.post.setup import Settings
from ledger.turbo2000.desk.attendance import (
    awaited_teams,
    extensions_in_words,
    is_anyone_racing,
    missing_teams,
    require_most_sheets,
)
from ledger.turbo2000.desk.desk import Desk
from ledger.turbo2000.desk.doubts import open_doubts
from ledger.turbo2000.desk.resolving import RoundRequest, resolve_round, try_round
from ledger.turbo2000.desk.waiting_master import waiting_sheet
from ledger.turbo2000.rules.bank import beyond_limit
from projections.core.fold import CampaignState
from projections.core.wording import Wording

# For the beacon to come out, and to reach its relay.
_GRACE = timedelta(seconds=10)
_MOST_NAMED = 10
# By so many days the advice offers to move a deadline.
_MORE_DAYS = 7


class Obstacle(NamedTuple):
    """Why a round is held. The game master is told once for each `cause`."""

    cause: str
    why: str


def upcoming(desk: Desk, settings: Settings) -> Upcoming:
    """Only drand goes on from round to round: any other beacon names its day."""
    state = desk.state
    schedule = settings.schedule
    began = desk.journal.state.post.began
    return Upcoming(
        deadline=next_deadline(state.deadline, schedule.round_days, schedule.zone, desk.now),
        beacon_source=state.beacon_source if drand.is_named(state.beacon_source) else "",
        contact=settings.address if not began or began.names_address else "",
    )


def is_time_to_remind(run: Pass, desk: Desk, team: str) -> bool:
    """Never in the first half of a round, when the gazette has only just come."""
    deadline = desk.deadline_of(team)
    if not deadline or is_late(deadline, desk.now):
        return False
    lead = timedelta(run.settings.schedule.remind_days)
    if run.history.last.round != START:
        lead = min(lead, (due_at(deadline) - run.history.opened_at()) / 2)
    return desk.now >= due_at(deadline) - lead


def remind(run: Pass) -> None:
    """Reminds those who are missing, unless a sheet may still lie unread in the mailbox."""
    with run.step() as desk:
        # Most passes end here, without reading a sheet. No team stands for everybody's deadline.
        if not any(is_time_to_remind(run, desk, t) for t in ("", *awaited_teams(desk, desk.now))):
            return
        due = [team for team in missing_teams(desk) if is_time_to_remind(run, desk, team)]
        if not due or any(mail.reason == UNFETCHED for mail in open_doubts(desk)):
            return
        label = desk.state.open_round
        owed = []
        for team in due:
            key = f"reminder {label} {team}"
            # A team with an extension is reminded of its own deadline, though it was of the other.
            if desk.deadline_of(team) != desk.state.deadline:
                key += f" {desk.deadline_of(team)}"
            letter = OutgoingMail(
                key=key, kind="reminder", round=label, owed_since=desk.now, team=team
            )
            if desk.journal.state.outbox.has_letter(key):
                continue
            heading = run.letter_writer(desk).heading(letter)
            if heading and first_address(heading.address):
                owed.append(LetterOwed(letter))
            else:
                tell_of_missing_address(run, desk, team)
        desk.write(*owed)


def tell_of_missing_address(run: Pass, desk: Desk, team: str) -> None:
    key = f"no address {team} {run.history.last.round}"
    run.tell(desk, key, run.say("post.letter.no_address", team=team))


def _later_deadline(run: Pass, deadline: str, now: datetime) -> str:
    """One to offer in the advice."""
    return next_deadline(deadline, _MORE_DAYS, run.settings.schedule.zone, now)


def play_if_due(run: Pass, read_from: datetime, mailbox_fault: str | None) -> None:
    """`read_from` is when this pass began to read the mailbox. That must be after the deadline."""
    with run.writer() as writer:
        desk = run.desk_of(writer)
        state = desk.state
        label = state.open_round
        if not state.deadline and run.settings.schedule.resolve:
            later = _later_deadline(run, "", desk.now)
            text = run.say("post.round.no_deadline", round=label, later=later)
            run.tell(desk, f"no deadline {label}", text)
        grace = _GRACE if drand.is_named(state.beacon_source) else timedelta()
        if not is_late(state.deadline, read_from - grace):
            return
        if extensions := extensions_in_words(desk, read_from, run.say):
            # He has granted them himself, so they need no letter.
            run.outcome.held = " ".join(extensions)
        elif obstacle := _obstacle(run, desk, mailbox_fault):
            _hold(run, desk, obstacle)
        else:
            _play(run, writer, desk)


def _play(run: Pass, writer: Writer[CampaignState], desk: Desk) -> None:
    label = desk.state.open_round
    say = run.say
    try:
        request = RoundRequest(
            label,
            master=waiting_sheet(run.folder, label),
            relay=run.settings.beacon.relay,
            upcoming=upcoming(desk, run.settings),
        )
        if run.dry_run:
            resolved = try_round(writer, request, lang=say.lang)
        else:
            resolved = resolve_round(writer, request, require_sheets=False, lang=say.lang)
    except PitbookError as error:
        _hold(run, run.desk_of(writer), Obstacle(str(error), _with_advice(error, label, say)))
        return
    after = resolved.after
    run.outcome.played = label
    run.outcome.done.append(
        say("post.round.played", round=label, next=after.open_round, deadline=after.deadline)
    )
    if run.dry_run:
        run.outcome.done.append(say("post.round.would_mail"))
        return
    warnings = list(resolved.warnings)
    if is_late(after.deadline, writer.now):
        later = _later_deadline(run, after.deadline, writer.now)
        warnings.append(say("post.round.due_at_once", round=after.open_round, later=later))
    for number, warning in enumerate(warnings):
        text = say("post.round.warning", round=label, text=warning)
        run.tell(run.desk_of(writer), f"played {label} {number}", text)


def _with_advice(error: PitbookError, label: str, say: Wording) -> str:
    cause = error.message(say) if isinstance(error, RefusalError) else str(error)
    if error.remedy == "beacon":
        return say("post.hold.signature", cause=cause, round=label)
    return say("post.hold.seed") if error.remedy == "seed" else cause


def _hold(run: Pass, desk: Desk, obstacle: Obstacle) -> None:
    """Every later pass tries again."""
    state = desk.state
    run.outcome.held = run.say("post.round.held", round=state.open_round, why=obstacle.why)
    key = f"held {state.open_round} {state.deadline} {obstacle.cause}"
    tell_once(desk, Note(key=key, text=run.outcome.held, is_about_hold=True))


def _obstacle(run: Pass, desk: Desk, mailbox_fault: str | None) -> Obstacle | None:
    state = desk.state
    say = run.say
    source = state.beacon_source

    def obstacle(key: str, **facts: object) -> Obstacle:
        later = _later_deadline(run, state.deadline, desk.now)
        return Obstacle(key, say(f"post.hold.{key}", round=state.open_round, later=later, **facts))

    if mailbox_fault:
        return obstacle("unread", cause=mailbox_fault)
    if doubts := open_doubts(desk):
        named = [
            say("post.mail.named", id=mail.short_id, sender=mail.sender_in_words(say))
            for mail in doubts[:_MOST_NAMED]
        ]
        return obstacle("doubt", mails=named)
    try:
        # Strangers who join and never write again must not make the others a minority.
        require_most_sheets(desk, say, with_newcomers=False)
    except SheetsMissingError as missing:
        return obstacle("missing", cause=missing)
    if not is_anyone_racing(desk):
        return obstacle("missing", cause=say("post.hold.no_sheet"))
    if source and not drand.is_named(source):
        return obstacle("beacon", source=source)
    if not run.settings.schedule.resolve:
        return obstacle("by hand")
    return None


def tell_of_concerns(run: Pass) -> None:
    """What the last round has left for the game master to decide."""
    with run.step() as desk:
        commit = run.history.last.commit
        began = desk.journal.state.post.began
        if not began or commit.number < began.commits:
            return
        for team in beyond_limit(desk.state):
            concern = desk.say("master.beyond_limit", team=team.name, cash=team.cash)
            run.tell(desk, f"{commit.seal[:16]} {concern}", concern)
