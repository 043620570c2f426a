"""The one look at a site that the page keeps running, on a port of its own."""

import threading
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple, cast

from flask import current_app

from cli.ui import current
from cli.ui.screens.settings import made
from ledger import Progress


class Served(NamedTuple):
    address: str
    campaign: Path
    revision: str
    has_tools: bool


class Preview:
    def __init__(self) -> None:
        self._served: Served | None = None
        self._server = ExitStack()
        self._lock = threading.Lock()

    def if_up_to_date(self) -> Served | None:
        """Returns what is served, if that is the open campaign's site as it stands."""
        served = self._served
        if served is None or served.campaign != current.open_campaign().folder:
            return None
        return None if made.has_log_grown_since(served.revision) else served

    def renew(self, progress: Progress, *, tools: bool) -> list[str]:
        """Serves the open campaign's site in place of the former one, and returns any warnings."""
        served = self.if_up_to_date()
        if served and served.has_tools == tools:
            return []
        warnings: list[str] = []
        site = current.campaign().preview(progress=progress, tools=tools, warn=warnings.append)
        server = ExitStack()
        address = server.enter_context(site)
        # The one warning that there can be is that the tools are missing.
        has_tools = tools and not warnings
        with self._lock:
            self._server.close()
            self._server = server
            folder = current.open_campaign().folder
            self._served = Served(address, folder, current.revision(), has_tools)
        current.page().until_closed.push(server)
        return warnings


def preview() -> Preview:
    return cast(Preview, current_app.extensions.setdefault("site_preview", Preview()))
