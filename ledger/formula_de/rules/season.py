"""FD23 and FD30: a race's result goes into the table, and a season ends in prizes."""

from collections.abc import Sequence

from msgspec.structs import replace

from events.formula_de import actions, league
from events.formula_de.terms import Placing, Status, race_label
from events.names import registered
from events.tabletop import MatchClosed, MatchOpened
from ledger.core.steps import Step
from ledger.formula_de.rules import experience, sponsors, standings
from ledger.formula_de.rules.turns import Ref
from ledger.tabletop.rules import require, require_no_match

_STARTS_OF_A_REGULAR = 2


def take_report(referee: Ref, report: actions.RaceReported) -> None:
    """Takes the result of a race from a spreadsheet.

    Together with `end`, it corrects a race that was run here, whose XP is spent already.
    """
    state = referee.state
    run_here = referee.given(actions.EndRace)
    label = race_label(report.season, report.race)
    season, race = state.next_race
    is_gap = report.season == season and race < report.race <= state.rules.races
    require(not is_gap, "FD24", "race_missing", race=label, next=state.next_match, number=race)
    require(label == state.next_match, "FD24", "not_next_race", race=label, next=state.next_match)
    require(
        run_here or not (state.playing and state.race.round), "FD23", "match_running", match=label
    )
    if not state.playing:
        referee.record(MatchOpened(label, rule="FD23"))
    if report.circuit or report.date:
        referee.record(league.RaceLocated(season, race, report.circuit, report.date, rule="FD23"))
    placings = []
    for placing in report.placings:
        if not (name := registered(placing.driver, state.drivers)):
            referee.record(league.DriverJoined(name := placing.driver, rule="FD7"))
        if not (run_here or report.settled):
            experience.spend(referee, name, placing.xp_spent, "reported", "FD20")
        if placing.place:
            placings.append(replace(placing, driver=name, xp_spent=0))
    classify(referee, placings, len(placings) + report.npcs, settled=report.settled)


def classify(
    referee: Ref, placings: Sequence[Placing], starters: int, *, settled: bool = False
) -> None:
    """Scores a race for every driver, settles XP and sponsors, and ends the season if it is due.

    A race that is `settled` has had its effect on XP and sponsors before the league moved in.
    """
    state = referee.state
    (season, race) = referee.state.next_race
    sponsors.let_offers_lapse(referee)
    if state.season.over:
        referee.record(league.SeasonBegan(season, rule="FD24"))
    placings = sorted(placings, key=lambda placing: placing.place or 0)
    referee.record(league.RaceClassified(season, race, starters, tuple(placings), rule="FD23"))
    by_name = {placing.driver: placing for placing in placings}
    for name in state.drivers:
        placing = by_name.get(name, Placing(name))
        for index in range(len(state.season.scores.get(name, ())), len(state.season.races) - 1):
            earlier = state.season.races[index]
            points = standings.scores_of(state, name)[index].points
            referee.record(league.PointsScored(name, season, earlier, points, "dns", rule="FD7"))
        status: Status = "finished" if placing.finished else "dnf" if placing.place else "dns"
        referee.record(
            league.PointsScored(
                name, season, race, placing.place or starters + 1, status, rule="FD23"
            )
        )
        if not settled:
            experience.after_race(referee, name, status)
            sponsors.run_down_deals(referee, name)
    for standing in standings.table(state, state.drivers):
        referee.record(standing)
    for placing in () if settled else placings:
        sponsors.roll_for_offer(referee, placing.driver, placing.place or starters)
    referee.record(MatchClosed(state.match, rule="FD23"))
    if state.next_race[1] > state.rules.races:
        end_season(referee)


def cancel(referee: Ref, action: actions.Cancel) -> None:
    """Cancels a race that is to come. It scores nothing, and nobody has missed it (FD23)."""
    state = referee.state
    (season, first) = referee.state.next_race
    race = first if action.race is None else action.race
    require(not state.playing or race != first, "FD23", "match_running", match=state.match)
    coming = range(first, state.rules.races + 1)
    left = [n for n in coming if race_label(season, n) not in state.cancelled]
    require(race in left, "FD23", "not_to_come", race=race, left=left)
    require(state.is_in_season or len(left) > 1, "FD24", "season_not_begun")
    referee.record(league.RaceCancelled(season, race, rule="FD23"))
    if len(left) == 1:
        end_season(referee)


def close_season(referee: Ref, _: actions.CloseSeason) -> None:
    state = referee.state
    require_no_match(state, "FD24")
    require(state.is_in_season, "FD24", "season_not_begun")
    end_season(referee)


@Step
def end_season(referee: Ref) -> None:
    state = referee.state
    season = referee.state.season
    ranks = {row.driver: row.rank for row in season.standings if season.starts(row.driver)}
    for name, place in ranks.items():
        regular = season.starts(name) >= _STARTS_OF_A_REGULAR
        prizes = (*state.rules.prizes[place - 1 :], state.rules.regulars_prize if regular else 0)
        if prizes[0]:
            referee.record(league.PrizeAwarded(name, season.number, place, prizes[0], rule="FD30"))
        if place == 1 and state.sponsor_table:
            sponsors.make_offer(referee, name, champions=True)
    referee.record(league.SeasonEnded(season.number, ranks, rule="FD24"))
