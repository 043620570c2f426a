"""Which letters are taken, for which round and team, and as how many submissions."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import groupby

from events.names import name_key, near_miss
from events.turbo2000.orders import SheetRedated
from events.turbo2000.terms import Round, split_round
from ledger.core.deadlines import is_late
from ledger.files.faults import RefusalError
from ledger.store.private import Player
from ledger.turbo2000.desk import identity
from ledger.turbo2000.desk.arrival import Arrival, arrivals
from ledger.turbo2000.desk.letters import Letter, gist
from ledger.turbo2000.desk.sheet_store import (
    AddressChange,
    Bounce,
    Retraction,
    SheetRecord,
    SheetStore,
    Skipped,
    Sourced,
    TakenSheets,
    just_after,
)
from ledger.turbo2000.sheets.completion import Spellings
from ledger.turbo2000.sheets.reading import FilledSheet
from projections.turbo2000.state import State

# A round, and the key of a team.
Slot = tuple[str, str]
Piece = tuple[Letter, FilledSheet]


@dataclass
class Taken:
    """A submission, with what its receipt should mention of how it came."""

    round: str
    submission: TakenSheets
    letters: list[Letter]
    known: Player
    round_assumed: bool = False
    other_player: bool = False
    typed_team: str = ""
    untitled: bool = False
    outdated_files: list[str] = field(default_factory=list)


class Inbox:
    """Each mail is a submission. All text files together are one more, which comes last."""

    def __init__(
        self,
        state: State,
        store: SheetStore,
        players: Mapping[str, Player],
        now: datetime,
        *,
        redating: tuple[Round, str] | None = None,
        also_known: Iterable[str] = (),
        sets_passwords: bool = False,
    ) -> None:
        self._state, self._store, self._players, self._redating = state, store, players, redating
        self._open, self._now, self._sets_passwords = (
            split_round(state.open_round),
            now,
            sets_passwords,
        )
        self._known = {name_key(team) for team in (*state.teams, *also_known)}
        self._spellings = Spellings(state)
        # By team: the records that tell of its player, its last record's time, and its files.
        self._telling: dict[str, list[SheetRecord]] = {}
        self._latest: dict[str, datetime] = {}
        self._stamps: dict[str, set[str]] = {}
        self._respelt: dict[int, str] = {}
        self.taken: list[Taken] = []
        self.refused: list[Letter] = []
        self.repeated: list[Letter] = []
        self.unwritten: list[Letter] = []

    def take(self, post: Iterable[Letter]) -> "Inbox":
        seen, letters = self._read_store(), list(post)
        self._settle_teams(letters)
        mails = [letter for letter in letters if letter.mail]
        for arrival in arrivals(mails, self._latest, self._now):
            self._take_mail(arrival, seen)
        texts = [letter for letter in letters if not letter.mail]
        self.repeated += [letter for letter in texts if self._is_stale(letter)]
        self._take_together([letter for letter in texts if not self._is_stale(letter)], None)
        return self

    def _read_store(self) -> set[str]:
        """Returns the fingerprints of the mail that was taken before."""
        seen = self._store.mail_before(self._open)
        for label in self._store.rounds_from(self._open):
            for record in self._store.records(label):
                self._note(record)
                seen.add(record.mail if isinstance(record, TakenSheets | Bounce) else "")
        return seen

    def _settle_teams(self, letters: list[Letter]) -> None:
        for letter in letters:
            if kept := [sheet for sheet in letter.sheets if not self._is_letterhead(sheet)]:
                letter.sheets = kept
        sheets = [(letter, sheet) for letter in letters for sheet in letter.sheets]
        self._known |= {name_key(sheet.team) for _, sheet in sheets if "address" in sheet.personal}
        for letter, sheet in sheets:
            meant = self._spellings.team(sheet.team)
            if name_key(sheet.team) not in self._known and name_key(meant) in self._known:
                self._respelt[id(letter)], sheet.team = sheet.team, meant

    def _is_letterhead(self, sheet: FilledSheet) -> bool:
        """A name and an address above an entry are an order sheet only from a newcomer."""
        plays = self._state.makers.get(name_key(sheet.team)) in self._state.teams
        return plays and sheet.untitled and not (sheet.orders or sheet.entries)

    def _take_mail(self, arrival: Arrival, seen: set[str]) -> None:
        letter = arrival.letter
        fingerprint = letter.mail.fingerprint if letter.mail else ""
        if letter.unwritten and (letter.unwritten != "bounce" or fingerprint not in seen):
            self.unwritten.append(letter)
        elif fingerprint in seen and (letter.unwritten or not self._redating):
            self.repeated.append(letter)
        else:
            self._take_together([letter], arrival)
            seen.add(fingerprint)

    def _is_stale(self, letter: Letter) -> bool:
        """A file that is still lying in the folder must not undo the corrections since."""
        if not (letter.in_folder and letter.sheets) or self._redating:
            return False
        return letter.stamp in self._stamps.get(name_key(letter.sheets[0].team), ())

    def _note(self, record: SheetRecord) -> None:
        key = name_key(record.team)
        self._telling[key] = identity.telling([*self._telling.get(key, ()), record])
        if not isinstance(record, Bounce | AddressChange):
            self._latest[key] = max(record.time, self._latest.get(key, record.time))
        if isinstance(record, TakenSheets):
            self._stamps.setdefault(key, set()).update(record.stamps)
            self._known |= {key} if record.address else set()
        elif isinstance(record, Retraction) and not record.submission:
            self._stamps.pop(key, None)

    def _player(self, team: str) -> Player:
        key = name_key(team)
        return identity.updated(
            self._players.get(key) or Player(team, ""), self._telling.get(key, ())
        )

    def _round_of(self, sheet: FilledSheet) -> Round:
        return self._redating[0] if self._redating else sheet.round or self._open

    def _take_together(self, letters: list[Letter], arrival: Arrival | None) -> None:
        for letter in letters:
            try:
                for sheet in letter.sheets:
                    self._check(sheet, arrival.came if arrival else letter.arrived or self._now)
                for team in dict.fromkeys(sheet.team for sheet in letter.sheets):
                    identity.admit(letter, team, self._player(team))
            except RefusalError as refusal:
                letter.refusal = refusal
        for pieces in self._by_slot(letters).values():
            _refuse_rivals(pieces)
        self.refused += [letter for letter in letters if letter.refusal]
        for (label, _), pieces in self._by_slot(letters).items():
            self.taken.append(self._taken(label, pieces, arrival))
            self._note(self.taken[-1].submission)

    def _by_slot(self, letters: list[Letter]) -> dict[Slot, list[Piece]]:
        slots: dict[Slot, list[Piece]] = {}
        for letter in letters:
            for sheet in () if letter.refusal else letter.sheets:
                slot = (str(self._round_of(sheet)), name_key(sheet.team))
                slots.setdefault(slot, []).append((letter, sheet))
        return slots

    def _check(self, sheet: FilledSheet, came: datetime) -> None:
        wanted, state = self._round_of(sheet), self._state

        def refusal(reason: str, **more: int | str) -> RefusalError:
            facts = {"team": sheet.team, "round": str(wanted), "open": state.open_round}
            return RefusalError(sheet.source, reason, sheet.line, **facts, **more)

        if sheet.bad_round and not self._redating:
            raise RefusalError(
                sheet.source, "bad_round", sheet.bad_round[0], text=sheet.bad_round[1]
            )
        if wanted < self._open:
            raise refusal("past_round")
        if wanted != self._open and wanted.race > state.rules.rounds_per_year:
            raise refusal("no_such_round", limit=state.rules.rounds_per_year)
        if name_key(sheet.team) not in self._known:
            if state.makers.get(name_key(sheet.team)) in state.eternal:
                raise refusal("former_team")
            raise refusal("unknown_team", meant=near_miss(sheet.team, state.teams) or "")
        refuses_late = state.rules.late_sheets == "refuse" and not self._redating
        if refuses_late and wanted == self._open and is_late(state.deadline, came):
            raise refusal("too_late", deadline=state.deadline)

    def _taken(self, label: str, all_pieces: list[Piece], arrival: Arrival | None) -> Taken:
        pieces = _without_outdated(all_pieces)
        letters = list({id(letter): letter for letter, _ in pieces}.values())
        sheets = [sheet for _, sheet in pieces]
        team = self._state.makers.get(name_key(sheets[0].team), sheets[0].team)
        submission, player = self._submission(label, team, letters, arrival), self._player(team)
        for letter in letters:
            wanted = identity.vouch(
                submission, letter, player, joining=team not in self._state.teams
            )
            if wanted and self._sets_passwords:
                submission.password = identity.new_hash(wanted)
        self._include(submission, sheets)
        return Taken(
            label,
            submission,
            letters,
            known=player,
            round_assumed=not self._redating and any(sheet.round is None for sheet in sheets),
            other_player=any(
                identity.is_another(player.name, one.personal(team, "player")) for one in letters
            ),
            typed_team=self._respelt.get(id(letters[0]), ""),
            untitled=any(sheet.untitled and sheet.order_sheet for sheet in sheets),
            outdated_files=_dropped_order_sheets(all_pieces, sheets),
        )

    def _submission(
        self, label: str, team: str, letters: list[Letter], arrival: Arrival | None
    ) -> TakenSheets:
        """When and how it came, as yet without its orders."""
        state, mail, key = self._state, letters[0].mail, name_key(team)
        came = arrival.came if arrival else letters[0].arrived or self._now
        time = arrival.place if arrival else letters[0].arrived
        if time is None or self._redating:
            time = max(self._now, just_after(filter(None, [self._latest.get(key)])))
        return TakenSheets(
            team=team,
            time=time,
            mail=mail.fingerprint if mail else "",
            files=[letter.source for letter in letters],
            stamps=[letter.stamp for letter in letters if letter.stamp],
            late=label == state.open_round and is_late(state.deadline, came),
            has_impossible_date=bool(arrival and arrival.has_impossible_date),
            came=None if came == time else came,
            passed_over=[skipped for letter in letters for skipped in _skipped(letter)],
        )

    def _include(self, submission: TakenSheets, sheets: list[FilledSheet]) -> None:
        for number, sheet in enumerate(sheets):
            key = f"{submission.time.timestamp():.6f}{submission.mail[:8]}/{number}"
            if sheet.order_sheet:
                submission.order_sheet = sheet.source
            submission.orders += [Sourced(sheet.source, order, key) for order in sheet.orders]
            submission.entries += [Sourced(sheet.source, order, key) for order in sheet.entries]
            submission.typed[key] = sheet.typed
            if self._redating and sheet.written_for not in ("", str(self._redating[0])):
                reason = self._redating[1]
                submission.redated = SheetRedated(submission.team, sheet.written_for, reason)


def _refuse_rivals(pieces: list[Piece]) -> None:
    """Nothing says which of two order sheets in a folder, or in one mail, is the later."""
    rivals = [(letter, sheet) for letter, sheet in pieces if sheet.order_sheet]
    unordered = [(letter, sheet) for letter, sheet in rivals if letter.in_folder or letter.mail]
    sources = list(dict.fromkeys(sheet.source for _, sheet in unordered))
    by_file = [[gist(sheet) for _, sheet in pieces if sheet.source == own] for own in sources]
    in_one_mail = [gist(sheet) for letter, sheet in unordered if letter.mail]
    if _differ(by_file) or _differ(in_one_mail):
        for letter, sheet in unordered:
            files = ", ".join(sources)
            letter.refusal = RefusalError(
                letter.source, "rival_sheets", team=sheet.team, files=files
            )


def _differ(contents: Sequence[object]) -> bool:
    return any(own != contents[0] for own in contents)


def _dropped_order_sheets(pieces: list[Piece], kept: list[FilledSheet]) -> list[str]:
    ids = {id(sheet) for sheet in kept}
    return [sheet.source for _, sheet in pieces if sheet.order_sheet and id(sheet) not in ids]


def _without_outdated(pieces: list[Piece]) -> list[Piece]:
    """The last order sheet counts. An earlier one is dropped with the entries that came with it."""
    places = [n for n, (_, sheet) in enumerate(pieces) if sheet.order_sheet]
    if len(places) < 2:
        return pieces
    last_source = pieces[places[-1]][1].source
    outdated = {pieces[n][1].source for n in places[:-1]}
    return [
        (letter, sheet)
        for n, (letter, sheet) in enumerate(pieces)
        if sheet.source not in outdated or (sheet.source == last_source and n >= places[-1])
    ]


def _skipped(letter: Letter) -> Iterator[Skipped]:
    """Quoted mail and signatures as ranges; other lines one by one, unless there are many."""
    for source, lines in letter.passed_over.items():
        for why, group in groupby(lines, lambda line: line.why):
            run = list(group)
            singly = why in ("prose", "attachment", "after_closing") and len(run) <= 10
            for part in ([line] for line in run) if singly else [run]:
                first, keyword = part[0], any(line.has_keyword for line in part)
                yield Skipped(source, first.line, part[-1].line, why, first.text, keyword)
