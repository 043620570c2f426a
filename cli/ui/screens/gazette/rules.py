"""The house rules that change with the next round."""

from typing import Any

from flask import render_template

from cli.ui import current, house_rules, master_sheet
from cli.ui.actions import action
from cli.ui.key_fields import Description
from cli.ui.key_reading import read_keys
from cli.ui.outcomes import Outcome
from cli.ui.screens.gazette.blueprint import screen
from cli.ui.screens.gazette.sheet import as_table, described, reworded, save, waiting_sheet, without
from cli.ui.screens.gazette.summary import rule_in_words
from cli.ui.sent_form import SentForm


def _beside_present_value(rule: Description, value: Any) -> Description:
    """Returns a rule whose field names its present value, which stays if the field is empty."""
    if rule["name"] == "risk_table":
        return rule
    stays = current.say("gazette.rules.stays")
    words = rule_in_words(rule, value)
    if rule["type"] == "choice":
        # The words of a choice are too long for a label.
        hint = current.say("gazette.rules.hint", value=words, description=rule["description"])
        return rule | {"description": hint, "choice_titles": {"": stays} | rule["choice_titles"]}
    title = current.say("gazette.rules.label", rule=rule["title"], value=words)
    return rule | {"title": title, "default": stays}


@screen.get("/rules")
def rules() -> str:
    sheet = waiting_sheet()
    present_rules = current.campaign().rules().data
    rule_keys = [
        _beside_present_value(rule, present_rules[rule["name"]])
        for rule in reworded(described("rules"), "rules")["keys"]
    ]
    changes = as_table(sheet.keys.get("rules"))
    return render_template(
        "gazette/rules.html",
        sheet=sheet,
        groups=house_rules.grouped(rule_keys),
        changes=changes,
        # Nobody wants to choose all of its entries again to change one, so it is filled in.
        risk_table=present_rules["risk_table"],
    )


@screen.post("/rules")
@action(expects=master_sheet.TOPICS)
def save_rules(form: SentForm) -> Outcome:
    campaign = current.campaign()
    keys = master_sheet.stored_keys()
    stored_changes = as_table(keys.get("rules"))
    present_rules = campaign.rules().data
    values = read_keys(form, described("rules")["keys"], at=("rules",))
    form.field_of_key["rules_reason",] = "reason"
    # A round may have changed the risk table since, and an untouched one must not undo that.
    if values.get("risk_table") == form.text("former_risk_table").split():
        del values["risk_table"]
    # A field cannot show a list that was emptied by hand.
    emptied_lists = {name: value for name, value in stored_changes.items() if value == []}
    changes = {
        name: value
        for name, value in (emptied_lists | values).items()
        if value != present_rules.get(name)
    }
    form.require_sound()
    if not changes:
        if not stored_changes:
            raise current.wording().refusal("gazette.fault.no_rule_changed")
        message = current.say("gazette.saved.no_rules")
        return save(form, without(keys, "rules", "rules_reason"), ("rules",), message)

    keys["rules"] = changes
    reason = form.text("reason")
    keys = keys | {"rules_reason": reason} if reason else without(keys, "rules_reason")
    words = current.say("gazette.line.rules", next=campaign.next_round()["round"])
    message = current.say("gazette.saved.part", words=words, round=campaign.open_round)
    return save(form, keys, ("rules",), message)
