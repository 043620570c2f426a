"""Which letters are taken, for which round and team, and as how many submissions."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from itertools import groupby

from events.names import name_key, near_miss
from events.turbo2000.orders import SheetRedated
from events.turbo2000.terms import Round, split_round
from ledger.files.faults import RefusalError
from ledger.store.private import Player
from ledger.turbo2000.desk import identity
from ledger.turbo2000.desk.letters import Letter, gist
from ledger.turbo2000.desk.sheet_store import (
    Retraction,
    SheetRecord,
    SheetStore,
    Skipped,
    Sourced,
    TakenSheets,
    after_all,
)
from ledger.turbo2000.sheets.reading import FilledSheet
from projections.turbo2000.state import State

# A round, and the key of a team.
Slot = tuple[str, str]
Piece = tuple[Letter, FilledSheet]
_NEVER = datetime.max.replace(tzinfo=UTC)


@dataclass
class Taken:
    """A submission, with what its receipt should mention of how it came."""

    round: str
    submission: TakenSheets
    letters: list[Letter]
    known: Player
    round_assumed: bool = False
    other_player: bool = False
    outdated_files: list[str] = field(default_factory=list)


def is_late(deadline: str, moment: datetime) -> bool:
    """A deadline without a time lasts all day; one without a zone is in this computer's."""
    if not deadline:
        return False
    if "T" not in deadline:
        return moment.astimezone().date() > date.fromisoformat(deadline)
    due = datetime.fromisoformat(deadline)
    return (moment if due.tzinfo else moment.astimezone().replace(tzinfo=None)) > due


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
    ) -> None:
        self._state, self._store, self._players, self._redating = state, store, players, redating
        self._open, self._now = split_round(state.open_round), now
        self._known = {name_key(team) for team in (*state.teams, *also_known)}
        self._records: dict[str, list[tuple[str, SheetRecord]]] = {}
        self.taken: list[Taken] = []
        self.refused: list[Letter] = []
        self.repeated: list[Letter] = []

    def take(self, post: Iterable[Letter]) -> "Inbox":
        seen, letters = self._read_store(), list(post)
        self._known |= {
            name_key(sheet.team)
            for letter in letters
            for sheet in letter.sheets
            if "address" in sheet.personal
        }
        self._take_mails(letters, seen)
        texts = [letter for letter in letters if not letter.mail]
        self.repeated += [letter for letter in texts if self._is_stale(letter)]
        self._take_together([letter for letter in texts if not self._is_stale(letter)])
        return self

    def _read_store(self) -> set[str]:
        """Returns the fingerprints of the mail that was taken before."""
        seen = self._store.mail_before(self._open)
        for label in self._store.rounds_from(self._open):
            for record in self._store.records(label):
                self._note(label, record)
                seen.add(record.mail if isinstance(record, TakenSheets) else "")
        return seen

    def _take_mails(self, letters: list[Letter], seen: set[str]) -> None:
        mails = [(letter, letter.mail.fingerprint) for letter in letters if letter.mail]
        for letter, fingerprint in sorted(mails, key=lambda own: (own[0].time or _NEVER, own[1])):
            if fingerprint in seen and not self._redating:
                self.repeated.append(letter)
            else:
                self._take_together([letter])
                seen.add(fingerprint)

    def _is_stale(self, letter: Letter) -> bool:
        """A file that is still lying in the folder must not undo the corrections since."""
        stamps: list[str] = []
        for sheet in letter.sheets[:1] if letter.in_folder and not self._redating else ():
            for _, record in self._records.get(name_key(sheet.team), ()):
                if isinstance(record, TakenSheets):
                    stamps += record.stamps
                elif isinstance(record, Retraction):
                    stamps = []
        return bool(letter.stamp) and letter.stamp in stamps

    def _note(self, label: str, record: SheetRecord) -> None:
        self._records.setdefault(name_key(record.team), []).append((label, record))
        if isinstance(record, TakenSheets) and record.address:
            self._known.add(name_key(record.team))

    def _player(self, team: str) -> Player:
        key = name_key(team)
        playing = self._state.makers.get(key) in self._state.teams
        on_record = (playing and self._players.get(key)) or Player(team, "")
        return identity.updated(on_record, (record for _, record in self._records.get(key, ())))

    def _round_of(self, sheet: FilledSheet) -> Round:
        return self._redating[0] if self._redating else sheet.round or self._open

    def _take_together(self, letters: list[Letter]) -> None:
        for letter in letters:
            try:
                for sheet in letter.sheets:
                    self._check(sheet)
                for team in dict.fromkeys(sheet.team for sheet in letter.sheets):
                    identity.admit(letter, team, self._player(team))
            except RefusalError as refusal:
                letter.refusal = refusal
        for pieces in self._by_slot(letters).values():
            _refuse_rivals(pieces)
        self.refused += [letter for letter in letters if letter.refusal]
        for (label, _), pieces in self._by_slot(letters).items():
            self.taken.append(self._taken(label, pieces))
            self._note(label, self.taken[-1].submission)

    def _by_slot(self, letters: list[Letter]) -> dict[Slot, list[Piece]]:
        slots: dict[Slot, list[Piece]] = {}
        for letter in letters:
            for sheet in () if letter.refusal else letter.sheets:
                slot = (str(self._round_of(sheet)), name_key(sheet.team))
                slots.setdefault(slot, []).append((letter, sheet))
        return slots

    def _check(self, sheet: FilledSheet) -> None:
        wanted, state = self._round_of(sheet), self._state

        def refusal(reason: str, **more: int | str) -> RefusalError:
            facts = {"team": sheet.team, "round": str(wanted), "open": state.open_round}
            return RefusalError(sheet.source, reason, sheet.line, **facts, **more)

        if wanted < self._open:
            raise refusal("past_round")
        if wanted != self._open and wanted.race > state.rules.rounds_per_year:
            raise refusal("no_such_round", limit=state.rules.rounds_per_year)
        if name_key(sheet.team) not in self._known:
            if state.makers.get(name_key(sheet.team)) in state.eternal:
                raise refusal("former_team")
            raise refusal("unknown_team", meant=near_miss(sheet.team, state.teams) or "")

    def _taken(self, label: str, all_pieces: list[Piece]) -> Taken:
        pieces = _without_outdated(all_pieces)
        letters = list({id(letter): letter for letter, _ in pieces}.values())
        sheets = [sheet for _, sheet in pieces]
        team = self._state.makers.get(name_key(sheets[0].team), sheets[0].team)
        submission, player = self._submission(label, team, letters), self._player(team)
        for letter in letters:
            identity.vouch(submission, letter, player, joining=team not in self._state.teams)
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
            outdated_files=_dropped_order_sheets(all_pieces, sheets),
        )

    def _submission(self, label: str, team: str, letters: list[Letter]) -> TakenSheets:
        """When and how it came, as yet without its orders."""
        state, mail, came = self._state, letters[0].mail, letters[0].time
        earlier = (record for own, record in self._records.get(name_key(team), ()) if own == label)
        time = came if came and not self._redating else after_all(earlier, self._now)
        return TakenSheets(
            team=team,
            time=time,
            mail=mail.fingerprint if mail else "",
            files=[letter.source for letter in letters],
            stamps=[letter.stamp for letter in letters if letter.stamp],
            late=label == state.open_round and is_late(state.deadline, came or time),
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
            if self._redating and sheet.round not in (None, self._redating[0]):
                reason = self._redating[1]
                submission.redated = SheetRedated(submission.team, str(sheet.round), reason)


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
