"""The reminder before a deadline, and the round after it."""

from datetime import datetime, timedelta
from typing import NamedTuple

from events.common import START
from events.errors import PitbookError, SheetsMissingError
from ledger.core import drand
from ledger.core.deadlines import due_at, is_late, next_deadline
from ledger.core.mail_game import Desk, Upcoming
from ledger.core.resolving import require_most_sheets, resolve_round
from ledger.files.given import GivenFile, read_file
from ledger.journal.inbox import UNFETCHED
from ledger.journal.outbox import LetterOwed, Note, OutgoingMail
from ledger.mail.addresses import first_address
from ledger.post.current_pass import Pass, tell_once
from ledger.post.setup import Settings
from ledger.store.folder import Folder
from projections.core.fold import CampaignState

# For the beacon to come out, and to reach its relay.
_GRACE = timedelta(seconds=10)
_MOST_NAMED = 10


class Obstacle(NamedTuple):
    """Why a round is held. The game master is told once for each `cause`."""

    cause: str
    why: str


def waiting_sheet(folder: Folder, label: str) -> GivenFile | None:
    """The game master's. Notepad adds .txt to a name, and hides that it has."""
    path = folder.private / "master" / f"{label.replace('/', '-')}.toml"
    found = [name for name in (path, path.with_suffix(".toml.txt")) if name.exists()]
    return read_file(found[0]) if found else None


def upcoming(state: CampaignState, settings: Settings, now: datetime) -> Upcoming:
    """Only drand goes on from round to round: any other beacon names its day."""
    schedule = settings.schedule
    deadline = next_deadline(state.deadline, schedule.round_days, schedule.zone, now)
    return Upcoming(deadline, state.beacon_source if drand.is_named(state.beacon_source) else "")


def is_time_to_remind(run: Pass, now: datetime) -> bool:
    """Never in the first half of a round, when the gazette has only just come."""
    deadline = run.history.open_state().deadline
    if not deadline or is_late(deadline, now):
        return False
    lead = timedelta(run.settings.schedule.remind_days)
    if run.history.last.round != START:
        lead = min(lead, (due_at(deadline) - run.history.opened_at()) / 2)
    return now >= due_at(deadline) - lead


def remind(run: Pass) -> None:
    """Reminds those who are missing, unless a sheet may still lie unread in the mailbox."""
    with run.step() as desk:
        if not is_time_to_remind(run, desk.now):
            return
        if any(mail.reason == UNFETCHED for mail in desk.doubts()):
            return
        label = run.history.open_state().open_round
        owed = []
        for team in desk.missing_teams():
            key = f"reminder {label} {team}"
            letter = OutgoingMail(
                key=key, kind="reminder", round=label, owed_since=desk.now, team=team
            )
            if desk.journal.state.outbox.has_letter(key):
                continue
            heading = desk.heading_of(letter)
            if heading and first_address(heading.address):
                owed.append(LetterOwed(letter))
            else:
                tell_of_missing_address(run, desk, team)
        desk.write(*owed)


def tell_of_missing_address(run: Pass, desk: Desk, team: str) -> None:
    run.tell(
        desk,
        f"no address {team} {run.history.last.round}",
        f"{team} has no mail address, so it gets no letters. Give one with "
        f"`pitbook players {team} --address ADDRESS`, or use `pitbook outbox`.",
    )


def play_if_due(run: Pass, read_from: datetime, mailbox_fault: str | None) -> None:
    """`read_from` is when this pass began to read the mailbox. That must be after the deadline."""
    with run.writer() as writer:
        desk = run.desk_of(writer)
        state = run.history.open_state()
        label = state.open_round
        if not state.deadline and run.settings.schedule.resolve:
            text = f"Round {label} has no deadline, so it will not be played."
            run.tell(desk, f"no deadline {label}", f"{text} Set one with `pitbook announce`.")
        grace = _GRACE if drand.is_named(state.beacon_source) else timedelta()
        if not is_late(state.deadline, read_from - grace):
            return
        if obstacle := _obstacle(run, state, desk, mailbox_fault):
            _hold(run, desk, state, obstacle)
            return
        try:
            resolved = resolve_round(
                run.game,
                writer,
                label,
                master=waiting_sheet(run.folder, label),
                dry_run=run.dry_run,
                require_sheets=False,
                upcoming=upcoming(state, run.settings, writer.now),
                relay=run.settings.beacon.relay,
            )
        except PitbookError as error:
            why = str(error)
            if error.remedy == "beacon":
                why += f" You can give it with `pitbook resolve {label} --beacon SIGNATURE`."
            _hold(run, run.desk_of(writer), state, Obstacle(str(error), why))
            return
        run.outcome.played = label
        due = run.history.wording("en").moment(resolved.after.deadline)
        run.outcome.done.append(
            f"Round {label} is played. Round {resolved.after.open_round} is due on {due}."
        )
        if run.dry_run:
            run.outcome.done.append("Every team gets the gazette and its next form.")
            return
        warnings = list(resolved.warnings)
        if is_late(resolved.after.deadline, writer.now):
            warnings.append(
                f"Round {resolved.after.open_round} is due at once, by the deadline on your sheet. "
                "Give the players time with `pitbook announce`."
            )
        for number, warning in enumerate(warnings):
            run.tell(run.desk_of(writer), f"played {label} {number}", f"Round {label}: {warning}")


def _hold(run: Pass, desk: Desk, state: CampaignState, obstacle: Obstacle) -> None:
    """Every later pass tries again."""
    run.outcome.held = f"Round {state.open_round} is due, and was not played. {obstacle.why}"
    key = f"held {state.open_round} {state.deadline} {obstacle.cause}"
    tell_once(desk, Note(key=key, text=run.outcome.held, is_about_hold=True))


def _obstacle(
    run: Pass, state: CampaignState, desk: Desk, mailbox_fault: str | None
) -> Obstacle | None:
    command = f"pitbook resolve {state.open_round}"
    later = "or move the deadline with `pitbook announce`."
    source = state.beacon_source
    if mailbox_fault:
        return Obstacle("unread", f"The mailbox could not be read. {mailbox_fault}")
    if doubts := desk.doubts():
        named = [f"{mail.short_id} from {mail.sender_in_words}" for mail in doubts]
        return Obstacle(
            "doubt",
            f"This mail may be a move, and was not taken: {', '.join(named[:_MOST_NAMED])}. "
            f"Take or dismiss it with `pitbook inbox`, or play on with `{command} --yes`.",
        )
    try:
        # Strangers who join and never write again must not make the others a minority.
        require_most_sheets(desk, with_newcomers=False)
    except SheetsMissingError as missing:
        why = f"{missing} Wait for them, play it with `{command} --yes`, {later}"
        return Obstacle("missing", why)
    if not desk.is_anyone_racing():
        why = f"No sheet has come. Wait for them, play it with `{command}`, {later}"
        return Obstacle("missing", why)
    if source and not drand.is_named(source):
        return Obstacle(
            "beacon", f'Its beacon must be typed ({source}): `{command} --beacon "..."`.'
        )
    if not run.settings.schedule.resolve:
        return Obstacle("by hand", f"Play it with `{command}`; the next pass mails the gazette.")
    return None


def tell_of_concerns(run: Pass) -> None:
    """What the last round has left for the game master to decide."""
    with run.step() as desk:
        commit = run.history.last.commit
        began = desk.journal.state.post.began
        for concern in desk.concerns() if began and commit.number >= began.commits else ():
            run.tell(desk, f"{commit.seal[:16]} {concern}", concern)
