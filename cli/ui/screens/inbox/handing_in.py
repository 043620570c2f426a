"""Handing in files or a pasted sheet, and what came of each."""

from typing import Any, NamedTuple

from flask import render_template

from cli.ui import current
from cli.ui.actions import action
from cli.ui.outcomes import Done, Outcome, Refused
from cli.ui.screens.inbox import pasting
from cli.ui.screens.inbox.blueprint import screen
from cli.ui.screens.inbox.common import Row, has_mailbox, waiting_receipts
from cli.ui.sent_form import NamedBytes, SentForm

# The refusals that the game master can overrule by naming the round.
_ABOUT_THE_ROUND = ("past_round", "bad_round", "no_such_round", "too_late")
_MOST_LISTED = 100
# All that an editor may save in a file without text: byte-order marks, padding and white space.
_BLANK_BYTES = b"\xef\xbb\xbf\xff\xfe\0 \t\r\n"


class HandedIn(NamedTuple):
    """What came of the files of one form."""

    # The data of `Campaign.submit`.
    data: dict[str, Any]
    # The names of the files whose sheets a later one among them has replaced.
    replaced: list[str]
    # The files that were refused for their round, and can be taken for the open one.
    for_other_round: list[NamedBytes]
    # Each team whose mail came from another address than its own, with that address.
    unknown_senders: dict[str, str]
    # The teams whose sheets were taken for a later round, and that have none for the open one.
    too_early: list[str]
    empty_files: list[str]
    # Whether a mail that was not taken has gone into the inbox.
    has_kept_mail: bool


@screen.get("/hand-in")
def hand_in() -> str:
    outcome = current.result_of("inbox.upload", "inbox.take_files", "inbox.paste")
    return render_template(
        "inbox/hand_in.html",
        handed_in=outcome if isinstance(outcome, HandedIn) else None,
        names_other_round=outcome in _ABOUT_THE_ROUND,
        paste=pasting.to_show_again("inbox.paste"),
        most_listed=_MOST_LISTED,
        open_round=current.campaign().open_round,
        has_mailbox=has_mailbox(),
    )


@screen.post("/hand-in/files")
@action(expects=("log", "sheets"))
def upload(form: SentForm) -> Outcome:
    files = form.files("files", required=True)
    form.require_sound()
    return _outcome(_submit(files))


@screen.post("/hand-in/files-again")
@action(expects=("log", "sheets"))
def take_files(form: SentForm) -> Outcome:
    """Takes for the open round the files that an earlier job has refused for their round."""
    job = current.page().jobs.get(form.text("_job"))
    earlier = job.outcome.result if job and job.outcome else None
    if not isinstance(earlier, HandedIn):
        raise current.wording().refusal("inbox.files.gone")
    reason = form.text("reason")
    if not reason:
        return Refused([], {"reason": [current.say("form.fault.required")]}, result=earlier)
    return _outcome(_submit(earlier.for_other_round, form.text("_round"), reason))


@screen.post("/hand-in/text")
@action(expects=("log", "sheets"))
def paste(form: SentForm) -> Outcome:
    file = pasting.pasted_file(form)
    as_round = form.text("_round") if form.text("_round") else None
    reason = form.text("reason", required=as_round is not None)
    form.require_sound()
    handed_in = _submit([file], as_round, reason)
    if handed_in.data["receipts"] or not handed_in.data["refused"]:
        return _outcome(handed_in)
    refusal = handed_in.data["refused"][0]
    return Refused([], {pasting.FIELD: [cause_of(refusal)]}, result=refusal["reason"])


@screen.app_template_global("cause_of_refusal")
def cause_of(refusal: Row) -> str:
    """Returns why a file was not taken, with the line if that is known."""
    cause = refusal["cause_in"][current.wording().lang]
    if refusal["line"]:
        return current.say("inbox.files.at_line", line=refusal["line"], cause=cause)
    return str(cause[:1].upper() + cause[1:])


def _undecided_ids() -> set[str]:
    return {mail["id"] for mail in current.campaign().inbox().data if "dismiss" in mail["choices"]}


def _submit(files: list[NamedBytes], as_round: str | None = None, reason: str = "") -> HandedIn:
    undecided_before = _undecided_ids()
    data = current.campaign().submit(*files, as_round=as_round, reason=reason).data
    waiting = [
        receipt
        for receipt in waiting_receipts()
        if any(receipt["team"] == taken["team"] for taken in data["receipts"])
    ]
    open_round = current.campaign().open_round
    in_open_round = {receipt["team"] for receipt in waiting if receipt["round"] == open_round}
    other_round = [row["file"] for row in data["refused"] if row["reason"] in _ABOUT_THE_ROUND]
    sources = _sources_in(data)
    return HandedIn(
        data,
        replaced=[name for name, _ in files if not _is_among(name, sources)],
        for_other_round=[file for file in files if _is_source_of_any(file[0], other_round)],
        unknown_senders={
            receipt["team"]: receipt["unknown_sender"]
            for receipt in waiting
            if receipt["unknown_sender"]
        },
        too_early=[receipt["team"] for receipt in waiting if receipt["team"] not in in_open_round],
        empty_files=[name for name, content in files if not content.strip(_BLANK_BYTES)],
        has_kept_mail=bool(_undecided_ids() - undecided_before),
    )


def _outcome(handed_in: HandedIn) -> Outcome:
    data = handed_in.data
    teams = [receipt["team"] for receipt in data["receipts"]]
    warnings: tuple[str, ...] = ()
    if data["refused"]:
        warnings = (current.say("inbox.files.some_refused", count=len(data["refused"])),)
    for team in dict.fromkeys(handed_in.too_early):
        round_label = current.campaign().open_round
        warnings += (current.say("inbox.files.too_early", team=team, round=round_label),)
    if not teams:
        return Done(current.say("inbox.files.none_taken"), result=handed_in, warnings=warnings)
    message = current.say("inbox.files.done", teams=list(dict.fromkeys(teams)))
    return Done(message, result=handed_in, warnings=warnings)


def _sources_in(data: dict[str, Any]) -> list[str]:
    """Returns the names of the files, mails and attachments that the report says anything about."""
    sources = [row["file"] for row in (*data["refused"], *data["ignored"])]
    for receipt in data["receipts"]:
        sources += receipt["files"]
    return [*sources, *data["repeated"]]


def _is_source_of_any(name: str, sources: list[str]) -> bool:
    """Tells whether one of the sources is this file, or an attachment of it."""
    return any(source == name or source.startswith(f"{name} (") for source in sources)


def _is_among(name: str, sources: list[str]) -> bool:
    """Tells whether one of the sources is this file, an attachment of it, or a mail in it."""
    is_mailbox = any(source.startswith(f"{name}#") for source in sources)
    return is_mailbox or _is_source_of_any(name, sources)
