"""Handing a campaign to the next game master, and what he has to do when he has restored it."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from events.common import Reseeded
from events.errors import PitbookError
from ledger.core.history import History
from ledger.core.mail_game import MailGame
from ledger.core.writer import Clock
from ledger.post.by_hand import take_unread_mail
from ledger.post.current_pass import Pass
from ledger.post.passes import no_other_pass
from ledger.post.setup import as_file, read_settings
from ledger.store.backup import packed_campaign, write_backup
from ledger.store.folder import POST_SETTINGS, Folder, writing
from ledger.store.private import Private
from ledger.store.standing import Standing, set_standing, standing_of, takeover_of
from projections.core.fold import CampaignState
from projections.core.report import Report, with_warnings
from projections.core.wording import Wording
from projections.hosting.wording import host_wording
from projections.render import layout
from projections.render.commands import advice, shell_word


class TakeoverStep(NamedTuple):
    name: str
    purpose: str
    command: str


def hand_over(
    history: History[CampaignState], folder: Folder, clock: Clock, target: Path
) -> Report:
    """Retires this copy before it writes the backup, so that a kill never leaves two in use."""
    private = Private(folder.private)
    warnings = []
    # The next game master may have another mailbox, so what lies in this one must go along.
    if _has_post(history.refresh(), folder):
        warnings = take_unread_mail(Pass(history, folder, read_settings(folder), clock))
    with no_other_pass(folder), writing(folder), folder.locked():
        packed = packed_campaign(folder, target, "taken over", _settings_for_successor(folder))
        before = standing_of(private)
        set_standing(private, Standing("retired", len(history.refresh().log.commits)))
        try:
            write_backup(target, packed)
        except PitbookError:
            set_standing(private, before)
            raise
    paragraphs = [
        f"Saved {target}. Give it to the next game master alone: it holds the dice to come, and "
        "the players' addresses and sheets. He unpacks it with `pitbook restore`, which tells him "
        "what to do next.",
        "This copy is retired: it can be read, and refuses to write or post. If the handover falls "
        "through, `pitbook post --resume` takes it back into use.",
    ]
    if folder.post_settings.exists():
        paragraphs.append(
            "Stop the scheduled `pitbook post` on this computer. The mailbox's password is not in "
            "the file. Tell it to him if he keeps the mailbox. If not, forward him the sheets "
            "that still come to it, as attachments."
        )
    text = layout.page(*(advice([paragraph], "", "") for paragraph in paragraphs))
    return with_warnings(Report(text, {"file": str(target), "retired": True}), *warnings)


def _has_post(history: History[CampaignState], folder: Folder) -> bool:
    return isinstance(history.game, MailGame) and folder.post_settings.exists()


def _settings_for_successor(folder: Folder) -> dict[str, bytes]:
    """The settings, less this game master's own address and his command for uploading."""
    if not folder.post_settings.exists():
        return {}
    settings = read_settings(folder).model_dump(exclude_unset=True)
    settings.pop("report_to", None)
    settings.get("site", {}).pop("upload", None)
    return {POST_SETTINGS: as_file(settings).data}


def takeover_steps(
    history: History[CampaignState], folder: Folder, say: Wording
) -> list[TakeoverStep]:
    """What a new game master has still to do, if he has taken this copy over."""
    standing = takeover_of(Private(folder.private))
    if not standing:
        return []
    # What he has left undone is his choice, once he has played a round.
    if standing.is_resumed and history.last.commit.number >= standing.commits:
        return []
    has_post = _has_post(history, folder)
    has_settings = standing.is_set_up or standing.is_resumed
    reason = f'--reason "{say("post.takeover.reason")}"'
    commands = {}
    if has_post and not has_settings:
        commands["setup"] = "pitbook post --setup"
    notices = (
        ref for ref in history.refs if not ref.round and ref.commit.number >= standing.commits
    )
    if not any(history.play(ref).all(Reseeded) for ref in notices):
        commands["seed"] = f"pitbook reseed {reason}"
    if has_post and has_settings:
        address = read_settings(folder).address
        if history.open_state().contact.lower() != address:
            commands["contact"] = f"pitbook announce --contact {shell_word(address)} {reason}"
    if has_post and not standing.is_resumed:
        commands["resume"] = "pitbook post --resume"
    return [
        TakeoverStep(name, say(f"post.takeover.{name}"), command)
        for name, command in commands.items()
    ]


def steps_in_words(steps: Sequence[TakeoverStep]) -> list[str]:
    return [
        line
        for number, step in enumerate(steps, 1)
        for line in (*layout.wrap(step.purpose, f"  {number}. "), f"       {step.command}")
    ]


def takeover_report(history: History[CampaignState], folder: Folder) -> Report:
    say = host_wording(history.state().lang)
    steps = takeover_steps(history, folder, say)
    lines = layout.section(say("post.takeover.title"), steps_in_words(steps))
    return Report(layout.page(lines) if lines else "", [step._asdict() for step in steps])
