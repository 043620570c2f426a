"""Which sheets are taken, for which round and team, and as how many submissions."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import date, datetime

from events.names import name_key, near_miss
from events.turbo2000.terms import split_round
from ledger.desk.letters import Letter
from ledger.desk.waiting import Filing, Sourced, Submission, after_all
from ledger.intake.faults import RefusalError
from ledger.intake.turbo2000.reading import FilledSheet
from projections.state.turbo2000 import State


@dataclass
class Taken:
    """A submission, with the letters that it came in."""

    round: str
    submission: Submission
    letters: list[Letter] = field(default_factory=list)
    round_assumed: bool = False


def is_late(deadline: str, moment: datetime) -> bool:
    """A deadline without a time lasts all day; one without a zone is in this computer's."""
    if not deadline:
        return False
    if "T" not in deadline:
        return moment.astimezone().date() > date.fromisoformat(deadline)
    return moment > datetime.fromisoformat(deadline).astimezone()


class Counter:
    def __init__(
        self, state: State, filed: Callable[[str], list[Filing]], also_known: Iterable[str] = ()
    ) -> None:
        self._also_known = also_known
        self._state = state
        self._filed = filed
        self._open = split_round(state.open_round)
        self.taken: list[Taken] = []
        self.refusals: list[RefusalError] = []
        self._current: dict[tuple[str, str], Taken] = {}

    def take(self, post: Iterable[Letter | RefusalError]) -> None:
        items = list(post)
        letters = [item for item in items if isinstance(item, Letter)]
        self.refusals += [item for item in items if isinstance(item, RefusalError)]
        known = self._known_teams(letters)
        for letter in letters:
            try:
                for sheet in letter.sheets:
                    self._check(sheet, known)
            except RefusalError as refusal:
                self.refusals.append(refusal)
            else:
                self._add(letter)

    def _known_teams(self, letters: list[Letter]) -> set[str]:
        """Those in the game, and those about to join it."""
        waiting = self._filed(self._state.open_round)
        sheets = [sheet for letter in letters for sheet in letter.sheets]
        return {
            *map(name_key, (*self._state.teams, *self._also_known)),
            *(name_key(f.team) for f in waiting if isinstance(f, Submission) and f.address),
            *(name_key(sheet.team) for sheet in sheets if "address" in sheet.personal),
        }

    def _check(self, sheet: FilledSheet, known: set[str]) -> None:
        wanted, state = sheet.round or self._open, self._state
        details: dict[str, int | str] = {
            "team": sheet.team,
            "round": str(wanted),
            "open": state.open_round,
        }
        if wanted < self._open:
            raise RefusalError(sheet.source, "past_round", sheet.line, **details)
        if wanted != self._open and wanted.race > (limit := state.rules.rounds_per_year):
            raise RefusalError(sheet.source, "no_such_round", sheet.line, limit=limit, **details)
        if name_key(sheet.team) not in known:
            meant = near_miss(sheet.team, state.teams) or ""
            raise RefusalError(sheet.source, "unknown_team", sheet.line, meant=meant, **details)

    def _add(self, letter: Letter) -> None:
        begun: set[tuple[str, str]] = set()
        resent = {self._key(sheet) for sheet in letter.sheets if sheet.order_sheet}
        for sheet in letter.sheets:
            key = self._key(sheet)
            taken = self._current.get(key)
            # A second order sheet corrects the first, and takes its own file's entries along.
            starts_over = sheet.order_sheet or (key in resent and key not in begun)
            if taken is None or (taken.submission.order_sheet and starts_over):
                taken = self._current[key] = self._begin(key[0], sheet.team)
            begun.add(key)
            _include(taken, sheet, letter)

    def _key(self, sheet: FilledSheet) -> tuple[str, str]:
        return str(sheet.round or self._open), name_key(sheet.team)

    def _begin(self, round_label: str, team: str) -> Taken:
        state = self._state
        earlier = [*self._filed(round_label), *(taken.submission for taken in self.taken[-1:])]
        now = after_all(earlier)
        late = round_label == state.open_round and is_late(state.deadline, now)
        spelling = state.makers.get(name_key(team), team)
        self.taken.append(Taken(round_label, Submission(team=spelling, time=now, late=late)))
        return self.taken[-1]


def _include(taken: Taken, sheet: FilledSheet, letter: Letter) -> None:
    submission = taken.submission
    if letter.source not in submission.files:
        submission.files.append(letter.source)
        taken.letters.append(letter)
    if sheet.order_sheet:
        submission.order_sheet = sheet.source
    submission.orders += [Sourced(sheet.source, order) for order in sheet.orders]
    submission.entries += [Sourced(sheet.source, order) for order in sheet.entries]
    submission.player = submission.player or sheet.personal.get("player", "")
    submission.address = submission.address or sheet.personal.get("address", "")
    taken.round_assumed |= sheet.round is None
