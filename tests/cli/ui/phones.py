"""A table with its phones' listener on loopback, and phones without a browser."""

import http.client
import json
import secrets
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

from ledger import Campaign
from tests.paths import ROOT

SEED = "0" * 64


def example(folder, game, *lines, **setup):
    """Starts a campaign with the example's setup or with the given keys, and plays some lines."""
    setup = setup or ROOT / "examples" / game / "setup.toml"
    campaign = Campaign.create(folder, game=game, setup=setup, seed=SEED)
    for line in lines:
        campaign.act(line)
    return campaign


def code_screen(visitor, player=""):
    """Lets phones in if need be, and asks for a player's code or else for the onlookers'."""
    screen = visitor.open("/table/phones")
    if not screen.has("#places"):
        screen = visitor.post(f"{visitor.guard.path}/table/phones/on", {"_once": _random()})
    fields = {"player": player, "_address": screen.address, "_once": _random()}
    return visitor.post(f"{visitor.guard.path}/table/phones/code", fields)


def link_on(screen):
    (link,) = screen.texts("#code .code")
    return link


def phone_of(visitor, player=""):
    return Phone(link_on(code_screen(visitor, player)))


def _random():
    return secrets.token_hex(8)


class Answer(NamedTuple):
    status: int
    headers: dict
    text: str

    @property
    def data(self):
        return json.loads(self.text)


class Phone:
    """Asks what the phone's script asks, over a real socket."""

    def __init__(self, link):
        self.link = link
        self.origin, _, self.key = link.partition("/#")

    def ask(self, path, body=None, **headers):
        """Sends a request. A header that is None is left out."""
        usual = {"Authorization": f"Bearer {self.key}", "Origin": self.origin if body else None}
        headers = {name: value for name, value in (usual | headers).items() if value is not None}
        connection = http.client.HTTPConnection(urlsplit(self.origin).netloc, timeout=60)
        try:
            connection.request("POST" if body else "GET", path, body, headers)
            response = connection.getresponse()
            return Answer(response.status, dict(response.headers), response.read().decode())
        finally:
            connection.close()

    def look(self, **query):
        return self.ask(f"/view?{urlencode(query)}")

    def view(self, **query):
        answer = self.look(**query)
        assert answer.status == 200
        return answer.data

    def send(self, *lines, **fields):
        """Sends orders, by default for the round that is open."""
        if "round" not in fields:
            fields["round"] = self.view()["round"]
        return self.ask("/orders", json.dumps({"id": _random(), "lines": lines} | fields))

    def orders(self):
        return {car["car"]: car["order"] for car in self.view()["pad"]["cars"]}
