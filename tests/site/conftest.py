import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.command_line import Pitbook
from tests.site.pages import play_awkward_campaign


@pytest.fixture(scope="session")
def awkward(tmp_path_factory):
    """Shared: read it, and change only a copy. Its site is in site/ beside it."""
    pitbook = play_awkward_campaign(Pitbook(tmp_path_factory.mktemp("awkward") / "club"))
    pitbook("publish", pitbook.folder.with_name("site"))
    return pitbook


@pytest.fixture(scope="session")
def sites(awkward, tmp_path_factory):
    root = tmp_path_factory.mktemp("sites")
    busy, empty = Pitbook(root / "club"), Pitbook(root / "new").init()
    busy("simulate", busy.folder, "--teams", 21, "--years", 1, "--seed", "1" * 64)
    busy("publish", root / "busy", "--lang", "de")
    empty("publish", root / "empty")
    return {
        "busy": root / "busy",
        "empty": root / "empty",
        "awkward": awkward.folder.with_name("site"),
    }


@pytest.fixture(params=["busy", "empty", "awkward"])
def site(sites, request):
    return sites[request.param]


@pytest.fixture(scope="module")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    if not program:
        give_up = pytest.fail if os.environ.get("PITBOOK_NEEDS_BROWSER") else pytest.skip
        give_up("the browser tests need Chromium on the PATH")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=quiet)


@pytest.fixture
def tab(browser):
    """A phone without a network. Any error, dialog or outside request fails the test."""
    trouble = []
    with browser.new_context(viewport={"width": 375, "height": 700}, offline=True) as context:
        tab = context.new_page()
        tab.on("console", lambda message: trouble.append(message.text))
        tab.on("pageerror", lambda error: trouble.append(error))
        tab.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
        tab.on("requestfailed", lambda request: trouble.append(request.url))
        yield tab
    assert trouble == []
