"""The campaign's site: which pages there are, and the front page."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby

from events.common import Amended
from projections.core.editions import Edition, SiteContents
from projections.core.notices import notice_of
from projections.core.proof_blocks import check_it_yourself
from projections.core.rules_page import rule_numbers, rules_page
from projections.core.wording import Wording
from projections.render.contents import contents_of
from projections.render.document import (
    RULES_PATH,
    Aside,
    Block,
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
    spans_in,
    text,
    text_file,
)
from projections.turbo2000.pages import history, parts, race, records
from projections.turbo2000.pages.chronicle import Chronicle
from projections.turbo2000.pages.explanations import explanation_page
from projections.turbo2000.pages.names import (
    Names,
    driver_path,
    form_path,
    round_path,
    team_path,
    year_path,
)
from projections.turbo2000.pages.order_form import form_page, form_script, script_path
from projections.turbo2000.pages.order_form.market import market_script
from projections.turbo2000.pages.people import People
from projections.turbo2000.pages.rules import rulebook_blocks
from projections.turbo2000.reports.gazette import issue_of
from projections.turbo2000.state.model import State

_MENU = ("index", "gazettes", "teams", "drivers", "eternal", "records", "rules")


def site(contents: SiteContents[State], say: Wording) -> Site:
    pages = _Pages(contents, say)
    menu = [Span(say(f"paper.menu.{name}"), f"{name}.html") for name in _MENU]
    return Site(pages.state.name, menu, list(pages.files()), rule_numbers(pages.rulebook))


def _path(folder: str, edition: Edition[State], number: int | None = None) -> str:
    number = number or edition.number
    return round_path(folder, edition.round, number if number < edition.editions else None)


def _with_notice(page: Page, folder: str, edition: Edition[State]) -> Page:
    """A superseded edition says so, and leads to the one in force."""
    if edition.number < edition.editions:
        say = edition.wording()
        current = Span(say("paper.current_edition"), round_path(folder, edition.round))
        words = text(say("explain.superseded", edition=edition.number), " ", current)
        page.blocks.insert(0, Prose(words, "notice"))
    return page


def _link_as_superseded(page: Page, edition: Edition[State]) -> None:
    """Leads to the edition's own explanation, and to no name: today's history may lack it."""
    why_in_force = round_path("why", edition.round)
    for span in spans_in(page):
        if span.href.startswith(why_in_force):
            span.href = span.href.replace(why_in_force, _path("why", edition))
        elif span.href.startswith(("teams/", "drivers/")):
            span.href = ""


def _add_notice(page: Page, notice: Aside) -> None:
    """Puts it beside both places where a gazette names the deadline and the next race."""
    for block in page.blocks:
        if isinstance(block, Section) and block.anchor == parts.NEXT_RACE:
            block.blocks.insert(0, notice)
    page.blocks.insert(0, notice)


class _Pages:
    def __init__(self, contents: SiteContents[State], say: Wording) -> None:
        self.editions = contents.editions
        self.announced = contents.announced
        self.state = contents.now
        self.seal = contents.seal
        self.say = say
        self.in_force = [edition for edition in self.editions if edition.number == edition.editions]
        before, self.play, _ = self.in_force[-1].load()
        self.latest = issue_of(before, self.play, self.state, say)
        self.track, self.rulebook = before.race, rulebook_blocks(say)
        self.names = Names(self.state, say)
        self.chronicle = Chronicle(self.in_force, say)
        self.people = People(self.chronicle, self.state, self.latest, self.names)

    def files(self) -> Iterator[SiteFile]:
        chronicle, names, labels = self.chronicle, self.names, [e.round for e in self.in_force]
        for edition in self.editions:
            place = labels.index(edition.round)
            around = (labels[place - 1] if place else None, next(iter(labels[place + 1 :]), None))
            key, path = f"{edition.key} {edition.editions}", _path("gazettes", edition)
            page_key = self.seal if edition is self.in_force[-1] else f"{key} {around}"
            yield SiteFile(path, partial(self._gazette, edition, *around), page_key)
            yield SiteFile(path.replace(".html", ".txt"), partial(self._plain, edition), key)
            yield SiteFile(_path("why", edition), partial(self._explanation, edition), key)
        for team in self.state.eternal:
            yield SiteFile(team_path(team), partial(self.people.team_page, team))
        yield (market := market_script(self.state, self.latest, self.say))
        for listed in (None, *self.latest.teams):
            form = partial(form_page, self.state, self.latest, listed, names, market.path)
            yield SiteFile(form_path(listed.name if listed else None), form)
        for driver in chronicle.ratings:
            yield SiteFile(driver_path(driver), partial(self.people.driver_page, driver))
        keys = {held.year: e.key for held, e in zip(chronicle.rounds, self.in_force, strict=True)}
        for year in chronicle.years:
            key = f"{keys[year]} {len(chronicle.years)}"
            yield SiteFile(year_path(year), partial(history.year_page, chronicle, year, names), key)
        for year in chronicle.past:
            yield SiteFile(year_path(year), partial(history.past_year_page, chronicle, year, names))
        yield SiteFile(script_path(), form_script)
        # A form of an earlier release that a browser has kept asks for this, and is then reloaded.
        yield SiteFile("order-form.js", form_script)
        yield SiteFile("eternal.html", partial(history.eternal_page, chronicle, names))
        yield SiteFile("records.html", partial(records.records_page, chronicle, names))
        yield SiteFile(RULES_PATH, self._rules)
        yield SiteFile("gazettes.html", self._archive)
        yield SiteFile("teams.html", self._teams)
        yield SiteFile("drivers.html", self._drivers)
        yield SiteFile("index.html", self._front_page)

    def _plain(self, edition: Edition[State]) -> bytes:
        return text_file(edition.gazette().text)

    def _gazette(self, edition: Edition[State], earlier: str | None, later: str | None) -> Page:
        say = edition.wording()
        page = edition.paper()
        if edition.number < edition.editions:
            _link_as_superseded(page, edition)
        if contents := contents_of(page, say("paper.contents")):
            page.blocks.insert(0, contents)
        if edition is self.in_force[-1] and (notice := notice_of(self.announced, self.say)):
            _add_notice(page, notice)
        others = (n for n in range(1, edition.editions + 1) if n != edition.number)
        links = [
            earlier
            and Span(f"← {self.names.round(earlier).text}", round_path("gazettes", earlier)),
            later and Span(f"{later} →", round_path("gazettes", later)),
            Span(say("paper.explained"), _path("why", edition)),
            Span(say("paper.as_text"), _path("gazettes", edition).replace(".html", ".txt")),
            *(Span(say("paper.edition", edition=n), _path("gazettes", edition, n)) for n in others),
        ]
        page.dateline = joined([page.dateline, *filter(None, links)], "  ·  ")
        return _with_notice(page, "gazettes", edition)

    def _explanation(self, edition: Edition[State]) -> Page:
        before, play, after = edition.load()
        names = Names(after, edition.wording(), linked=edition.number == edition.editions)
        page = explanation_page(
            before, play, after, names, _path("gazettes", edition), _path("why", edition)
        )
        return _with_notice(page, "why", edition)

    def _rules(self) -> Page:
        note = self.say("paper.rules.translated") if self.say.lang != "en" else ""
        return rules_page(self.state.name, self.state.rules, note, self.rulebook, self.say)

    def _correction(self) -> Prose | None:
        """A correction plays the latest round again, so it is news until the next one."""
        if not (note := self.latest.correction):
            return None
        say = self.say
        first = note.event.first_round if isinstance(note.event, Amended) else self.latest.round
        read = Span(
            say("paper.read", round=self.names.round(first).text), round_path("gazettes", first)
        )
        return Prose(text(say("paper.corrected", text=note.text), "\n", read), "notice")

    def _page(self, name: str, *blocks: Block | None) -> Page:
        return Page(self.say(f"paper.menu.{name}"), text(self.state.name), present(*blocks))

    def _join_button(self) -> Prose:
        return Prose(text(Span(self.say("form.join_title"), form_path(None))), "buttons")

    def _archive(self) -> Page:
        say, names = self.say, self.names
        years = [
            section(
                Span(say("paper.year", year=year), year_path(year)), history.calendar(own, names)
            )
            for year, own in groupby(self.chronicle.played, lambda held: held.year)
        ]
        superseded = (
            Span(f"{e.round}, {say('paper.edition', edition=e.number)}", _path("gazettes", e))
            for e in self.editions
            if e.number < e.editions
        )
        page = self._page(
            "gazettes",
            columns(*reversed(years)),
            section(say("paper.earlier_editions"), items(superseded)),
        )
        page.dateline = text(
            Span(say("paper.opening"), round_path("gazettes", self.in_force[0].round))
        )
        return page

    def _teams(self) -> Page:
        return self._page(
            "teams", section(self.say("paper.today"), self.people.team_table(), self._join_button())
        )

    def _drivers(self) -> Page:
        return self._page(
            "drivers",
            section(self.say("paper.in_the_game"), self.people.driver_table(active=True)),
            section(self.say("paper.former"), self.people.driver_table(active=False)),
        )

    def _front_page(self) -> Page:
        say, names, issue = self.say, self.names, self.latest
        read = Span(
            say("paper.read", round=names.round(issue.round).text),
            round_path("gazettes", issue.round),
        )
        buttons = Prose(
            text(read, Span(say("paper.fill_in", round=issue.next.round), "index.html#teams")),
            "buttons",
        )
        lead = (
            race.story(issue, self.play, say)
            if issue.race
            else say("paper.welcome", round=issue.next.round)
        )
        news = section(
            race.headline(issue, say) if issue.race else say("paper.opening"),
            Prose(text(lead), "lead"),
            race.track_features(self.track, say) if issue.race else None,
            buttons,
        )
        blocks = present(
            self._correction(),
            notice_of(self.announced, say),
            columns(news, parts.next_race(issue.next, names)),
            parts.championships(issue.standings, names),
            section(
                say("gazette.teams.title"),
                self.people.team_table(),
                self._join_button(),
                anchor="teams",
            ),
            parts.open_deals(issue, names),
            check_it_yourself(self.seal, say),
        )
        deadline = issue.next.deadline and say(
            "paper.deadline_of", round=issue.next.round, deadline=issue.next.deadline
        )
        dateline = [
            say("event.round.announced", round=issue.next.round).rstrip("."),
            deadline and Span(deadline, style="strong"),
        ]
        return Page(
            self.state.name, text("Turbo 2000"), blocks, joined(filter(None, dateline), "  ·  ")
        )
