"""Only the browser that was given the link can read or write."""

import re
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from ledger import Campaign
from tests.cli.ui.browsing import address_of, serving
from tests.cli.ui.workbench import Workbench
from tests.paths import ROOT

NAME = "Secret Racing Club"


@pytest.fixture
def club(tmp_path):
    Campaign.create(tmp_path / "club", setup={"name": NAME})
    return tmp_path / "club"


def requests_for_every_route(visitor):
    """Returns a method and an address for each route of the page, its files' included."""
    requests = []
    for rule in visitor.app.url_map.iter_rules():
        address = visitor.guard.origin + re.sub(r"<[^>]+>", "1", rule.rule)
        requests += [(method, address) for method in rule.methods]
    assert len(requests) > 30
    return requests


def is_locked_out(response):
    return response.status_code == 403 and NAME not in response.text


def test_without_the_key_no_route_answers(visit, club):
    visitor = visit(club)
    stranger = visitor.app.test_client()
    for key in ("", "wrong", "ü"):
        assert is_locked_out(stranger.get(f"{visitor.guard.origin}/?key={key}"))
    assert visitor.guard.path not in stranger.get(visitor.guard.origin).text
    for method, address in requests_for_every_route(visitor):
        headers = {"Origin": visitor.guard.origin}
        assert is_locked_out(stranger.open(address, method=method, headers=headers)), address


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.org:4321"},
        {"Host": "127.0.0.1:4322"},
        {"Sec-Fetch-Site": "same-site"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
    ids=str,
)
def test_with_the_cookie_another_host_or_page_gets_nothing(visit, club, headers):
    visitor = visit(club)
    cookie = visitor.client.get_cookie("pitbook-4321", "127.0.0.1", visitor.guard.path)
    client = visitor.app.test_client(use_cookies=False)
    ours = {"Cookie": f"{cookie.key}={cookie.value}", "Origin": visitor.guard.origin}
    assert NAME in client.get(f"{visitor.guard.origin}{cookie.path}/round", headers=ours).text
    for method, address in requests_for_every_route(visitor):
        assert is_locked_out(client.open(address, method=method, headers=ours | headers)), address


@pytest.mark.parametrize("origin", [None, "null", "http://127.0.0.1:4322", "http://example.org"])
def test_a_write_needs_our_own_origin(visit, club, origin):
    visitor = visit(club)
    headers = {"Origin": origin} if origin else {}
    for method, address in requests_for_every_route(visitor):
        if method == "POST":
            assert is_locked_out(visitor.client.post(address, headers=headers)), address


def test_the_link_that_a_browser_is_started_with_works_once(visit, club):
    visitor = visit(club)
    link = visitor.guard.link_for_one_visit()
    assert NAME in visitor.app.test_client().get(link, follow_redirects=True).text
    assert is_locked_out(visitor.app.test_client().get(link, follow_redirects=True))


def test_it_listens_on_loopback_only(home):
    with serving(home) as server:
        assert server._server.socket.getsockname()[0] == "127.0.0.1"


def test_the_command_prints_its_link_first_and_opens_on_the_round(club, browser):
    command = [sys.executable, "-m", "cli", "-C", club, "ui", "--no-browser"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, cwd=ROOT, encoding="utf-8", **pipes) as process:
        try:
            with browser.new_context() as context:
                tab = context.new_page()
                tab.goto(process.stdout.readline().strip())
                assert tab.locator("nav [aria-current]").first.inner_text() == "Round"
                assert "key=" not in tab.url
        finally:
            process.terminate()
        assert "Traceback" not in process.stderr.read()


def test_a_port_that_is_in_use_is_refused_in_words(pitbook, monkeypatch):
    monkeypatch.setattr("signal.signal", lambda *_: None)
    with socket.create_server(("127.0.0.1", 0)) as other:
        assert "is in use" in pitbook.refuses("ui", "--port", other.getsockname()[1])


class OtherProgram(BaseHTTPRequestHandler):
    """Serves a blank page on another port, and notes the cookies that the browser sends it."""

    def do_GET(self):
        self.server.cookies.append(self.headers["Cookie"])
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(b"<!doctype html><body>")

    def log_message(self, *_):
        pass


def test_a_page_on_another_port_gets_no_cookie_and_can_neither_read_nor_write(
    monkeypatch, browse, club
):
    workbench = Workbench(monkeypatch)
    tab, server = browse(club)
    with ThreadingHTTPServer(("127.0.0.1", 0), OtherProgram) as other:
        other.cookies = []
        threading.Thread(target=other.serve_forever).start()
        tab.goto(f"http://127.0.0.1:{other.server_port}/")
        other.shutdown()
    assert set(other.cookies) == {None}

    # Even a page that has learnt the path, say from a shared screen, gets nothing.
    reading = "url => fetch(url, {credentials: 'include'}).then(r => r.text(), () => 'refused')"
    assert tab.evaluate(reading, address_of(server, "/round")) == "refused"
    writing = """url => {
        document.body.innerHTML = `<form method=post action="${url}"><input name=editorial>`;
        document.forms[0].submit();
    }"""
    with tab.expect_navigation() as navigation:
        tab.evaluate(writing, address_of(server, "/workbench/store"))
    assert navigation.value.status == 403
    assert workbench.read == []


def test_the_browser_that_was_let_in_can_come_back_by_the_bare_address(browse, club):
    tab, server = browse(club)
    tab.goto(server.guard.origin)
    tab.wait_for_url("**/round")
    assert NAME in tab.title()
