from flask import Blueprint, redirect, request, url_for
from werkzeug.wrappers import Response

from cli.ui import current

screen = Blueprint("gazette", __name__, url_prefix="/gazette")


@screen.before_request
def leave_missing_sheet() -> Response | None:
    """Leads to the reports in a game in which the game master has no sheet."""
    opened = current.open_campaign_or_none()
    has_no_sheet = opened is not None and opened.kind != "mail"
    is_reading = request.path.startswith(url_for(".read"))
    if has_no_sheet and not is_reading and request.method != "POST":
        return redirect(url_for(".read"))
    return None
