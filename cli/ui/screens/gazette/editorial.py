"""The first page of the screen: the editorial, the next deadline, and all else on the sheet."""

from typing import Any, NamedTuple

from flask import render_template

from cli.ui import current, filters, master_sheet
from cli.ui.actions import action
from cli.ui.mishaps import sentences_for
from cli.ui.outcomes import Outcome
from cli.ui.screens.gazette.blueprint import screen
from cli.ui.screens.gazette.sheet import (
    cause_of,
    entries_of,
    has_orders,
    save,
    waiting_sheet,
    without,
)
from cli.ui.screens.gazette.summary import KINDS_BY_HEADING, Line, lines_of
from cli.ui.sent_form import SentForm
from ledger import FileFault, PitbookError


class _Row(NamedTuple):
    line: Line
    causes: list[str]


@screen.get("")
def show() -> str:
    campaign = current.campaign()
    try:
        sheet = waiting_sheet()
        faults = campaign.master_sheet_faults() if sheet.is_readable else ()
    except PitbookError as error:
        sentences = sentences_for(error, current.wording())
        return render_template("gazette/no_sheet.html", sentences=sentences)
    lines = list(lines_of(sheet))
    rows = []
    for line in lines:
        rows.append(_Row(line, [cause_of(fault) for fault in faults if _is_in(fault, line)]))
    return render_template(
        "gazette/show.html",
        sheet=sheet,
        rows_of_sheet=rows,
        has_faults=bool(faults),
        has_unlisted_faults=any(not _is_listed(fault, lines) for fault in faults),
        has_orders=bool(faults) and has_orders(),
        kinds_by_heading=KINDS_BY_HEADING,
        when_it_is_played=_when_it_is_played(),
    )


def _when_it_is_played() -> str:
    """Returns the sentence that says from when Pitbook may play the round by itself, or ""."""
    status = current.campaign().status().data
    post = status.get("post")
    deadline = status["deadline"]
    if not (post and post["may_play"] and deadline):
        return ""
    if post["paused"] or status["beacon_kind"] == "typed":
        return ""
    if status["is_overdue"]:
        return current.say("gazette.editorial.played_any_minute")
    return current.say(
        "gazette.editorial.played_from",
        deadline=filters.moment(deadline),
        when=filters.from_now(deadline),
    )


def _is_in(fault: FileFault, line: Line) -> bool:
    return fault.key[: len(line.key)] == line.key


def _is_listed(fault: FileFault, lines: list[Line]) -> bool:
    return any(_is_in(fault, line) for line in lines)


@screen.url_defaults
def add_round_to_editorials_address(endpoint: str, values: dict[str, Any]) -> None:
    """Gives each round's editorial an address, and so a draft in the browser, of its own."""
    if endpoint == "gazette.save_editorial":
        values["round"] = current.campaign().open_round


@screen.post("/editorial")
@action(expects=master_sheet.TOPICS)
def save_editorial(form: SentForm) -> Outcome:
    keys = master_sheet.stored_keys()
    form.field_of_key |= {("editorial",): "editorial", ("deadline",): "deadline"}
    editorial = form.text("editorial")
    deadline = form.moment("deadline")
    keys = keys | {"editorial": editorial} if editorial else without(keys, "editorial")
    keys = keys | {"deadline": deadline} if deadline else without(keys, "deadline")

    campaign = current.campaign()
    message = current.say(
        "gazette.saved.editorial" if editorial else "gazette.saved.no_editorial",
        round=campaign.open_round,
        next=campaign.next_round()["round"],
        deadline=filters.moment(deadline) if deadline else "",
    )
    return save(form, keys, (), message)


@screen.post("/remove")
@action(expects=master_sheet.TOPICS)
def remove(form: SentForm) -> Outcome:
    keys = master_sheet.stored_keys()
    name = form.text("part")
    lines = {(line.key[0], line.entry_id): line for line in lines_of(waiting_sheet())}
    line = lines.get((name, form.text("entry")))
    if line is None:
        raise current.wording().refusal("page.not_found")
    if line.entry_id:
        entries = entries_of(keys, name)
        del entries[int(line.key[1])]
        keys = keys | {name: entries} if entries else without(keys, name)
    elif name == "rules":
        keys = without(keys, "rules", "rules_reason")
    else:
        keys = without(keys, name)
    return save(form, keys, (), current.say("gazette.saved.removed", words=line.words))
