import io
import re
import shlex
import sys
import zipfile
from collections import defaultdict
from urllib.parse import urldefrag

import pytest
from pypdf import PdfReader

from ledger import Campaign
from tests.command_line import Pitbook
from tests.site.pages import MARKUP, NAME, Html, pages_in


def test_every_link_leads_to_a_file_and_an_anchor_within_the_site(site):
    pages = pages_in(site)
    ids = {path: set(page.values("id")) for path, page in pages.items()}
    reached = set()
    for path, page in pages.items():
        assert len(ids[path]) == len(page.values("id")), path
        for link in set(page.values("href", "src", "xlink:href")) - {"data:,"}:
            name, anchor = urldefrag(link)
            target = (path.parent / name).resolve() if name else path
            assert target.is_file() and target.is_relative_to(site), (path, link)
            assert not anchor or anchor in ids[target], (path, link)
            reached.add(target)
    assert reached >= set(pages)


def test_tables_have_headers_and_charts_have_words(sites):
    charts = 0
    for path, page in pages_in(sites["busy"]).items():
        assert page.count("table") == page.count("thead"), path
        words = [
            attributes["aria-label"]
            for _, attributes in page.tags
            if attributes.get("role") == "img"
        ]
        assert len(words) == page.count("svg"), path
        assert all(re.search(r"\d", alternative) for alternative in words), path
        charts += len(words)
    assert charts > 21


def test_each_of_21_teams_keeps_a_colour_of_its_own(sites):
    colours = defaultdict(set)
    for path in sites["busy"].rglob("*.html"):
        marks = r'background:(#\w+)"></i><a href="[./]*teams/team-([\w-]+)\.html'
        for colour, team in re.findall(marks, path.read_text(encoding="utf-8")):
            colours[team].add(colour)
    chart = (sites["busy"] / "eternal.html").read_text(encoding="utf-8")
    assert len(colours) >= 21
    assert {len(team_colours) for team_colours in colours.values()} == {1}
    assert set(re.findall(r"stroke: (#\w+)", chart)) <= set.union(*colours.values())
    assert len(set.union(*colours.values())) == len(colours)


def test_a_result_and_a_payment_link_to_their_explanation(rulebook, tmp_path):
    rulebook("publish", tmp_path / "site")
    gazette = (tmp_path / "site/gazettes/2-3.html").read_text(encoding="utf-8")
    why = (tmp_path / "site/why/2-3.html").read_text(encoding="utf-8")
    [car] = re.findall(r'#(car_\w+)"[^>]*>MM 22\(4\): WMM 11\(2\), 44\(1\)<', gazette)
    assert 'class="die"' in why.split(f'id="{car}"')[1].split("</section>")[0]
    payments = re.findall(r'why/2-3.html#([\w-]+-\d+)"[^>]*>[+\u2212]([\d.,]+)<', gazette)
    rows = {anchor: why.split(f'id="{anchor}"')[1].split("</tr>")[0] for anchor, _ in payments}
    assert all("Payment of DM" in row for row in rows.values())
    sponsored = [amount for anchor, amount in payments if "sponsor money" in rows[anchor]]
    assert sponsored == ["100,000"] * len(rulebook.json("gazette")["teams"])


def test_markup_stays_text(awkward):
    pages = pages_in(awkward.folder.with_name("site"))
    for path, page in pages.items():
        assert page.count("img") == page.count("b") == 0, path
        scripts = {"forms": 3, "replay": 2}.get(path.parent.name, 0)
        if "stepper" in page.values("id"):
            scripts += 2
        assert page.count("script") == scripts, path
    gazette = awkward("gazette", "--edition", 1, "--format", "html")
    assert Html(gazette).text.count(MARKUP) == 2
    assert NAME in Html(re.search(r"(?s)<svg.*?</svg>", gazette)[0]).text


def test_nothing_private_is_published(awkward, tmp_path):
    site = awkward.folder.with_name("site")
    with zipfile.ZipFile(site / "log.zip") as archive:
        archive.extractall(tmp_path)
    files = [path for root in (site, tmp_path) for path in root.rglob("*") if path.is_file()]
    published = b"".join(path.read_bytes() for path in files)
    assert b"erika@example.org" in awkward("players").encode()
    for secret in ("Erika", "erika@", "swordfish", "0" * 64, str(awkward.folder)):
        assert secret.encode() not in published


def test_the_front_pages_two_lines_verify_the_log(site, tmp_path):
    text = Html.at(site / "index.html").text
    [(archive, folder, command)] = re.findall(
        r"python -m zipfile -e (\S+) (\S+)\npitbook -C \2 (verify --against \w{64})", text
    )
    zipfile.main(["-e", str(site / archive), str(tmp_path / folder)])
    assert "VERIFIED" in Pitbook(tmp_path / folder)(*shlex.split(command))


def test_an_earlier_edition_stays_and_points_to_the_one_in_force(awkward):
    folder = awkward.folder.with_name("site") / "gazettes"
    first = (folder / "1-1-edition-1.txt").read_text(encoding="utf-8-sig")
    assert first == awkward("gazette", "1/1", "--edition", 1) != awkward("gazette", "1/1")
    assert "../gazettes/1-1.html" in Html.at(folder / "1-1-edition-1.html").values("href")
    assert "../gazettes/1-1-edition-1.html" in Html.at(folder / "1-1.html").values("href")


@pytest.mark.parametrize(("lang", "separator"), [("en", ","), ("de", ".")])
def test_the_html_gazette_stands_alone_and_has_the_texts_figures(three_years, lang, separator):
    page = Html(three_years("gazette", "1/2", "--format", "html", "--lang", lang))
    issue = three_years.json("gazette", "1/2", "--lang", lang)
    assert all(link.startswith(("#", "data:")) for link in page.values("href", "src"))
    assert page.values("lang") == [lang]
    assert issue["proof"]["seal"] in page.text
    assert issue["race"]["cars"]
    for car in issue["race"]["cars"]:
        assert car["notation"] in page.text
    for team in issue["teams"]:
        assert f"{abs(team['cash']):,}".replace(",", separator) in page.text


def test_the_pdf_is_the_same_each_time_and_markup_is_not_run(awkward):
    campaign = Campaign(awkward.folder)
    first = campaign.gazette_pdf("1/1", edition=1)
    printed = "".join(page.extract_text() for page in PdfReader(io.BytesIO(first)).pages)
    assert "".join(printed.split()).count("".join(MARKUP.split())) == 2
    assert awkward.json("gazette", "--edition", 1)["proof"]["seal"] in printed
    assert first == campaign.gazette_pdf("1/1", edition=1) != campaign.gazette_pdf("start")


def test_without_typst_the_message_says_how_to_get_it(awkward, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "typst", None)
    message = awkward.refuses("gazette", "--format", "pdf", "-o", tmp_path / "gazette.pdf")
    assert "pipx inject pitbook typst" in message
    assert not (tmp_path / "gazette.pdf").exists()
