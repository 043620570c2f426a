"""A whole year with no command but `post` equals the same year played by hand."""

import re
from datetime import datetime
from random import Random
from zoneinfo import ZoneInfo

from ledger import Campaign
from ledger.turbo2000.computer_teams.profiles import profiles
from ledger.turbo2000.computer_teams.season import round_of_sheets
from tests.club import orders, table
from tests.command_line import Pitbook
from tests.histories import history_of
from tests.ledger.post.host import DEADLINE, kinds, text_of
from tests.mails import ENVELOPES
from tests.needs import slow

DAYS = [(4, 3), (4, 17), (5, 1), (5, 15), (5, 29), (6, 12)]


def outcome(pitbook):
    """Returns the gazette without its seal and line numbers, which count a mail's greeting too."""
    return re.sub(r"line \d+|Seal: \w+", "", " ".join(pitbook("gazette").split()))


@slow
def test_a_year_of_21_teams_with_untidy_mail(host, tmp_path):
    setup = table("", deadline=DEADLINE) + table("[rules]", free_drivers=12)
    by_post = host.pitbook.init(setup)
    # The post names its own mailbox in the gazette. By hand, the setup has to.
    by_hand = Pitbook(tmp_path / "by-hand").init(table("", contact="gm@example.org") + setup)
    pick = Random(1)
    envelopes = list(ENVELOPES.values())
    for race, day in enumerate(DAYS, 1):
        host.set_up(table("[site]", folder="../site") if race == len(DAYS) else "")
        sheets = round_of_sheets(history_of(by_hand.folder).state(), profiles(21), "")
        editorial = f"editorial = 'Race {race}'\n" if race % 2 else ""
        if editorial:
            host.private(f"master/1-{race}.toml", editorial)
        first = len(host.postman.mails)
        for number, (team, text) in enumerate(sheets.items()):
            host.wait(hours=15)
            mails = [host.letter(team, text, pick.choice(envelopes))]
            if race > 1 and number % 5 == 0:
                mails.insert(0, host.letter(team, orders(team, "KONTAKTE: a first draft")))
            if number % 7 == 0:
                away = host.letter(team, text, Auto_Submitted="auto-replied")
                mails += [mails[-1], away, host.letter("shop@example.net", "Cheap tyres!")]
            host.deliver(*mails)
            if number % 9 == 0:
                host.post()
        deadline = datetime(2025, *day, 20, tzinfo=ZoneInfo("Europe/Berlin")).isoformat()
        by_hand.play(*sheets.values(), master=f"{editorial}deadline = {deadline}")
        host.wait_for_deadline()
        host.deliver(*host.post()[-2:])

        sent = host.postman.mails[first:]
        gazettes = [mail for mail in sent if mail["X-Pitbook-Draft"] == "gazette"]
        readers = [to for _, to in kinds(gazettes)]
        readers.remove("gm")
        assert len(set(readers)) == len(readers) == 21
        assert text_of(gazettes[-1]).endswith(by_post("gazette"))
        assert {to for kind, to in kinds(sent) if kind == "receipt"} == {t.lower() for t in sheets}
        assert outcome(by_post) == outcome(by_hand)
    assert host.post() == []
    assert Campaign(by_post.folder).state() == Campaign(by_hand.folder).state()
    assert (host.open_round, by_post.json("verify")["ok"]) == ("2/1", True)
    assert (tmp_path / "site/gazettes/1-6.html").exists()
    assert len({mail["Message-ID"] for mail in host.postman.mails}) == len(host.postman.mails)
