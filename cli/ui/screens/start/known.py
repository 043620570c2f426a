"""Finds the campaigns that this computer knows of, and the copies among them."""

from contextlib import suppress
from pathlib import Path

from cli.ui import current
from cli.ui.screens.start import demo, places
from ledger import Campaign, PitbookError


def known_folders() -> list[Path]:
    """Returns the folders of the recent campaigns, and then of all others that the page knows."""
    home = current.page().home
    preferences = home.preferences()
    names = dict.fromkeys([*preferences.recent, *preferences.with_passes])
    folders = [Path(name) for name in names]
    # The usual place is made only with the first campaign.
    with suppress(OSError):
        for folder in places.subfolders(home.campaigns):
            if folder.resolve() not in folders and places.holds_campaign(folder):
                folders.append(folder.resolve())
    unfinished_demos = demo.unfinished_folders()
    return [folder for folder in folders if folder not in unfinished_demos]


def other_copies_of(folder: Path) -> list[Path]:
    """Returns the other known folders that hold the same campaign."""
    campaign = Campaign(folder)
    copies = []
    for other_folder in known_folders():
        # A campaign that is gone or damaged cannot be compared.
        with suppress(PitbookError, OSError):
            if other_folder != folder and _are_copies(campaign, Campaign(other_folder)):
                copies.append(other_folder)
    return copies


def _are_copies(campaign: Campaign, other: Campaign) -> bool:
    if campaign.name != other.name:
        return False
    # An opening commits to its own dice, so two campaigns that only share a name differ in it.
    return list(campaign.events("start")) == list(other.events("start"))


def newer_copy_of(folder: Path) -> Path | None:
    """Returns the copy with the most rounds, if it has more than the campaign in this folder."""
    newest = max([folder, *other_copies_of(folder)], key=lambda copy: len(Campaign(copy).rounds))
    return None if newest == folder else newest
