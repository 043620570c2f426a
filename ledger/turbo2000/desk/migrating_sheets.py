"""The part of the migration that carries over the sheets, and what they say of players."""

from collections.abc import Iterator, Mapping

from msgspec.structs import asdict, replace

from events.names import name_key
from ledger.journal.players import PlayerChange, PlayerChanged
from ledger.journal.record import Record
from ledger.mail.addresses import mail_addresses
from ledger.turbo2000.desk.old_stores import (
    OldAddressChange,
    OldInterpretation,
    OldPlayer,
    OldRetraction,
    OldSubmission,
)
from ledger.turbo2000.desk.records import (
    EntryRetracted,
    Interpretation,
    SheetRecord,
    TakenBack,
    TakenSheets,
    in_order,
)
from ledger.turbo2000.desk.roster import Roster
from ledger.turbo2000.desk.state import DeskState
from projections.turbo2000.state import State


class SheetsCarrier:
    """Turns the files of the rounds into records. The caller applies each before the next."""

    def __init__(
        self,
        desk: DeskState,
        state: State,
        registered: list[OldPlayer],
        by_round: Mapping[str, list[SheetRecord]],
    ) -> None:
        self._desk = desk
        self._roster = Roster(state, desk.players)
        self._open_round = state.open_round
        self._takeovers = {name_key(entry.team): entry.took_over for entry in registered}
        self._records = in_order(
            replace(record, round=label) for label, old in by_round.items() for record in old
        )
        self._retractions = {
            key: retraction
            for label, old in by_round.items()
            for key, retraction in _retracted(label, old)
        }
        # By team, what a retracted newcomer has left on record. It counts if he writes again.
        self._left_behind: dict[str, list[PlayerChanged]] = {}

    def records(self) -> Iterator[Record]:
        for record in self._records:
            if isinstance(record, OldSubmission):
                yield from self._submission(record)
            elif isinstance(record, OldInterpretation):
                yield Interpretation(**asdict(record))
            elif isinstance(record, OldRetraction) and record.driver:
                yield EntryRetracted(
                    record.driver, team=record.team, round=record.round, time=record.time
                )
            elif isinstance(record, OldAddressChange) and self._still_counts(record):
                yield PlayerChanged(
                    record.team, PlayerChange(time=record.time, address=record.address)
                )

    def _is_of_former_player(self, record: OldSubmission | OldAddressChange) -> bool:
        takeover = self._takeovers.get(name_key(record.team))
        return bool(takeover and record.commit <= takeover.commit)

    def _still_counts(self, record: OldAddressChange) -> bool:
        is_coming = record.round not in self._desk.played
        return is_coming and self._roster.has(record.team) and not self._is_of_former_player(record)

    def _submission(self, old: OldSubmission) -> Iterator[Record]:
        fields = asdict(old)
        del fields["commit"]
        submission = TakenSheets(**fields)
        player = self._roster.player(old.team)
        is_former = self._is_of_former_player(old)
        addresses = [player.former_address] if is_former else [player.address, old.address]
        submission.audience = mail_addresses(" ".join([*addresses, old.unknown_sender]))
        retraction = self._retractions.get(old.key)
        if old.round in self._desk.played:
            if not retraction:
                yield submission
            return
        self._drop_what_was_replaced(submission)
        takeover = self._takeovers.get(name_key(old.team))
        is_dropped = is_former and takeover and takeover.round != old.round
        if retraction or is_dropped or self._roster.has_left(old.team):
            if not is_former:
                yield from self._keep_particulars(submission)
            yield submission.without_player()
            is_whole = retraction is not None and retraction.submission is None
            yield TakenBack(old.team, [submission.key], forgets_files=is_whole)
            return
        submission.joins = not self._roster.has(old.team)
        yield submission.without_player() if is_former else submission
        yield from self._left_behind.pop(name_key(old.team), [])

    def _drop_what_was_replaced(self, waiting: TakenSheets) -> None:
        """A sheet that is held for later must not undo what a played round has changed since."""
        for later in self._records:
            is_played_since = later.round in self._desk.played and later.time > waiting.time
            if not is_played_since or name_key(later.team) != name_key(waiting.team):
                continue
            if isinstance(later, OldSubmission | OldAddressChange) and later.address:
                waiting.address = ""
            if isinstance(later, OldSubmission) and later.password:
                waiting.password = ""

    def _keep_particulars(self, gone: TakenSheets) -> Iterator[Record]:
        """In the open round, a retraction left the address and password as the sheet set them."""
        if gone.round != self._open_round or not (gone.address or gone.password):
            return
        change = PlayerChange(
            time=gone.time, name=gone.player, address=gone.address, password=gone.password
        )
        record = PlayerChanged(gone.team, change)
        if self._roster.has(gone.team):
            yield record
        else:
            self._left_behind.setdefault(name_key(gone.team), []).append(record)


def _retracted(label: str, records: list[SheetRecord]) -> Iterator[tuple[str, OldRetraction]]:
    """The key of each of a round's submissions that was taken back, and what took it back."""
    retractions = [r for r in records if isinstance(r, OldRetraction) and not r.driver]
    for record in (record for record in records if isinstance(record, OldSubmission)):
        for retraction in retractions:
            if name_key(retraction.team) != name_key(record.team):
                continue
            is_named = retraction.submission == (record.time, record.mail)
            if is_named or (retraction.submission is None and record.time < retraction.time):
                yield replace(record, round=label).key, retraction
