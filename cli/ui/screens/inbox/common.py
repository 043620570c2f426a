"""What the parts of this screen share."""

from typing import Any

from cli.ui import current
from cli.ui.screens.inbox.blueprint import screen
from cli.ui.wording import PageWording
from ledger import PitbookError

# A row of a report's data, such as a mail or a receipt.
Row = dict[str, Any]


def in_campaigns_language(key: str) -> str:
    """Returns words that the players will read, whichever language the page is shown in."""
    return PageWording(current.campaign().lang)(key)


def has_mailbox() -> bool:
    try:
        return bool(current.campaign().post_settings())
    except PitbookError:
        # Faulty settings are for the screen Settings. They must not keep him from his mail.
        return True


def count_rejected(receipt: Row) -> int:
    return len([fault for fault in receipt["faults"] if fault["severity"] == "rejected"])


def waiting_receipts(team: str | None = None) -> list[Row]:
    receipts: list[Row] = current.campaign().receipts(team, lang=current.wording().lang).data
    return receipts


def about_new_receipt() -> str:
    """Returns the sentence on how a player learns that his orders have changed."""
    return current.say("inbox.receipt_by_mail" if has_mailbox() else "inbox.receipt_as_draft")


@screen.context_processor
def template_functions() -> dict[str, Any]:
    return {"in_campaigns_language": in_campaigns_language, "count_rejected": count_rejected}
