"""`import`: all of a spreadsheet's races, or none."""

from functools import partial
from typing import Any, NamedTuple

from msgspec.structs import replace

from events.errors import IllegalActionError
from events.formula_de.actions import RaceReported
from events.formula_de.league import RaceClassified
from events.formula_de.terms import race_label
from events.names import name_key
from ledger.audit.amend import Amendment
from ledger.core.amendable import AmendableGame
from ledger.core.writer import Writer
from ledger.files.given import GivenFile
from ledger.files.spreadsheet import Unsaved
from ledger.files.text import stated_reason
from ledger.formula_de.spreadsheets import totals
from ledger.formula_de.spreadsheets.reading import read_results
from ledger.formula_de.spreadsheets.record import Record
from ledger.formula_de.spreadsheets.results import Result, refuse
from ledger.formula_de.verbs import GRAMMAR
from ledger.tabletop.batch import ActionBatch
from projections.core.report import Report, with_warnings
from projections.core.sentences import refusal
from projections.formula_de.scene import offers
from projections.formula_de.standings import standings
from projections.formula_de.state.model import State
from projections.render import layout
from projections.render.plain import lines_of


def import_results(
    game: AmendableGame[State],
    writer: Writer[State],
    file: GivenFile,
    reason: str | None,
    takeover: bool,
) -> Report:
    """With a `reason`, races that differ from the record replace it."""
    return _Import(game, writer, file, None if reason is None else stated_reason(reason)).run(
        takeover
    )


class _Race(NamedTuple):
    where: str
    report: RaceReported

    @property
    def label(self) -> str:
        return race_label(self.report.season, self.report.race)


class _Import:
    def __init__(
        self, game: AmendableGame[State], writer: Writer[State], file: GivenFile, reason: str | None
    ) -> None:
        self.writer, history = writer, writer.history
        self.history, self.reason, self.say = history, reason, history.wording()
        self.game, self.record, self.reading = game, Record(history), read_results(file)
        self.state, self.results = self.record.state, self.reading.results
        self._expected = self.state.season.number + (self.state.season.over and not reason)
        self._kept: list[str] = []
        self._is_numbered = all(result.race for result in self.results)
        self.record.take_in(self.results, self._expected)

    def _report(self, result: Result, season: int) -> RaceReported:
        return result.report(season := result.season or season, self.record.least_cars(season))

    def _are_in(self, season: int) -> list[bool]:
        logged = ((result, self.record.logged(season, result.race)) for result in self.results)
        return [
            bool(old and self.record.holds(self._report(own, season), old)) for own, old in logged
        ]

    def _season(self) -> int:
        """The one that a file without that column is about. Where there is doubt, it must say."""
        now, expected = self.state.season, self._expected
        matching = {n: self._are_in(n) for n in (expected, *reversed(self.state.season_endings))}
        best = max(matching, key=lambda season: sum(matching[season]))
        if best != expected and (self.reason or not all(matching[best])):
            self._ask_for_the_season(expected, best)
        if best > now.number and len(self.results) > 1 and self._resembles(now.number):
            self._ask_for_the_season(expected, now.number)
        corrects = any(self.record.logged(best, result.race) for result in self.results)
        if self.reason and not corrects and self.state.season_endings:
            self._ask_for_the_season(expected, max(self.state.season_endings))
        return best

    def _resembles(self, season: int) -> bool:
        """Whether the file repeats most of the places that these races had in that season."""
        repeated = [
            (name_key(self.record.today(placing.driver)), placing.place)
            in {(name_key(line.driver), line.place) for line in result.drivers}
            for result in self.results
            if (old := self.record.logged(season, result.race))
            for placing in old.all(RaceClassified)[0].placings
        ]
        return 4 * sum(repeated) > 3 * len(repeated)

    def _ask_for_the_season(self, *seasons: int) -> None:
        doubt = f"this could be season {' or '.join(map(str, sorted(seasons)))}"
        refuse([f"{self.results[0].where}: {doubt}. Say which it is, in a column `season`."])

    def _sorted_out(self) -> tuple[list[_Race], list[_Race], list[_Race]]:
        """The races that are new, those that differ from the record, and those that are on it."""
        record, season = self.record, self.results[0].season or self._season()
        misspelt, faults = record.near_misses(self.results), list[str]()
        new, changed, same = [], [], []
        for result in self.results:
            old = record.logged(own_season := result.season or season, result.race)
            given = len(result.lines)
            clashes = record.complete(result, old) if old and self.reason else []
            self._kept += [f"{line.driver} ({result.race})" for line in result.lines[given:]]
            faults += clashes or result.faults(record.least_cars(own_season))
            race = _Race(result.where, report := self._report(result, season))
            if not old:
                new.append(race)
            elif record.holds(report, old) and not (self.reason and record.moves(report)):
                same.append(race)
            else:
                changed.append(race)
        refuse(misspelt if new or changed else [])
        refuse(faults)
        return new, changed, same

    def _amendment(self, changed: list[_Race]) -> Amendment[State]:
        amendment = Amendment(self.game, self.history, self.reason or "", self.say)
        corrections = {
            self.state.endings[race.label]: partial(self.record.inputs_with, race.report)
            for race in changed
        }
        amendment.play(corrections, None)
        return amendment

    def _has_todays_xp(self) -> bool:
        """A first table whose XP are the setup's: so those already include its races."""
        stated = totals.stated_xp(self.reading.totals, self.state)
        own = {name: driver.xp for name, driver in self.state.drivers.items() if driver.xp}
        return not self.state.endings and bool(own) and own.items() <= stated.items()

    def _play(self, batch: ActionBatch[State], new: list[_Race], *, takeover: bool) -> None:
        for race in new:
            try:
                batch.play([replace(race.report, settled=takeover)])
            except IllegalActionError as error:
                refuse([f"{race.where}: {refusal(error, self.say)}"])
        stated = totals.stated_xp(self.reading.totals, batch.state) if takeover and new else {}
        for name, xp in stated.items():
            if name in batch.state.drivers and (more := xp - batch.state.drivers[name].xp):
                line = f'xp "{name}" {more:+} {self.say("view.import.from_table")}'
                batch.play([GRAMMAR.read(line, batch.state)])

    def run(self, takeover: bool) -> Report:
        new, changed, same = self._sorted_out()
        if self.reason is None:
            differs = "is in already, with another result"
            refuse([f"{race.where}: race {race.label} {differs}." for race in changed], "replace")
        takeover = takeover or self._has_todays_xp()
        amendment = self._amendment(changed) if changed else None
        batch = ActionBatch(self.writer, amendment.new_state if amendment else self.state)
        self._play(batch, new, takeover=takeover)
        if amendment:
            amendment.commit(self.writer)
        batch.store()
        sorts = {"imported": new, "replaced": changed, "unchanged": same}
        data: dict[str, Any] = {key: [race.label for race in own] for key, own in sorts.items()}
        data["new_drivers"] = [n for n in batch.state.drivers if n not in self.state.drivers]
        news = [self.say(f"view.import.{key}", names=names) for key, names in data.items() if names]
        news += self._remarks(new, takeover=takeover)
        data["differences"], notes = self._compared([*new, *changed, *same], batch.state, news)
        summary = self._summary(
            data, news, batch.state, amendment.report().text if amendment else ""
        )
        return with_warnings(summary, *self.reading.notes, *notes)

    def _remarks(self, new: list[_Race], *, takeover: bool) -> list[str]:
        say, remarks = self.say, []
        if not self._is_numbered:
            names = [f"{own.race} {own.circuit or own.date}" for own in self.results]
            remarks.append(say("view.import.columns", names=names))
        if self._kept:
            remarks.append(say("view.import.kept", names=self._kept))
        had_xp = not self.state.endings and any(own.xp for own in self.state.drivers.values())
        if new and (takeover or (had_xp and len(new) > 1)):
            remarks.append(say("view.import.taken_over" if takeover else "view.import.on_top"))
        return remarks

    def _compared(
        self, races: list[_Race], today: State, news: list[str]
    ) -> tuple[list[dict[str, Any]], list[str]]:
        """The totals that differ, as data and in words."""
        stated, say, found = self.reading.totals, self.say, list[dict[str, Any]]()
        for season in sorted({race.report.season for race in races}) if stated else ():
            last = max(race.report.race for race in races if race.report.season == season)
            state = self.history.state(today.endings[race_label(season, last)])
            own = [total for total in stated if total.season in (None, season)]
            found += totals.differences(own, state, today)
        unsaved = [total for total in stated if isinstance(total.value, Unsaved)]
        notes = [say("view.import.differs", **own) for own in found]
        notes += [
            f"{own.where}: {Unsaved(own.value).fault}, to compare its totals."
            for own in unsaved[:1]
        ]
        news += [say("view.import.agree", count=len(stated))] * bool(stated and not notes)
        return found, notes

    def _summary(self, data: dict[str, Any], news: list[str], state: State, amended: str) -> Report:
        say, over = self.say, bool(state.season_endings)
        if not (data["imported"] or data["replaced"]):
            news.append(say("view.import.nothing"))
            news += [say("view.import.next_season")] * (not self.results[0].season and over)
            return Report(layout.page(layout.sentences(news, "")), data)
        blocks = [*standings(state, say).blocks, *offers(state, say).blocks]
        text = layout.page(layout.sentences(news, ""), amended.splitlines(), lines_of(blocks))
        return Report(text, data)
