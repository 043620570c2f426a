"""The command that opens the game master's page."""

import signal
from contextlib import suppress
from pathlib import Path

import click

from cli.console import campaign_folder, warn
from cli.output import print_text


@click.command()
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    help="Default: the port of last time or, if that is in use, any that is free.",
)
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
def ui(port: int | None, no_browser: bool) -> None:
    """Run a campaign from a page in your browser.

    The page is for this computer only, and opens only by the link that this command prints. If
    there is no campaign in the folder, the page offers to start one.

    \b
    Examples:
      pitbook ui
      pitbook -C club ui
    """
    import threading
    import webbrowser

    from cli.ui.home import Home
    from cli.ui.server import PageServer

    folder = campaign_folder()
    # Being told to terminate ends the page as tidily as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with PageServer(Home.of_user(), port) as server, suppress(KeyboardInterrupt):
        server.page.begin_in(folder, was_named=folder != Path())
        print_text(f"{server.link}\n")
        warn("Pitbook's page is at this address. Keep this window open. Ctrl-C ends Pitbook.")
        if not no_browser:
            # With some browsers, this call returns only when the browser is closed.
            opening = threading.Thread(
                target=webbrowser.open, args=[server.link_for_one_visit()], daemon=True
            )
            opening.start()
        server.run()


COMMANDS = (ui,)
