"""The drafts of a campaign without a mailbox, which the game master sends himself."""

import io
import zipfile
from typing import Any

from flask import Response, abort, render_template, request, send_file, url_for

from cli.ui import current
from cli.ui.actions import action
from cli.ui.outcomes import Done, Download, Outcome
from cli.ui.screens.players.blueprint import screen
from cli.ui.sent_form import SentForm

_KINDS_IN_ORDER = ("receipt", "letter", "notice", "gazette", "reminder")
# Only these can never quote a waiting sheet. A correction or an announcement may list its faults.
_KINDS_WITHOUT_ORDERS = ("letter", "reminder")


def new_among(drafts: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Returns the drafts that wait to be fetched. Whether to remind anybody is for him to say."""
    return [draft for draft in drafts if not draft["is_fetched"] and draft["kind"] != "reminder"]


def _copies_of_letters(drafts: list[dict[str, Any]]) -> list[list[dict[str, Any]]]:
    """Returns the new drafts of each letter that has the same words for several addresses."""
    copies_by_words: dict[tuple[str, str], list[dict[str, Any]]] = {}
    for draft in new_among(drafts):
        if draft["kind"] == "letter" and draft["to"] and not draft["attachments"]:
            copies_by_words.setdefault((draft["subject"], draft["text"]), []).append(draft)
    return [copies for copies in copies_by_words.values() if len(copies) > 1]


def listing() -> str:
    drafts = current.campaign().drafts().data
    drafts.sort(key=lambda draft: _KINDS_IN_ORDER.index(draft["kind"]))
    unfetched_by_kind: dict[str, list[dict[str, Any]]] = {}
    for draft in drafts:
        if not draft["is_fetched"]:
            unfetched_by_kind.setdefault(draft["kind"], []).append(draft)
    return render_template(
        "players/drafts.html",
        new=new_among(drafts),
        reminders=unfetched_by_kind.pop("reminder", []),
        shared_letters=_copies_of_letters(drafts),
        new_by_kind=unfetched_by_kind,
        fetched=[draft for draft in drafts if draft["is_fetched"]],
    )


def _named_draft() -> dict[str, Any] | None:
    drafts = current.campaign().drafts().data
    return next((draft for draft in drafts if draft["file"] == request.args.get("file")), None)


@screen.get("/letters/draft")
def draft() -> str | tuple[str, int]:
    named_draft = _named_draft()
    if named_draft is None:
        return render_template("players/gone.html", sentence=current.say("players.draft.gone")), 404
    is_sealed = named_draft["kind"] not in _KINDS_WITHOUT_ORDERS
    return render_template("players/draft.html", draft=named_draft, is_sealed=is_sealed)


@screen.get("/letters/shared")
def shared_letter() -> str | tuple[str, int]:
    """Shows a letter to several teams once. The address names one of its drafts."""
    for copies in _copies_of_letters(current.campaign().drafts().data):
        if any(copy["file"] == request.args.get("file") for copy in copies):
            return render_template("players/shared_letter.html", copies=copies)
    return render_template("players/gone.html", sentence=current.say("players.draft.gone")), 404


@screen.get("/letters/attachment")
def attachment() -> Response:
    named_draft = _named_draft()
    if named_draft is None:
        abort(404)
    texts = {attached["name"]: attached["text"] for attached in named_draft["attachments"]}
    name = request.args.get("name", "")
    if name not in texts:
        abort(404)
    return send_file(io.BytesIO(texts[name].encode()), as_attachment=True, download_name=name)


@screen.post("/letters/fetch")
@action(expects=("log", "sheets", "players", "letters"))
def fetch(form: SentForm) -> Outcome:
    mails = current.campaign().fetch_drafts(*form.chosen("file"))
    to = url_for("players.letters")
    if form.is_ticked("only_tick"):
        return Done(current.say("players.drafts.ticked", count=len(mails)), to=to)
    if len(mails) == 1:
        [(name, mail)] = mails.items()
        return Done(current.say("players.drafts.fetched_one"), to=to, download=Download(name, mail))
    message = current.say("players.drafts.fetched_many", count=len(mails))
    return Done(message, to=to, download=_zipped(mails))


def _zipped(mails: dict[str, bytes]) -> Download:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, mail in mails.items():
            archive.writestr(name, mail)
    label = current.campaign().open_round.replace("/", "-")
    return Download(current.say("players.drafts.zip", round=label), packed.getvalue())
