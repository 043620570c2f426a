"""The desk's fold of the log and the journal: the waiting sheets, and what they do to the rest."""

from collections.abc import Collection
from datetime import datetime

from msgspec import Struct

from events.names import name_key
from ledger.journal.inbox import MailJudged
from ledger.journal.outbox import OutgoingMail
from ledger.journal.players import UNKNOWN_ADDRESS, PlayerChange, Tenure
from ledger.journal.record import Record, Written
from ledger.journal.state import CommitSummary, JournalState
from ledger.turbo2000.desk.records import (
    EntryRetracted,
    Interpretation,
    RoundRecord,
    TakenBack,
    TakenSheets,
)


class TeamSheets(Struct):
    """What a team has handed in for one round, less what was taken back."""

    records: list[RoundRecord] = []
    # Of the text files that were taken.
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


class DeskState(JournalState):
    # By round and `name_key` of the team. A round that is played stays while a receipt waits.
    sheets: dict[str, dict[str, TeamSheets]] = {}
    set_aside: list[SetAside] = []

    def sheets_of(self, label: str, team: str) -> TeamSheets:
        return self.sheets.get(label, {}).get(name_key(team)) or TeamSheets()

    def coming(self) -> dict[str, dict[str, TeamSheets]]:
        """The sheets for rounds that are not played."""
        return {label: teams for label, teams in self.sheets.items() if label not in self.played}

    def waiting_submissions(self, team: str | None = None) -> list[TakenSheets]:
        """Those of all coming rounds: of one team, or of all."""
        return [
            submission
            for teams in self.coming().values()
            for key, sheets in teams.items()
            if team is None or key == name_key(team)
            for submission in sheets.submissions
        ]

    def latest_time(self, team: str) -> datetime | None:
        """The place of the team's last record for a coming round."""
        records = (r for label in self.coming() for r in self.sheets_of(label, team).records)
        return max((record.time for record in records), default=None)

    def apply(self, record: Record, written: Written) -> None:
        match record:
            case TakenSheets():
                self._take(record, written)
            case Interpretation() | EntryRetracted():
                self._add(record)
                self._owe_new_receipt(record.team, record.round, written)
            case TakenBack():
                self._take_back(record, written)
            case _:
                super().apply(record, written)

    def _add(self, record: RoundRecord) -> TeamSheets:
        teams = self.sheets.setdefault(record.round, {})
        sheets = teams.setdefault(name_key(record.team), TeamSheets())
        sheets.records.append(record)
        return sheets

    def _take(self, submission: TakenSheets, written: Written) -> None:
        self._add(submission).stamps += submission.stamps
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
        if submission.receipt_to:
            self._drop_new_receipt(submission.team, submission.round)
        # The key of a fetched mail's receipt is the same in every copy of the campaign. By hand,
        # the same mail can be taken twice.
        about = submission.key if submission.by_post else f"{submission.key} {written.file}"
        for is_moved, to in ((False, submission.receipt_to), (True, submission.replaced_address)):
            if to:
                letter = OutgoingMail(
                    key=f"moved {about}" if is_moved else f"receipt {about}",
                    kind="moved" if is_moved else "receipt",
                    round=submission.round,
                    owed_since=written.time,
                    team=submission.team,
                    to="" if to == UNKNOWN_ADDRESS else to,
                    mail=submission.mail,
                    submission=submission.key,
                )
                self.outbox.owe(letter)

    def _owe_new_receipt(self, team: str, label: str, written: Written) -> None:
        """The game master has changed the team's orders, and so their hash."""
        if not self.post.began or label in self.played:
            return
        self._drop_new_receipt(team, label)
        key = f"changed {label} {name_key(team)} {written.time.timestamp():.6f} {written.file}"
        self.outbox.owe(
            OutgoingMail(key=key, kind="receipt", round=label, owed_since=written.time, team=team)
        )

    def _drop_new_receipt(self, team: str, label: str) -> None:
        """A later receipt says the same."""
        self.outbox.drop(lambda letter: letter.key.startswith(f"changed {label} {name_key(team)} "))

    def _take_back(self, record: TakenBack, written: Written) -> None:
        waiting = self.waiting_submissions(record.team)
        taken_back = [submission for submission in waiting if submission.key in record.submissions]
        self._remove(taken_back, "retracted")
        tenure = self.players.latest(record.team)
        left = self.waiting_submissions(record.team)
        if tenure and tenure.joins_with in record.submissions and left:
            tenure.joins_with = left[0].key
        self.players.forget(record.team, set(record.submissions))
        for label in dict.fromkeys(submission.round for submission in taken_back):
            if record.forgets_files:
                self.sheets_of(label, record.team).stamps = []
            if name_key(record.team) in self.players.tenures:
                self._owe_new_receipt(record.team, label, written)

    def _remove(self, submissions: Collection[TakenSheets], reason: str) -> None:
        """Takes submissions out, with their letters. The inbox says why a mail counts no more."""
        keys = {submission.key for submission in submissions}
        for label, team in {(submission.round, submission.team) for submission in submissions}:
            sheets = self.sheets_of(label, team)
            sheets.records = [
                record
                for record in sheets.records
                if not (isinstance(record, TakenSheets) and record.key in keys)
            ]
            if not sheets.submissions:
                sheets.records = []
        self.outbox.drop(lambda letter: letter.submission in keys)
        mail_ids = {submission.mail for submission in submissions}
        for mail_id in mail_ids - {other.mail for other in self.waiting_submissions()}:
            self.inbox.settle(mail_id, "ignored", reason)
            self.forget_messages_about(mail_id)

    def take_into_amendment(self, mail_id: str) -> None:
        """Its sheets must not be played a second time, in a round to come."""
        self._remove([s for s in self.waiting_submissions() if s.mail == mail_id], "amended")
        self._never_bring_back(mail_id)
        super().take_into_amendment(mail_id)

    def part_with_former_player(self, team: str, label: str) -> None:
        """His orders for the round of the handover stand, until the new player replaces them."""
        super().part_with_former_player(team, label)
        *former, _ = self.players.tenures[name_key(team)]
        later = [s for s in self.waiting_submissions(team) if s.round != label]
        self._put_aside(later, former[-1] if former else None, "handed_over")
        sheets = self.sheets_of(label, team)
        sheets.records = [
            record.without_player() if isinstance(record, TakenSheets) else record
            for record in sheets.records
        ]

    def follow_teams_of(self, commit: CommitSummary) -> None:
        self.set_aside = [aside for aside in self.set_aside if aside.round not in self.played]
        if self.coming() or self.players.joining() or self.set_aside:
            playing = set(map(name_key, commit.teams()))
            self._bring_back(playing)
            self._sort_out(playing, have_played=set(map(name_key, commit.teams_ever())))
        self.end_step()

    def _sort_out(self, playing: Collection[str], have_played: Collection[str]) -> None:
        """A team with waiting sheets plays, has left, or else is to join with them."""
        for newcomer in self.players.joining():
            if name_key(newcomer.team) in playing or not self.waiting_submissions(newcomer.team):
                newcomer.joins_with = ""
        for team in {name_key(s.team) for s in self.waiting_submissions()} - set(playing):
            waiting = self.waiting_submissions(team)
            tenure = self.players.latest(team)
            if tenure and team not in have_played:
                tenure.joins_with = tenure.joins_with or waiting[0].key
            else:
                self._put_aside(waiting, tenure, "team_left")

    def _put_aside(
        self, submissions: Collection[TakenSheets], tenure: Tenure | None, reason: str
    ) -> None:
        """`submissions` are all that one team has for their rounds."""
        for label, team in sorted({(s.round, name_key(s.team)) for s in submissions}):
            sheets = TeamSheets(list(self.sheets_of(label, team).records))
            self.set_aside.append(SetAside(label, team, tenure.key if tenure else "", sheets))
        self._remove(submissions, reason)

    def _bring_back(self, playing: Collection[str]) -> None:
        """Lets sheets wait again if an amendment has undone the handover or the withdrawal."""
        for aside in list(self.set_aside):
            tenure = self.players.latest(aside.team)
            if aside.team not in playing or aside.tenure != (tenure.key if tenure else ""):
                continue
            self.set_aside.remove(aside)
            for record in aside.sheets.records:
                self._add(record)
                self.inbox.settle(record.mail, "taken", "")

    def _judge(self, record: MailJudged, written: Written) -> None:
        """What the game master has decided about a mail since, an amendment does not undo."""
        super()._judge(record, written)
        self._never_bring_back(record.mail.id)

    def _never_bring_back(self, mail_id: str) -> None:
        for aside in self.set_aside:
            aside.sheets.records = [r for r in aside.sheets.records if r.mail != mail_id]

    def end_step(self) -> None:
        """Lets go of the sheets of played rounds, once their receipts are out."""
        played = [label for label in self.sheets if label in self.played]
        if played:
            letters = self.outbox.waiting.values()
            needed = {letter.round for letter in letters if letter.is_receipt}
            for label in set(played) - needed:
                del self.sheets[label]
