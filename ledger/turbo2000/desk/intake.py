"""Which files and mails are taken, for which round and team, and as how many submissions."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from enum import Enum, auto
from typing import NamedTuple, Self

from events.errors import PitbookError
from events.names import name_key, near_miss
from events.turbo2000.terms import Round, split_round
from ledger.core.deadlines import is_late
from ledger.files.faults import RefusalError
from ledger.journal.players import UNKNOWN_ADDRESS, Player
from ledger.journal.record import Written
from ledger.mail.addresses import first_address, mail_addresses
from ledger.turbo2000.desk import admission, identity
from ledger.turbo2000.desk.admission import Piece
from ledger.turbo2000.desk.arrival import Arrival, arrivals
from ledger.turbo2000.desk.extensions import deadline_of
from ledger.turbo2000.desk.incoming import Incoming
from ledger.turbo2000.desk.records import TakenSheets, just_after
from ledger.turbo2000.desk.roster import Roster
from ledger.turbo2000.desk.state import DeskState
from ledger.turbo2000.desk.submissions import (
    Taken,
    dropped_sheets,
    include_sheets,
    redating_of,
    skipped_in,
    without_outdated,
)
from ledger.turbo2000.sheets.completion import Spellings
from ledger.turbo2000.sheets.reading import FilledSheet, read_round
from projections.turbo2000.state import State


class Way(Enum):
    """How sheets reach the desk."""

    # Nothing is stored: a check, a practice, an audit or an amendment.
    ON_TRIAL = auto()
    BY_HAND = auto()
    BY_POST = auto()
    # The game master takes a kept mail, whoever has sent it and however late.
    VOUCHED_FOR = auto()


class Redating(NamedTuple):
    """The game master overrules the round that sheets name."""

    round: Round
    reason: str


def typed_round(text: str) -> Round:
    if (wanted := read_round(text)) is None:
        raise PitbookError(f"A round is written like 2/3, not {text}.")
    return wanted


class Intake:
    """Each mail is a submission. All text files together are one more, which comes last.

    It writes nothing. `desk` is its own copy, which each submission changes for the next.
    """

    def __init__(
        self,
        state: State,
        desk: DeskState,
        now: datetime,
        way: Way = Way.ON_TRIAL,
        redating: Redating | None = None,
    ) -> None:
        self.state = state
        self.desk = desk
        self.roster = Roster(state, desk.players)
        self.now = now
        self._way = way
        self._redating = redating
        self.spellings = Spellings(state)
        # The keys of the teams that the sheets in hand may name.
        self._known: set[str] = set()
        self.taken: list[Taken] = []
        self.refused: list[Arrival] = []
        self.repeated: list[Incoming] = []
        self.unwritten: list[Arrival] = []

    @property
    def refusals(self) -> list[RefusalError]:
        return [arrival.incoming.refusal for arrival in self.refused if arrival.incoming.refusal]

    def take(self, given: Iterable[Incoming], also_known: Iterable[str] = ()) -> Self:
        """Takes all that can count. `also_known` has teams that need no address to be named."""
        items = [
            incoming.read_anyway() if self.is_from_player_called_postmaster(incoming) else incoming
            for incoming in given
        ]
        self.settle_teams(items, also_known)
        seen: set[str] = set()
        mails = [incoming for incoming in items if incoming.mail]
        for arrival in arrivals(mails, self.desk.latest_time, self.now):
            self._take_mail(arrival, seen)
        texts = []
        for incoming in (incoming for incoming in items if not incoming.mail):
            if self._is_stale(incoming):
                self.repeated.append(incoming)
            else:
                time = incoming.arrived or self.now
                texts.append(Arrival(incoming, time, time))
        self._take_together(texts)
        return self

    def is_from_player_called_postmaster(self, incoming: Incoming) -> bool:
        """Whether only its sender's address makes it look like a bounce, and that is a player's."""
        mail = incoming.mail
        if not mail or mail.unwritten != "bounce" or mail.is_report:
            return False
        return bool(self.roster.team_at(mail.sender))

    def settle_teams(self, items: list[Incoming], also_known: Iterable[str] = ()) -> None:
        """Finds out which teams are named, and mends a name that can mean only one."""
        for incoming in items:
            if kept := [sheet for sheet in incoming.sheets if not self._is_letterhead(sheet)]:
                incoming.sheets = kept
        pieces = [(incoming, sheet) for incoming in items for sheet in incoming.sheets]
        for incoming, sheet in pieces:
            if self._joins_by_mail(incoming, sheet):
                sheet.personal["address"] = incoming.sender
        asking_to_join = [sheet.team for _, sheet in pieces if "address" in sheet.personal]
        self._known = set(map(name_key, (*self.roster.teams(), *also_known, *asking_to_join)))
        for incoming, sheet in pieces:
            meant = self.spellings.team(sheet.team)
            if name_key(sheet.team) not in self._known and name_key(meant) in self._known:
                incoming.typed_team = sheet.team
                sheet.team = meant

    def _joins_by_mail(self, incoming: Incoming, sheet: FilledSheet) -> bool:
        """Whether a newcomer gives his name and no address. His mail has one (T6)."""
        if not (incoming.sender and "player" in sheet.personal):
            return False
        if incoming.personal(sheet.team, "address"):
            return False
        is_known = self.roster.has(sheet.team) or self.roster.has(self.spellings.team(sheet.team))
        is_typo = near_miss(sheet.team, [self.roster.team_at(incoming.sender)])
        return not (is_known or is_typo)

    def _is_letterhead(self, sheet: FilledSheet) -> bool:
        """A name and an address above an entry are an order sheet only from a newcomer."""
        is_empty = not (sheet.orders or sheet.entries)
        return is_empty and sheet.untitled and self.roster.plays(sheet.team)

    def _take_mail(self, arrival: Arrival, seen: set[str]) -> None:
        incoming = arrival.incoming
        mail_id = incoming.mail.fingerprint if incoming.mail else ""
        if incoming.unwritten == "bounce" and mail_id in self.desk.inbox.known:
            self.repeated.append(incoming)
        elif incoming.unwritten:
            self.unwritten.append(arrival)
        elif not self._redating and (mail_id in seen or self.desk.inbox.is_settled(mail_id)):
            self.repeated.append(incoming)
        else:
            self._take_together([arrival])
            seen.add(mail_id)

    def _is_stale(self, incoming: Incoming) -> bool:
        """A file that is still lying in the folder must not undo the corrections since."""
        if not (incoming.in_folder and incoming.sheets) or self._redating:
            return False
        team = incoming.sheets[0].team
        rounds = self.desk.coming()
        return any(incoming.stamp in self.desk.sheets_of(label, team).stamps for label in rounds)

    def _take_together(self, group: list[Arrival]) -> None:
        self.check(group)
        self.refused += [arrival for arrival in group if arrival.incoming.refusal]
        self.accept([arrival for arrival in group if not arrival.incoming.refusal])

    def round_of(self, sheet: FilledSheet) -> Round:
        if self._redating:
            return self._redating.round
        return sheet.round or split_round(self.state.open_round)

    def check(self, group: list[Arrival]) -> None:
        """Gives a refusal to each that cannot count as it is."""
        for arrival in group:
            incoming = arrival.incoming
            incoming.refusal = incoming.refusal or next(
                filter(None, self._objections(arrival)), None
            )
        for pieces in self._by_round_and_team(group).values():
            for incoming, refusal in admission.rivals_among(pieces):
                incoming.refusal = refusal

    def _objections(self, arrival: Arrival) -> Iterator[RefusalError | None]:
        incoming = arrival.incoming
        is_vouched_for = self._way is Way.VOUCHED_FOR
        for sheet in incoming.sheets:
            wanted = self.round_of(sheet)
            if sheet.bad_round and not (self._redating or sheet.round):
                line, text = sheet.bad_round
                yield RefusalError(
                    sheet.source, "bad_round", line, text=text, open=self.state.open_round
                )
            yield admission.objection_to_round(sheet, wanted, self.state)
            yield admission.objection_to_team(sheet, self._known, self.state)
            if self._way is not Way.ON_TRIAL and not self.roster.has(sheet.team):
                yield admission.objection_to_newcomer(sheet, self.state)
            # By hand, the receipt says what is missing, and a later sheet can make up for it.
            if self._way is Way.BY_POST and not self.roster.has(sheet.team):
                yield admission.objection_to_first_mail(sheet, incoming)
            if not (self._redating or is_vouched_for or incoming.entered_because):
                yield admission.objection_to_lateness(sheet, wanted, arrival.came, self.state)
        for team in () if is_vouched_for else incoming.teams:
            yield identity.objection(incoming, self.roster.player(team))

    def _by_round_and_team(self, group: list[Arrival]) -> dict[tuple[str, str], list[Piece]]:
        found: dict[tuple[str, str], list[Piece]] = {}
        for incoming in (arrival.incoming for arrival in group if not arrival.incoming.refusal):
            for sheet in incoming.sheets:
                key = (str(self.round_of(sheet)), name_key(sheet.team))
                found.setdefault(key, []).append((incoming, sheet))
        return found

    def accept(self, group: list[Arrival], *, is_answered: bool = True) -> list[Taken]:
        """Makes the submissions of one mail, or of text files that have passed `check`."""
        by_round_and_team = self._by_round_and_team(group)
        arrival_of = {id(arrival.incoming): arrival for arrival in group}
        # A mail with sheets for two rounds is held against the player as he was before it.
        players = {
            key: self.roster.player(self.roster.spelling(pieces[0][1].team))
            for (_, key), pieces in by_round_and_team.items()
        }
        accepted = []
        for (label, key), pieces in by_round_and_team.items():
            taken = self._taken(label, pieces, arrival_of[id(pieces[0][0])], players[key])
            self._enter(taken, is_answered=is_answered)
            accepted.append(taken)
        self.taken += accepted
        return accepted

    def _taken(
        self, label: str, all_pieces: list[Piece], arrival: Arrival, player: Player
    ) -> Taken:
        pieces = without_outdated(all_pieces)
        came_in = list({id(incoming): incoming for incoming, _ in pieces}.values())
        sheets = [sheet for _, sheet in pieces]
        submission = self._empty_submission(label, player.team, came_in, arrival)
        for incoming in came_in:
            self._add_particulars(submission, incoming, player)
        include_sheets(submission, sheets, self.spellings.drivers)
        if self._redating:
            submission.redated = redating_of(submission, sheets, self._redating.reason)
        elif came_in[0].round_confirmed:
            submission.redated = redating_of(submission, sheets, came_in[0].round_confirmed)
        names = (incoming.personal(player.team, "player") for incoming in came_in)
        return Taken(
            submission,
            came_in,
            known=player,
            round_assumed=not self._redating and any(sheet.round is None for sheet in sheets),
            other_player=any(identity.is_another(player.name, name) for name in names),
            untitled=any(sheet.untitled and sheet.order_sheet for sheet in sheets),
            outdated_sheets=dropped_sheets(all_pieces, sheets),
        )

    def _empty_submission(
        self, label: str, team: str, came_in: list[Incoming], arrival: Arrival
    ) -> TakenSheets:
        """When and how it came, as yet without its orders."""
        mail = arrival.incoming.mail
        is_dated = mail or arrival.incoming.arrived
        # A text file, and whatever is handed in with --as-round, counts as sent now.
        is_redated_by_hand = self._redating and self._way is Way.BY_HAND
        if is_dated and not is_redated_by_hand:
            time = arrival.place
        else:
            time = max(self.now, just_after(filter(None, [self.desk.latest_time(team)])))
        deadline = deadline_of(team, self.state)
        return TakenSheets(
            team=team,
            round=label,
            time=time,
            mail=mail.fingerprint if mail else "",
            files=[incoming.source for incoming in came_in],
            stamps=[incoming.stamp for incoming in came_in if incoming.stamp],
            joins=not self.roster.has(team),
            late=label == self.state.open_round and is_late(deadline, arrival.came),
            entered_because=arrival.incoming.entered_because,
            has_impossible_date=arrival.has_impossible_date,
            came=None if arrival.came == time else arrival.came,
            by_post=self._way is Way.BY_POST,
            passed_over=[skipped for incoming in came_in for skipped in skipped_in(incoming)],
        )

    def _add_particulars(self, submission: TakenSheets, incoming: Incoming, player: Player) -> None:
        is_newcomer = not (player.address or self.roster.plays(player.team))
        if identity.is_from_elsewhere(incoming, player, is_newcomer=is_newcomer):
            submission.unknown_sender = incoming.sender or "?"
        given = identity.particulars(incoming, player, is_newcomer=is_newcomer)
        submission.player = submission.player or given.name
        submission.address = submission.address or given.address
        if given.password and self._way is not Way.ON_TRIAL:
            submission.password = identity.new_hash(given.password)

    def _enter(self, taken: Taken, *, is_answered: bool) -> None:
        """Adds a submission to the desk, and notes who may see it and who is to hear of it."""
        submission = taken.submission
        team = submission.team
        audience = [taken.came_in[0].sender, *mail_addresses(submission.address)]
        if not submission.joins:
            came = submission.came or submission.time
            audience += mail_addresses(self.desk.players.address_at(team, came))
        submission.audience = list(dict.fromkeys(filter(None, audience)))
        address_before = self.roster.player(team).address
        self.desk.apply(submission, Written(self.now, self.desk.position.files))
        address_after = self.roster.player(team).address
        if is_answered:
            is_unknown = address_after == UNKNOWN_ADDRESS
            submission.receipt_to = UNKNOWN_ADDRESS if is_unknown else first_address(address_after)
        if identity.is_other_mailbox(address_after, address_before):
            submission.replaced_address = first_address(address_before)
