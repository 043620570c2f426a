"""The command that opens the game master's page."""

import signal
from contextlib import suppress
from ipaddress import IPv4Address
from pathlib import Path
from typing import TYPE_CHECKING

import click

from cli.console import campaign_folder, warn
from cli.output import print_text

if TYPE_CHECKING:
    from cli.ui.phones.room import Room


def _one_address(_: click.Context, __: click.Parameter, typed: str | None) -> str | None:
    """Refuses all but one IPv4 address. A QR code cannot lead to "any address"."""
    if typed is None:
        return None
    with suppress(ValueError):
        if not IPv4Address(typed).is_unspecified:
            return typed
    raise click.BadParameter("Give one address of this computer, such as 192.168.1.20.")


@click.command()
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    help="Default: the port of last time or, if that is in use, any that is free.",
)
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
@click.option(
    "--table",
    is_flag=True,
    help="Let phones in this room's network join a table game. Their traffic is not encrypted.",
)
@click.option(
    "--table-address",
    metavar="IP",
    callback=_one_address,
    help="The only address on which to listen for phones. Default: that of last time, or the "
    "likeliest.",
)
@click.option(
    "--table-port",
    type=click.IntRange(0, 65535),
    help="The port for phones. Default: that of last time or, if that is in use, any that is free.",
)
def ui(
    port: int | None,
    no_browser: bool,
    table: bool,
    table_address: str | None,
    table_port: int | None,
) -> None:
    """Run a campaign from a page in your browser.

    The page is for this computer only, and opens only by the link that this command prints. If
    there is no campaign in the folder, the page offers to start one.

    \b
    Examples:
      pitbook ui
      pitbook -C club ui
      pitbook -C fair ui --table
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
        server.page.room.named_ip = table_address
        server.page.room.named_port = table_port
        if table:
            _let_phones_in(server.page.room)
        if not no_browser:
            # With some browsers, this call returns only when the browser is closed.
            opening = threading.Thread(
                target=webbrowser.open, args=[server.link_for_one_visit()], daemon=True
            )
            opening.start()
        server.run()


def _let_phones_in(room: "Room") -> None:
    """Switches the phones' listener on, or says why it cannot. The page is of use either way."""
    from cli.ui.wording import PageWording
    from ledger import PitbookError

    say = PageWording("en")
    try:
        listener = room.switch_on(say)
    except PitbookError as error:
        warn(f"{error} {say('phones.terminal.off')}")
        return
    print_text(f"{listener.origin}/\n")
    warn(say("phones.terminal.on"))
    warn(f"{say('phones.plain.title')} {say('phones.plain.means')}")


COMMANDS = (ui,)
