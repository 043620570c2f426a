"""The campaign's site: which pages there are, and the front page."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby

from events.common import Amended
from projections.core.changes.amendments import changes_path
from projections.core.editions import SiteContents
from projections.core.notices import notice_of
from projections.core.proof_blocks import check_it_yourself
from projections.core.rules_page import rule_numbers, rules_page
from projections.core.wording import Wording
from projections.render.document import (
    RULES_PATH,
    Block,
    Loose,
    Page,
    Prose,
    Section,
    Site,
    SiteFile,
    Span,
    columns,
    items,
    joined,
    present,
    section,
    text,
)
from projections.stepper.widget import stepper_files
from projections.turbo2000.pages import common_blocks, history, race, records
from projections.turbo2000.pages.changes.pages import ChangesPages
from projections.turbo2000.pages.chronicle import Chronicle
from projections.turbo2000.pages.driver_pages import DriverPages
from projections.turbo2000.pages.edition_pages import EditionPages, edition_path, is_superseded
from projections.turbo2000.pages.names import (
    DOT,
    Names,
    driver_path,
    form_path,
    round_path,
    team_path,
    watch_link,
    year_path,
)
from projections.turbo2000.pages.order_form import form_page, form_script, script_file
from projections.turbo2000.pages.order_form.market import market_script
from projections.turbo2000.pages.replay_pages import replay_files
from projections.turbo2000.pages.rules import rulebook_blocks
from projections.turbo2000.pages.team_pages import TeamPages
from projections.turbo2000.pages.what_if import menu_link, what_if_files
from projections.turbo2000.reports.gazette import issue_of
from projections.turbo2000.state.model import State

_MENU = ("index", "gazettes", "teams", "drivers", "eternal", "records", "rules")


def site(contents: SiteContents[State], say: Wording) -> Site:
    """Returns the site's menu and files. A file is made only when the publisher asks for it."""
    pages = _Pages(contents, say)
    menu = [Span(say(f"paper.menu.{name}"), f"{name}.html") for name in _MENU]
    if contents.has_tools:
        menu.append(menu_link(say))
    return Site(pages.state.name, menu, list(pages.files()), rule_numbers(pages.rulebook))


class _Pages:
    """Lists the site's files, and makes the pages of its menu."""

    def __init__(self, contents: SiteContents[State], say: Wording) -> None:
        self.contents = contents
        self.state = contents.now
        self.say = say
        self.names = Names(self.state, say)
        self.rulebook = rulebook_blocks(say)
        self.editions = EditionPages(contents, self.names)
        before, self.latest_play, _ = self.editions.in_force[-1].load()
        self.latest_track = before.race
        self.latest_issue = issue_of(before, self.latest_play, self.state, say)
        self.chronicle = Chronicle(self.editions.in_force, say)
        self.teams = TeamPages(self.chronicle, self.latest_issue, self.names)
        self.drivers = DriverPages(self.chronicle, self.state, self.names)

    def files(self) -> Iterator[SiteFile]:
        """Yields every file of the site, with the function that makes it."""
        yield from self.editions.files()
        yield from replay_files(self.editions.in_force, self.chronicle)
        yield from ChangesPages(self.contents, self.names).files()
        for team in self.state.eternal:
            yield SiteFile(team_path(team), partial(self.teams.page, team))
        yield from self._form_files()
        for driver in self.chronicle.ratings:
            yield SiteFile(driver_path(driver), partial(self.drivers.page, driver))
        yield from self._year_files()
        yield from stepper_files()
        if self.contents.has_tools:
            yield from what_if_files(self.state, self.chronicle, self.say)
        yield script_file()
        # Forms of earlier releases load the script from here. If a browser still has such a form
        # in its cache, the script reloads it.
        yield SiteFile("order-form.js", form_script)
        yield SiteFile("eternal.html", partial(history.eternal_page, self.chronicle, self.names))
        yield SiteFile("records.html", partial(records.records_page, self.chronicle, self.names))
        yield SiteFile(RULES_PATH, self._rules_page)
        yield SiteFile("gazettes.html", self._gazettes_page)
        yield SiteFile("teams.html", self._teams_page)
        yield SiteFile("drivers.html", self._drivers_page)
        yield SiteFile("index.html", self._front_page)

    def _form_files(self) -> Iterator[SiteFile]:
        """Yields the market that all order forms share, a newcomer's form, and each team's."""
        issue = self.latest_issue
        market = market_script(self.state, issue, self.say)
        yield market
        for team in (None, *issue.teams):
            make_form = partial(form_page, self.state, issue, team, self.names, market.path)
            yield SiteFile(form_path(team.name if team else None), make_form)

    def _year_files(self) -> Iterator[SiteFile]:
        """Yields the page of each year that was played, and of each one before the log began."""
        chronicle = self.chronicle
        latest_editions = {
            summary.year: self.editions.in_force[summary.number] for summary in chronicle.races
        }
        for year, edition in latest_editions.items():
            # The page is made again when its key changes: after another round of this year, or
            # when there is a new year to link to.
            key = f"{edition.key} {len(chronicle.years)}"
            make_page = partial(history.year_page, chronicle, year, self.names)
            yield SiteFile(year_path(year), make_page, key)
        for year in chronicle.past_years:
            make_page = partial(history.past_year_page, chronicle, year, self.names)
            yield SiteFile(year_path(year), make_page)

    def _rules_page(self) -> Page:
        """Makes the page of rules. Unless it is in English, a note calls it a translation."""
        note = self.say("paper.rules.translated") if self.say.lang != "en" else ""
        return rules_page(self.state.name, self.state.rules, note, self.rulebook, self.say)

    def _menu_page(self, name: str, *blocks: Block | None) -> Page:
        """Makes a page that is titled like its entry in the menu."""
        return Page(self.say(f"paper.menu.{name}"), text(self.state.name), present(*blocks))

    def _gazettes_page(self) -> Page:
        """Lists all gazettes by year, the latest year first, and then the superseded editions."""
        say = self.say
        years = [
            section(self.names.year(year), history.calendar(races, self.names))
            for year, races in groupby(self.chronicle.races, lambda summary: summary.year)
        ]
        superseded_links = []
        for edition in self.contents.editions:
            if is_superseded(edition):
                title = f"{edition.round}, {say('paper.edition', edition=edition.number)}"
                gazette = Span(title, edition_path("gazettes", edition))
                changes = Span(say("changes.link"), changes_path(edition.round))
                superseded_links.append(text(gazette, DOT, changes))
        page = self._menu_page(
            "gazettes",
            columns(*reversed(years)),
            section(say("paper.earlier_editions"), items(superseded_links)),
        )
        opening = self.editions.in_force[0]
        page.dateline = text(Span(say("paper.opening"), edition_path("gazettes", opening)))
        return page

    def _teams_page(self) -> Page:
        today = section(self.say("paper.today"), self.teams.overview(), self._join_button())
        return self._menu_page("teams", today)

    def _drivers_page(self) -> Page:
        return self._menu_page(
            "drivers",
            section(self.say("paper.in_the_game"), self.drivers.table_of_active()),
            section(self.say("paper.former"), self.drivers.table_of_former()),
        )

    def _front_page(self) -> Page:
        """Makes the front page: the latest race and the next, the standings, teams and deals."""
        say = self.say
        issue = self.latest_issue
        # A team's wins, points and cash would betray the result.
        team_list = self.teams.roster() if self._has_race_to_watch else self.teams.overview()
        teams = section(say("gazette.teams.title"), team_list, self._join_button(), anchor="teams")
        # The notices follow the offer to watch the race, since a correction may name its winner.
        news = section(
            None,
            self._correction_notice(),
            notice_of(self.contents.announced, say),
            common_blocks.next_race(issue.next, self.names),
        )
        blocks = present(
            columns(self._lead_story(), news),
            self._championships(),
            teams,
            common_blocks.open_deals(issue, self.names),
            check_it_yourself(self.contents.seal, say),
        )
        dateline: list[Loose] = [say("paper.round_open", round=issue.next.round)]
        if issue.next.deadline:
            deadline = say(
                "paper.deadline_of", round=issue.next.round, deadline=issue.next.deadline
            )
            dateline.append(Span(deadline, style="strong"))
        return Page(self.state.name, text("Turbo 2000"), blocks, joined(dateline, DOT))

    @property
    def _has_race_to_watch(self) -> bool:
        latest_race = self.latest_issue.race
        return latest_race is not None and bool(latest_race.cars)

    def _lead_story(self) -> Section | None:
        """Offers the latest race, with its result folded away, or else welcomes the reader."""
        say = self.say
        issue = self.latest_issue
        to_forms = Span(say("paper.fill_in", round=issue.next.round), "index.html#teams")
        buttons = Prose(text(self._gazette_link(issue.round), to_forms), "buttons")
        if issue.race is None:
            welcome = Prose(text(say("paper.welcome", round=issue.next.round)), "lead")
            return section(say("paper.opening"), welcome, buttons)
        headline = race.headline(issue, say)
        story = Prose(text(race.story(issue, self.latest_play, say)), "lead")
        track = race.track_features(self.latest_track, say)
        if not self._has_race_to_watch:
            return section(headline, story, track, buttons)
        return section(
            say("race_replay.page.title", round=issue.round, race=self.latest_track.name),
            Prose(text(watch_link(issue.round, say)), "buttons"),
            track,
            section(say("race_replay.page.show_result"), section(headline, story), folded=True),
            buttons,
        )

    def _championships(self) -> Section | None:
        """Shows the standings. After a race they are folded away, since they betray its result."""
        issue = self.latest_issue
        standings = common_blocks.championships(issue.standings, self.names)
        if not self._has_race_to_watch:
            return standings
        invitation = self.say("race_replay.page.show_standings", round=issue.round)
        return section(invitation, standings, folded=True)

    def _correction_notice(self) -> Prose | None:
        """Returns the front page's notice of an amendment, or None if there is none to tell of.

        It links to the first round that was corrected. Every amendment also plays the latest round
        again, so the latest gazette has the correction, and the notice shows until the next round.
        """
        correction = self.latest_issue.correction
        if correction is None:
            return None
        first_round = self.latest_issue.round
        if isinstance(correction.event, Amended):
            first_round = correction.event.first_round
        words = self.say("paper.corrected", text=correction.text)
        changes = Span(self.say("changes.link"), changes_path(first_round))
        return Prose(text(words, "\n", changes, DOT, self._gazette_link(first_round)), "notice")

    def _gazette_link(self, label: str) -> Span:
        invitation = self.say("paper.read", round=self.names.round(label).text)
        return Span(invitation, round_path("gazettes", label))

    def _join_button(self) -> Prose:
        return Prose(text(Span(self.say("form.join_title"), form_path(None))), "buttons")
