"""A screen that exists only in tests, to try what all screens share."""

import threading

from flask import Blueprint, render_template_string

from cli.ui import app, current
from cli.ui.actions import action
from cli.ui.key_reading import read_keys
from cli.ui.outcomes import Done
from ledger import Campaign

_TEMPLATE = """
{% extends "screen.html" %}{% import "ui.html" as ui %}{% import "key_fields.html" as key_fields %}
{% block title %}Workbench{% endblock %}
{% block content %}
{% call(form) ui.form(url_for(".store")) %}
{{ key_fields.fields(form, keys, values) }}{{ ui.button(form, "Store") }}
{% endcall %}
{% call(form) ui.form(url_for(".toil"), upload_bytes=1000000) %}
{{ ui.text(form, "password", "Password", type="password") }}{{ ui.files(form, "files", "Files") }}
{{ ui.button(form, "Toil") }}{{ ui.button(form, "Crash", name="crash", value="yes") }}
{% endcall %}
{% endblock %}
"""


class Workbench:
    """Shows the form for one TOML file. A master sheet is stored, and any other is only read."""

    def __init__(self, monkeypatch):
        self.file = "master"
        self.game = "turbo2000"
        self.values = None
        self.read = []
        self.may_finish = threading.Event()
        self.screen = Blueprint("workbench", __name__, url_prefix="/workbench")
        self.screen.get("", endpoint="show")(self.show)
        self.screen.post("/store")(action(expects=("log", "master_sheet"))(self.store))
        self.screen.post("/toil")(action(upload_bytes=1_000_000)(self.toil))
        monkeypatch.setattr(app, "_SCREENS", (*app._SCREENS, self))

    def keys(self):
        return Campaign.keys(self.file, game=self.game, lang=current.wording().lang)

    def show(self):
        values = self.values
        if values is None:
            values = current.campaign().master_sheet().data["keys"]
        return render_template_string(_TEMPLATE, keys=self.keys(), values=values)

    def store(self, form):
        values = read_keys(form, self.keys())
        form.require_sound()
        self.read.append(values)
        if self.file == "master":
            current.campaign().store_master_sheet(current.campaign().open_round, values)
        return Done("Stored.")

    def toil(self, form):
        if form.is_ticked("crash"):
            raise KeyError(form.text("password"))
        while not self.may_finish.wait(0.02):
            form.progress.report("verifying", 1, 4)
        return Done("Finished.")
