"""A league's site: each season's table and chart, the races, and a page for each driver."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

from events.formula_de.league import DriverJoined, DriverRenamed, SeasonBegan
from events.formula_de.terms import race_label
from projections.core.editions import SiteContents
from projections.core.slugs import slug
from projections.core.wording import Wording
from projections.formula_de.changes.pages import ChangesPages
from projections.formula_de.scene import deal_labels, scene
from projections.formula_de.season_steps import season_steps
from projections.formula_de.sponsors import sponsors, when
from projections.formula_de.standings import (
    score_spans,
    starters,
    table_key,
    ties_and_prizes,
    title_of,
)
from projections.formula_de.state import FOLD
from projections.formula_de.state.model import Season, State
from projections.render.charts import Chart, Line, colour_of
from projections.render.document import (
    Block,
    Figure,
    Page,
    Prose,
    Site,
    SiteFile,
    Span,
    TableBlock,
    Text,
    facts,
    items,
    joined,
    nested,
    present,
    section,
    table,
    text,
)
from projections.stepper.widget import replaceable, stepper, stepper_files
from projections.tabletop.archive import match_path
from projections.tabletop.site import TableSite
from projections.tabletop.staging import Staging

_DRIVERS_IN_A_CHART = 10
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")


def _driver_path(name: str) -> str:
    return f"drivers/driver-{slug(name)}.html"


class LeagueSite(TableSite[State]):
    """A table game's site, with pages for the seasons and the drivers."""

    def __init__(
        self, contents: SiteContents[State], say: Wording, staging: type[Staging[State]] | None
    ) -> None:
        super().__init__(contents, say, FOLD, staging)
        self._seasons = self._states_by_season()
        self._driver_paths = {name: _driver_path(name) for name in self.state.drivers}

    def _states_by_season(self) -> dict[int, State]:
        """Returns each season's state: at its end or, for the latest season, as it is now."""
        endings = self.state.season_endings
        states = {number: self._state_after(action) for number, action in endings.items()}
        states[self.state.season.number] = self.state
        return states

    def _state_after(self, action: str) -> State:
        """Returns the state after an action, in which all drivers have their names of today."""
        name_today = self.state.name_today
        _, _, state = self.editions_by_round[action].load()
        state.season.rename({name: name_today(name) for name in state.drivers})
        state.drivers = {name_today(name): driver for name, driver in state.drivers.items()}
        # An earlier table's key must not list somebody who has left since as waiting for a start.
        for name in state.drivers.keys() - self.state.members:
            state.drivers[name].left = True
        return state

    def whole(self) -> Site:
        """Returns the site with all its pages."""
        say = self.say
        menu = [
            Span(say("view.seasons"), "seasons.html"),
            Span(say("view.drivers"), "drivers.html"),
        ]
        files = [
            SiteFile("seasons.html", self._list_of_seasons),
            SiteFile("drivers.html", self._list_of_drivers),
            *stepper_files(),
        ]
        for number in self._seasons:
            files.append(SiteFile(f"seasons/{number}.html", partial(self._season_page, number)))
        for path, name in self._drivers_by_path().items():
            files.append(SiteFile(path, partial(self._driver_page, name)))
        files += ChangesPages(self.state.name, self.corrected, say).files()
        if self.state.sponsors:
            menu.append(Span(say("view.sponsors"), "sponsors.html"))
            files.append(SiteFile("sponsors.html", self._sponsors_page))
        front_blocks = [*self._season_blocks(self.state), *self._scene_blocks()]
        if self.state.playing:
            front_blocks.append(Prose(text(say("paper.parts_key")), "note"))
        front_blocks += present(self._xp_corrections(self.state.drivers, only_latest=True))
        return self.site(front_blocks, files, menu)

    def former_addresses(self) -> Iterator[str]:
        """Yields those of any table game, and of drivers and seasons that are no longer there."""
        yield from super().former_addresses()
        # A correction can take away a driver who had joined with that race's result.
        endings = set(self.state.endings.values())
        pairs = [pair for amendment in self._amendments for pair in amendment.pairs]
        replaced = [pair.old for pair in pairs if pair.old.round in endings]
        for edition in (*self._contents.undone, *replaced):
            play = edition.play()
            yield from (_driver_path(joined.driver) for joined in play.all(DriverJoined))
            yield from (_driver_path(renamed.name) for renamed in play.all(DriverRenamed))
            yield from (f"seasons/{began.season}.html" for began in play.all(SeasonBegan))

    def _scene_blocks(self) -> list[Block]:
        """Returns the running race or the last result, whose XP are labelled as those of today."""
        blocks = scene(self.state, self.say).blocks
        (xp,) = self._header("xp")
        for block in nested(blocks):
            if isinstance(block, TableBlock) and xp in block.header:
                block.header[block.header.index(xp)] = self.say("paper.xp_now")
        return blocks

    def _xp_corrections(self, names: Iterable[str], *, only_latest: bool = False) -> Block | None:
        """Lists these drivers' corrections of XP: all, or only those since the last race."""
        say = self.say
        sentences = []
        for name in names:
            for correction in reversed(self.state.drivers[name].xp_corrections):
                if only_latest and correction.after_race != self.state.latest_race:
                    continue
                sentences.append(
                    say(
                        "paper.xp_corrected",
                        when=when(correction.after_race, say),
                        amount=say.number(correction.amount, signed=True),
                        driver=name,
                        reason=correction.reason,
                    )
                )
        return section(say("paper.xp_corrections"), items(sentences))

    def _sponsors_page(self) -> Page:
        return self.page(self.say("view.sponsors"), *sponsors(self.state, self.say).blocks)

    def _drivers_by_path(self) -> dict[str, str]:
        """Returns the driver for each page's path. A renamed driver keeps his old paths too."""
        names_by_path = {}
        for name, driver in self.state.drivers.items():
            for known_as in (*driver.former_names, name):
                names_by_path[_driver_path(known_as)] = name
        return names_by_path

    def winners(self, ended: State) -> Text:
        """Returns a link to the winner of a race, or says that an NPC won it."""
        race = ended.season.last_race
        placings = race.placings if race else ()
        names = [
            self.state.name_today(placing.driver) for placing in placings if placing.place == 1
        ]
        if not names:
            return text(self.say("paper.npc_won"))
        return joined(self._link(name) for name in names)

    def subtitle(self, match: str) -> Span | None:
        """Returns a race's circuit and date, if any is known."""
        venue = self.state.venues.get(match)
        if venue is None:
            return None
        date = self.say.moment(venue.date) if _ISO_DATE.fullmatch(venue.date) else venue.date
        return Span(", ".join(part for part in (venue.circuit, date) if part), style="line")

    def _link(self, name: str) -> Span:
        """Returns a link to a driver's page, in the colour that he has in the charts."""
        colour = colour_of(list(self._driver_paths).index(name))
        return Span(name, self._driver_paths[name], colour)

    def _header(self, *keys: str) -> list[str]:
        return [self.say(f"view.column.{key}") for key in keys]

    def _season_blocks(self, state: State) -> list[Block]:
        """Returns a season's table with its key and its chart, and then its ties and prizes."""
        leaders = [row.driver for row in starters(state.season)[:_DRIVERS_IN_A_CHART]]
        table_section = section(
            title_of(state, self.say),
            replaceable(self._season_table(state.season), *table_key(state, self.say)),
            self._chart(state.season, leaders),
        )
        return present(table_section, replaceable(*ties_and_prizes(state.season, self.say)))

    def _season_table(self, season: Season) -> TableBlock | None:
        race_headings = [self.say("paper.race_column", race=race) for race in season.races]
        header = [
            *self._header("rank", "driver", "net"),
            *race_headings,
            *self._header("gross"),
            self.say("paper.xp_after", race=season.latest),
        ]
        rows: list[list[int | Span]] = []
        for row in starters(season):
            net = Span(str(row.net), style="strong")
            scores = score_spans(season, row)
            rows.append([row.rank, self._link(row.driver), net, *scores, row.gross, row.xp])
        return table(f"rlr{'R' * len(race_headings)}rr", header, rows)

    def _chart(self, season: Season, names: list[str]) -> Figure | None:
        """Draws these drivers' ranks after each race. Returns None before the second race."""
        if len(season.races) < 2:
            return None
        lines = [Line(name, self._link(name).colour, [*season.ranks[name]]) for name in names]
        ticks = [(float(race), str(race)) for race in season.races]
        caption = self.say("view.chart")
        alt = f"{caption}: {', '.join(names)}."
        return Figure(Chart(lines, ticks, places=True), caption, alt, self.say("paper.pick_line"))

    def _season_page(self, number: int) -> Page:
        state = self._seasons[number]
        labels = [race_label(number, race) for race in state.season.races]
        races = section(self.say("view.matches"), self.match_table(labels))
        # The last race is shown as the season stands, since it may have ended after that race.
        earlier_states = [self._state_after(self.state.endings[label]) for label in labels[:-1]]
        steps = season_steps([*earlier_states, state], self._season_table, self.say)
        return self.page(
            self.say("view.season", season=number),
            *self._season_blocks(state),
            races,
            stepper(self.say("steps.heading"), steps),
        )

    def _list_of_seasons(self) -> Page:
        links = [
            Span(title_of(state, self.say), f"seasons/{number}.html")
            for number, state in reversed(self._seasons.items())
        ]
        return self.page(self.say("view.seasons"), items(links))

    def _list_of_drivers(self) -> Page:
        say = self.say
        drivers = self.state.drivers
        rows = [
            (self._link(name), drivers[name].xp, ", ".join(deal_labels(drivers[name])))
            for name in self.state.members
        ]
        header = [*self._header("driver"), say("paper.xp_now"), *self._header("deals")]
        former_members = [self._link(name) for name, driver in drivers.items() if driver.left]
        return self.page(
            say("view.drivers"),
            table("lrl", header, rows),
            section(say("paper.former_members"), items(former_members)),
        )

    def _driver_page(self, name: str) -> Page:
        """Returns a driver's XP and deals, and his races of each season, the latest first."""
        say = self.say
        driver = self.state.drivers[name]
        has_left = Prose(text(say("paper.has_left", driver=name)), "notice")
        today = facts(
            (say("paper.xp_now"), driver.xp),
            (say("view.column.deals"), ", ".join(deal_labels(driver))),
        )
        seasons = [self._races_of(name, state.season) for state in reversed(self._seasons.values())]
        return self.page(
            name, has_left if driver.left else None, today, self._xp_corrections([name]), *seasons
        )

    def _races_of(self, name: str, season: Season) -> Block | None:
        """Returns a driver's races in a season, or None if he started in none."""
        standing = season.standing_of(name)
        if standing is None or not season.starts(name):
            return None
        say = self.say
        ranks_by_race = dict(season.ranks[name])
        spans = score_spans(season, standing)
        rows = []
        for race, score, span in zip(season.races, season.scores[name], spans, strict=True):
            label = race_label(season.number, race)
            link = text(Span(label, match_path(label)), self.subtitle(label))
            rows.append((link, say(f"term.status.{score.status}"), span, ranks_by_race.get(race)))
        title = say(
            "view.drivers_season", season=season.number, rank=standing.rank, net=standing.net
        )
        return section(title, table("llrr", self._header("race", "status", "score", "rank"), rows))
