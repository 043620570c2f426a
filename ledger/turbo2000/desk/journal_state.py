"""The fold of the log and the journal, as Turbo 2000 extends it by the waiting sheets."""

from collections.abc import Collection
from datetime import datetime

from msgspec import Struct

from events.names import name_key
from ledger.journal.inbox import MailJudged
from ledger.journal.outbox import LetterKind, OutgoingMail
from ledger.journal.players import UNKNOWN_ADDRESS, PlayerChange, Tenure
from ledger.journal.record import Record, Written
from ledger.journal.state import CommitSummary, JournalState
from ledger.turbo2000.desk.records import (
    EntryRetracted,
    Interpretation,
    RoundRecord,
    TakenBack,
    TakenSheets,
    just_after,
)


class TeamSheets(Struct):
    """What a team has handed in for one round, less what was taken back."""

    records: list[RoundRecord] = []
    # The stamps of the text files that were taken.
    stamps: list[str] = []

    @property
    def submissions(self) -> list[TakenSheets]:
        return [record for record in self.records if isinstance(record, TakenSheets)]


class SetAside(Struct):
    """Sheets whose player has lost his team. An amendment can give it back to him."""

    round: str
    team: str
    # The key of his tenure.
    tenure: str
    sheets: TeamSheets


class TurboJournalState(JournalState):
    """What the journal adds up to: the inbox, the players, the outbox, and the sheets."""

    # By round and `name_key` of the team. A round that is played stays while a receipt waits.
    sheets: dict[str, dict[str, TeamSheets]] = {}
    set_aside: list[SetAside] = []

    def sheets_of(self, label: str, team: str) -> TeamSheets:
        """Returns what a team has handed in for that round, which may be nothing."""
        sheets = self.sheets.get(label, {}).get(name_key(team))
        return TeamSheets() if sheets is None else sheets

    def coming_sheets(self) -> dict[str, dict[str, TeamSheets]]:
        """Returns the sheets for the rounds that are not played yet, by round and team."""
        return {label: teams for label, teams in self.sheets.items() if label not in self.played}

    def waiting_submissions(self, team: str | None = None) -> list[TakenSheets]:
        """Returns the submissions for all coming rounds: those of one team, or of every team."""
        submissions = []
        for sheets_by_team in self.coming_sheets().values():
            for team_key, sheets in sheets_by_team.items():
                if team is None or team_key == name_key(team):
                    submissions += sheets.submissions
        return submissions

    def latest_time(self, team: str) -> datetime | None:
        """Returns the time of the team's last record for a coming round, if it has one."""
        times = []
        for label in self.coming_sheets():
            times += [record.time for record in self.sheets_of(label, team).records]
        return max(times, default=None)

    def time_after_records(self, team: str, now: datetime) -> datetime:
        """Returns `now`, or a later time if that is needed to follow all of the team's records."""
        latest = self.latest_time(team)
        return now if latest is None else max(now, just_after([latest]))

    def apply(self, record: Record, written: Written) -> None:
        """Changes the state by one record of the journal."""
        match record:
            case TakenSheets():
                self._take(record, written)
            case Interpretation() | EntryRetracted():
                self._add(record)
                self._owe_updated_receipt(record.team, record.round, written)
            case TakenBack():
                self._take_back(record, written)
            case _:
                super().apply(record, written)

    def _add(self, record: RoundRecord) -> TeamSheets:
        """Files a record under its round and team, and returns all that is filed there."""
        teams = self.sheets.setdefault(record.round, {})
        sheets = teams.setdefault(name_key(record.team), TeamSheets())
        sheets.records.append(record)
        return sheets

    def _take(self, submission: TakenSheets, written: Written) -> None:
        """Files a submission, and applies what it says of the player."""
        sheets = self._add(submission)
        sheets.stamps += submission.stamps
        if submission.round in self.played:
            return
        team = submission.team
        if submission.joins:
            self.players.begin(Tenure(team=team, turn=self.turn, joins_with=submission.key))
        if submission.player or submission.address or submission.password:
            change = PlayerChange(
                time=submission.time,
                name=submission.player,
                address=submission.address,
                password=submission.password,
                submission=submission.key,
                round=submission.round,
                turn=self.turn,
            )
            self.players.change(team, change)
        if self.post.began:
            self._owe_receipts(submission, written)

    def _owe_receipts(self, submission: TakenSheets, written: Written) -> None:
        """Queues a receipt to the player, and one to his old address if he has changed it."""
        if submission.receipt_to:
            self._drop_updated_receipt(submission.team, submission.round)
            self.outbox.owe(_receipt_mail("receipt", submission.receipt_to, submission, written))
        if submission.replaced_address:
            old_address = submission.replaced_address
            self.outbox.owe(_receipt_mail("moved", old_address, submission, written))

    def _owe_updated_receipt(self, team: str, label: str, written: Written) -> None:
        """Queues a new receipt for a team, since the game master has changed its orders.

        Nothing is queued if the campaign does not use `post`, or if the round is played.
        """
        if not self.post.began or label in self.played:
            return
        self._drop_updated_receipt(team, label)
        key = f"changed {label} {name_key(team)} {written.time.timestamp():.6f} {written.file}"
        self.outbox.owe(
            OutgoingMail(key=key, kind="receipt", round=label, owed_since=written.time, team=team)
        )

    def _drop_updated_receipt(self, team: str, label: str) -> None:
        """Drops any unsent receipt about the game master's changes to a team's orders.

        It is called when a later receipt for that round is queued, which shows the changes too.
        """
        self.outbox.drop(lambda letter: letter.key.startswith(f"changed {label} {name_key(team)} "))

    def _take_back(self, record: TakenBack, written: Written) -> None:
        """Undoes submissions, with all that they have changed about the player."""
        waiting = self.waiting_submissions(record.team)
        taken_back = [submission for submission in waiting if submission.key in record.submissions]
        self._remove(taken_back, "retracted")
        # A newcomer whose first sheet is taken back joins with his next one.
        tenure = self.players.latest(record.team)
        remaining = self.waiting_submissions(record.team)
        if tenure and tenure.joins_with in record.submissions and remaining:
            tenure.joins_with = remaining[0].key
        self.players.forget(record.team, set(record.submissions))
        for label in dict.fromkeys(submission.round for submission in taken_back):
            if record.forgets_files:
                self.sheets_of(label, record.team).stamps = []
            if name_key(record.team) in self.players.tenures:
                self._owe_updated_receipt(record.team, label, written)

    def _remove(self, submissions: Collection[TakenSheets], reason: str) -> None:
        """Removes submissions from the waiting sheets, and drops their unsent letters.

        Each mail that has no submission left is marked in the inbox as ignored, for that `reason`.
        """
        keys = {submission.key for submission in submissions}
        for label, team in {(submission.round, submission.team) for submission in submissions}:
            sheets = self.sheets_of(label, team)
            sheets.records = [
                record
                for record in sheets.records
                if not (isinstance(record, TakenSheets) and record.key in keys)
            ]
            if not sheets.submissions:
                # Any other records only correct submissions, and so have nothing left to correct.
                sheets.records = []
        self.outbox.drop(lambda letter: letter.submission in keys)
        mail_ids = {submission.mail for submission in submissions}
        still_waiting = {submission.mail for submission in self.waiting_submissions()}
        for mail_id in mail_ids - still_waiting:
            self.inbox.settle(mail_id, "ignored", reason)
            self.forget_messages_about(mail_id)

    def take_into_amendment(self, mail_id: str) -> None:
        """Removes the sheets of a mail that an amendment has played, or they would count twice."""
        self._remove(
            [submission for submission in self.waiting_submissions() if submission.mail == mail_id],
            "amended",
        )
        self._never_bring_back(mail_id)
        super().take_into_amendment(mail_id)

    def part_with_former_player(self, team: str, label: str) -> None:
        """Sets aside what a team's former player has sent for rounds after the handover.

        His orders for `label`, the round of the handover, stand until the new player replaces them.
        """
        super().part_with_former_player(team, label)
        *former_tenures, _ = self.players.tenures[name_key(team)]
        for_later_rounds = [
            submission for submission in self.waiting_submissions(team) if submission.round != label
        ]
        self._put_aside(
            for_later_rounds, former_tenures[-1] if former_tenures else None, "handed_over"
        )
        # The sheets that stay must not pass his name, address or password on to the new player.
        sheets = self.sheets_of(label, team)
        sheets.records = [
            record.without_player() if isinstance(record, TakenSheets) else record
            for record in sheets.records
        ]

    def follow_teams_of(self, commit: CommitSummary) -> None:
        """Brings the waiting sheets into line with the teams that play after a commit.

        The sheets of a team that has left are set aside, and come back if the team does.
        """
        self.set_aside = [aside for aside in self.set_aside if aside.round not in self.played]
        if self.coming_sheets() or self.players.joining() or self.set_aside:
            playing = set(map(name_key, commit.teams()))
            self._bring_back(playing)
            self._sort_out_teams(playing, have_played=set(map(name_key, commit.teams_ever())))
        self.end_step()

    def _sort_out_teams(self, playing: Collection[str], have_played: Collection[str]) -> None:
        """Updates who is joining, and sets aside the waiting sheets of teams that have left.

        `playing` has the name keys of the teams that play, and `have_played` those of all teams
        that have ever played.
        """
        for newcomer in self.players.joining():
            if name_key(newcomer.team) in playing or not self.waiting_submissions(newcomer.team):
                # He has joined, or has no sheet left to join with.
                newcomer.joins_with = ""
        senders = {name_key(submission.team) for submission in self.waiting_submissions()}
        for team in senders - set(playing):
            waiting = self.waiting_submissions(team)
            tenure = self.players.latest(team)
            if tenure and team not in have_played:
                if not tenure.joins_with:
                    tenure.joins_with = waiting[0].key
            else:
                self._put_aside(waiting, tenure, "team_left")

    def _put_aside(
        self, submissions: Collection[TakenSheets], tenure: Tenure | None, reason: str
    ) -> None:
        """Moves sheets to `set_aside`. `submissions` are all that a team has for their rounds."""
        places = {(submission.round, name_key(submission.team)) for submission in submissions}
        for label, team in sorted(places):
            sheets = TeamSheets(list(self.sheets_of(label, team).records))
            self.set_aside.append(SetAside(label, team, tenure.key if tenure else "", sheets))
        self._remove(submissions, reason)

    def _bring_back(self, playing: Collection[str]) -> None:
        """Lets sheets that were set aside wait again, if their player has his team back.

        That happens when an amendment undoes a handover or a withdrawal.
        """
        for aside in list(self.set_aside):
            tenure = self.players.latest(aside.team)
            current_tenure = tenure.key if tenure else ""
            if aside.team not in playing or aside.tenure != current_tenure:
                continue
            self.set_aside.remove(aside)
            for record in aside.sheets.records:
                self._add(record)
                self.inbox.settle(record.mail, "taken", "")

    def _judge(self, record: MailJudged, written: Written) -> None:
        """Records a new verdict on a mail, and drops any of its sheets that are set aside.

        Otherwise an amendment could bring those sheets back, against this later verdict.
        """
        super()._judge(record, written)
        self._never_bring_back(record.mail.id)

    def _never_bring_back(self, mail_id: str) -> None:
        """Drops a mail's sheets from those that are set aside."""
        for aside in self.set_aside:
            aside.sheets.records = [
                record for record in aside.sheets.records if record.mail != mail_id
            ]

    def end_step(self) -> None:
        """Forgets the sheets of each played round for which no receipt is still to be sent."""
        played = [label for label in self.sheets if label in self.played]
        if played:
            letters = self.outbox.waiting.values()
            needed = {letter.round for letter in letters if letter.is_receipt}
            for label in set(played) - needed:
                del self.sheets[label]


def _receipt_mail(
    kind: LetterKind, to: str, submission: TakenSheets, written: Written
) -> OutgoingMail:
    """Returns the letter that brings a submission's receipt to one address."""
    # The key of a fetched mail's receipt is the same in every copy of the campaign. By hand,
    # the same mail can be taken twice, so the key also has the number of the journal's file.
    about = submission.key if submission.by_post else f"{submission.key} {written.file}"
    return OutgoingMail(
        key=f"{kind} {about}",
        kind=kind,
        round=submission.round,
        owed_since=written.time,
        team=submission.team,
        to="" if to == UNKNOWN_ADDRESS else to,
        mail=submission.mail,
        submission=submission.key,
    )
