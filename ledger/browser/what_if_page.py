"""The calls of the page "What if", on which a player tries another entry for a past race."""

from typing import Any, cast

from ledger.core.history import History
from ledger.core.progress import Progress
from ledger.turbo2000.what_if.changes import changes_in_words
from ledger.turbo2000.what_if.entered import rejected_cars
from ledger.turbo2000.what_if.past_race import PastRace
from projections.core.fold import CampaignState
from projections.turbo2000.colours import team_colours
from projections.turbo2000.pages.order_form import entry_data
from projections.turbo2000.pages.what_if.comparison import RoundOutcome, compared_rounds
from projections.turbo2000.pages.what_if.later_rounds import LaterRounds
from projections.turbo2000.pages.what_if.remarks import (
    notes_on_real_entry,
    remarks_on_entries,
    unspent_points,
)
from projections.turbo2000.replay import race_replay
from projections.turbo2000.reports.listing import listed_teams
from projections.turbo2000.state import State


class WhatIfPage:
    """Answers for the race and the team that `choose` was last called with.

    A `sheet` is the text of that team's entry sheets. It is empty if the team enters nobody.
    """

    def __init__(self, history: History[CampaignState], lang: str, progress: Progress) -> None:
        # Only a site of Turbo 2000 has this page.
        self._history = cast(History[State], history)
        self._say = history.wording(lang)
        self._progress = progress

    def choose(self, label: str, team: str) -> dict[str, Any]:
        """Returns what the form needs for that round, and what the team entered then."""
        race = PastRace(self._history, label, team, self._say)
        self._race = race
        self._real_outcome = RoundOutcome.of(race.play, race.after, team)
        [listed] = [listed for listed in listed_teams(race.before) if listed.name == team]
        return entry_data(race.before, listed) | {
            "seal": race.play.seal,
            "colours": team_colours(self._history.state()),
            "cars": list(race.entered.cars.values()),
            "bids": list(race.entered.training.items()),
            "rejected_cars": list(rejected_cars(race.play, team, race.spellings.drivers)),
            "notes": notes_on_real_entry(race.before, race.play, team, race.say),
        }

    def race(self, sheet: str) -> dict[str, Any]:
        """Plays the round again, and returns its replay and how it differs from the real one."""
        race = self._race
        entries = race.changed_entries(sheet)
        _, play, before, after = race.played_with(entries)
        is_unchanged = entries is None
        tried = race.entered if entries is None else race.written(entries)
        return {
            "is_unchanged": is_unchanged,
            "changes": changes_in_words(race.entered, tried, race.say),
            # The logged lines' numbers would not fit the sheet.
            "remarks": [] if is_unchanged else remarks_on_entries(play, race.team, race.say),
            "unspent": [] if is_unchanged else unspent_points(play, race.team, race.say),
            "replay": race_replay(before, play, after, race.say, with_reasons=False),
            "comparison": compared_rounds(
                self._real_outcome, RoundOutcome.of(play, after, race.team), race.say
            ),
        }

    def today(self, sheet: str) -> dict[str, Any]:
        """Plays all rounds since then again, and returns how today's standings differ."""
        race = self._race
        rounds = race.carried_on(race.changed_entries(sheet), self._progress)
        later_rounds = LaterRounds(next(rounds).after, race.say)
        for replayed in rounds:
            later_rounds.add(replayed.old, replayed.new, replayed.after)
        return later_rounds.compared(self._history.state, race.team)
