"""Web hosts with the habits of real ones, on loopback."""

import os
import re
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

_SECONDS_PER_DAY = 86400


class PlainHost(SimpleHTTPRequestHandler):
    """Names no charset, and lets browsers keep every file for a day."""

    def end_headers(self):
        self.send_header("Cache-Control", f"max-age={_SECONDS_PER_DAY}")
        super().end_headers()

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, *_):
        pass

    def answer(self, content):
        """Sends these bytes as the file that was asked for."""
        self.send_response(200)
        self.send_header("Content-Type", self.guess_type(self.translate_path(self.path)))
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)


class UnpackingHost(PlainHost):
    """Takes a .gzip file for one that it has compressed itself."""

    def end_headers(self):
        if self.path.partition("?")[0].endswith(".gzip"):
            self.send_header("Content-Encoding", "gzip")
        super().end_headers()


class RewritingHost(PlainHost):
    """Hides mail addresses as Cloudflare does, and answers from a cache of its own."""

    def do_GET(self):
        path = Path(self.translate_path(self.path))
        if not path.is_file():
            return super().do_GET()
        content = self.server.cache.setdefault(self.path, path.read_bytes())
        if path.suffix == ".html":
            content = _hide_addresses(content)
        return self.answer(content)


def _hide_addresses(page):
    """Replaces each mail address in a page, except between the comments that forbid it."""
    exempt = rb"<!--email_off-->.*?<!--/email_off-->"
    address = rb"[\w.]+@[\w.]+"

    def replacement(match):
        return match["exempt"] if match["exempt"] else b"[email protected]"

    return re.sub(rb"(?P<exempt>%b)|%b" % (exempt, address), replacement, page, flags=re.DOTALL)


@contextmanager
def hosted(site, host=PlainHost):
    """Serves a site's folder, and gives its address.

    The files are made to seem a day old, so that one which is changed later has another date.
    """
    for path in site.rglob("*"):
        day_before = path.stat().st_mtime - _SECONDS_PER_DAY
        os.utime(path, (day_before, day_before))
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(host, directory=str(site))) as server:
        server.cache = {}
        Thread(target=server.serve_forever, kwargs={"poll_interval": 0.05}, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()
