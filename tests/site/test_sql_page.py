"""sql.html in Chromium."""

import csv
import io
import re
import socket
from datetime import UTC, datetime
from urllib.parse import quote

import pytest

from events.games import GAMES
from ledger import Campaign
from tests.freeze import thaw
from tests.needs import scaled, slow
from tests.paths import ROOT
from tests.site.pages import MARKUP, play_awkward_campaign
from tests.table import play_example

CELLS = "[...document.querySelectorAll('tr')].map(row => [...row.cells].map(c => c.textContent))"


def answer(tab):
    """Waits for a query to end, and returns its cells or, if there are none, the status line."""
    tab.locator("#stop:disabled").wait_for()
    return tab.evaluate(CELLS) or tab.inner_text("[role=status]")


def ask(tab, query):
    tab.fill("#query", query)
    tab.click("#run")
    return answer(tab)


@pytest.mark.parametrize("game", scaled(["turbo2000", "formula-de"], GAMES))
@slow
def test_each_question_gives_the_commands_rows(pitbook, online, host, game):
    thaw(f"{game}-1", pitbook.folder)
    online.goto(host(pitbook) + "sql.html")
    for name, query in Campaign(pitbook.folder).sql_reports().items():
        online.evaluate("questions.open = true")
        online.get_by_text(query.splitlines()[0].removeprefix("-- ")).click()
        online.locator("#questions:not([open])").wait_for()
        printed = pitbook("sql", "--report", name, "--format", "csv")
        assert answer(online) == list(csv.reader(io.StringIO(printed))), name


@slow
def test_a_german_site_asks_and_answers_in_german_but_saves_the_same_csv(pitbook, online, host):
    thaw("turbo2000-1", pitbook.folder)
    online.goto(host(pitbook, "--lang", "de") + "sql.html")
    assert "Eine Zeile für jeden Rennstall" in online.inner_text("main")
    assert online.locator("[lang=en]").count() == 0
    online.get_by_text("Wie fair die Würfel waren").click()
    online.locator("#questions:not([open])").wait_for()
    headings, first_row, *_ = answer(online)
    assert (headings[0], first_row[0]) == ("Herkunft", "von Pitbook gewürfelt")
    with online.expect_download() as download:
        online.click("#csv")
    saved = download.value.path().read_text(encoding="utf-8-sig")
    printed = pitbook("sql", "--report", "dice-fairness", "--format", "csv")
    assert saved.splitlines() == printed.splitlines()
    online.fill("#query", "SELECT source FROM dice WHERE source = 'Seed'")
    online.click("#run")
    online.get_by_text("Meinst du 'seed'?").wait_for()
    assert answer(online) == [["source"]]


def queries_in(page):
    """Returns the SQL queries in a page of the docs, from its commands and its code blocks."""
    text = (ROOT / page).read_text(encoding="utf-8")
    in_commands = re.findall(r'(?m)^\$ pitbook .*\bsql "(.*)"', text)
    return [*in_commands, *re.findall(r"(?ms)^```sql\n(.*?)^```", text)]


# The game that a page's queries are about, if it is not Turbo 2000.
GAME_OF = {"docs/formula-de.md": "formula-de", "docs/table-games.md": "stokk-kar"}
MANUAL = ["README.md", *(f"docs/{path.name}" for path in sorted(ROOT.glob("docs/*.md")))]


@pytest.mark.parametrize("page", [page for page in MANUAL if queries_in(page)])
@slow
def test_each_query_of_the_manual_gives_the_commands_rows(pitbook, online, host, page):
    if page in GAME_OF:
        play_example(pitbook, GAME_OF[page])
    else:
        thaw("turbo2000-1", pitbook.folder)
    online.goto(host(pitbook) + "sql.html")
    for query in queries_in(page):
        header, *rows = csv.reader(io.StringIO(pitbook("sql", "--format", "csv", "--", query)))
        shown_header, *shown = ask(online, query)
        assert (shown_header, len(shown)) == (header, len(rows)), query
        # Which of several equal rows a LIMIT keeps is left to chance.
        if "LIMIT" not in query:
            assert sorted(shown) == sorted(rows), query


@slow
def test_the_date_is_known_and_nobody_is_told_to_install_anything(pitbook, online, host):
    online.goto(host(pitbook.init()) + "sql.html")
    online.clock.set_fixed_time(datetime(2031, 5, 4, 12, tzinfo=UTC))
    dates = "SELECT current_date - 1 AS a, year(now()) AS b, current_timestamp::DATE AS c"
    assert ask(online, dates)[1] == ["2031-05-03", "2031", "2031-05-04"]
    for query in (
        "SELECT 'a' COLLATE de",
        "SELECT now() AT TIME ZONE 'CET'",
        "FROM read_parquet('x')",
    ):
        assert "a part of DuckDB that this page lacks" in ask(online, query)
    pivot = "PIVOT (SELECT 'ä;' AS t, 1 AS y) ON y"
    assert ask(online, f"-- größe; ü\n{pivot}; -- a;b") == [["t", "1"], ["ä;", "1"]]
    assert "one query at a time" in ask(online, f"{pivot}); CREATE TEMP TABLE x AS (FROM rounds")


@slow
def test_a_linked_answer_is_sorted_charted_saved_and_stopped(pitbook, online, host, axe):
    query = (
        "SELECT * FROM (VALUES ('=a+b', 9), ('Öz, Ali', 10), ('Abt', NULL)) t(who, n); -- 5% & +"
    )
    online.goto(f"{host(play_awkward_campaign(pitbook))}sql.html#q={quote(query)}")
    assert answer(online) == [["who", "n"], ["=a+b", "9"], ["Öz, Ali", "10"], ["Abt", ""]]
    assert online.input_value("#query") == query
    assert online.evaluate("Chart.getChart(document.querySelector('canvas')).config.type") == "bar"
    online.click("th button >> text=n")
    assert [row[1] for row in answer(online)] == ["n", "10", "9", ""]
    with online.expect_download() as download:
        online.click("#csv")
    saved = download.value.path().read_bytes().decode()
    assert saved == '\ufeffwho,n\r\n"Öz, Ali",10\r\n\'=a+b,9\r\nAbt,\r\n'
    assert axe(online) == []

    ask(online, "SELECT '0122' AS a, 'March 2' AS b, 'March' AS c, '2/3' AS round, true AS d")
    with online.expect_download() as download:
        online.click("#csv")
    assert download.value.path().read_bytes().endswith(b"\n'0122,'March 2,March,2/3,true\r\n")

    assert [MARKUP] in ask(online, "SELECT reason FROM event.round_amended")
    assert online.locator("#chart").is_hidden()
    assert online.url.endswith("#q=SELECT%20reason%20FROM%20event.round_amended")
    assert "LINE 2" in ask(online, "SELECT team,\n balanse FROM balances")
    assert "straight single quotes" in ask(online, "FROM balances WHERE team = \u2018Ford\u2019")
    ask(online, "SELECT count(*) FROM results WHERE status = 'ausgefallen'")
    assert "'not qualified'" in online.inner_text("#hints")
    ask(online, "SELECT sum(points) FROM standings")
    assert "running total" in online.inner_text("#hints")
    ask(online, "FROM (VALUES ('10/1', 5), ('9/6', 4), ('start', 3)) t(round, cash)")
    drawn = online.evaluate("Chart.getChart(document.querySelector('canvas')).data.labels")
    assert drawn == ["start", "9/6", "10/1"]
    assert "one query at a time" in ask(online, "SELECT 1; SELECT 2")
    assert "event.…" in ask(online, "SELECT payload ->> 'team' FROM events")

    online.fill(
        "#query", "SELECT sum(hash(a.range + b.range)) FROM range(9999999) a, range(9999999) b"
    )
    online.click("#run")
    online.get_by_text("is running").wait_for()
    online.click("#stop")
    assert answer(online) == "Stopped."
    assert ask(online, "SELECT count(*) AS n FROM rounds") == [["n"], ["1"]]


@slow
def test_a_query_changes_nothing_and_reaches_no_other_address(pitbook, online, host):
    online.goto(host(pitbook.init()) + "sql.html")
    with socket.create_server(("127.0.0.1", 0)) as other:
        address = f"http://127.0.0.1:{other.getsockname()[1]}"
        for query in (
            "SET enable_external_access = true",
            f"SET custom_extension_repository = '{address}'",
            f"INSTALL httpfs FROM '{address}'",
            f"LOAD '{address}/x.duckdb_extension.wasm'",
            f"FROM read_csv('{address}/x.csv')",
            f"FROM '{address}/x.parquet'",
            f"FROM read_text('{address}/x')",
            f"ATTACH '{address}/x.duckdb'",
            f"COPY rounds TO '{address}/x.csv'",
            "DROP TABLE rounds",
        ):
            assert isinstance(ask(online, query), str), query
        # Were DuckDB to try, the browser would not let it.
        online.evaluate(f"fetch('{address}').catch(() => null)")
        other.setblocking(False)
        with pytest.raises(BlockingIOError):
            other.accept()
    assert ask(online, "SELECT count(*) AS n FROM rounds") == [["n"], ["0"]]
