"""The reminder before a deadline, and the round after it."""

from datetime import datetime, timedelta

from events.errors import PitbookError, SheetsMissingError
from ledger.core import drand
from ledger.core.deadlines import due_at, is_late, next_deadline
from ledger.core.mail_game import Desk, Upcoming
from ledger.core.resolving import require_most_sheets, resolve_round
from ledger.files.given import GivenFile, read_file
from ledger.post.office import Office
from ledger.post.setup import Settings
from ledger.store.folder import Folder
from projections.core.fold import CampaignState

# For the beacon to come out, and to reach its relay.
_GRACE = timedelta(seconds=10)


def waiting_sheet(folder: Folder, label: str) -> GivenFile | None:
    """The game master's. Notepad adds .txt to a name, and hides that it has."""
    path = folder.private / "master" / f"{label.replace('/', '-')}.toml"
    found = [own for own in (path, path.with_suffix(".toml.txt")) if own.exists()]
    return read_file(found[0]) if found else None


def upcoming(state: CampaignState, settings: Settings, now: datetime) -> Upcoming:
    """Only drand goes on from round to round: any other beacon names its day."""
    schedule, source = settings.schedule, state.beacon_source
    deadline = next_deadline(state.deadline, schedule.round_days, schedule.zone, now)
    return Upcoming(deadline, source if drand.is_named(source) else "")


def remind(office: Office) -> None:
    """Never in the first half of a round, when the gazette has only just come."""
    state, now = office.state(), office.clock()
    if not state.deadline or is_late(state.deadline, now):
        return
    due, lead = due_at(state.deadline), timedelta(office.settings.schedule.remind_days)
    if not office.is_first_round:
        lead = min(lead, (due - office.history.opened_at()) / 2)
    if now >= due - lead:
        for draft in office.desk().drafts("reminder"):
            office.write_letter(f"reminder {draft.round} {draft.about}", draft, draft.about)
        office.journal.save()


def is_due(office: Office) -> bool:
    state = office.state()
    if not state.deadline and office.settings.schedule.resolve:
        office.tell(
            f"no deadline {state.open_round}",
            f"Round {state.open_round} has no deadline, so it will not be played. Set one with "
            "`pitbook announce`.",
        )
    grace = _GRACE * drand.is_named(state.beacon_source)
    return is_late(state.deadline, office.clock() - grace)


def hold(office: Office, label: str, cause: str, why: str) -> None:
    """He is told once for each `cause`. Every later pass tries again."""
    office.entries.held = f"Round {label} is due, and was not played. {why}"
    office.journal.tell(f"held {label} {office.state().deadline} {cause}", office.entries.held)


def play(office: Office, label: str) -> None:
    """The mailbox has been read since the deadline."""
    with office.writer() as writer:
        state, desk = office.state(), office.desk()
        # The game master may have played the round, or moved its deadline, in the meantime.
        if state.open_round != label or not is_due(office):
            return
        if obstacle := _obstacle(office, state, desk):
            hold(office, label, *obstacle)
            return
        try:
            resolved = resolve_round(
                office.game,
                writer,
                label,
                master=waiting_sheet(office.folder, label),
                dry_run=office.dry_run,
                upcoming=upcoming(state, office.settings, writer.now),
                relay=office.settings.beacon.relay,
            )
        except PitbookError as error:
            by_hand = f" You can give it with `pitbook resolve {label} --beacon SIGNATURE`."
            hold(office, label, str(error), f"{error}{by_hand * (error.remedy == 'beacon')}")
            return
    after, office.played = resolved.after, label
    due = office.history.wording("en").moment(after.deadline)
    office.done.append(f"Round {label} is played. Round {after.open_round} is due on {due}.")
    for number, warning in enumerate(resolved.warnings if not office.dry_run else ()):
        office.tell(f"played {label} {number}", f"Round {label}: {warning}")


def _obstacle(office: Office, state: CampaignState, desk: Desk) -> tuple[str, str] | None:
    command, source = f"pitbook resolve {state.open_round}", state.beacon_source
    later = "or move the deadline with `pitbook announce`."
    is_typed = bool(source) and not drand.is_named(source)
    try:
        require_most_sheets(desk)
    except SheetsMissingError as missing:
        return "missing", f"{missing} Wait for them, play it with `{command} --yes`, {later}"
    if not desk.is_anyone_racing():
        return "missing", f"No sheet has come. Wait for them, play it with `{command}`, {later}"
    if is_typed:
        return "beacon", f'Its beacon must be typed ({source}): `{command} --beacon "..."`.'
    if not office.settings.schedule.resolve:
        return "by hand", f"Play it with `{command}`; the next pass mails the gazette."
    return None
