"""From an empty start, a game master hosts three rounds in a browser, without one command.

He uses a real mailbox, at 390 pixels, and presses every button and link by keyboard.
"""

import re
import time
from datetime import UTC, datetime, timedelta

import pytest

from cli.ui import passes
from ledger import Campaign
from tests.cli.ui.browsing import flaws_of, wait_for_outcome
from tests.cli.ui.test_settings_mailbox import only_loopback, server_fields  # noqa: F401
from tests.club import entry, orders
from tests.ledger.post.host import kinds, letters_to
from tests.ledger.post.servers import PASSWORD
from tests.needs import slow
from tests.site.forms import fill

EDITORIAL = 'Welcome, all of you.\n\nAs they say: "gentlemen, start your engines".'
DRIVERS = {"Ford": "Alpha", "Lotus": "Beta", "March": "Gamma"}
MOST_TAB_STOPS = 200
TEXT_IN_FOCUS = "document.querySelector(':is(a, button, summary):focus')?.innerText ?? ''"


class GameMaster:
    """Works the page by keyboard, and holds each screen that he sees to what all promise."""

    def __init__(self, tab, axe):
        self.tab = tab
        self._axe = axe

    def reach(self, label):
        """Presses Tab until the control that begins with these words has the focus."""
        for _ in range(MOST_TAB_STOPS):
            self.tab.keyboard.press("Tab")
            if re.match(rf"{re.escape(label)}\b", self.tab.evaluate(TEXT_IN_FOCUS)):
                return
        pytest.fail(f"The keyboard does not reach {label!r} in: {self.text}")

    def unfold(self, label):
        self.reach(label)
        self.tab.keyboard.press("Enter")

    def press(self, *labels):
        for label in labels:
            self.reach(label)
            with self.tab.expect_navigation():
                self.tab.keyboard.press("Enter")
            wait_for_outcome(self.tab)
            self._look()

    def _look(self):
        for secret in (PASSWORD, "swordfish"):
            assert secret not in self.tab.content()
        # Looking for flaws unfolds everything, so what was folded is folded again.
        self.tab.evaluate("window.folded = [...document.querySelectorAll('details:not([open])')]")
        assert flaws_of(self.tab, self._axe) == [], self.tab.url
        self.tab.evaluate("folded.forEach((details) => (details.open = false))")

    def fill(self, fields):
        fill(self.tab, **fields)

    @property
    def text(self):
        """All that he can see on the screen."""
        return " ".join(self.tab.inner_text("body").split())

    def reload_until(self, words):
        """Looks again and again, until a pass of the page's own has brought something about."""
        for _ in range(600):
            self.tab.reload()
            if words in self.text:
                return
            time.sleep(0.2)
        pytest.fail(f"{words!r} never came. The screen says: {self.text}")


def first_sheet(team, *lines):
    contract = f"VERTRAG: {DRIVERS[team]} JAHR: 1 DM 45.000"
    player = [f"SPIELER: Player {team}", f"ADRESSE: {team.lower()}@example.org"]
    return orders(team, *player, contract, *lines)


def race_entry(team, label, tyres="Turbo-R10"):
    parts = ["Turbo-W10", "Turbo-M10", tyres]
    return entry(team, [9, 9, 9, 9], parts, driver=DRIVERS[team], extra=[f"RENNEN: {label}"])


def start_campaign_with_mailbox(he, host):
    he.press("Choose a game", "Set up Turbo 2000")
    he.fill({"name": "Friday Club", "deadline": f"{host.now + timedelta(days=7):%Y-%m-%d}"})
    he.unfold("Drivers")
    he.fill({"drivers": "\n".join([*DRIVERS.values(), "Delta", "Epsilon", "Zeta"])})
    he.press("Start the campaign")
    assert "Round 1/1" in he.text

    he.press("Settings", "Mailbox")
    he.fill({"address": "gm@example.org"})
    he.press("Go on")
    he.fill(server_fields(host) | {"password": PASSWORD})
    he.press("Save and try")
    assert "the mailbox works" in he.text
    he.press("Announce the address")


def play_by_hand(he, label):
    he.press("Round", "Play", f"Play round {label}")
    assert f"Round {label} is played" in he.text
    he.press("Round", "Send now")


def round_with_a_typo(he, host):
    host.send("Ford", first_sheet("Ford", "KENNWORT: swordfish", "ENTWICKLUNG: R 1.OOO.OOO"))
    host.send("Lotus", first_sheet("Lotus"))
    he.press("Round", "Check the mail now", "Sheet of Ford")
    assert "ENTWICKLUNG" not in he.text
    he.unfold("Open the rejected")
    he.tab.get_by_label("Read line 7 as").fill("ENTWICKLUNG: R 1.000.000")
    he.press("Correct line 7")
    assert "Line 7 now counts" in he.text

    he.press("Gazette")
    he.fill({"editorial": EDITORIAL})
    he.press("Save editorial")
    play_by_hand(he, "1/1")


def round_with_a_newcomer_and_a_held_mail(he, host):
    host.wait(days=1)
    host.send("March", first_sheet("March"))
    host.send("Ford", race_entry("Ford", "1/2") + "KENNWORT: swordfish\n")
    host.send("office@example.net", race_entry("Lotus", "1/2"))
    he.press("Settings", "Schedule")
    he.tab.get_by_label("Pitbook does, without asking").check()
    he.press("Save the schedule")

    host.wait(days=30)
    he.press("Round", "Check the mail now")
    assert "The round is held" in he.text
    he.press("Inbox", "Take it")
    he.press("Round", "Check the mail every minute")
    he.reload_until("Round 1/3")


def round_with_an_amendment(he, host):
    host.wait(days=1)
    host.send("March", race_entry("March", "1/3"))
    he.reload_until("1 of 3 sheets")
    he.press("Stop checking")
    play_by_hand(he, "1/3")

    # Lotus's orders for that round turn up after it is played.
    host.send("Lotus", orders("Lotus", "RENNEN: 1/3", "ENTWICKLUNG: R 1.000.000"))
    he.press("Check the mail now", "Inbox", "Amend round 1/3", "See who gains and loses")
    he.unfold("Open the preview")
    assert "-1,0" in he.text.replace("\N{MINUS SIGN}", "-")
    he.fill({"reason": "It was stuck on the way"})
    he.press("Amend it")
    assert "Round 1/3 is amended" in he.text
    he.press("Send now")


@slow
def test_three_rounds_from_an_empty_start(host, browse, axe, monkeypatch):
    monkeypatch.delenv("PITBOOK_MAIL_PASSWORD")
    monkeypatch.setattr(passes, "SECONDS_BETWEEN_PASSES", 0.2)
    # The test moves the clock on by a month, and Dovecot lets no mail arrive in the future.
    host.now = datetime.now(UTC) - timedelta(days=40)
    tab, server = browse()
    he = GameMaster(tab, axe)

    start_campaign_with_mailbox(he, host)
    round_with_a_typo(he, host)
    round_with_a_newcomer_and_a_held_mail(he, host)
    round_with_an_amendment(he, host)
    he.press("Disputes", "Audit the campaign")
    assert "sound" in he.text

    campaign = Campaign(server.page.open_campaign.folder)
    assert campaign.rounds == ["1/1", "1/2", "1/3"]
    assert campaign.verify().ok
    assert campaign.gazette("1/1").data["editorial"] == EDITORIAL
    entries = campaign.sql("SELECT round, team FROM entries ORDER BY ALL").rows
    assert entries == [("1/2", "Ford"), ("1/2", "Lotus"), ("1/3", "March")]
    developers = [team["name"] for team in campaign.state()["teams"] if team["development"]]
    assert sorted(developers) == ["Ford", "Lotus"]
    assert kinds(host.postman.mails).count(("gazette", "ford")) == 3
    assert "It was stuck on the way" in letters_to("march", host.postman.mails)
