"""A league's site: each season's table and chart, the races, and a page for each driver."""

import re
from functools import partial

from events.formula_de.terms import race_label
from projections.core.slugs import slug
from projections.formula_de.scene import scene
from projections.formula_de.standings import footnotes, score_spans, starters, title_of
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
    Text,
    facts,
    items,
    joined,
    present,
    section,
    table,
    text,
)
from projections.tabletop.archive import match_path
from projections.tabletop.site import TableSite

_DRIVERS_IN_A_CHART = 10
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")


def _driver_path(name: str) -> str:
    return f"drivers/driver-{slug(name)}.html"


class LeagueSite(TableSite[State]):
    def whole(self) -> Site:
        state, say = self.state, self.say
        ended = {n: self.in_force[label].load()[2] for n, label in state.season_endings.items()}
        for past in ended.values():
            past.season.rename({name: state.name_today(name) for name in past.drivers})
            past.drivers = {state.name_today(name): own for name, own in past.drivers.items()}
        self.seasons: dict[int, State] = ended | {state.season.number: state}
        self.paths = {name: _driver_path(name) for name in state.drivers}
        # A driver's page stays at the addresses that it has had.
        pages = {
            _driver_path(known_as): name
            for name, driver in state.drivers.items()
            for known_as in (*driver.former_names, name)
        }
        files: list[tuple[Span | None, SiteFile]] = [
            (Span(say(f"view.{name}"), f"{name}.html"), SiteFile(f"{name}.html", make))
            for name, make in (("seasons", self._seasons), ("drivers", self._drivers))
        ]
        files += [
            (None, SiteFile(f"seasons/{n}.html", partial(self._year, n))) for n in self.seasons
        ]
        files += [(None, SiteFile(p, partial(self._driver, name))) for p, name in pages.items()]
        key = Prose(text(say("paper.parts_key")), "note") if state.playing else None
        return self.site(present(*self._season(state), *scene(state, say).blocks, key), *files)

    def winners(self, ended: State) -> Text:
        race = ended.season.last_race
        won = (own.driver for own in race.placings if own.place == 1) if race else ()
        names = map(self.state.name_today, won)
        return joined(map(self._link, names)) or text(self.say("paper.npc_won"))

    def about(self, match: str) -> Span | None:
        if not (venue := self.state.venues.get(match)):
            return None
        date = self.say.moment(venue.date) if _ISO_DATE.fullmatch(venue.date) else venue.date
        return Span(", ".join(filter(None, (venue.circuit, date))), style="line")

    def _link(self, name: str) -> Span:
        return Span(name, self.paths[name], colour_of(list(self.paths).index(name)))

    def _header(self, *keys: str) -> list[str]:
        return [self.say(f"view.column.{key}") for key in keys]

    def _season(self, state: State) -> list[Block]:
        season, rows = state.season, starters(state.season)
        races = [self.say("paper.race_column", race=race) for race in season.races]
        shown = table(
            f"rlr{'R' * len(races)}rr",
            [*self._header("rank", "driver", "net"), *races, *self._header("gross", "xp")],
            (
                [
                    row.rank,
                    self._link(row.driver),
                    Span(str(row.net), style="strong"),
                    *score_spans(season, row),
                    row.gross,
                    row.xp,
                ]
                for row in rows
            ),
        )
        notes = footnotes(state, self.say)
        chart = self._chart(season, [row.driver for row in rows[:_DRIVERS_IN_A_CHART]])
        keys = [own for own in notes if isinstance(own, Prose)]
        rest = (own for own in notes if not isinstance(own, Prose))
        return present(section(title_of(state, self.say), shown, *keys, chart), *rest)

    def _chart(self, season: Season, names: list[str]) -> Figure | None:
        if len(season.starters) < 2:
            return None
        lines = [Line(name, self._link(name).colour, [*season.ranks[name]]) for name in names]
        ticks = [(float(race), str(race)) for race in season.races]
        caption = self.say("view.chart")
        alt = f"{caption}: {', '.join(names)}."
        return Figure(Chart(lines, ticks, places=True), caption, alt, self.say("paper.pick_line"))

    def _year(self, number: int) -> Page:
        state = self.seasons[number]
        labels = (race_label(number, race) for race in state.season.races)
        races = section(self.say("view.matches"), self.matches(labels))
        return self.page(self.say("view.season", season=number), *self._season(state), races)

    def _seasons(self) -> Page:
        links = (
            Span(title_of(state, self.say), f"seasons/{number}.html")
            for number, state in reversed(self.seasons.items())
        )
        return self.page(self.say("view.seasons"), items(links))

    def _drivers(self) -> Page:
        rows = ((self._link(n), own.xp, self._deals(n)) for n, own in self.state.drivers.items())
        shown = table("lrl", self._header("driver", "xp", "deals"), rows)
        return self.page(self.say("view.drivers"), shown)

    def _deals(self, name: str) -> str:
        return ", ".join(f"{s} ({races})" for s, races in self.state.drivers[name].deals.items())

    def _driver(self, name: str) -> Page:
        xp, deals = self._header("xp", "deals")
        now = facts((xp, self.state.drivers[name].xp), (deals, self._deals(name)))
        seasons = (self._races(name, state.season) for state in reversed(self.seasons.values()))
        return self.page(name, now, *seasons)

    def _races(self, name: str, season: Season) -> Block | None:
        if not (row := next((row for row in starters(season) if row.driver == name), None)):
            return None
        say, ranks = self.say, dict(season.ranks[name])
        scores = zip(season.races, score_spans(season, row), season.scores[name], strict=True)
        rows = (
            [
                text(Span(label, match_path(label)), self.about(label)),
                say(f"term.status.{score.status}"),
                span,
                ranks.get(n),
            ]
            for n, span, score in scores
            for label in [race_label(season.number, n)]
        )
        title = say("view.drivers_season", season=season.number, rank=row.rank, net=row.net)
        return section(title, table("llrr", self._header("race", "status", "score", "rank"), rows))
