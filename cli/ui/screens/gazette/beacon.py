"""The beacon that goes into the dice of the next round."""

from flask import render_template

from cli.ui import current, master_sheet
from cli.ui.actions import action
from cli.ui.outcomes import Outcome
from cli.ui.screens.gazette.blueprint import screen
from cli.ui.screens.gazette.sheet import save, waiting_sheet
from cli.ui.screens.gazette.summary import beacon_in_words
from cli.ui.sent_form import SentForm

# "None" is stored too, as an empty text. Without the key, drand would go on.
_SOURCES = {"none": "", "drand": "drand"}


@screen.get("/beacon")
def beacon() -> str:
    sheet = waiting_sheet()
    source = str(sheet.keys.get("beacon_source", sheet.usual["beacon_source"]))
    choices = {known_source: choice for choice, known_source in _SOURCES.items()}
    choice = choices.get(source.casefold(), "other")
    return render_template(
        "gazette/beacon.html",
        sheet=sheet,
        choice=choice,
        source=source if choice == "other" else "",
    )


@screen.post("/beacon")
@action(expects=master_sheet.TOPICS)
def save_beacon(form: SentForm) -> Outcome:
    choice = form.text("choice")
    source = _SOURCES[choice] if choice in _SOURCES else form.text("source", required=True)
    keys = master_sheet.stored_keys()
    if choice in _SOURCES and form.text("source") not in ("", keys.get("beacon_source")):
        form.fault("source", current.say("gazette.fault.beacon_not_chosen"))
    form.field_of_key["beacon_source",] = "source"
    campaign = current.campaign()
    words = beacon_in_words(source, campaign.next_round()["round"])
    message = current.say("gazette.saved.part", words=words, round=campaign.open_round)
    return save(form, keys | {"beacon_source": source}, (), message)
