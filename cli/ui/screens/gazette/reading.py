"""Any gazette, or any report of a table game: to read it, and to save it as text, page or PDF."""

import io
from dataclasses import dataclass
from typing import Any

from flask import Response, abort, render_template, request, send_file, url_for

from cli.console import terminal_safe
from cli.ui import current, guard
from cli.ui.actions import action
from cli.ui.outcomes import Download, Outcome, Shown
from cli.ui.screens.gazette.blueprint import screen
from cli.ui.sent_form import SentForm
from events.languages import LANGUAGES

# A gazette holds players' words. It can run no script, and loads nothing.
_POLICY_OF_A_GAZETTE = (
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; form-action 'none'; "
    "base-uri 'none'; frame-ancestors 'self'"
)


@dataclass(frozen=True)
class _Issue:
    """One edition of a gazette, in one language."""

    round: str
    edition: int
    lang: str

    def address(self, endpoint: str, **changes: Any) -> str:
        arguments: dict[str, Any] = {
            "round": self.round,
            "edition": self.edition,
            "lang": self.lang,
        }
        return url_for(endpoint, **arguments | changes)

    def file_name(self, suffix: str) -> str:
        stem = current.say(f"gazette.read.file.{current.open_campaign().kind}")
        edition = self.edition if self.edition > 1 else None
        label = self.round.replace("/", "-")
        name = current.say("gazette.read.file_name", stem=stem, round=label, edition=edition)
        return f"{name}.{suffix}"


def _languages() -> list[str]:
    """Returns the languages on offer. The first is that in which the players get the gazette."""
    return list(dict.fromkeys([current.campaign().lang, *LANGUAGES]))


def _listed(gazettes: list[dict[str, Any]]) -> dict[str, Any]:
    """Returns the gazette that the address names, or else the latest, as `gazettes` lists one."""
    label = request.args.get("round")
    if not label:
        return gazettes[-1]
    gazettes_by_round = {gazette["round"]: gazette for gazette in gazettes}
    if label in gazettes_by_round:
        return gazettes_by_round[label]
    if current.open_campaign().kind == "mail":
        abort(404)
    # In a table game, it can be the name of a match, or an action in the middle of one.
    data = current.campaign().gazette(label).data
    title = current.say("gazette.read.action", round=data["round"])
    unlisted = {"round": data["round"], "title": title, "race": "", "editions": data["edition"]}
    return gazettes_by_round.get(data["round"], unlisted)


def _issue_of(gazette: dict[str, Any]) -> _Issue:
    """Returns the edition and the language of that gazette which the address names."""
    edition = request.args.get("edition", gazette["editions"], type=int)
    lang = request.args.get("lang", current.campaign().lang)
    if not 1 <= edition <= gazette["editions"] or lang not in _languages():
        abort(404)
    return _Issue(gazette["round"], edition, lang)


def _named_issue() -> _Issue:
    return _issue_of(_listed(current.campaign().gazettes()))


def _has_replay(gazette: dict[str, Any]) -> bool:
    """Says whether the edition that the address names is in force, and has a race to watch."""
    if current.open_campaign().kind != "mail" or _issue_of(gazette).edition < gazette["editions"]:
        return False
    race = current.campaign().gazette(gazette["round"]).data["race"]
    return bool(race and race["cars"])


@screen.get("/read")
def read() -> Response:
    gazettes = current.campaign().gazettes(lang=current.wording().lang)
    gazette = _listed(gazettes)
    earlier = []
    later = []
    if gazette in gazettes:
        place = gazettes.index(gazette)
        earlier = gazettes[:place]
        later = gazettes[place + 1 :]
    else:
        gazettes.append(gazette)
    page = render_template(
        "gazette/read.html",
        kind=current.open_campaign().kind,
        gazettes=gazettes,
        gazette=gazette,
        issue=_issue_of(gazette),
        previous=earlier[-1] if earlier else None,
        following=later[0] if later else None,
        languages=_languages(),
        has_replay=_has_replay(gazette),
    )
    return Response(page, headers={"Content-Security-Policy": f"{guard.POLICY}; frame-src 'self'"})


def _as_saved(text: str) -> bytes:
    """Returns the bytes that the command writes for this text."""
    return terminal_safe(text).encode()


def _page_of(issue: _Issue) -> bytes:
    html = current.campaign().gazette_html(issue.round, lang=issue.lang, edition=issue.edition)
    return _as_saved(html)


@screen.get("/read/page")
def page() -> Response:
    headers = {"Content-Security-Policy": _POLICY_OF_A_GAZETTE}
    return Response(_page_of(_named_issue()), headers=headers)


@screen.get("/read/html")
def html_file() -> Response:
    issue = _named_issue()
    data = io.BytesIO(_page_of(issue))
    return send_file(data, as_attachment=True, download_name=issue.file_name("html"))


@screen.get("/read/text")
def text_file() -> Response:
    issue = _named_issue()
    report = current.campaign().gazette(issue.round, lang=issue.lang, edition=issue.edition)
    data = io.BytesIO(_as_saved(report.text))
    return send_file(data, as_attachment=True, download_name=issue.file_name("txt"))


@screen.post("/read/pdf")
@action()
def make_pdf(form: SentForm) -> Outcome:
    issue = _named_issue()
    pdf = current.campaign().gazette_pdf(issue.round, lang=issue.lang, edition=issue.edition)
    download = Download(issue.file_name("pdf"), pdf)
    return Shown(current.say("gazette.read.pdf_ready"), download=download)
