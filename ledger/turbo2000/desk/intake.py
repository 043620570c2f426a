"""Which files and mails are taken, for which round and team, and as how many submissions."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from enum import Enum, auto
from typing import NamedTuple, Self

from events.names import name_key
from events.turbo2000.terms import Round, split_round
from ledger.core.deadlines import is_late
from ledger.files.faults import RefusalError
from ledger.journal.players import UNKNOWN_ADDRESS, Player
from ledger.journal.record import Written
from ledger.mail.addresses import first_address, mail_addresses
from ledger.turbo2000.desk import admission, identity, team_names
from ledger.turbo2000.desk.admission import ArrivedSheet
from ledger.turbo2000.desk.arrival import Arrival, arrivals_in_order
from ledger.turbo2000.desk.extensions import deadline_of
from ledger.turbo2000.desk.incoming import Incoming
from ledger.turbo2000.desk.journal_state import TurboJournalState
from ledger.turbo2000.desk.records import SkippedLines, TakenSheets
from ledger.turbo2000.desk.roster import Roster
from ledger.turbo2000.desk.submissions import (
    TakenSubmission,
    dropped_sheets,
    include_sheets,
    redating_of,
    skipped_in,
    without_outdated,
)
from ledger.turbo2000.sheets.completion import Spellings
from ledger.turbo2000.sheets.password_hiding import without_passwords
from ledger.turbo2000.sheets.reading import FilledSheet, read_round
from projections.core.wording.errors import error_for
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
    """Reads a round that the game master has typed, such as 2/3. Raises if it is none."""
    if (wanted := read_round(text)) is None:
        raise error_for("desk.not_a_round", typed=text)
    return wanted


class Intake:
    """Sorts files and mails into taken, refused, repeated and unwritten ones.

    Each mail is a submission. All text files together are one more, which comes last.
    It writes nothing: `journal_state` is its own copy, which each submission changes for the next.
    """

    def __init__(
        self,
        state: State,
        journal_state: TurboJournalState,
        now: datetime,
        way: Way = Way.ON_TRIAL,
        redating: Redating | None = None,
    ) -> None:
        self.state = state
        self.journal_state = journal_state
        self.roster = Roster(state, journal_state.players)
        self.now = now
        self._way = way
        self._redating = redating
        self.spellings = Spellings(state)
        # The keys of the teams that the sheets in hand may name.
        self._known_team_keys: set[str] = set()
        self.taken: list[TakenSubmission] = []
        self.refused: list[Arrival] = []
        self.repeated: list[Incoming] = []
        # The mails that no player has written, such as bounces and automatic replies.
        self.unwritten: list[Arrival] = []

    @property
    def refusals(self) -> list[RefusalError]:
        return [arrival.incoming.refusal for arrival in self.refused if arrival.incoming.refusal]

    def take(self, incomings: Iterable[Incoming], also_known: Iterable[str] = ()) -> Self:
        """Sorts files and mails into `taken`, `refused`, `repeated` and `unwritten`.

        A sheet may name a team on the roster, a newcomer who gives his address, or a team in
        `also_known`.
        """
        incomings = [
            incoming.read_anyway() if self.is_from_player_called_postmaster(incoming) else incoming
            for incoming in incomings
        ]
        self.identify_teams(incomings, also_known)
        mails = [incoming for incoming in incomings if incoming.mail]
        seen_ids: set[str] = set()
        for arrival in arrivals_in_order(mails, self.journal_state.latest_time, self.now):
            self._take_mail(arrival, seen_ids)
        self._take_text_files([incoming for incoming in incomings if not incoming.mail])
        return self

    def is_from_player_called_postmaster(self, incoming: Incoming) -> bool:
        """Tells whether a player's mail was mistaken for a bounce, only because of his address."""
        mail = incoming.mail
        if not mail or mail.unwritten != "bounce" or mail.is_report:
            return False
        return bool(self.roster.team_at(mail.sender))

    def identify_teams(self, incomings: list[Incoming], also_known: Iterable[str] = ()) -> None:
        """Notes which teams the sheets may name, and corrects names that can mean only one team.

        First it drops sheets that are only a letterhead, and fills in a newcomer's address.
        """
        for incoming in incomings:
            team_names.drop_letterheads(incoming, self.roster)
            team_names.add_newcomers_address(incoming, self.roster, self.spellings)
        teams = [*self.roster.teams(), *also_known, *team_names.teams_giving_address(incomings)]
        self._known_team_keys = {name_key(team) for team in teams}
        for incoming in incomings:
            team_names.mend_team_names(incoming, self._known_team_keys, self.spellings)

    def _take_mail(self, arrival: Arrival, seen_ids: set[str]) -> None:
        """Takes one mail, unless it was handed in before or no player has written it."""
        incoming = arrival.incoming
        mail_id = incoming.mail_id
        inbox = self.journal_state.inbox
        if incoming.unwritten == "bounce" and mail_id in inbox.known:
            self.repeated.append(incoming)
        elif incoming.unwritten:
            self.unwritten.append(arrival)
        elif not self._redating and (mail_id in seen_ids or inbox.is_settled(mail_id)):
            self.repeated.append(incoming)
        else:
            self._take_together([arrival])
            seen_ids.add(mail_id)

    def _take_text_files(self, text_files: list[Incoming]) -> None:
        """Takes all text files together, except those that are left over in a folder."""
        arrivals = []
        for incoming in text_files:
            if self._is_left_over(incoming):
                self.repeated.append(incoming)
            else:
                time = incoming.arrived if incoming.arrived else self.now
                arrivals.append(Arrival(incoming, time, time))
        self._take_together(arrivals)

    def _is_left_over(self, incoming: Incoming) -> bool:
        """Tells whether a file was taken before, and is merely still lying in its folder.

        Taking it again would undo the corrections since.
        """
        if self._redating or not incoming.in_folder or not incoming.sheets:
            return False
        team = incoming.sheets[0].team
        return any(
            incoming.stamp in self.journal_state.sheets_of(label, team).stamps
            for label in self.journal_state.coming_sheets()
        )

    def _take_together(self, group: list[Arrival]) -> None:
        """Refuses what cannot count in a group of files, and accepts the rest."""
        self.mark_refusals(group)
        self.refused += [arrival for arrival in group if arrival.incoming.refusal]
        self.accept([arrival for arrival in group if not arrival.incoming.refusal])

    def round_of(self, sheet: FilledSheet) -> Round:
        """Returns the round that a sheet would be taken for."""
        if self._redating:
            return self._redating.round
        return sheet.round if sheet.round else split_round(self.state.open_round)

    def mark_refusals(self, group: list[Arrival]) -> None:
        """Gives a `refusal` to each file or mail that cannot count as it is."""
        for arrival in group:
            if not arrival.incoming.refusal:
                arrival.incoming.refusal = self._first_objection(arrival)
        for arrived_sheets in self._by_round_and_team(group).values():
            for incoming, refusal in admission.rivals_among(arrived_sheets):
                incoming.refusal = refusal

    def _first_objection(self, arrival: Arrival) -> RefusalError | None:
        """Returns the first reason to refuse a file or mail, or None if there is none."""
        incoming = arrival.incoming
        for sheet in incoming.sheets:
            for refusal in self._objections_to(sheet, arrival):
                if refusal:
                    return refusal
        if self._way is Way.VOUCHED_FOR:
            return None
        for team in incoming.teams:
            if refusal := identity.objection_to_sender(incoming, self.roster.player(team)):
                return refusal
        return None

    def _objections_to(self, sheet: FilledSheet, arrival: Arrival) -> Iterator[RefusalError | None]:
        """Yields the result of each check that applies to a sheet: a refusal, or None."""
        state = self.state
        if sheet.bad_round and not (self._redating or sheet.round):
            line, typed = sheet.bad_round
            text = without_passwords(typed)
            yield RefusalError(sheet.source, "bad_round", line, text=text, open=state.open_round)
        wanted = self.round_of(sheet)
        yield admission.objection_to_round(sheet, wanted, state)
        yield admission.objection_to_team(sheet, self._known_team_keys, state)
        if self._way is not Way.ON_TRIAL and not self.roster.has(sheet.team):
            yield admission.objection_to_newcomer(sheet, state)
            # A first sheet that is handed in by hand may be incomplete: its receipt says what is
            # missing, and a later sheet can make up for it.
            if self._way is Way.BY_POST:
                yield admission.objection_to_first_mail(sheet, arrival.incoming)
        is_masters_decision = (
            self._redating or self._way is Way.VOUCHED_FOR or arrival.incoming.entered_because
        )
        if not is_masters_decision:
            yield admission.objection_to_lateness(sheet, wanted, arrival.came, state)

    def _by_round_and_team(self, group: list[Arrival]) -> dict[tuple[str, str], list[ArrivedSheet]]:
        """Groups the sheets by their round and their team's key, leaving out refused files."""
        grouped: dict[tuple[str, str], list[ArrivedSheet]] = {}
        for arrival in group:
            if arrival.incoming.refusal:
                continue
            for sheet in arrival.incoming.sheets:
                key = (str(self.round_of(sheet)), name_key(sheet.team))
                grouped.setdefault(key, []).append(ArrivedSheet(arrival.incoming, sheet))
        return grouped

    def accept(self, group: list[Arrival], *, is_answered: bool = True) -> list[TakenSubmission]:
        """Makes one submission for each team and round in `group`, adds them, and returns them.

        `group` is one mail, or text files, that have passed `mark_refusals`. With `is_answered`,
        the player is to be mailed a receipt.
        """
        by_round_and_team = self._by_round_and_team(group)
        arrival_by_id = {id(arrival.incoming): arrival for arrival in group}
        # Look up the players first. Entering a submission may change one, and a mail's sheets for
        # a second round must be compared with the player as he was before that mail.
        players = {}
        for (_, team_key), arrived_sheets in by_round_and_team.items():
            team = self.roster.spelling(arrived_sheets[0].sheet.team)
            players[team_key] = self.roster.player(team)
        accepted = []
        for (label, team_key), arrived_sheets in by_round_and_team.items():
            arrival = arrival_by_id[id(arrived_sheets[0].incoming)]
            taken = self._make_submission(label, arrived_sheets, arrival, players[team_key])
            self._enter(taken, is_answered=is_answered)
            accepted.append(taken)
        self.taken += accepted
        return accepted

    def _make_submission(
        self, label: str, arrived_sheets: list[ArrivedSheet], arrival: Arrival, player: Player
    ) -> TakenSubmission:
        """Makes one submission of the sheets that came together for a team and a round."""
        valid_sheets = without_outdated(arrived_sheets)
        came_in = list({id(incoming): incoming for incoming, _ in valid_sheets}.values())
        sheets = [sheet for _, sheet in valid_sheets]
        submission = self._empty_submission(label, player.team, came_in, arrival)
        for incoming in came_in:
            self._add_particulars(submission, incoming, player)
        include_sheets(submission, sheets, self.spellings.drivers)
        if self._redating:
            submission.redated = redating_of(submission, sheets, self._redating.reason)
        elif came_in[0].round_confirmed:
            submission.redated = redating_of(submission, sheets, came_in[0].round_confirmed)
        names = (incoming.personal(player.team, "player") for incoming in came_in)
        return TakenSubmission(
            submission,
            came_in,
            player_before=player,
            is_round_assumed=not self._redating and any(sheet.round is None for sheet in sheets),
            names_other_player=any(identity.is_other_person(player.name, name) for name in names),
            has_untitled_sheet=any(sheet.untitled and sheet.order_sheet for sheet in sheets),
            outdated_sheets=dropped_sheets(arrived_sheets, sheets),
        )

    def _empty_submission(
        self, label: str, team: str, came_in: list[Incoming], arrival: Arrival
    ) -> TakenSheets:
        """Returns a submission that says when and how its sheets came, as yet without orders."""
        is_dated = arrival.incoming.mail or arrival.incoming.arrived
        # An undated text file counts as sent now. So does a sheet that the game master hands in
        # for a round of his choice.
        is_redated_by_hand = self._redating and self._way is Way.BY_HAND
        if is_dated and not is_redated_by_hand:
            time = arrival.sort_time
        else:
            time = self.journal_state.time_after_records(team, self.now)
        passed_over: list[SkippedLines] = []
        for incoming in came_in:
            passed_over += skipped_in(incoming)
        deadline = deadline_of(team, self.state)
        return TakenSheets(
            team=team,
            round=label,
            time=time,
            mail=arrival.incoming.mail_id,
            files=[incoming.source for incoming in came_in],
            stamps=[incoming.stamp for incoming in came_in if incoming.stamp],
            joins=not self.roster.has(team),
            late=label == self.state.open_round and is_late(deadline, arrival.came),
            entered_because=arrival.incoming.entered_because,
            has_impossible_date=arrival.has_impossible_date,
            came=None if arrival.came == time else arrival.came,
            by_post=self._way is Way.BY_POST,
            passed_over=passed_over,
        )

    def _add_particulars(self, submission: TakenSheets, incoming: Incoming, player: Player) -> None:
        """Copies the player's name, address and password from one file or mail to a submission.

        It also notes the sender, if the mail did not come from the player's address.
        """
        is_newcomer = not (player.address or self.roster.plays(player.team))
        if identity.is_from_elsewhere(incoming, player, is_newcomer=is_newcomer):
            submission.unknown_sender = incoming.sender if incoming.sender else "?"
        particulars = identity.believed_particulars(incoming, player, is_newcomer=is_newcomer)
        if not submission.player:
            submission.player = particulars.name
        if not submission.address:
            submission.address = particulars.address
        if particulars.password and self._way is not Way.ON_TRIAL:
            submission.password = identity.new_hash(particulars.password)

    def _enter(self, taken: TakenSubmission, *, is_answered: bool) -> None:
        """Applies a submission to `journal_state`, and writes three things into the submission.

        Those are the addresses that may be shown its orders, the address for its receipt (if it
        `is_answered`), and the player's old address if it has changed that.
        """
        submission = taken.submission
        team = submission.team
        audience = [taken.came_in[0].sender, *mail_addresses(submission.address)]
        if not submission.joins:
            address_then = self.journal_state.players.address_at(team, submission.arrived)
            audience += mail_addresses(address_then)
        submission.audience = [address for address in dict.fromkeys(audience) if address]
        address_before = self.roster.player(team).address
        self.journal_state.apply(submission, Written(self.now, self.journal_state.position.files))
        address_after = self.roster.player(team).address
        if is_answered:
            is_unknown = address_after == UNKNOWN_ADDRESS
            submission.receipt_to = UNKNOWN_ADDRESS if is_unknown else first_address(address_after)
        if identity.is_other_mailbox(address_after, address_before):
            submission.replaced_address = first_address(address_before)
