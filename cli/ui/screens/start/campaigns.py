"""Lists the campaigns that this computer knows of, and opens one."""

from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from flask import render_template, url_for

from cli.ui import current
from cli.ui.actions import action
from cli.ui.outcomes import Done, Outcome
from cli.ui.screens.start import demo, places
from cli.ui.screens.start.blueprint import screen
from cli.ui.sent_form import SentForm
from ledger import Campaign, PitbookError


class ListedCampaign(NamedTuple):
    folder: Path
    name: str
    condition: Literal["sound", "damaged", "gone"]
    kind: str = ""
    open_round: str = ""


def _listed(folder: Path) -> ListedCampaign:
    if not places.holds_campaign(folder):
        return ListedCampaign(folder, folder.name, "gone")
    try:
        campaign = Campaign(folder)
        return ListedCampaign(folder, campaign.name, "sound", campaign.kind, campaign.open_round)
    except (PitbookError, OSError):
        return ListedCampaign(folder, folder.name, "damaged")


def _known_folders() -> list[Path]:
    """Returns the folders of the recent campaigns, and then of all others in the usual place."""
    home = current.page().home
    folders = [Path(recent) for recent in home.preferences().recent]
    # The usual place is made only with the first campaign.
    with suppress(OSError):
        for folder in places.subfolders(home.campaigns):
            if folder.resolve() not in folders and places.holds_campaign(folder):
                folders.append(folder.resolve())
    unfinished_demos = demo.unfinished_folders()
    return [folder for folder in folders if folder not in unfinished_demos]


@screen.get("")
def show() -> str:
    campaigns = [_listed(folder) for folder in _known_folders()]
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
    return Done(current.say("start.list.forgotten", name=Path(folder).name))
