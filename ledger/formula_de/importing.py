"""`import`: all of a spreadsheet's races, or none."""

from functools import cache, partial
from pathlib import Path

from events.errors import IllegalActionError
from events.formula_de.actions import RaceReported
from events.formula_de.league import RaceClassified
from events.formula_de.terms import race_label
from events.names import name_key
from ledger.audit.amend import Amendment
from ledger.core.amendable import AmendableGame
from ledger.core.history import History
from ledger.formula_de.record import inputs_with, is_recorded, near_misses
from ledger.formula_de.results import Result, read_results, refuse
from ledger.store.folder import writing
from ledger.tabletop.sitting import Sitting
from projections.core.plays import Play
from projections.core.report import Report, with_warnings
from projections.core.sentences import refusal
from projections.formula_de.scene import offers
from projections.formula_de.standings import standings
from projections.formula_de.state.model import State
from projections.render import layout
from projections.render.plain import lines_of


def import_results(
    game: AmendableGame[State], history: History[State], path: Path, reason: str | None
) -> Report:
    """With a `reason`, races that differ from the record replace it."""
    with writing(history.folder), history.folder.locked():
        return _Import(game, history.refresh(), path, reason).run()


class _Import:
    def __init__(
        self, game: AmendableGame[State], history: History[State], path: Path, reason: str | None
    ) -> None:
        self.history, self.reason, self.say = history, reason, history.wording()
        self.game, self.state = game, history.state()
        self.results, self.ignored = read_results(path, self.state.rules.least_cars)
        self._logged = cache(self._read_logged)

    def _read_logged(self, season: int, race: int) -> Play | None:
        action = self.state.endings.get(race_label(season, race))
        return self.history.play(self.history.entry(action)) if action else None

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

    def run(self) -> Report:
        season = self.results[0].season or self._season()
        new: list[tuple[Result, RaceReported]] = []
        changed: list[tuple[Result, RaceReported, Play]] = []
        same = []
        for result in self.results:
            report = self._report(result, season)
            if not (old := self._logged(report.season, report.race)):
                new.append((result, report))
            elif is_recorded(report, old):
                same.append(_label(report))
            else:
                changed.append((result, report, old))
        refuse(
            [
                f"{result.place}: race {_label(report)} is in already, with another result. "
                'To correct it, add --replace --reason "..."'
                for result, report, _ in changed
                if not self.reason
            ]
        )
        if new or changed:
            refuse(near_misses(self.results, self.history, [old for *_, old in changed]))
        amendment = Amendment(self.game, self.history, self.reason or "", self.say)
        if changed:
            corrections = {old.round: partial(inputs_with, own) for _, own, old in changed}
            amendment.play(corrections, None)
        sitting = Sitting(self.history, amendment.new_state if changed else self.state)
        for result, report in new:
            try:
                sitting.play([report])
            except IllegalActionError as error:
                refuse([f"{result.place}: {refusal(error, self.say)}"])
        if changed:
            amendment.commit()
        sitting.store()
        data = {
            "imported": [_label(report) for _, report in new],
            "replaced": [_label(report) for _, report, _ in changed],
            "unchanged": same,
            "new_drivers": [n for n in sitting.state.drivers if n not in self.state.drivers],
        }
        summary = self._summary(data, sitting.state, amendment.report().text if changed else "")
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


def _label(report: RaceReported) -> str:
    return race_label(report.season, report.race)
