"""The list of the mail and the sheets that have come, with what needs a decision first."""

from math import ceil

from flask import abort, render_template, request

from cli.ui import current
from cli.ui.screens.inbox.blueprint import screen
from cli.ui.screens.inbox.common import Row, has_mailbox, waiting_receipts

_GROUPS = ("holding", "undecided", "written", "taken", "ignored")
_MAILS_IN_OVERVIEW = 8
_MAILS_ON_A_PAGE = 25
# The reasons for which a mail that was taken is worth a look.
_NEWS = ("joins", "moved", "by_password", "through_list")


def _group_of(mail: Row) -> str:
    if mail["holds_round"]:
        return "holding"
    if mail["status"] in ("held", "refused"):
        return "undecided"
    if mail["status"] == "ignored":
        return "ignored"
    if mail["status"] == "for you" or mail["words"] or mail["code"] in _NEWS:
        return "written"
    return "taken"


def _mails_by_group() -> dict[str, list[Row]]:
    groups: dict[str, list[Row]] = {group: [] for group in _GROUPS}
    for mail in current.campaign().inbox(lang=current.wording().lang).data:
        groups[_group_of(mail)].append(mail)
    return groups


@screen.get("")
def show() -> str:
    return render_template(
        "inbox/show.html",
        groups=_mails_by_group(),
        most_shown=_MAILS_IN_OVERVIEW,
        receipts=waiting_receipts(),
        open_round=current.campaign().open_round,
        has_mailbox=has_mailbox(),
    )


@screen.get("/all/<group>")
def whole_group(group: str) -> str:
    if group not in _GROUPS:
        abort(404)
    mails = _mails_by_group()[group]
    pages = max(ceil(len(mails) / _MAILS_ON_A_PAGE), 1)
    # The last page goes when its last mail is settled.
    page = min(max(request.args.get("page", 1, type=int), 1), pages)
    first = (page - 1) * _MAILS_ON_A_PAGE
    return render_template(
        "inbox/group.html",
        group=group,
        mails=mails[first : first + _MAILS_ON_A_PAGE],
        count=len(mails),
        page=page,
        pages=pages,
        open_round=current.campaign().open_round,
    )
