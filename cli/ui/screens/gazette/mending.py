"""The text of a sheet that was edited by hand and has faults. No other page shows a file."""

from flask import render_template, url_for

from cli.ui import current, master_sheet
from cli.ui.actions import action
from cli.ui.outcomes import Done, Outcome, Refused
from cli.ui.screens.gazette.blueprint import screen
from cli.ui.screens.gazette.sheet import cause_of, has_orders, waiting_sheet
from cli.ui.sent_form import SentForm
from ledger import FileFault, PitbookError


def _in_words(fault: FileFault, text: str) -> str:
    """Returns a fault with the number and the text of its line, since a field shows no numbers."""
    if fault.line is None:
        return cause_of(fault)
    lines = dict(enumerate(text.split("\n"), start=1))
    line = lines.get(fault.line, "").strip()
    # A key that is missing stands on no line, and its cause does not name it.
    names = [part for part in fault.key if isinstance(part, str) and part not in line]
    return current.say(
        "gazette.mend.fault",
        number=fault.line,
        line=line,
        key=".".join(names),
        cause=cause_of(fault),
    )


@screen.get("/mend")
def mend() -> str:
    sheet = waiting_sheet()
    faults = [_in_words(fault, sheet.text) for fault in current.campaign().master_sheet_faults()]
    is_sealed = sheet.is_readable and has_orders()
    return render_template("gazette/mend.html", sheet=sheet, faults=faults, is_sealed=is_sealed)


@screen.post("/mend")
@action(expects=master_sheet.TOPICS)
def save_text(form: SentForm) -> Outcome:
    # Empty lines at the start stay, so that the lines keep their numbers.
    text = form.fields.get("text", "").replace("\r\n", "\n")
    campaign = current.campaign()
    try:
        report = campaign.store_master_sheet(
            campaign.open_round,
            (current.say("gazette.tab.sheet"), text.encode()),
            lang=current.wording().lang,
        )
    except PitbookError as error:
        if not error.faults:
            raise
        return Refused([], {"text": [_in_words(fault, text) for fault in error.faults]})
    message = current.say("gazette.saved.mended", round=campaign.open_round)
    return Done(message, to=url_for(".show"), warnings=report.warnings)


@screen.post("/discard")
@action(expects=master_sheet.TOPICS)
def discard(form: SentForm) -> Outcome:
    campaign = current.campaign()
    campaign.store_master_sheet(campaign.open_round, None)
    message = current.say("gazette.saved.discarded", round=campaign.open_round)
    return Done(message, to=url_for(".show"))
