"""The game master's sheet for the open round, of which several screens each fill in a part."""

from typing import Any

from cli.ui import current

# What an action `expects` if it changes that sheet.
TOPICS = ("log", "master_sheet")


def stored_keys() -> dict[str, Any]:
    """Returns what the waiting sheet holds. It raises rather than let a broken one be replaced."""
    keys: dict[str, Any] | None = current.campaign().master_sheet().data["keys"]
    if keys is None:
        raise current.wording().refusal("page.master_sheet_unreadable")
    return keys


def store(keys: dict[str, Any]) -> tuple[str, ...]:
    """Makes this the whole of the waiting sheet, and returns any warnings about it.

    A fault that the sheet had before does not refuse it, so that no part is held up by another.
    """
    campaign = current.campaign()
    report = campaign.store_master_sheet(
        campaign.open_round, keys, keep_faults=True, lang=current.wording().lang
    )
    return report.warnings
