"""The pages that show what a correction has changed, and for whom."""

import pytest

from ledger import Campaign
from projections.core.changes.marks import Sides
from projections.render.html import html_of_blocks
from projections.turbo2000.pages.changes.comparison import PlayedRound, RoundComparison
from projections.turbo2000.pages.names import Names
from tests.club import KIT, entry, orders, race, racer, table
from tests.freeze import thaw
from tests.histories import history_of
from tests.league import HEADER, take
from tests.needs import slow
from tests.site.corrected import (  # noqa: F401
    corrected_league,
    corrected_turbo,
    dead_links,
    marked,
    part_of,
    readable_files,
    rows_in,
    sections_of,
)
from tests.site.pages import CLIPPED, MARKUP, Html


@pytest.fixture(params=["corrected_turbo", "corrected_league"])
def corrected(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def turbo(request):
    return request.getfixturevalue("corrected_turbo")


@pytest.fixture
def league(request):
    return request.getfixturevalue("corrected_league")


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def links_of(path):
    return Html.at(path).values("href")


def as_cell(value):
    if value is None:
        return "\N{EN DASH}"
    return f"{value:,}" if isinstance(value, int) else value


def test_each_round_with_several_editions_has_a_section_for_each_amendment(turbo):
    assert names_in(turbo.site / "changes") == ["1-1.html", "1-2.html", "1-3.html"]
    sections = sections_of(turbo.site / "changes/1-3.html")
    reasons = [marked(section, "strong")[0] for section in sections]
    assert reasons == ["Reason: editorial", f"Reason: {MARKUP}", "Reason: slower"]
    assert "../gazettes/1-3-edition-3.html" in sections[0] and "../gazettes/1-3.html" in sections[0]


@pytest.mark.parametrize(("page", "reason"), [("1-1", "slower"), ("1-2", MARKUP)])
def test_the_figures_are_those_that_amend_reported(turbo, page, reason):
    report = turbo.reports[reason]
    section = sections_of(turbo.site / f"changes/{page}.html")[0]
    rows = rows_in(part_of(section, "Gains and losses in all"))
    keys = ("places", "points", "eternal", "money", "parts", "development", "drivers", "deals")
    changes = [change for key in keys for change in report[key]]
    expected = [[as_cell(change["before"]), as_cell(change["after"])] for change in changes]
    teams = [team["team"] for team in report["teams"]]
    assert report["places"] and report["money"] and report["points"]
    assert sorted(row[1:] for row in rows if row[0] not in teams) == sorted(expected)
    points = {row[0]: int(row[1] or 0) for row in rows if row[0] in teams}
    for team in report["teams"]:
        assert points.get(team["team"], 0) == team["points_gained"]


def overview_of(section, title="Gains and losses after"):
    rows = rows_in(part_of(section, title).split("</table>")[0])
    return {team: (points, cash) for team, points, cash in rows}


def test_a_later_rounds_overview_carries_the_points_on_as_it_does_the_cash(turbo):
    # Nobody raced in 1/3, so all that differs after it comes from the rounds before.
    after_second = overview_of(sections_of(turbo.site / "changes/1-2.html")[-1])
    assert after_second["Ford"][0].startswith("-")
    assert overview_of(sections_of(turbo.site / "changes/1-3.html")[-1]) == after_second


def test_a_team_that_an_amendment_takes_out_of_the_game_is_in_the_overview(turbo):
    [cash] = [change for change in turbo.reports[MARKUP]["money"] if change["name"] == "Ghost"]
    overview = overview_of(
        sections_of(turbo.site / "changes/1-2.html")[0], "Gains and losses in all"
    )
    assert overview["Ghost"] == ("", as_cell(-cash["before"]))


def test_a_row_of_points_names_the_rounds_that_it_counts(turbo):
    [section] = sections_of(turbo.site / "changes/1-1.html")
    assert "Points of Ford in 1/1 (" in part_of(section, "Gains and losses after")
    assert "Points of Ford in 1/1 to 1/3 (" in part_of(section, "Gains and losses in all")


def test_the_changed_words_of_a_sheet_and_of_the_game_master_are_marked(turbo):
    [sheet] = sections_of(turbo.site / "changes/1-1.html")
    assert (marked(sheet, "removed"), marked(sheet, "inserted")) == (["90"], ["20"])
    master = sections_of(turbo.site / "changes/1-3.html")[0]
    assert (marked(master, "removed"), marked(master, "inserted")) == (["Old"], ["New"])
    assert "Nobody gains or loses anything." in master


def test_the_results_stand_side_by_side(turbo):
    [section] = sections_of(turbo.site / "changes/1-1.html")
    winners = rows_in(part_of(section, "Side by side"))[0]
    assert winners == ["1. FordFord", "1. LotusLotus"]


def test_a_round_that_was_only_played_again_says_so_and_links_to_the_cause(turbo):
    section = sections_of(turbo.site / "changes/1-3.html")[-1]
    assert "because an earlier round was corrected" in section
    assert "../changes/1-1.html#correction-" in section
    assert "Nothing changed in this round" in section
    assert "Nothing changed in this round" not in sections_of(turbo.site / "changes/1-2.html")[0]


def test_every_edition_and_its_explanation_link_to_the_page(turbo):
    for folder in ("gazettes", "why"):
        for path in (turbo.site / folder).glob("1-[23]*.html"):
            assert f"../changes/{path.name[:3]}.html" in links_of(path), path
    assert "changes/1-2.html" in links_of(turbo.site / "gazettes.html")
    assert not any("changes/" in link for link in links_of(turbo.site / "gazettes/1-4.html"))


def test_dice_rolled_by_hand_are_shown_and_the_front_page_and_the_letter_link(pitbook, tmp_path):
    site = "https://example.org/f1"
    pitbook.init(table("", site=site) + race() + racer("Ford", address="ford@example.org"))
    pitbook.play(entry("Ford", [50, 50]))
    dice = pitbook.file("dice.txt", "section/1/risk/Ford: 9 9 9 9 9")
    pitbook("amend", "1/1", "--dice", dice, "--reason", "rolled at the club", "--yes")
    pitbook("publish", tmp_path / "site")
    [section] = sections_of(tmp_path / "site/changes/1-1.html")
    assert "9, 9, 9, 9, 9" in marked(section, "inserted")[0]
    assert "same dice" not in section
    assert "changes/1-1.html" in links_of(tmp_path / "site/index.html")
    pitbook("outbox", tmp_path / "drafts", "--only", "gazette")
    letter = (tmp_path / "drafts/1-1-gazette-Ford.eml").read_text(encoding="utf-8")
    assert f"{site}/changes/1-1.html" in letter


def test_refitted_lines_and_the_other_corrected_round_are_shown(tmp_path):
    campaign = Campaign(thaw("turbo2000-1-refit", tmp_path / "club"))
    site = campaign.publish(tmp_path / "site", lang="en").parent
    [section] = sections_of(site / "changes/1-2.html")
    assert "Refitted with Turbo-W9 in place of Turbo-W10" in section
    assert "../changes/1-1.html#correction-" in section and "This round was corrected" in section


def test_an_earlier_refit_is_not_put_down_to_a_later_amendment(pitbook, tmp_path):
    pitbook.init(race() * 2 + racer("Ford", [*KIT, "Turbo-M10", "Turbo-R10"]))
    pitbook.play(orders("Ford"))
    pitbook.play(entry("Ford", [50, 50]))
    # This race wears the chassis that the next entry names.
    sheet = pitbook.file("ford.txt", entry("Ford", [50, 50]))
    pitbook("amend", "1/1", sheet, "--refit", "--reason", "lost", "--yes")
    master = pitbook.file("master.toml", table("", editorial="Other words"))
    pitbook("amend", "1/2", "--master", master, "--reason", "editorial", "--yes")
    pitbook("publish", tmp_path / "site")
    later, earlier = sections_of(tmp_path / "site/changes/1-2.html")
    assert "Refitted with" in earlier
    assert "Refitted with" not in later


def test_two_plays_can_be_compared_without_a_site(turbo):
    history = history_of(turbo.site.with_name("club")).refresh()
    old, new = (PlayedRound(*history.load(ref)) for ref in history.editions("1/1"))
    names = Names(new.after, history.wording(), linked=False)
    markup = html_of_blocks(RoundComparison(old, new, Sides("Was", "If"), names).blocks())
    assert marked(markup, "inserted") == ["20"]
    assert "<style>" in markup and "href" not in markup


def test_a_league_has_a_page_for_each_race_that_a_correction_reached(league):
    assert names_in(league.site / "changes") == [f"2026-{race}.html" for race in (1, 2, 3, 4)]
    replayed, own = sections_of(league.site / "changes/2026-2.html")
    assert "Race 2026/1 was corrected. So this race was worked out again" in replayed
    assert "Race 2026/2 was corrected." in own and MARKUP in Html(own).text
    assert "5. Kari (not finished)" in Html(part_of(own, "What was entered")).text
    assert "Kari" in "".join(map(str, rows_in(part_of(own, "Side by side"))))
    assert "XP" in Html(part_of(own, "What changed after the race")).text


@pytest.mark.parametrize(("page", "reason"), [("2026-1", "miscounted"), ("2026-2", MARKUP)])
def test_a_leagues_figures_are_those_that_amend_reported(league, page, reason):
    expected = {}
    for change in league.reports[reason]["standings"]:
        pairs = [(change["old"][key], change["new"][key]) for key in change["old"]]
        expected[change["driver"]] = [f"{old} → {new}" for old, new in pairs if old != new]
    section = sections_of(league.site / f"changes/{page}.html")[-1]
    rows = rows_in(part_of(section, "Gains and losses in all"))
    assert expected
    assert {name: [cell for cell in cells if cell] for name, *cells in rows} == expected


def test_a_late_report_is_shown_with_the_cars(league):
    [section] = sections_of(league.site / "changes/2026-4.html")
    assert marked(part_of(section, "What was entered"), "inserted") == ["brake 1\n"]
    assert marked(part_of(section, "Side by side"), "differs") == ["Kari", "Kari"]
    assert "../changes/2026-4.html" in links_of(league.site / "gazettes/2026-4.html")


def test_a_leagues_earlier_editions_are_on_the_site_and_linked_both_ways(league):
    folder = league.site / "gazettes"
    for number in (1, 2):
        page = folder / f"2026-2-edition-{number}.html"
        text = page.with_suffix(".txt").read_text(encoding="utf-8-sig")
        assert text == league.campaign.gazette("2026/2", edition=number).text
        assert "A correction has replaced it." in Html.at(page).text
        assert {"../gazettes/2026-2.html", "../changes/2026-2.html"} <= set(links_of(page))
        assert f"../gazettes/{page.name}" in links_of(folder / "2026-2.html")


def test_a_leagues_front_page_names_the_race_and_an_undo_takes_its_pages_away(new_table, tmp_path):
    league = new_table("formula-de", "season = 2026")
    take(league, Kari=[1], Ola=[2])
    league("join Nils")
    result = league.file("result.csv", HEADER + "1,Kari,3,FIN,3\n")
    league.book.amend("2026/1", result, reason="a slip", mode="commit")
    index = league.book.publish(tmp_path / "site")
    assert "Race 2026/1 was corrected. Reason: a slip" in Html.at(index).text
    assert "changes/2026-1.html" in links_of(index)
    for undo in ("first", "second"):
        league("undo")
        league.book.publish(tmp_path / "site")
        league.book.publish(tmp_path / undo)
        assert readable_files(tmp_path / "site") == readable_files(tmp_path / undo)
    assert "was taken back" in Html.at(tmp_path / "site/changes/2026-1.html").text


def test_no_link_is_dead_and_markup_stays_text(corrected):
    assert dead_links(corrected.site) == []
    for path in (corrected.site / "changes").iterdir():
        assert Html.at(path).count("img") == Html.at(path).count("script") == 0


def test_a_site_that_was_kept_up_to_date_is_like_a_fresh_one(corrected, tmp_path):
    corrected.campaign.publish(tmp_path / "fresh")
    assert readable_files(corrected.site) == readable_files(tmp_path / "fresh")


def test_every_kept_page_of_every_edition_passes_the_audit(corrected):
    pages = sorted((corrected.site / "gazettes").glob("*.html"))
    # A note at a former address is no report.
    pages = [page for page in pages if "No longer on the record" not in Html.at(page).text]
    report = corrected.campaign.verify(against=pages)
    assert report.ok, report.text
    assert not report.data["cautions"]


@slow
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_pages_fit_a_phone_and_can_be_read_aloud(corrected, tab, axe, scheme):
    tab.emulate_media(color_scheme=scheme)
    for path in (corrected.site / "changes").iterdir():
        tab.goto(path.as_uri())
        assert tab.evaluate(CLIPPED) == [], path
        assert axe(tab) == [], path
        cells = tab.locator("tr:has(.differs) td")
        for index in range(0, cells.count(), 2):
            old_cell = cells.nth(index).bounding_box()
            new_cell = cells.nth(index + 1).bounding_box()
            assert old_cell["y"] == new_cell["y"] and old_cell["x"] < new_cell["x"], path
