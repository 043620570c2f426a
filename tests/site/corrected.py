"""Two campaigns that were corrected several times, and ways to read their pages of changes."""

import re
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urldefrag

import pytest

from ledger import Campaign
from tests.club import KIT, entry, joining, orders, race, racer, table
from tests.command_line import Pitbook
from tests.league import HEADER, SPONSORS, driver, take
from tests.site.pages import MARKUP, Html, pages_in
from tests.table import GameTable

LONG_NAME = "Bartholomäus-Maximilian"


class Corrected(NamedTuple):
    """A campaign, its site, and by each amendment's reason the data that `amend` reported.

    The site was published after every step, so it shows whether `publish` renews all it must.
    """

    campaign: Campaign
    site: Path
    reports: dict


@pytest.fixture(scope="session")
def corrected_turbo(tmp_path_factory):
    """Gives three rounds with three amendments that overlap, and then a fourth round."""
    pitbook = Pitbook(tmp_path_factory.mktemp("corrected-turbo") / "club")
    site = pitbook.folder.with_name("site")
    teams = racer("Ford", KIT * 9) + racer("Lotus", KIT * 9) + racer(LONG_NAME, KIT * 9)
    pitbook.init(race(place_money=[300_000, 200_000, 100_000]) * 6 + teams)
    fast = [entry("Ford", [10, 90]), entry("Lotus", [10, 70]), entry(LONG_NAME, [10, 50])]
    pitbook.play(*fast)
    pitbook.play(*fast, joining("Ghost", "KONTAKTE: Hello"))
    pitbook.play(orders("Ford", "BAU: W 100.000"), master=table("", editorial="Old words"))
    reports = {}

    def amend(reason, *arguments):
        pitbook("publish", site)
        reports[reason] = pitbook.json("amend", *arguments, "--reason", reason, "--yes")

    slower = pitbook.file("slower.txt", entry("Ford", [10, 20]))
    amend("slower", "1/1", slower, "--refit")
    amend(MARKUP, "1/2", "--without", "Ghost", "--without", "Lotus")
    master = pitbook.file("master.toml", table("", editorial="New words"))
    amend("editorial", "1/3", "--master", master)
    pitbook("publish", site)
    pitbook.play(joining("Newcomer", "KONTAKTE: Hello"))
    pitbook("publish", site)
    return Corrected(Campaign(pitbook.folder), site, reports)


@pytest.fixture(scope="session")
def corrected_league(tmp_path_factory):
    """Gives a league with two corrected results, and a late report in the race that is running."""
    folder = tmp_path_factory.mktemp("corrected-league")
    setup = "season = 2026\n" + driver("Kari") + driver("Ola") + driver(LONG_NAME) + SPONSORS
    league = GameTable(folder, "formula-de", setup)
    site = folder / "site"
    take(league, Kari=[1, 1], Ola=[2, 2], **{LONG_NAME: [3, 0]})
    league("xp Kari +5 a gift")
    take(league, Kari=[2], Ola=[1])
    reports = {}

    def amend(reason, label, rows):
        league.book.publish(site)
        result = league.file("result.csv", HEADER + rows)
        reports[reason] = league.book.amend(label, result, reason=reason, mode="commit").data

    amend(MARKUP, "2026/2", "2,Kari,5,DNF,3\n")
    amend("miscounted", "2026/1", f"1,Kari,3,FIN,2\n1,{LONG_NAME},1,FIN,2\n")
    league.book.publish(site)
    league("race Kari Ola; weather rain 1-4 sun 9-20; Kari 1 = 10 2; Ola 1 = 10 2")
    league("late Kari brake 1")
    league.book.publish(site)
    league("npc")
    league.book.publish(site)
    return Corrected(league.book, site, reports)


def sections_of(path):
    """Returns the HTML of each amendment's section on a page of changes, the latest first."""
    return path.read_text(encoding="utf-8").split('<section id="correction-')[1:]


def part_of(section, title):
    """Returns the HTML of the part of a section whose heading begins with this title."""
    return section.split(f"<h3>{title}")[1].split("<h3>")[0]


def rows_in(markup):
    """Returns the words of each table row's cells, with a plain minus and plain spaces."""
    markup = markup.replace("\N{MINUS SIGN}", "-").replace("\xa0", " ")
    return [
        [Html(cell).text for cell in re.findall(r"<td.*?</td>", row)]
        for row in re.findall(r"<tr><td.*?</tr>", markup)
    ]


def marked(markup, style):
    return [Html(words).text for words in re.findall(f'(?s)class="{style}">(.*?)</span>', markup)]


def dead_links(site):
    """Returns each link of a site that leads to no file, or to no anchor."""
    pages = pages_in(site)
    dead = []
    for path, page in pages.items():
        for link in set(page.values("href")) - {"data:,"}:
            name, anchor = urldefrag(link)
            target = (path.parent / name).resolve() if name else path
            is_section = anchor.startswith("correction-")
            if not target.is_file() or (is_section and anchor not in pages[target].values("id")):
                dead.append((path.name, link))
    return dead


def readable_files(site):
    paths = [path for path in site.rglob("*") if path.suffix in (".html", ".txt")]
    return {path.relative_to(site): path.read_bytes() for path in paths}
