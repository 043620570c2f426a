"""Plays the open round once its deadline has passed, or holds it and tells the game master why."""

from datetime import datetime, timedelta
from typing import NamedTuple

from events.errors import PitbookError, SheetsMissingError
from events.languages import LANGUAGES
from ledger.core import drand
from ledger.core.deadlines import is_late, next_deadline
from ledger.core.mail_game import Upcoming
from ledger.core.writer import Writer
from ledger.files.faults import RefusalError
from ledger.journal.inbox import KeptMail
from ledger.post.current_pass import Pass, note_of, tell_once
from ledger.post.setup import Settings
from ledger.turbo2000.desk.attendance import (
    awaited_teams,
    extensions_in_words,
    is_anyone_racing,
    require_most_sheets,
)
from ledger.turbo2000.desk.desk import Desk
from ledger.turbo2000.desk.doubts import open_doubts, teams_in_doubt
from ledger.turbo2000.rules.bank import beyond_limit
from projections.core.fold import CampaignState
from projections.core.wording import Wording
from projections.hosting.messages import (
    Message,
    message,
    message_of_error,
    message_worded_by,
    untranslated,
)

# The time that drand's beacon needs to come out, and to reach its relay.
_WAIT_FOR_DRAND = timedelta(seconds=10)
_MOST_MAILS_NAMED = 10
_MOST_TEAMS_NAMED = 5
# The advice to the game master suggests a deadline that is this many days later.
_MORE_DAYS = 7


class _Obstacle(NamedTuple):
    """What holds a round, and its explanation. The game master is told once for each `key`."""

    key: str
    explanation: Message


def upcoming(desk: Desk, settings: Settings) -> Upcoming:
    """Returns the next round's deadline, beacon and contact address, as `post` would set them.

    The game master's sheet can overrule them. A drand beacon is used again in the next round. Any
    other beacon is not, since it names one day's value, such as one draw of a lottery.
    """
    state = desk.state
    schedule = settings.schedule
    began = desk.journal.state.post.began
    # The first releases kept the address private, so it stays so in a campaign that they hosted.
    may_publish_address = began is None or began.names_address
    return Upcoming(
        deadline=next_deadline(state.deadline, schedule.round_days, schedule.zone, desk.now),
        beacon_source=state.beacon_source if drand.is_named(state.beacon_source) else "",
        contact=settings.address if may_publish_address else "",
    )


def play_if_due(run: Pass, reading_began: datetime, mailbox_fault: Message | None) -> None:
    """Plays the open round once its deadline has passed, unless something holds it up.

    The deadline must lie before `reading_began`, when this pass began to read the mailbox.
    Otherwise a sheet that came in time could still lie unread. `mailbox_fault` is why the mailbox
    could not be read, or None if it was.
    """
    with run.writer() as writer:
        desk = run.desk_of(writer)
        if not desk.state.deadline and run.settings.schedule.resolve:
            _tell_of_missing_deadline(run, desk)
        if not _is_due(desk, reading_began):
            return
        if awaited_teams(desk, reading_began):
            # The game master has granted the extensions himself, so he gets no letter about them.
            run.outcome.held_round = desk.state.open_round
            extensions = message_worded_by(
                lambda say: " ".join(extensions_in_words(desk, reading_began, say))
            )
            run.outcome.why_held = extensions.because_of("extension")
        elif obstacle := _find_obstacle(run, desk, mailbox_fault):
            _hold(run, desk, obstacle)
        else:
            _play(run, writer, desk)


def _is_due(desk: Desk, moment: datetime) -> bool:
    """Tells whether the deadline had passed at that moment, and any drand beacon had come out."""
    if drand.is_named(desk.state.beacon_source):
        moment -= _WAIT_FOR_DRAND
    return is_late(desk.state.deadline, moment)


def _tell_of_missing_deadline(run: Pass, desk: Desk) -> None:
    """Tells the game master, once in a round, that the open round has no deadline."""
    label = desk.state.open_round
    later = _deadline_to_suggest(run, "", desk.now)
    news = message("post.round.no_deadline", round=label, later=later)
    run.tell_master(desk, f"no deadline {label}", news)


def _deadline_to_suggest(run: Pass, deadline: str, now: datetime) -> str:
    """Returns a later deadline to suggest to the game master.

    It is counted from `deadline`, or from today if `deadline` is empty.
    """
    return next_deadline(deadline, _MORE_DAYS, run.settings.schedule.zone, now)


def _find_obstacle(run: Pass, desk: Desk, mailbox_fault: Message | None) -> _Obstacle | None:
    """Returns the first reason not to play a round that is due, or None if there is none."""
    state = desk.state

    def obstacle(key: str, reason: str, **fields: object) -> _Obstacle:
        later = _deadline_to_suggest(run, state.deadline, desk.now)
        explanation = message(f"post.hold.{key}", round=state.open_round, later=later, **fields)
        return _Obstacle(key, explanation.because_of(reason))

    if mailbox_fault:
        return obstacle("unread", "mailbox", cause=mailbox_fault)
    if doubtful_mails := open_doubts(desk):
        names = [_name_of(mail, desk) for mail in doubtful_mails[:_MOST_MAILS_NAMED]]
        return obstacle("doubt", "doubt", mails=names, id=doubtful_mails[0].short_id)
    if lack := lack_of_sheets(desk):
        return obstacle("missing", "sheets_missing", cause=lack)
    if state.beacon_source and not drand.is_named(state.beacon_source):
        return obstacle("beacon", "beacon", source=state.beacon_source)
    if not run.settings.schedule.resolve:
        explanation = message("post.hold.by_hand", round=state.open_round)
        return _Obstacle("by hand", explanation.because_of("by_hand"))
    return None


def _name_of(mail: KeptMail, desk: Desk) -> Message:
    """Returns the words that name a doubtful mail: its sender, and whose move it may be."""
    teams = teams_in_doubt(desk, mail)[:_MOST_TEAMS_NAMED]
    return message("post.mail.named", sender=message_worded_by(mail.sender_in_words), teams=teams)


def lack_of_sheets(desk: Desk) -> Message | None:
    """Returns why too few sheets are in to play the round unattended, or None if enough are."""
    try:
        # Newcomers are not counted. Otherwise strangers who join and never write again could hold
        # every round.
        require_most_sheets(desk, desk.say, with_newcomers=False)
    except SheetsMissingError as error:
        return message_of_error(error)
    return None if is_anyone_racing(desk) else message("post.hold.no_sheet")


def _hold(run: Pass, desk: Desk, obstacle: _Obstacle) -> None:
    """Reports that the round is held, and tells the game master. Every later pass tries again."""
    state = desk.state
    news = message("post.round.held", round=state.open_round, why=obstacle.explanation)
    run.outcome.held_round = state.open_round
    run.outcome.why_held = news.because_of(obstacle.explanation.reason)
    key = f"held {state.open_round} {state.deadline} {obstacle.key}"
    tell_once(desk, note_of(key, news, desk.say, is_about_hold=True))


def _play(run: Pass, writer: Writer[CampaignState], desk: Desk) -> None:
    """Plays the open round, with the game master's sheet if one waits, and reports the result.

    If Pitbook refuses to play the round, for example over a mistake in that sheet, the round is
    held.
    """
    from ledger.turbo2000.desk.resolving import RoundRequest, resolve_round, try_round
    from ledger.turbo2000.desk.waiting_master import waiting_sheet

    label = desk.state.open_round
    try:
        request = RoundRequest(
            label,
            master=waiting_sheet(run.folder, label),
            relay=run.settings.beacon.relay,
            upcoming=upcoming(desk, run.settings),
        )
        if run.dry_run:
            resolved = try_round(writer, request, lang=run.say.lang)
        else:
            resolved = resolve_round(writer, request, require_sheets=False, lang=desk.say.lang)
    except PitbookError as error:
        # The error's message serves as the key, so the game master hears of each new mistake.
        obstacle = _Obstacle(str(error), _explain_refusal(error, label, desk.say))
        _hold(run, run.desk_of(writer), obstacle)
        return
    after = resolved.after
    run.outcome.played_round = label
    run.note_done("post.round.played", round=label, next=after.open_round, deadline=after.deadline)
    if run.dry_run:
        run.note_done("post.round.would_mail")
        return
    warnings = [untranslated(warning) for warning in resolved.warnings]
    if is_late(after.deadline, writer.now):
        later = _deadline_to_suggest(run, after.deadline, writer.now)
        warnings.append(message("post.round.due_at_once", round=after.open_round, later=later))
    for number, warning in enumerate(warnings):
        news = message("post.round.warning", round=label, text=warning)
        run.tell_master(run.desk_of(writer), f"played {label} {number}", news)


def _explain_refusal(error: PitbookError, label: str, say: Wording) -> Message:
    """Returns why a round was refused, with what the game master can do about it."""
    if error.remedy == "seed":
        return message("post.hold.seed").because_of("seed")
    cause = message_of_error(error)
    if isinstance(error, RefusalError):
        # Only the game's own wording has all of the reasons for which a file is refused.
        cause = Message({lang: error.message(type(say)(lang)) for lang in LANGUAGES})
    if error.remedy == "beacon":
        return message("post.hold.signature", cause=cause, round=label).because_of("beacon")
    if error.faults:
        return message("post.hold.master_sheet", cause=cause).because_of("master_sheet")
    return cause


def tell_of_teams_beyond_limit(run: Pass) -> None:
    """Tells the game master of each team that the last round has left beyond its credit limit."""
    with run.step() as desk:
        commit = run.history.last.commit
        began = desk.journal.state.post.began
        # A round from before `post` was set up was played by hand, so he knows its results.
        if began is None or commit.number < began.commits:
            return
        for team in beyond_limit(desk.state):
            facts: dict[str, str] = {
                lang: run.history.wording(lang)(
                    "master.beyond_limit", team=team.name, cash=team.cash
                )
                for lang in LANGUAGES
            }
            news = Message(facts)
            run.tell_master(desk, f"{commit.seal[:16]} {news.fact(desk.say)}", news)
