"""Setting up the mailbox and trying it. He first gives the address, and then all else."""

import re
from dataclasses import dataclass, field
from typing import Any

from flask import redirect, render_template, request, url_for
from werkzeug.wrappers import Response

from cli.ui import current
from cli.ui.actions import action
from cli.ui.outcomes import Done, Outcome, Shown
from cli.ui.screens.settings import servers
from cli.ui.screens.settings.blueprint import screen
from cli.ui.sent_form import SentForm
from cli.ui.standing import (
    players_wording,
    remember_trial,
    standing,
    stored_settings,
)
from ledger import Campaign, CancelledError, PitbookError

_LOOKS_LIKE_ADDRESS = re.compile(r"[^\s@<>,;]{1,64}@[^\s@<>,;.]{1,63}(\.[^\s@<>,;.]{1,63}){1,8}")


@dataclass
class Trial:
    """How trying the stored settings went."""

    # The data of `post_setup` for each server. It is empty if no server could be asked.
    servers: dict[str, dict[str, Any]] = field(default_factory=dict)
    # What to do, by the name of the field.
    faults: dict[str, list[str]] = field(default_factory=dict)

    @property
    def failures(self) -> list[str]:
        """The keys of the sentences that say what has not worked."""
        if not self.servers:
            return ["settings.trial.failed.untried"]
        failed = [protocol for protocol, server in self.servers.items() if not server["ok"]]
        return [f"settings.trial.failed.{protocol}" for protocol in failed]

    @property
    def has_logged_in(self) -> bool:
        return bool(self.servers and self.servers["imap"]["ok"])

    @property
    def has_worked(self) -> bool:
        return not self.failures


@screen.get("/mailbox")
def mailbox() -> str | Response:
    found = standing()
    if not found.is_by_mail:
        return redirect(url_for(".show"))
    address = request.args.get("address", "")
    if not _LOOKS_LIKE_ADDRESS.fullmatch(address):
        address = found.settings.get("address", "")
    return render_template(
        "settings/mailbox.html",
        standing=found,
        address=address,
        provider=Campaign.mail_provider(address, lang=current.wording().lang),
        servers=servers.offered_servers(address, found.settings),
        trial=current.result_of("settings.save_and_try"),
    )


@screen.post("/mailbox/address")
@action()
def choose_address(form: SentForm) -> Outcome:
    address = form.text("address", required=True).lower()
    form.require_sound()
    provider = Campaign.mail_provider(address, lang=current.wording().lang)
    if not _LOOKS_LIKE_ADDRESS.fullmatch(address):
        form.fault("address", current.say("settings.address.not_one"))
    elif not provider["usable"]:
        form.fault("address", f"{provider['name']}: {provider['advice']}")
    form.require_sound()
    return Done("", to=url_for(".mailbox", address=address))


@screen.post("/mailbox")
@action(expects=("post_settings",))
def save_and_try(form: SentForm) -> Outcome:
    campaign = current.campaign()
    lang = current.wording().lang
    former_settings = campaign.post_settings(skip_faults=True)
    settings = _read_settings(form, former_settings)
    # Spaces can be part of a password.
    password = form.fields.get("password", "")
    if not password and servers.has_other_connection(settings, former_settings):
        key = "settings.password.again" if former_settings else "form.fault.required"
        form.fault("password", current.say(key))
    form.require_sound()
    warnings = list(campaign.store_post_settings(settings, lang=lang).warnings)
    # The settings are stored, so whatever fails from here on is an outcome, and no refusal.
    try:
        trial = _try_servers(form, settings, password, warnings)
    except CancelledError:
        if settings != former_settings:
            remember_trial(Trial().failures)
        raise
    remember_trial(trial.failures, has_logged_in=trial.has_logged_in)
    folder = current.open_campaign().folder
    if trial.has_worked and current.page().passes.are_on(folder):
        # This starts a pass at once, which clears the faults of the last one.
        current.page().passes.switch(folder, on=True)
    message = current.say("settings.trial.works" if trial.has_worked else "settings.trial.fails")
    return Done(message, to=url_for(".mailbox"), result=trial, warnings=tuple(warnings))


def _read_settings(form: SentForm, former_settings: dict[str, Any]) -> dict[str, Any]:
    """Returns the settings with what the form has. The keys that it lacks stay as they are."""
    settings = former_settings | {"address": form.text("address")}
    settings["report_to"] = form.text("report_to")
    if not settings["report_to"]:
        del settings["report_to"]
    form.field_of_key[("address",)] = "address"
    form.field_of_key[("report_to",)] = "report_to"
    for protocol in servers.PROTOCOLS:
        settings[protocol] = servers.read_server(form, protocol)
    return settings


def _try_servers(
    form: SentForm, settings: dict[str, Any], password: str, warnings: list[str]
) -> Trial:
    """Tries both servers, and adds to `warnings` what the notice is to say of that."""
    lang = current.wording().lang
    try:
        report = current.campaign().post_setup(
            settings, password=password, lang=lang, progress=form.progress
        )
    except PitbookError as error:
        return _trial_not_made(form, error, warnings)
    trial = Trial()
    for protocol in servers.PROTOCOLS:
        server = report.data[protocol]
        trial.servers[protocol] = server
        if not server["ok"]:
            warnings.append(current.say(f"settings.trial.failed.{protocol}"))
            _advise_on(protocol, trial)
    server_faults = [server["fault"] for server in trial.servers.values()]
    warnings += [warning for warning in report.warnings if warning not in server_faults]
    if password and trial.servers["imap"]["ok"] and not report.data["password_stored"]:
        warnings.append(current.say("settings.password.after_each_start"))
    return trial


def _advise_on(protocol: str, trial: Trial) -> None:
    """Adds to a server that has failed what to do about it, and puts that at its field too."""
    server = trial.servers[protocol]
    field_name = servers.field_at_fault(protocol, trial.servers)
    key = f"settings.advice.{server['reason']}"
    if field_name == "smtp.user" and server["reason"] == "wrong_login":
        key = "settings.advice.wrong_user"
    elif not current.wording().templates(key):
        key = "settings.advice.other"
    server["advice"] = current.say(key)
    server["field"] = field_name
    if field_name:
        trial.faults[field_name] = [server["advice"]]


def _trial_not_made(form: SentForm, error: PitbookError, warnings: list[str]) -> Trial:
    """Returns the trial that has lacked the password or a certificate's file."""
    lang = current.wording().lang
    trial = Trial()
    if error.remedy == "mail_password":
        trial.faults["password"] = [current.say("settings.password.unknown")]
    for fault in error.faults:
        if field_name := form.field_for(fault.key):
            trial.faults[field_name] = [current.say("settings.advice.no_ca_file")]
            warnings.append(current.say("settings.trial.not_made", cause=fault.cause_in(lang)))
    if not error.faults:
        warnings.append(error.message_in(lang))
    return trial


@screen.post("/mailbox/contact")
@action(expects=("log", "post_settings"))
def announce_contact(form: SentForm) -> Outcome:
    address = stored_settings()["address"]
    campaign = current.campaign()
    if (campaign.status().data["contact"] or "").lower() == address:
        return Shown(current.say("settings.contact.known", address=address))
    reason = players_wording()("settings.contact.reason")
    campaign.announce({"contact": address}, reason=reason)
    return Done(current.say("settings.contact.done", address=address))


@screen.post("/mailbox/remove")
@action(expects=("post_settings",))
def remove_mailbox(form: SentForm) -> Outcome:
    current.campaign().store_post_settings(None)
    current.page().passes.switch(current.open_campaign().folder, on=False)
    return Done(current.say("settings.remove.done"), to=url_for(".show"))
