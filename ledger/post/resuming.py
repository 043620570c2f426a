"""`post --resume`: making a paused copy the host, after saying what would come of that."""

from collections.abc import Iterator
from contextlib import nullcontext

from msgspec.structs import replace

from events.errors import PitbookError
from ledger.core.history import History
from ledger.core.mail_game import MailGame
from ledger.core.seeding import promised_master_seed
from ledger.core.writer import Clock, Writer
from ledger.mail.addresses import first_address
from ledger.post.current_pass import Pass
from ledger.post.handover import steps_in_words, takeover_steps
from ledger.post.hosts import ThisCopy
from ledger.post.last_pass import read_last_pass, write_last_pass
from ledger.post.passes import data_of, lines_of, no_other_pass, work
from ledger.post.setup import read_settings
from ledger.store.folder import Folder, writing
from ledger.store.private import Private
from ledger.store.standing import standing_of, take_into_use
from ledger.turbo2000.desk.address_book import list_players
from ledger.turbo2000.desk.desk import Desk, writing_desk
from projections.core.fold import CampaignState
from projections.core.report import Report
from projections.render import layout
from projections.render.commands import advice

_MOST_COMMITS_NAMED = 12


def resume(
    history: History[CampaignState], folder: Folder, clock: Clock, *, dry_run: bool
) -> Report:
    """It makes no pass. With `dry_run`, it only says what the next one would do."""
    folder.require_private()
    if not (isinstance(history.refresh().game, MailGame) and folder.post_settings.exists()):
        return _resume_without_post(folder, dry_run=dry_run)
    with nullcontext() if dry_run else no_other_pass(folder):
        trial = Pass(history, folder, read_settings(folder), clock, dry_run=True, lang="en")
        report = _preview(trial)
        if not report.data["paused"] or dry_run:
            return report
        with folder.locked():
            writer = Writer(history.refresh(), folder, clock())
            desk = writing_desk(writer)
            ThisCopy(history, folder, desk.journal).claim(trial.settings, writer.now)
            take_into_use(writer.private)
        write_last_pass(folder, replace(read_last_pass(folder), faults=(), held=None))
    is_behind = bool(desk.journal.state.post.lacking_seal)
    if is_behind:
        ending = "This copy stays paused until log/ has the newer files. Then resume it again."
    else:
        ending = "This copy is the host now. Its next pass goes on with the campaign."
    data = report.data | {"dry_run": False, "resumed": not is_behind}
    return Report(f"{report.text}\n{ending}\n", data)


def _resume_without_post(folder: Folder, *, dry_run: bool) -> Report:
    """No pass runs here, so all there is to undo is a handover or a restore."""
    private = Private(folder.private)
    standing = standing_of(private)
    data = {"paused": standing and standing.kind, "resumed": bool(standing) and not dry_run}
    if not standing:
        return Report("This copy is not paused.\n", data)
    if dry_run:
        return Report(f"This copy was {standing.kind}. Make sure that no other is in use.\n", data)
    with writing(folder), folder.locked():
        take_into_use(private)
    return Report("This copy is the one in use now.\n", data)


def _preview(trial: Pass) -> Report:
    with trial.writer() as writer:
        desk = trial.desk_of(writer)
        this_copy = ThisCopy(trial.history, trial.folder, desk.journal)
        why = this_copy.why_paused(trial.settings, trial.say)
        if not why:
            data = data_of(trial.outcome, dry_run=True) | {"resumed": False, "missed": []}
            return Report("This copy is not paused.\n", data)
        missed = list(_missed(desk, writer))
        this_copy.claim(trial.settings, writer.now, dry_run=True)
        is_behind = bool(desk.journal.state.post.lacking_seal)
    outcome = trial.outcome
    outcome.paused = why
    if is_behind:
        missed.append(trial.say("post.paused.behind"))
        outcome.done.append("Nothing, until log/ has the newer files.")
    else:
        _try_pass(trial)
    to = trial.settings.master_address
    facts = (
        f"This copy is paused. {why} Make sure that no other copy is still running. "
        f"Letters to the game master go to {to}."
    )
    steps = takeover_steps(trial.history, trial.folder, trial.say)
    text = layout.page(
        layout.wrap(facts),
        layout.section(
            "Still to do for the takeover", steps_in_words([s for s in steps if s.name != "resume"])
        ),
        layout.section("What this copy has missed", advice(missed)),
        layout.section(
            "As the host, its next pass would report",
            advice([*lines_of(outcome, trial.say), *outcome.faults] or ["Nothing to do."]),
        ),
    )
    return Report(text, data_of(outcome, dry_run=True) | {"resumed": False, "missed": missed})


def _try_pass(trial: Pass) -> None:
    outcome = trial.outcome
    try:
        work(trial, read_last_pass(trial.folder))
    except PitbookError as error:
        outcome.faults.append(str(error))
    if outcome.played:
        outcome.done.append(
            f"If round {outcome.played} has been played in another copy, do not resume yet: first "
            "copy the newer files into log/."
        )


def _missed(desk: Desk, writer: Writer[CampaignState]) -> Iterator[str]:
    """What the log says has happened in another copy, and so is not in this private/."""
    commits = writer.history.log.commits
    numbers = desk.journal.state.post.missed_commits
    summaries = [desk.journal.kind.summary_of(commits[number]) for number in numbers]
    sentences = {
        "gazette": "Round {} was played in another copy.",
        "correction": "Round {} was corrected in another copy.",
        "notice": "Something was announced for round {} in another copy.",
    }
    for summary in summaries[-_MOST_COMMITS_NAMED:]:
        yield sentences[summary.kind].format(summary.rounds[0])
    if summaries:
        yield "None of that is mailed from here. `pitbook outbox drafts` drafts the last gazette."
        yield (
            "A player's new password from that time is unknown here. So is his new address: "
            "if the mailbox shows one, you are asked."
        )
    standing = standing_of(writer.private)
    if not standing or standing.kind != "taken over":
        yield (
            "What you did by hand in another copy is not known here, and must be done again: "
            "sheets that you handed in, took back or interpreted, and addresses that you changed."
        )
    handed_over = {handover.team for summary in summaries for handover in summary.handovers}
    for player in list_players(desk).data:
        team = player["team"]
        if first_address(player["address"]):
            continue
        mend = f"Give it with `pitbook players {team} --address ADDRESS`."
        if team in handed_over:
            yield f"The handover of {team} was missed: its new player's address is unknown. {mend}"
        else:
            yield f"{team} has no mail address here. {mend}"
    try:
        promised_master_seed(writer, writer.history.state().open_round)
    except PitbookError:
        yield 'The seed for the dice was replaced. Go on with `pitbook reseed --reason "lost"`.'
