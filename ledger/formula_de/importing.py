"""`import`: all of a spreadsheet's races, or none."""

from functools import cache, partial
from typing import NamedTuple

from events.errors import IllegalActionError
from events.formula_de.actions import RaceReported
from events.formula_de.league import RaceClassified
from events.formula_de.terms import race_label
from events.names import name_key
from ledger.audit.amend import Amendment
from ledger.core.amendable import AmendableGame
from ledger.core.writer import Writer
from ledger.files.given import GivenFile
from ledger.files.text import stated_reason
from ledger.formula_de.record import inputs_with, is_recorded, near_misses
from ledger.formula_de.results import Result, read_results, refuse
from ledger.tabletop.batch import ActionBatch
from projections.core.plays import Play
from projections.core.report import Report, with_warnings
from projections.core.sentences import refusal
from projections.formula_de.scene import offers
from projections.formula_de.standings import standings
from projections.formula_de.state.model import State
from projections.render import layout
from projections.render.plain import lines_of


def import_results(
    game: AmendableGame[State], writer: Writer[State], file: GivenFile, reason: str | None
) -> Report:
    """With a `reason`, races that differ from the record replace it."""
    return _Import(game, writer, file, None if reason is None else stated_reason(reason)).run()


class _Race(NamedTuple):
    place: str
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
        self.game, self.state = game, history.state()
        self.results, self.ignored = read_results(file, self.state.rules.least_cars)
        self._logged = cache(self._read_logged)

    def _read_logged(self, season: int, race: int) -> Play | None:
        action = self.state.endings.get(race_label(season, race))
        return self.history.play(self.history.ref(action)) if action else None

    def _report(self, result: Result, season: int) -> RaceReported:
        return result.report(result.season or season, self.state.rules.least_cars)

    def _are_in(self, season: int) -> list[bool]:
        logged = ((result, self._logged(season, result.race)) for result in self.results)
        return [bool(old and is_recorded(self._report(own, season), old)) for own, old in logged]

    def _season(self) -> int:
        """The one that a file without that column is about. Where there is doubt, it must say."""
        now = self.state.season
        expected = now.number + (now.over and not self.reason)
        matching = {n: self._are_in(n) for n in (expected, *reversed(self.state.season_endings))}
        best = max(matching, key=lambda season: sum(matching[season]))
        if best != expected and (self.reason or not all(matching[best])):
            self._ask_for_the_season(expected, best)
        if best > now.number and len(self.results) > 1 and self._resembles(now.number):
            self._ask_for_the_season(expected, now.number)
        corrects = any(self._logged(best, result.race) for result in self.results)
        if self.reason and not corrects and self.state.season_endings:
            self._ask_for_the_season(expected, max(self.state.season_endings))
        return best

    def _resembles(self, season: int) -> bool:
        """Whether the file repeats most of the places that these races had in that season."""
        repeated = [
            (name_key(placing.driver), placing.place)
            in {(name_key(own.driver), own.place) for _, own in result.drivers}
            for result in self.results
            if (old := self._logged(season, result.race))
            for placing in old.all(RaceClassified)[0].placings
        ]
        return 4 * sum(repeated) > 3 * len(repeated)

    def _ask_for_the_season(self, *seasons: int) -> None:
        doubt = f"this could be season {' or '.join(map(str, sorted(seasons)))}"
        refuse([f"{self.results[0].place}: {doubt}. Say which it is, in a column `season`."])

    def _sorted_out(self) -> tuple[list[_Race], list[_Race], list[_Race]]:
        """The races that are new, those that differ from the record, and those that are on it."""
        season = self.results[0].season or self._season()
        new, changed, same = [], [], []
        for result in self.results:
            race = _Race(result.place, report := self._report(result, season))
            if not (old := self._logged(report.season, report.race)):
                new.append(race)
            elif is_recorded(report, old):
                same.append(race)
            else:
                changed.append(race)
        return new, changed, same

    def _amendment(self, changed: list[_Race]) -> Amendment[State]:
        amendment = Amendment(self.game, self.history, self.reason or "", self.say)
        corrections = {
            self.state.endings[race.label]: partial(inputs_with, race.report) for race in changed
        }
        amendment.play(corrections, None)
        return amendment

    def run(self) -> Report:
        new, changed, same = self._sorted_out()
        if self.reason is None:
            differs = "is in already, with another result"
            refuse([f"{race.place}: race {race.label} {differs}." for race in changed], "replace")
        if new or changed:
            replaced = (self._logged(race.report.season, race.report.race) for race in changed)
            refuse(near_misses(self.results, self.history, [*filter(None, replaced)]))
        amendment = self._amendment(changed) if changed else None
        batch = ActionBatch(self.writer, amendment.new_state if amendment else self.state)
        for race in new:
            try:
                batch.play([race.report])
            except IllegalActionError as error:
                refuse([f"{race.place}: {refusal(error, self.say)}"])
        if amendment:
            amendment.commit(self.writer)
        batch.store()
        sorts = {"imported": new, "replaced": changed, "unchanged": same}
        data = {key: [race.label for race in races] for key, races in sorts.items()}
        data["new_drivers"] = [n for n in batch.state.drivers if n not in self.state.drivers]
        summary = self._summary(data, batch.state, amendment.report().text if amendment else "")
        return with_warnings(summary, *self.ignored)

    def _summary(self, data: dict[str, list[str]], state: State, amended: str) -> Report:
        say, over = self.say, bool(state.season_endings)
        news = [say(f"view.import.{key}", names=names) for key, names in data.items() if names]
        if not (data["imported"] or data["replaced"]):
            news.append(say("view.import.nothing"))
            news += [say("view.import.next_season")] * (not self.results[0].season and over)
            return Report(layout.page(layout.sentences(news, "")), data)
        blocks = [*standings(state, say).blocks, *offers(state, say).blocks]
        text = layout.page(layout.sentences(news, ""), amended.splitlines(), lines_of(blocks))
        return Report(text, data)
