"""Lists the campaigns that this computer knows of, and opens one."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, NamedTuple

from flask import render_template, url_for

from cli.ui import current
from cli.ui.actions import action
from cli.ui.outcomes import Done, Outcome
from cli.ui.screens.start import demo, places
from cli.ui.screens.start.blueprint import screen
from cli.ui.screens.start.known import known_folders, newer_copy_of, other_copies_of
from cli.ui.sent_form import SentForm
from cli.ui.standing import Standing, standing_of
from ledger import Campaign, PitbookError


class Note(NamedTuple):
    # Its badge and its sentence are below `start.note` in the wording.
    name: str
    tone: Literal["fine", "caution", "fault", ""]


class ListedCampaign(NamedTuple):
    folder: Path
    name: str
    condition: Literal["sound", "damaged", "gone"]
    game: str = ""
    # It is empty unless the game is played by mail.
    open_round: str = ""
    notes: tuple[Note, ...] = ()


def _listed(folder: Path) -> ListedCampaign:
    if not places.holds_campaign(folder):
        return ListedCampaign(folder, folder.name, "gone")
    try:
        campaign = Campaign(folder)
        open_round = campaign.open_round if campaign.kind == "mail" else ""
        notes = tuple(_notes(campaign, folder))
        return ListedCampaign(folder, campaign.name, "sound", campaign.game, open_round, notes)
    except (PitbookError, OSError):
        return ListedCampaign(folder, folder.name, "damaged")


def _notes(campaign: Campaign, folder: Path) -> Iterator[Note]:
    """Yields what he should know of a campaign before he opens it."""
    try:
        found = standing_of(campaign, folder)
    except PitbookError:
        # The log is sound, so the audit would find nothing. Its screens say what is wrong.
        yield Note("unreadable", "fault")
        return
    if found.is_handed_over:
        yield Note("handed_over", "")
        return
    if found.paused_reason == "behind" or newer_copy_of(folder):
        yield Note("older", "caution")
    if found.must_be_resumed:
        yield Note("paused", "caution")
    elif found.post:
        yield from _notes_on_mail(found, found.post)
    elif found.paused_reason == "restored" and other_copies_of(folder):
        yield Note("restored", "")


def _notes_on_mail(found: Standing, post: dict[str, Any]) -> Iterator[Note]:
    if found.mailbox_faults:
        yield Note("mail_fails", "fault")
    elif found.has_passes:
        yield Note("checked", "fine")
    elif post["stopped"]:
        yield Note("not_checked", "caution")
    else:
        # A scheduler may be checking it, or he has just done so by hand.
        yield Note("checked_lately", "")
    if found.faults_about("letter", "site", "other"):
        yield Note("trouble", "caution")
    if post["held"]:
        yield Note("held", "caution")


@screen.get("")
def show() -> str:
    campaigns = [_listed(folder) for folder in known_folders()]
    return render_template("start/show.html", campaigns=campaigns, demo=demo.offer())


@screen.post("/open")
@action()
def open_campaign(form: SentForm) -> Outcome:
    folder = places.typed_folder(form.text("folder"))
    if folder is None or not places.holds_campaign(folder):
        raise current.wording().refusal("start.list.not_there")
    if current.switch_to(folder).lang is None:
        return Done("", to=url_for("disputes.show"), warnings=(current.say("start.list.audit_it"),))
    return Done("", to=url_for("frame.front_door"))


@screen.post("/forget")
@action()
def forget(form: SentForm) -> Outcome:
    folder = form.text("folder")
    with current.page().home.changing_preferences() as preferences:
        preferences.recent = [recent for recent in preferences.recent if recent != folder]
    current.page().passes.switch(Path(folder), on=False)
    return Done(current.say("start.list.forgotten", name=Path(folder).name))
