"""The page "What if": a past race with another entry. Its scripts have the worker play it."""

from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from urllib.parse import urlencode

from events.names import name_key
from projections.core.wording import Wording
from projections.render.document import Page, Prose, SiteFile, Span, Widget, text
from projections.render.hashed_files import joined_file
from projections.replay.page import PLAYER_SCRIPT, PLAYER_STYLESHEET, player_words
from projections.tools.pages import COMMON_SCRIPT, live_words
from projections.turbo2000.pages import order_form
from projections.turbo2000.pages.chronicle import Chronicle
from projections.turbo2000.replay import TRACK
from projections.turbo2000.state import State

WHAT_IF_PATH = "what-if.html"
_FOLDER = Path(__file__).parent
_FORM_FOLDER = _FOLDER.with_name("order_form")
_FORM_SCRIPTS = ("amounts", "fields", "contents", "cars", "remaining_points")
_OWN_SCRIPTS = ("address", "boxes", "tables", "outcome", "main")
_FILE_STEM = "tools/what-if"


def menu_link(say: Wording) -> Span:
    return Span(say("what_if.menu"), WHAT_IF_PATH)


def what_if_invitation(round_label: str, team: str | None = None) -> Widget:
    """Returns a button that opens the page with that choice. It shows only with the tools."""
    choice = {"round": round_label, "team": team} if team else {"round": round_label}
    address = f"{WHAT_IF_PATH}#{urlencode(choice)}"
    return Widget("turbo2000/pages/what_if/invitation.html", {"address": address})


def what_if_files(state: State, chronicle: Chronicle, say: Wording) -> Iterator[SiteFile]:
    """Yields the page, and the script and the stylesheet that it loads."""
    yield SiteFile(WHAT_IF_PATH, partial(_page, state, chronicle, say))
    yield _script_file()
    yield _stylesheet_file()


@cache
def _script_file() -> SiteFile:
    form_scripts = [_FORM_FOLDER / f"{name}.js" for name in _FORM_SCRIPTS]
    own_scripts = [_FOLDER / f"{name}.js" for name in _OWN_SCRIPTS]
    sources = [COMMON_SCRIPT, PLAYER_SCRIPT, TRACK.script, *form_scripts, *own_scripts]
    return joined_file(_FILE_STEM, sources)


@cache
def _stylesheet_file() -> SiteFile:
    return joined_file(_FILE_STEM, [PLAYER_STYLESHEET, TRACK.stylesheet, _FOLDER / "what_if.css"])


def _page(state: State, chronicle: Chronicle, say: Wording) -> Page:
    """Makes the page. It lists the races and teams, and its script asks the log for the rest."""
    title = say("what_if.title")
    if not chronicle.races:
        return Page(title, text(state.name), [Prose(text(say("what_if.no_race")), "notice")])
    data = {
        "campaign": state.name,
        "teams": sorted(state.eternal, key=name_key),
        "races": chronicle.races[::-1],
        "orders_stay": text(say("what_if.orders_stay")),
        "words": _script_words(say),
        "script": _script_file().path,
        "stylesheet": _stylesheet_file().path,
        # With these the template sets a blank driver's box, which the script fits to a round.
        "rules": state.rules,
        "limits": order_form.LIMITS,
        "parts": [],
        "sections": 1,
        "training": True,
    }
    widget = Widget("turbo2000/pages/what_if/page.html", data)
    return Page(title, text(state.name), [widget], confined=True)


def _script_words(say: Wording) -> dict[str, str]:
    labels = {
        "held": say.template("form.held"),
        "section": say.template("explain.chapter.section"),
    }
    return player_words(say) | live_words(say, "form.live", "what_if.live") | labels
