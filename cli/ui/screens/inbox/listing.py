"""The list of the mail and the sheets that have come, with what needs a decision first."""

from math import ceil

from flask import abort, render_template, request

from cli.ui import current
from cli.ui.screens.inbox.blueprint import screen
from cli.ui.screens.inbox.common import Row, has_mailbox, waiting_receipts

# The first four ask something of him, and are counted as on the screen Round.
_GROUPS = ("holding", "held", "written", "remarks", "refused", "news", "taken", "ignored")
_MAILS_IN_OVERVIEW = 8
_MAILS_ON_A_PAGE = 25
# The reasons for which a mail that was taken is worth a look.
_NEWS = ("joins", "moved", "by_password", "through_list")


def _group_of(mail: Row) -> str:
    if mail["holds_round"]:
        return "holding"
    if mail["status"] == "for you":
        return "written"
    if mail["status"] != "taken":
        return str(mail["status"])
    if mail["words"]:
        return "remarks"
    return "news" if mail["code"] in _NEWS else "taken"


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
        earlier=current.campaign().earlier_mail(limit=0).data,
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
    first = _first_on_page(len(mails))
    return _page_of(group, mails[first : first + _MAILS_ON_A_PAGE], first, len(mails))


@screen.get("/earlier", defaults={"group": "earlier"})
@screen.get("/unanswered", defaults={"group": "unanswered"})
def earlier(group: str) -> str:
    """Lists the mail of earlier rounds: all of it, or what he has never dealt with."""
    campaign = current.campaign()
    only_unanswered = group == "unanswered"
    counts = campaign.earlier_mail(limit=0).data
    count = counts["unanswered"] if only_unanswered else counts["count"]
    first = _first_on_page(count)
    report = campaign.earlier_mail(
        unanswered=only_unanswered, skip=first, limit=_MAILS_ON_A_PAGE, lang=current.wording().lang
    )
    return _page_of(group, report.data["mails"], first, count)


def _count_pages(count: int) -> int:
    return max(ceil(count / _MAILS_ON_A_PAGE), 1)


def _first_on_page(count: int) -> int:
    """Returns the index of the first mail on the page that the address asks for."""
    # The last page goes when its last mail is settled.
    page = min(max(request.args.get("page", 1, type=int), 1), _count_pages(count))
    return (page - 1) * _MAILS_ON_A_PAGE


def _page_of(group: str, mails: list[Row], first: int, count: int) -> str:
    return render_template(
        "inbox/group.html",
        group=group,
        mails=mails,
        count=count,
        page=first // _MAILS_ON_A_PAGE + 1,
        pages=_count_pages(count),
        open_round=current.campaign().open_round,
    )
