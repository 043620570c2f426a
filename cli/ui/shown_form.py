"""A form as a template shows it: with what was typed into it, and with its faults."""

import hashlib
import secrets
from typing import cast

from flask import g, request, url_for
from werkzeug.datastructures import MultiDict

from cli.ui import current
from cli.ui.outcomes import Done, Refused


def field_id(form: str, field: str) -> str:
    """Returns the HTML ID of a field. Names can have any characters, and an ID cannot."""
    return "f" + hashlib.sha256(ascii((form, field)).encode()).hexdigest()[:10]


def _open_campaigns_id() -> str:
    opened = current.open_campaign_or_none()
    return opened.id if opened else ""


def form_name(action: str, name: str = "", *, is_for_campaign: bool = True) -> str:
    """Returns a name for a form. Unlike its address, that stays the same when Pitbook restarts."""
    campaign_id = _open_campaigns_id() if is_for_campaign else ""
    path = action.removeprefix(url_for("frame.front_door"))
    return f"{campaign_id} {path} {name}".strip()


def shown_forms() -> dict[str, "ShownForm"]:
    """Returns the forms that this request has shown so far, by name."""
    return cast(dict[str, ShownForm], g.setdefault("shown_forms", {}))


class ShownForm:
    def __init__(self, action: str, name: str = "", *, is_for_campaign: bool = True) -> None:
        """Prepares a form that is sent to `action`. Two forms with one action need a `name`."""
        self.action = action
        self._campaign_id = _open_campaigns_id() if is_for_campaign else ""
        self.name = form_name(action, name, is_for_campaign=is_for_campaign)
        # What was typed, if this form has just been sent and is shown again. Otherwise it is None.
        self.typed: MultiDict[str, str] | None = None
        self.faults: dict[str, list[str]] = {}
        # The label of each field that has been shown, for the list of faults above the page.
        self.labels: dict[str, str] = {}
        job = current.ended_job()
        if job and job.origin.form_name == self.name and not isinstance(job.outcome, Done):
            self.typed = job.origin.typed
            if isinstance(job.outcome, Refused):
                self.faults = job.outcome.faults
        shown_forms()[self.name] = self

    def forget_what_was_typed(self) -> None:
        """Shows the form empty, with only its faults. That keeps a secret order secret."""
        self.typed = None

    def hidden_fields(self) -> dict[str, str]:
        """Returns the fields that say where the form stood, and which state it was made for."""
        return {
            "_form": self.name,
            "_address": request.full_path.removesuffix("?"),
            "_campaign": self._campaign_id,
            "_state": current.revision() if self._campaign_id else "",
            "_once": secrets.token_hex(8),
        }

    def id_for(self, field: str, label: str) -> str:
        """Notes that a field is shown with this label, and returns its HTML ID."""
        self.labels[field] = label
        return field_id(self.name, field)

    def name_part(self, prefix: str, title: str) -> str:
        """Puts a title before the labels of the fields with this prefix, in the list of faults."""
        for field, label in self.labels.items():
            if field.startswith(prefix):
                self.labels[field] = f"{title}, {label}"
        return ""

    def value(self, field: str, stored: object = "") -> str:
        """Returns what a field is to hold: what was typed into it, or else the stored value."""
        if self.typed is not None and field in self.typed:
            return self.typed[field]
        return "" if stored is None else str(stored)

    def is_ticked(self, field: str, value: str, stored: bool = False) -> bool:
        return stored if self.typed is None else value in self.typed.getlist(field)
