import io
import re
import shutil
import tarfile
from contextlib import ExitStack
from functools import cache

import pytest
from playwright.sync_api import sync_playwright

from ledger.output.engines import PACKAGES, Engines
from ledger.output.packages import FetchError, Package, archive_of
from ledger.output.serving import served
from tests.command_line import Pitbook
from tests.needs import give_up
from tests.site.pages import play_awkward_campaign

AXE = Package(
    "npm", "axe-core", "4.14.1", "MPL-2.0",
    "e6b0ce02b84d892e2e33e403485e7f3d6c29e2be6df65daf44d89ba564139745",
)  # fmt: skip
OWN_ADDRESS = re.compile(r"(blob:)?http://127\.0\.0\.1:|file:|data:")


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


def fetched(package):
    try:
        return archive_of(package)
    except FetchError as error:
        give_up(f"the browser tests need {package}: {error}")


@pytest.fixture(scope="session")
def engine_files():
    """Unpacking and packing them takes seconds, so it is done once for all sites."""
    for package in PACKAGES:
        fetched(package)
    return [file._replace(make=cache(file.make)) for file in Engines().files()]


@pytest.fixture
def engines(engine_files, monkeypatch):
    monkeypatch.setattr(Engines, "files", lambda _: iter(engine_files))


@pytest.fixture(scope="session")
def axe():
    """Gives what is inaccessible in a tab."""
    with tarfile.open(fileobj=io.BytesIO(fetched(AXE))) as archive:
        script = archive.extractfile("package/axe.min.js").read().decode()

    def violations(tab):
        tab.evaluate(f"() => {{ {script} }}")
        found = tab.evaluate("axe.run({preload: false, resultTypes: ['violations']})")["violations"]
        return [(own["id"], own["nodes"][0]["html"][:200]) for own in found]

    return violations


@pytest.fixture
def host(engines):
    """Publishes a campaign with its tools, in site/ beside it, and gives the address."""
    with ExitStack() as servers:

        def publish(pitbook, *options):
            pitbook("publish", site := pitbook.folder.with_name("site"), "--tools", *options)
            return servers.enter_context(served(site))

        yield publish


@pytest.fixture
def online(browser):
    """A phone. A script's error fails the test, and so does a request to another host."""
    trouble = []
    with browser.new_context(viewport={"width": 360, "height": 700}) as context:
        context.set_default_timeout(60_000)
        context.on("request", lambda r: OWN_ADDRESS.match(r.url) or trouble.append(r.url))
        context.on("weberror", lambda error: trouble.append(error.error))
        yield context.new_page()
    assert trouble == []


@pytest.fixture(scope="module")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    if not program:
        give_up("the browser tests need Chromium on the PATH")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=quiet)


@pytest.fixture
def tab(browser):
    """A phone without a network. Any error, dialog or outside request fails the test."""
    trouble = []

    def failed(request):
        # Leaving a page cancels the files that it was still loading.
        if not (request.failure == "net::ERR_ABORTED" and request.url.startswith("file:")):
            trouble.append((request.url, request.failure))

    with browser.new_context(viewport={"width": 375, "height": 700}, offline=True) as context:
        tab = context.new_page()
        tab.on("console", lambda message: trouble.append(message.text))
        tab.on("pageerror", lambda error: trouble.append(error))
        tab.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
        tab.on("requestfailed", failed)
        yield tab
    assert trouble == []
