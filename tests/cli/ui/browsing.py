"""Serves the page to a real browser, and judges how it looks there."""

import threading
from contextlib import contextmanager

from cli.ui.server import PageServer
from tests.site.pages import CLIPPED

PHONE = {"width": 390, "height": 800}
DESK = {"width": 1100, "height": 800}


@contextmanager
def serving(home, folder=None):
    """Runs the page in a thread while the `with` block lasts, and gives its `PageServer`."""
    with PageServer(home, port=0) as server:
        if folder:
            server.page.open(folder)
        thread = threading.Thread(target=server.run)
        thread.start()
        try:
            yield server
        finally:
            server.stop()
            thread.join()


def address_of(server, path):
    return f"{server.guard.origin}{server.guard.path}{path}"


def press(tab, label, within="body"):
    """Clicks the button or link with this text, and waits until its outcome is shown."""
    place = tab.locator(within)
    control = place.get_by_role("button", name=label).or_(place.get_by_role("link", name=label))
    with tab.expect_navigation():
        control.first.click()
    wait_for_outcome(tab)


def wait_for_outcome(tab):
    tab.wait_for_url(lambda address: "/work/" not in address, timeout=300_000)
    tab.wait_for_load_state()


def flaws_of(tab, axe):
    """Unfolds all of the screen, and returns what is clipped or breaks a rule of accessibility."""
    flaws = tab.evaluate(CLIPPED)
    if tab.evaluate("document.documentElement.scrollWidth > innerWidth"):
        flaws.append("the page scrolls sideways")
    return [*flaws, *axe(tab)]
