"""The part of the migration that carries over the sheets, and what they say of players."""

from collections.abc import Iterator, Mapping

from msgspec.structs import asdict, replace

from events.names import name_key
from ledger.journal.players import PlayerChange, PlayerChanged
from ledger.journal.record import Record
from ledger.mail.addresses import mail_addresses
from ledger.turbo2000.desk.journal_state import TurboJournalState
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
from projections.turbo2000.state import State


class SheetsCarrier:
    """Turns an earlier release's records about sheets into records for the journal.

    The caller must apply each record to `journal_state` before it asks for the next.
    """

    def __init__(
        self,
        journal_state: TurboJournalState,
        state: State,
        registered: list[OldPlayer],
        by_round: Mapping[str, list[SheetRecord]],
    ) -> None:
        self._journal_state = journal_state
        self._roster = Roster(state, journal_state.players)
        self._open_round = state.open_round
        self._takeovers = {name_key(entry.team): entry.took_over for entry in registered}
        # By the key of a submission, the record that took it back.
        self._retractions: dict[str, OldRetraction] = {}
        records = []
        for label, old_records in by_round.items():
            records += [replace(record, round=label) for record in old_records]
            self._retractions.update(_retracted(label, old_records))
        self._records = in_order(records)
        # By team, what a retracted newcomer has left on record. It counts if he writes again.
        self._left_behind: dict[str, list[PlayerChanged]] = {}

    def records(self) -> Iterator[Record]:
        """Yields the journal's records for all old ones, in the order in which they were made."""
        for record in self._records:
            if isinstance(record, OldSubmission):
                yield from self._records_for(record)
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
        """Tells whether a record is from before its team was taken over."""
        takeover = self._takeovers.get(name_key(record.team))
        return bool(takeover and record.commit <= takeover.commit)

    def _still_counts(self, record: OldAddressChange) -> bool:
        """Tells whether a change of address is still to be applied to the team's player."""
        is_coming = record.round not in self._journal_state.played
        return is_coming and self._roster.has(record.team) and not self._is_of_former_player(record)

    def _records_for(self, old: OldSubmission) -> Iterator[Record]:
        """Yields the journal's records for one submission that an earlier release has stored.

        That is the submission itself, followed by a `TakenBack` if it no longer counts. One that
        was retracted in a round that is played is left out.
        """
        submission = self._converted(old)
        retraction = self._retractions.get(old.key)
        if old.round in self._journal_state.played:
            if not retraction:
                yield submission
            return
        self._drop_outdated_particulars(submission)
        is_former = self._is_of_former_player(old)
        takeover = self._takeovers.get(name_key(old.team))
        # A former player's sheets stand only for the round of the takeover.
        has_lapsed = is_former and takeover and takeover.round != old.round
        if retraction or has_lapsed or self._roster.has_left(old.team):
            if not is_former:
                yield from self._keep_particulars(submission)
            yield submission.without_player()
            took_back_all = retraction is not None and retraction.submission is None
            yield TakenBack(old.team, [submission.key], forgets_files=took_back_all)
            return
        submission.joins = not self._roster.has(old.team)
        yield submission.without_player() if is_former else submission
        yield from self._left_behind.pop(name_key(old.team), [])

    def _converted(self, old: OldSubmission) -> TakenSheets:
        """Returns the same submission as a record of the journal, with who may be shown it."""
        fields = asdict(old)
        del fields["commit"]
        submission = TakenSheets(**fields)
        player = self._roster.player(old.team)
        if self._is_of_former_player(old):
            addresses = [player.former_address]
        else:
            addresses = [player.address, old.address]
        submission.audience = mail_addresses(" ".join([*addresses, old.unknown_sender]))
        return submission

    def _drop_outdated_particulars(self, waiting: TakenSheets) -> None:
        """Removes from a waiting submission any address or password that was changed since.

        A sheet that is held for later must not undo what a played round has changed.
        """
        for later in self._records:
            is_played_since = (
                later.round in self._journal_state.played and later.time > waiting.time
            )
            if not is_played_since or name_key(later.team) != name_key(waiting.team):
                continue
            if isinstance(later, OldSubmission | OldAddressChange) and later.address:
                waiting.address = ""
            if isinstance(later, OldSubmission) and later.password:
                waiting.password = ""

    def _keep_particulars(self, retracted: TakenSheets) -> Iterator[Record]:
        """Yields a record with the address and password from a retracted sheet for the open round.

        In earlier releases, a retraction did not undo those. If the team is not on the roster, the
        record is saved until the team sends another sheet.
        """
        if retracted.round != self._open_round or not (retracted.address or retracted.password):
            return
        change = PlayerChange(
            time=retracted.time,
            name=retracted.player,
            address=retracted.address,
            password=retracted.password,
        )
        record = PlayerChanged(retracted.team, change)
        if self._roster.has(retracted.team):
            yield record
        else:
            self._left_behind.setdefault(name_key(retracted.team), []).append(record)


def _retracted(label: str, records: list[SheetRecord]) -> Iterator[tuple[str, OldRetraction]]:
    """Yields (key, retraction) for each of a round's old submissions that was retracted."""
    submissions = [record for record in records if isinstance(record, OldSubmission)]
    retractions = [record for record in records if isinstance(record, OldRetraction)]
    for submission in submissions:
        for retraction in retractions:
            if _takes_back(retraction, submission):
                yield replace(submission, round=label).key, retraction


def _takes_back(retraction: OldRetraction, submission: OldSubmission) -> bool:
    """Tells whether a retraction takes back that whole submission."""
    if retraction.driver or name_key(retraction.team) != name_key(submission.team):
        return False
    if retraction.submission is None:
        return submission.time < retraction.time
    return retraction.submission == (submission.time, submission.mail)
