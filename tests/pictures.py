"""Takes the pictures of the game master's guide. `python -m tests.pictures` writes them.

It goes through the demo in Chromium, as a game master would. The demo's deadline is counted from
today, so the pictures differ a little from one run to the next.
"""

import io
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from cli.ui.home import Home
from tests.cli.ui.browsing import press, serving
from tests.needs import needed_program
from tests.paths import ROOT

FOLDER = ROOT / "docs" / "pictures"
WIDTH = 960
MARGIN = 12
# A palette keeps the files small.
COLOURS = 256
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


def take(tab, name, last_part):
    """Saves the screen from its top down to the end of `last_part`."""
    if tempfile.gettempdir() in tab.inner_text("body"):
        raise ValueError(f"The picture {name} would show a folder of this computer.")
    tab.mouse.move(0, 0)
    bottom = last_part.evaluate("part => part.getBoundingClientRect().bottom + scrollY")
    area = {"x": 0, "y": 0, "width": WIDTH, "height": bottom + MARGIN}
    picture = Image.open(io.BytesIO(tab.screenshot(full_page=True, clip=area)))
    picture = picture.convert("RGB").quantize(COLOURS)
    picture.save(FOLDER / f"{name}.png", optimize=True)


def go_through_the_demo(tab):
    take(tab, "start", tab.locator("main"))

    press(tab, "Try the demo")
    press(tab, "Round")
    take(tab, "round", tab.get_by_role("link", name="On to preview and play"))

    press(tab, "Sheet of Biber")
    tab.get_by_text("Open the rejected lines").click()
    take(tab, "typo", tab.locator("details[open]").first)

    press(tab, "Round")
    press(tab, "On to preview and play")
    take(tab, "play", tab.locator("main"))

    press(tab, "Disputes")
    press(tab, "Put it right")
    press(tab, "Biber", "main")
    press(tab, "Try it without this sheet")
    take(tab, "dispute", tab.get_by_text("This is how much more or less money"))


def main():
    FOLDER.mkdir(exist_ok=True)
    program = needed_program("chromium", "chromium-browser", "google-chrome")
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(Home.in_folder(Path(folder))) as server,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=program, args=QUIET)
        tab = browser.new_page(viewport={"width": WIDTH, "height": 400}, locale="en-GB")
        tab.goto(server.link)
        go_through_the_demo(tab)


if __name__ == "__main__":
    main()
