"""A computer for the page to run on, and visitors and browsers to use it."""

from contextlib import ExitStack

import pytest

from cli.ui.home import Home
from cli.ui.phones.addresses import Address
from tests.cli.ui.browsing import PHONE, serving
from tests.cli.ui.visitor import Visitor
from tests.ledger.post.conftest import dovecot, host  # noqa: F401
from tests.site.conftest import LOCAL_ADDRESS, axe, browser  # noqa: F401


@pytest.fixture
def home(tmp_path):
    return Home.in_folder(tmp_path / "home")


@pytest.fixture
def visit(home):
    """Gives a function that opens the page, on a campaign's folder or on none."""
    with ExitStack() as pages:

        def start(folder=None, lang="en"):
            visitor = Visitor(home, folder, lang)
            pages.callback(visitor.page.close)
            return visitor

        yield start


@pytest.fixture
def browse(home, browser):  # noqa: F811
    """Gives a function that serves the page, and returns a tab at 390 pixels and the server.

    A script's error, a dialog, or a request to another host fails the test.
    """
    trouble = []

    def on_request(request):
        if not LOCAL_ADDRESS.match(request.url):
            trouble.append(request.url)

    def on_dialog(dialog):
        trouble.append(dialog.message)
        dialog.dismiss()

    with ExitStack() as running:

        def start(folder=None, lang="en"):
            server = running.enter_context(serving(home, folder))
            context = running.enter_context(browser.new_context(viewport=PHONE, locale=lang))
            context.set_default_timeout(60_000)
            context.on("request", on_request)
            context.on("dialog", on_dialog)
            context.on("weberror", lambda error: trouble.append(error.error))
            tab = context.new_page()
            tab.goto(server.link)
            return tab, server

        yield start
    assert trouble == []


@pytest.fixture(autouse=True)
def only_loopback(monkeypatch):
    """Keeps a test that lets phones in from listening on any network."""
    monkeypatch.setattr("cli.ui.phones.room.own_addresses", lambda: [Address("127.0.0.1")])
