"""The phones' listener: where it listens, what it refuses, and the screen that switches it."""

import re
import socket
import subprocess
import sys
from contextlib import ExitStack

import ifaddr
import pytest

from cli.ui.phones.addresses import Address, own_addresses
from cli.ui.phones.app import create_app
from tests.cli.ui.phones import Phone, code_screen, example, link_on, phone_of
from tests.paths import ROOT


@pytest.fixture
def fair(tmp_path):
    example(tmp_path / "fair", "autoscooter", "start Ann Ben Cem")
    return tmp_path / "fair"


@pytest.fixture
def host(fair, visit):
    return visit(fair)


def offer(monkeypatch, *addresses):
    """Makes up the computer's addresses. A listener is only noted, so that nothing is bound."""

    class NotedListener:
        def __init__(self, ip, *_):
            self.ip = ip
            self.port = 1234
            self.origin = f"http://{ip}:1234"

        def close(self):
            self.is_closed = True

    monkeypatch.setattr("cli.ui.phones.room.own_addresses", lambda: list(addresses))
    monkeypatch.setattr("cli.ui.phones.room.Listener", NotedListener)


def test_it_is_off_until_it_is_switched_on_at_the_table(host):
    screen = host.open("/table")
    assert host.page.room.listener is None
    screen = screen.press("Let phones join")
    assert "not encrypted" in screen.text
    assert "take over a seat" in screen.text
    assert phone_of(host).look().status == 200
    listener = host.page.room.listener
    host.open("/table").press("Shut phones out")
    assert host.page.room.listener is None
    # The port is free again.
    socket.create_server((listener.ip, listener.port)).close()


def test_it_has_none_of_the_game_masters_routes(host):
    app = create_app(host.page.room.door, "http://127.0.0.1:1")
    routes = {(rule.rule, "POST" in rule.methods) for rule in app.url_map.iter_rules()}
    assert routes == {("/", False), ("/files/<name>", False), ("/view", False), ("/orders", True)}
    assert not set(app.view_functions.values()) & set(host.app.view_functions.values())
    ann = phone_of(host, "Ann")
    for rule in host.app.url_map.iter_rules():
        path = re.sub(r"<[^>]+>", "1", rule.rule)
        assert ann.ask(path, "a=b" if "POST" in rule.methods else None).status == 404
    for name in ("drafts.js", "..%2fkeys.py", "%2e%2e"):
        assert ann.ask(f"/files/{name}").status == 404


def test_neither_sides_key_is_worth_anything_at_the_other(host):
    ann = phone_of(host, "Ann")
    cookie = host.client.get_cookie("pitbook-4321", "127.0.0.1", host.guard.path)
    for key in (host.guard.link.partition("key=")[2], cookie.value, "", ann.key[:-1], "é"):
        stranger = Phone(f"{ann.origin}/#{key}")
        headers = {"Cookie": f"{cookie.key}={cookie.value}"}
        assert stranger.ask(f"/view?key={key.encode().hex()}", **headers).status == 403
        assert stranger.ask("/orders", "{}", **headers).status == 403
    browser = host.app.test_client()
    browser.set_cookie(cookie.key, ann.key, domain="127.0.0.1")
    for path in (f"/?key={ann.key}", f"{host.guard.path}/table"):
        answer = browser.get(host.guard.origin + path, headers={"Authorization": ann.key})
        assert answer.status_code == 403


def test_another_host_or_origin_is_refused_even_with_the_key(host):
    ann = phone_of(host, "Ann")
    order = '{"id": "a", "round": "2", "lines": ["order 1 49 1r"]}'
    for path in ("/", "/view"):
        assert ann.ask(path, Host="elsewhere.example").status == 403
        assert ann.ask(path, Origin="http://elsewhere.example").status == 403
    for origin in (None, "null", host.guard.origin):
        assert ann.ask("/orders", order, Origin=origin).status == 403
    assert ann.ask("/orders", order).status == 204


def test_every_answer_forbids_storing_and_foreign_scripts(host):
    ann = phone_of(host, "Ann")
    for path in ("/", "/view", "/files/phone.js", "/missing"):
        headers = ann.ask(path).headers
        assert headers["Cache-Control"] == "no-store"
        assert "default-src 'none'; script-src 'self';" in headers["Content-Security-Policy"]
        assert "Set-Cookie" not in headers
    empty_page = ann.ask("/").text
    assert "not encrypted" in empty_page
    assert "Example Fair" not in empty_page


def test_a_request_that_is_large_or_malformed_is_refused_without_a_trace(host, capsys):
    ann = phone_of(host, "Ann")
    assert ann.ask("/orders", "x", **{"Content-Length": "5000"}).status == 413
    for body in ("x", "[]", b"\xff", "[" * 900, '{"id": "a", "round": "2", "player": "Ben"}'):
        assert ann.ask("/orders", body).status == 400
    assert ann.send().status == 422
    for watched in ("x", "-5", "9" * 5000):
        assert ann.look(watched=watched).status == 200
    assert "bug" not in capsys.readouterr().err


def test_phones_that_fall_asleep_in_a_request_hold_no_thread(host):
    ann = phone_of(host, "Ann")
    listener = host.page.room.listener
    with ExitStack() as sleepers:
        for _ in range(20):
            sleeper = sleepers.enter_context(socket.create_connection((listener.ip, listener.port)))
            sleeper.sendall(b"POST /orders HTTP/1.1\r\nContent-Length: 50\r\n\r\n{")
        assert ann.send("order 1 49 1r").status == 204


def test_a_campaign_that_cannot_be_read_gives_no_path_away(host, fair):
    ann = phone_of(host, "Ann")
    (fair / "private" / "secret-orders.json").write_text("damaged", encoding="utf-8")
    answers = [ann.look(), ann.send("order 1 49 1r", round="2")]
    assert [(answer.status, answer.text) for answer in answers] == [(503, ""), (422, "")]


def test_a_code_is_shown_only_on_request_and_alone(host):
    ann = phone_of(host, "Ann")
    screen = code_screen(host, "Ben")
    assert len(screen.tree.css("img")) == 1
    assert ann.key not in screen.html
    ben = Phone(link_on(screen))
    for other in (screen.follow("Hide code"), host.open("/table")):
        assert ben.key not in other.html
        assert not other.has("#code")
    ann.view()
    assert host.open("/table/phones").texts("li:has(.badge:not([hidden])) b") == ["Ann"]


def test_the_likeliest_address_for_the_room_comes_first(monkeypatch):
    ips = {
        "lo": "127.0.0.1",
        "Ethernet": "169.254.3.4",
        "VirtualBox Host-Only Ethernet Adapter": "192.168.56.1",
        "Cable": "10.0.0.7",
        "Wi-Fi": "192.168.178.20",
        "Only IPv6": ("fe80::1", 0, 0),
    }
    adapters = [ifaddr.Adapter(name, name, [ifaddr.IP(ip, 24, name)]) for name, ip in ips.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    assert [ip for ip, _ in own_addresses()] == ["192.168.178.20", "10.0.0.7", "192.168.56.1"]


def test_he_can_choose_among_several_addresses_and_only_among_them(host, monkeypatch):
    offer(monkeypatch, Address("192.168.1.2", "Wi-Fi"), Address("10.0.0.7", "Cable"))
    screen = host.open("/table").press("Let phones join")
    first = host.page.room.listener
    assert first.ip == "192.168.1.2"
    assert "no longer has" in screen.press("Use this address", ip="0.0.0.0").notice
    screen.press("Use this address", ip="10.0.0.7")
    assert first.is_closed
    assert link_on(code_screen(host)).startswith("http://10.0.0.7:1234/#")
    host.open("/table").press("Shut phones out").press("Let phones join")
    assert host.page.room.listener.ip == "10.0.0.7"


def test_without_a_network_it_says_so(host, monkeypatch):
    offer(monkeypatch)
    assert "in no network" in host.open("/table").press("Let phones join").notice


def test_a_public_address_is_used_only_if_he_chooses_it(host, monkeypatch):
    offer(monkeypatch, Address("100.1.2.3", "Cable"))
    screen = host.open("/table").press("Let phones join")
    assert "whole internet" in screen.notice
    assert host.page.room.listener is None
    screen.press("Use this address")
    assert host.page.room.listener.ip == "100.1.2.3"


@pytest.mark.parametrize("typed", ["0.0.0.0", "localhost", "::1"])
def test_the_command_wants_one_address(pitbook, typed):
    result = pitbook.run("ui", "--table-address", typed)
    assert result.exit_code == 2
    assert "Give one address" in result.output


def test_the_command_prints_the_pages_link_and_then_the_tables_address(fair):
    command = [sys.executable, "-m", "cli", "-C", fair, "ui", "--no-browser", "--table"]
    command += ["--table-address", "127.0.0.1"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, cwd=ROOT, encoding="utf-8", **pipes) as process:
        try:
            assert re.fullmatch(r"http://127\.0\.0\.1:\d+/\?key=\S+\n", process.stdout.readline())
            stranger = Phone(f"{process.stdout.readline().strip()}#")
            assert (stranger.ask("/").status, stranger.look().status) == (200, 403)
            said = [process.stderr.readline() for _ in range(3)]
        finally:
            process.terminate()
        assert "not encrypted" in said[-1]
        assert "Traceback" not in process.stderr.read()
