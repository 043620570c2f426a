"""Serves the phones' application on one address, in threads of its own."""

import socket
import threading
from collections.abc import Callable
from typing import Any

from flask import Flask
from waitress import wasyncore
from waitress.server import create_server

LARGEST_REQUEST_BYTES = 1024
_LARGEST_HEADERS_BYTES = 16 * 1024
_THREADS = 4
# On Windows, one loop can watch 512 sockets at most.
_MOST_CONNECTIONS = 400
# A phone that falls asleep leaves its connections open. An awake one asks much more often.
_SECONDS_UNTIL_IDLE = 15


class Listener:
    """Answers from the moment that it is made. Raises `OSError` if it cannot have the address.

    waitress gives a request a thread only once all of it has come, and buffers the answer. So a
    slow phone holds no thread.
    """

    def __init__(self, ip: str, port: int, app_at: Callable[[str], Flask]) -> None:
        listening = socket.create_server((ip, port))
        self.ip = ip
        self.port: int = listening.getsockname()[1]
        self.origin = f"http://{ip}:{self.port}".removesuffix(":80")
        self._connections: dict[int, Any] = {}
        try:
            self._server = self._server_for(app_at(self.origin), listening)
        except BaseException:
            listening.close()
            raise
        self._thread = threading.Thread(target=self._server.run, daemon=True)
        self._thread.start()

    def _server_for(self, app: Flask, listening: socket.socket) -> Any:
        # The types that are published for waitress get its server wrong.
        return create_server(
            app,
            map=self._connections,
            sockets=[listening],
            threads=_THREADS,
            ident="Pitbook",
            connection_limit=_MOST_CONNECTIONS,
            channel_timeout=_SECONDS_UNTIL_IDLE,
            cleanup_interval=_SECONDS_UNTIL_IDLE // 3,
            max_request_header_size=_LARGEST_HEADERS_BYTES,
            max_request_body_size=LARGEST_REQUEST_BYTES,
            # Phones drop off the network all the time, which is no news for the terminal.
            log_socket_errors=False,
        )

    def close(self) -> None:
        """Lets the requests that have a thread finish, and then drops every connection."""
        self._server.task_dispatcher.shutdown()
        self._server.trigger.pull_trigger(lambda: wasyncore.close_all(self._connections))
        self._thread.join()
