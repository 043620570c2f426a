"""Makes a paused copy of a campaign the host, and says what its next pass will do."""

from contextlib import nullcontext
from typing import Any

from msgspec.structs import replace

from events.errors import PitbookError
from ledger.core.progress import Progress
from ledger.core.seeding import promised_master_seed
from ledger.core.writer import Writer
from ledger.mail.addresses import first_address
from ledger.post.current_pass import HostedCampaign, Pass
from ledger.post.handover import has_post, steps_in_words, takeover_steps
from ledger.post.hosts import LOG_IS_BEHIND, Pause, ThisCopy
from ledger.post.last_pass import read_last_pass, write_last_pass
from ledger.post.pass_lock import no_other_pass
from ledger.post.pass_report import outcome_as_data, outcome_in_words
from ledger.post.passes import run_steps
from ledger.post.setup import Settings, read_settings
from ledger.store.folder import Folder, writing
from ledger.store.private import Private
from ledger.store.standing import standing_of, take_into_use
from ledger.turbo2000.desk.address_book import list_players
from ledger.turbo2000.desk.desk import Desk, writing_desk
from projections.core.fold import CampaignState
from projections.core.report import Report
from projections.core.wording import Wording
from projections.hosting.messages import Message, message, message_of_error
from projections.hosting.wording import host_wording
from projections.render import layout
from projections.render.commands import advice

_MOST_COMMITS_NAMED = 12


def resume(campaign: HostedCampaign, lang: str, progress: Progress, *, dry_run: bool) -> Report:
    """Makes this copy of the campaign the host, which is the one copy in which `post` may run.

    The report says what the next pass will do, which is found out in a dry run. With `dry_run`,
    there is only that report, and `post` stays paused. A copy that is not paused is left as it is.
    """
    folder = campaign.folder
    folder.require_private()
    if not has_post(campaign.history.refresh(), folder):
        return _resume_without_post(folder, host_wording(lang), dry_run=dry_run)
    with nullcontext() if dry_run else no_other_pass(folder):
        trial = Pass(campaign, read_settings(folder), progress, dry_run=True, lang=lang)
        preview = _preview(trial)
        is_paused = bool(trial.outcome.why_paused)
        if dry_run or not is_paused:
            return preview
        is_resumed = _become_host(campaign, trial.settings)
    ending = trial.say("post.resume.is_host" if is_resumed else "post.resume.stays_paused")
    data = preview.data | {"dry_run": False, "resumed": is_resumed, "summary": ending}
    return Report(f"{preview.text}\n{ending}\n", data)


def _become_host(campaign: HostedCampaign, settings: Settings) -> bool:
    """Makes this copy of the campaign the host, and returns whether `post` may now run in it.

    `post` may not run yet if the log here lacks a commit that is known to have been made. The game
    master must first copy that commit in, or resume a second time to go on without it.
    """
    history, folder, clock = campaign
    with folder.locked():
        writer = Writer(history.refresh(), folder, clock())
        journal = writing_desk(writer).journal
        # The claim also notes in the journal the seal of any commit that the log lacks.
        ThisCopy(history, folder, journal).claim(settings, writer.now)
        is_log_complete = not journal.state.post.lacking_seal
        # A copy that is marked as restored or handed over would still be paused.
        take_into_use(writer.private)
    _forget_troubles_of_last_pass(folder)
    return is_log_complete


def _forget_troubles_of_last_pass(folder: Folder) -> None:
    """Stops `status` from showing the faults and the held round that the last pass has reported."""
    last_pass = read_last_pass(folder)
    write_last_pass(
        folder, replace(last_pass, fault_messages=(), held_message=None, held_round=None)
    )


def _resume_without_post(folder: Folder, say: Wording, *, dry_run: bool) -> Report:
    """Resumes a campaign that does not use `post`, and so has no host.

    All there is to do is to take off the copy's mark as restored or handed over.
    """
    private = Private(folder.private)
    standing = standing_of(private)
    if standing is None:
        summary = say("post.resume.not_paused")
        data = {"paused": None, "paused_reason": None, "resumed": False, "summary": summary}
        return Report(f"{summary}\n", data)
    if dry_run:
        summary = say(f"post.resume.was.{standing.kind}")
    else:
        with writing(folder), folder.locked():
            take_into_use(private)
        summary = say("post.resume.in_use")
    reason = Pause(standing.kind).cause().reason
    data = {
        "paused": standing.kind,
        "paused_reason": reason,
        "resumed": not dry_run,
        "summary": summary,
    }
    return Report(f"{summary}\n", data)


def _preview(trial: Pass) -> Report:
    """Reports what resuming would do, by trying it and one pass in the dry run `trial`.

    If this copy of the campaign is paused, it also sets `trial.outcome.why_paused`.
    """
    say = trial.say
    with trial.writer() as writer:
        desk = trial.desk_of(writer)
        this_copy = trial.this_copy(desk)
        pause = this_copy.why_paused(trial.settings)
        if pause is None:
            summary = say("post.resume.not_paused")
            return Report(f"{summary}\n", _preview_as_data(trial, summary, missed=[]))
        missed = _what_was_missed(desk, writer)
        this_copy.claim(trial.settings, writer.now, dry_run=True)
    trial.outcome.why_paused = pause.cause()
    is_log_behind = bool(desk.journal.state.post.lacking_seal)
    if is_log_behind:
        missed.append(LOG_IS_BEHIND.cause())
        trial.note_done("post.resume.nothing_yet")
    else:
        _try_pass(trial)
    why = pause.cause().fact(say)
    summary = say("post.resume.paused", why=why, to=trial.settings.master_address)
    text = _preview_in_words(trial, summary, missed)
    return Report(text, _preview_as_data(trial, summary, missed))


def _preview_as_data(trial: Pass, summary: str, missed: list[Message]) -> dict[str, Any]:
    return outcome_as_data(trial.outcome, trial.say, dry_run=True) | {
        "resumed": False,
        "summary": summary,
        "missed": [warning.fact(trial.say) for warning in missed],
        "missed_reasons": [warning.reason for warning in missed],
    }


def _preview_in_words(trial: Pass, summary: str, missed: list[Message]) -> str:
    """Returns the text that the game master reads before he resumes a paused copy.

    It says why the copy is paused, which steps of a takeover are left, what the copy has missed,
    and what the dry run `trial` has done.
    """
    say = trial.say
    outcome = trial.outcome
    steps = takeover_steps(trial.history, trial.folder, say)
    other_steps = [step for step in steps if step.name != "resume"]
    next_pass = outcome_in_words(outcome, say)
    next_pass += [fault.with_command(say) for fault in outcome.faults]
    missed_lines = [warning.with_command(say) for warning in missed]
    if not next_pass:
        next_pass = [say("post.nothing")]
    return layout.page(
        layout.wrap(summary),
        layout.section(say("post.resume.title.steps"), steps_in_words(other_steps)),
        layout.section(say("post.resume.title.missed"), advice(missed_lines)),
        layout.section(say("post.resume.title.next_pass"), advice(next_pass)),
    )


def _try_pass(trial: Pass) -> None:
    """Runs the steps of a dry pass. A failure becomes one of its faults, and is not raised."""
    try:
        run_steps(trial, read_last_pass(trial.folder))
    except PitbookError as error:
        trial.outcome.faults.append(message_of_error(error))
    if trial.outcome.played_round:
        trial.note_done("post.resume.maybe_played", round=trial.outcome.played_round)


def _what_was_missed(desk: Desk, writer: Writer[CampaignState]) -> list[Message]:
    """Returns warnings about what this copy of the campaign has missed while it was paused.

    They name the commits that another copy has made, the teams whose address is not known here, and
    a seed that is missing.
    """
    commits = writer.history.log.commits
    missed_numbers = desk.journal.state.post.missed_commits
    summaries = [desk.journal.kind.summary_of(commits[number]) for number in missed_numbers]
    warnings = [
        _missed(summary.kind, round=summary.rounds[0])
        for summary in summaries[-_MOST_COMMITS_NAMED:]
    ]
    if summaries:
        warnings += [_missed("not_mailed"), _missed("passwords")]
    standing = standing_of(writer.private)
    if standing is None or standing.kind != "taken over":
        warnings.append(_missed("by_hand"))
    teams_handed_over: set[str] = set()
    for summary in summaries:
        teams_handed_over.update(handover.team for handover in summary.handovers)
    for player in list_players(desk).data:
        team = player["team"]
        if not first_address(player["address"]):
            key = "handover" if team in teams_handed_over else "address"
            warnings.append(_missed(key, team=team))
    if not _has_promised_seed(writer):
        warnings.append(_missed("seed"))
    return warnings


def _missed(reason: str, **fields: object) -> Message:
    return message(f"post.missed.{reason}", **fields).because_of(reason)


def _has_promised_seed(writer: Writer[CampaignState]) -> bool:
    """Tells whether private/ has the seed that the log has promised for the open round."""
    try:
        promised_master_seed(writer, writer.history.state().open_round)
    except PitbookError:
        return False
    return True
