"""A site on this computer alone, since browsers run no tools from a disk."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

from events.errors import PitbookError

_LOOPBACK = "127.0.0.1"


class _Handler(SimpleHTTPRequestHandler):
    # Windows takes these from its registry, where programs change them. Like a plain host, it
    # names no charset.
    extensions_map = {".js": "text/javascript", ".txt": "text/plain"}

    def handle(self) -> None:
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        """Requests are of no interest."""


@contextmanager
def served(folder: Path, port: int = 0) -> Iterator[str]:
    """Gives the address. Port 0 is any that is free."""
    try:
        server = ThreadingHTTPServer((_LOOPBACK, port), partial(_Handler, directory=str(folder)))
    except (OSError, OverflowError) as error:
        raise PitbookError(f"Port {port} cannot be used: {error}. Name another.") from error
    with server:
        Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://{_LOOPBACK}:{server.server_port}/"
        finally:
            server.shutdown()
