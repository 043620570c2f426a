"""What surrounds every screen: the menu, the notice about the last action, and the error pages."""

from typing import Any, Literal, NamedTuple

from flask import Blueprint, Response, g, redirect, render_template, request, send_file, url_for
from werkzeug.exceptions import HTTPException
from werkzeug.wrappers import Response as BaseResponse

from cli.ui import current
from cli.ui.actions import address_on_this_page
from cli.ui.mishaps import sentences_for
from cli.ui.outcomes import Done, Refused
from cli.ui.shown_form import field_id, shown_forms
from ledger import Campaign, CampaignChangedError, PitbookError
from projections.render.html import STYLESHEET

screen = Blueprint("frame", __name__)

_MENU_BY_MAIL = ("round", "inbox", "gazette", "players", "disputes", "history", "settings")
_MENU_AT_TABLE = ("table", "gazette", "disputes", "history", "settings")
_STORED_LANGUAGES: dict[str, Literal["en", "de"]] = {"en": "en", "de": "de"}
_OVERVIEWS = ("round.show", "inbox.show")
# Shorter texts, such as the value of a menu, are not worth showing when their form is gone.
_SHORTEST_TEXT_TO_RESCUE = 12


def menu() -> tuple[str, ...]:
    """Returns the names of the screens that the open campaign has."""
    opened = current.open_campaign_or_none()
    if opened is None:
        return ()
    return _MENU_BY_MAIL if opened.kind == "mail" else _MENU_AT_TABLE


def menu_label(name: str) -> str:
    """Returns what the menu calls a screen. Only a game by mail has a gazette."""
    if name == "gazette" and current.open_campaign().kind != "mail":
        return current.say("page.menu.reports")
    return current.say(f"page.menu.{name}")


def current_screen() -> str:
    return (request.blueprint or "").partition(".")[0]


def first_screen() -> str:
    """Returns the address of the open round, or of the start if no campaign is open."""
    screens = menu()
    return url_for(f"{screens[0]}.show" if screens else "start.show")


@screen.before_app_request
def leave_missing_screen() -> BaseResponse | None:
    """Leads away from a screen that the open campaign lacks. Another tab may have changed it."""
    is_in_a_menu = current_screen() in (*_MENU_BY_MAIL, *_MENU_AT_TABLE)
    if request.method != "POST" and is_in_a_menu and current_screen() not in menu():
        return redirect(first_screen_with_outcome())
    return None


def first_screen_with_outcome() -> str:
    job = current.ended_job()
    return f"{first_screen()}?{current.OUTCOME_ARGUMENT}={job.id}" if job else first_screen()


@screen.get("/")
def front_door() -> BaseResponse:
    return redirect(first_screen_with_outcome())


@screen.get("/paper.css")
def site_stylesheet() -> Response:
    return send_file(STYLESHEET)


def is_overview() -> bool:
    """Tells whether this is a screen that he leaves open, to see that all is well."""
    return request.endpoint in _OVERVIEWS and "revision" in g


def address_for_news() -> str:
    """Returns the address at which this screen's script asks what has happened since."""
    return url_for("frame.news", seen=current.revision() if is_overview() else None)


@screen.get("/news")
def news() -> dict[str, list[str]]:
    """Says what has changed since the revision `seen`. Any answer shows that Pitbook is running."""
    if seen := request.args.get("seen"):
        try:
            with current.campaign().expecting(seen):
                pass
        except CampaignChangedError as error:
            return {"changes": error.changes_in(current.wording().lang)}
        except PitbookError as error:
            return {"changes": sentences_for(error, current.wording())}
    return {"changes": []}


@screen.post("/language")
def choose_language() -> BaseResponse:
    """Stores the language. It is no action, so that the page goes on showing the last outcome."""
    with current.page().home.changing_preferences() as preferences:
        # Norwegian is not stored. With no language chosen, a Norwegian league speaks its own.
        preferences.lang = _STORED_LANGUAGES.get(request.form.get("lang", ""))
    return redirect(address_on_this_page(request.form.get("_address", "")), code=303)


class ListedFault(NamedTuple):
    # The ID and the label of the field. Both are empty if the page does not show that field.
    field_id: str
    label: str
    cause: str


def _without_passwords(text: str) -> str:
    for start, end in reversed(Campaign.password_spans(text)):
        text = f"{text[:start]}***{text[end:]}"
    return text


def notice() -> dict[str, Any] | None:
    """Returns what to say of the action that has led here. Call it after the forms are shown."""
    job = current.ended_job()
    if job is None or job.outcome is None:
        return None
    outcome = job.outcome
    form = shown_forms().get(job.origin.form_name)
    faults = []
    rescued_texts = []
    if isinstance(outcome, Refused):
        for field, causes in outcome.faults.items():
            label = form.labels.get(field, "") if form else ""
            target = field_id(job.origin.form_name, field) if label else ""
            faults += [ListedFault(target, label, cause) for cause in causes]
        if form is None:
            for field, text in job.origin.typed.items(multi=True):
                if not field.startswith("_") and len(text) >= _SHORTEST_TEXT_TO_RESCUE:
                    rescued_texts.append(_without_passwords(text))
    return {
        "job": job,
        "outcome": outcome,
        "is_done": isinstance(outcome, Done),
        "is_refused": isinstance(outcome, Refused),
        "faults": faults,
        "rescued_texts": rescued_texts,
    }


@screen.app_errorhandler(HTTPException)
def show_missing_page(error: HTTPException) -> tuple[str, int]:
    sentences = [current.say("page.not_found")]
    return render_template("mishap.html", sentences=sentences), error.code or 400


@screen.app_errorhandler(Exception)
def show_mishap(error: Exception) -> tuple[str, int]:
    sentences = sentences_for(error, current.wording())
    status = 409 if isinstance(error, PitbookError) else 500
    return render_template("mishap.html", sentences=sentences), status
