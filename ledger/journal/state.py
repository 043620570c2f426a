"""The fold of the log and the journal, as far as it is the same for any game by mail."""

import hashlib
from collections.abc import Callable, Collection, Iterator
from datetime import datetime
from typing import NamedTuple, Self

from msgspec import Struct, field
from msgspec.structs import replace

from events.errors import IntegrityError
from events.names import name_key
from ledger.journal import inbox, mailbox, outbox, players
from ledger.journal.inbox import UNFETCHED, WANTS_TO_JOIN, Inbox, KeptMail, MailJudged
from ledger.journal.mailbox import PostState
from ledger.journal.outbox import LetterKind, LetterWritten, Note, Outbox, OutgoingMail
from ledger.journal.players import Handover, NamedPlayer, PlayerChange, Players, Tenure
from ledger.journal.record import Record, Written
from ledger.mail.addresses import mail_addresses


class CommitPrepared(Record, tag="commit.prepared"):
    """What is private about the commit with this seal. It counts once the log has that commit."""

    seal: str
    players: tuple[NamedPlayer, ...] = ()
    # The IDs of the kept mails that an amendment has taken.
    mails: tuple[str, ...] = ()

    def without(self, address: str) -> Self:
        named = tuple(
            replace(player, name="", address="")
            if address in mail_addresses(player.address)
            else player
            for player in self.players
        )
        return replace(self, players=named)


class CarriedOver(Record, tag="carried_over"):
    """What the files of an earlier release held that no other record can say."""

    # By name, the hash of each of those files.
    files: dict[str, str]
    tenures: list[Tenure]
    told_keys: tuple[str, ...] = ()

    def without(self, address: str) -> Self:
        tenures = [
            replace(tenure, name="", address="", password="")
            if address in mail_addresses(tenure.address)
            else tenure
            for tenure in self.tenures
        ]
        return replace(self, tenures=tenures)


RECORDS = (
    *(CommitPrepared, CarriedOver, players.PlayerChanged),
    *(inbox.MailStored, MailJudged, inbox.MailPassedOver),
    *(outbox.LetterOwed, outbox.LetterSent, outbox.LetterFailed, outbox.LetterDropped),
    *(LetterWritten, outbox.LettersDrafted),
    *(outbox.NoteMade, outbox.NoteWithdrawn),
    *(mailbox.PostBegan, mailbox.HostClaimed, mailbox.FolderRead),
    *(mailbox.BackOffSet, mailbox.ResendAsked, mailbox.SitePublished),
)


class CommitSummary(NamedTuple):
    """What the desk needs to know of a commit."""

    number: int
    seal: str
    time: datetime
    kind: LetterKind
    # Those that it plays. For a notice, the one that was open.
    rounds: tuple[str, ...]
    handovers: list[Handover]
    # Those that play after it, and all that ever have. Finding them takes time, so it is done
    # only where needed.
    teams: Callable[[], Collection[str]]
    teams_ever: Callable[[], Collection[str]]


def news_letters(commit: CommitSummary, joining: Collection[str] = ()) -> Iterator[OutgoingMail]:
    """Every team is told of a commit: a gazette, a correction, or an announcement.

    An announcement is for those too who are `joining` in its round.
    """
    teams = [*commit.teams(), *(joining if commit.kind == "notice" else ())]
    for team in sorted(teams, key=name_key):
        yield OutgoingMail(
            key=f"news {commit.seal} {team}",
            kind=commit.kind,
            round=commit.rounds[0],
            owed_since=commit.time,
            team=team,
            commit=commit.number,
        )


def _copy_for_master(commit: CommitSummary) -> OutgoingMail:
    return OutgoingMail(
        key=f"copy {commit.seal}",
        kind="copy",
        round=commit.rounds[0],
        owed_since=commit.time,
        commit=commit.number,
    )


def _answer_to(mail: KeptMail, now: datetime) -> OutgoingMail:
    """However often somebody asks to join, he is welcomed once, so that key names only him."""
    refusal = OutgoingMail(
        key=f"refusal {mail.id}",
        kind="refusal",
        round=mail.round,
        owed_since=now,
        to=mail.sender,
        mail=mail.id,
    )
    if mail.reason != WANTS_TO_JOIN:
        return refusal
    sender = hashlib.sha256(mail.sender.encode(errors="replace")).hexdigest()[:16]
    return replace(refusal, key=f"welcome {sender}", kind="welcome")


class Position(Struct):
    """How much of the journal and of the log has been folded."""

    files: int = 0
    last_written: datetime | None = None
    commits: int = 0
    seal: str = ""
    # By seal, the length of each log that a step was written for, and that this log is not.
    other_logs: dict[str, int] = {}


class JournalState(Struct):
    """A game's desk adds its waiting sheets in a subclass."""

    position: Position = field(default_factory=Position)
    inbox: Inbox = field(default_factory=Inbox)
    players: Players = field(default_factory=Players)
    outbox: Outbox = field(default_factory=Outbox)
    post: PostState = field(default_factory=PostState)
    # The opening and the rounds, in order.
    played: list[str] = []
    # By seal, for the next commit.
    prepared: dict[str, CommitPrepared] = {}
    carried_over: dict[str, str] = {}

    @property
    def turn(self) -> int:
        return len(self.played)

    def apply(self, record: Record, written: Written) -> None:
        match record:
            case CommitPrepared():
                self.prepared[record.seal] = record
            case CarriedOver():
                self._carry_over(record)
            case players.PlayerChanged():
                self.players.change(record.team, replace(record.change, turn=self.turn))
                self.outbox.readdress(record.team)
            case inbox.MailStored():
                self.inbox.store(record)
            case MailJudged():
                self._judge(record, written)
            case inbox.MailPassedOver():
                self.inbox.pass_over(record.stored_as)
            case outbox.LetterOwed():
                self.outbox.owe(record.letter)
            case LetterWritten():
                self._keep_letter(record, written)
            case outbox.LettersDrafted():
                self.outbox.handed_out += record.ids
            case outbox.LetterSent():
                self.outbox.mark_sent(record, self.turn)
            case outbox.LetterFailed():
                self.outbox.set_failure(record.key, record.failure)
            case outbox.LetterDropped():
                self.outbox.waiting.pop(record.key, None)
            case outbox.NoteMade():
                self.outbox.notes[record.note.key] = record.note
            case outbox.NoteWithdrawn():
                self.outbox.notes.pop(record.key, None)
            case _:
                self._apply_to_post(record)

    def _apply_to_post(self, record: Record) -> None:
        post = self.post
        match record:
            case mailbox.PostBegan():
                post.began = record
                post.published_commits = record.commits
            case mailbox.HostClaimed():
                post.host_token = record.token
                post.missed_commits = []
                post.lacking_seal = record.lacking_seal
                for key in record.sent_keys:
                    self.outbox.count_as_sent(key, self.turn)
            case mailbox.FolderRead():
                self._move_cursor(record.cursor)
            case mailbox.BackOffSet(back_off=None):
                post.back_offs.pop(record.server, None)
            case mailbox.BackOffSet(back_off=mailbox.BackOff() as back_off):
                post.back_offs[record.server] = back_off
            case mailbox.ResendAsked():
                post.back_offs = {}
                for key in list(self.outbox.waiting):
                    self.outbox.set_failure(key, None)
            case mailbox.SitePublished():
                post.published_commits = record.commits
            case _:
                raise IntegrityError(f"The journal has no fold for {type(record).__name__}.")

    def _keep_letter(self, letter: LetterWritten, written: Written) -> None:
        self.outbox.written[letter.id] = letter
        if not self.post.began:
            return
        self.outbox.handed_out.append(letter.id)
        for team in letter.teams:
            self.outbox.owe(
                OutgoingMail(
                    key=f"letter {letter.id} {team}",
                    kind="letter",
                    round=letter.round,
                    owed_since=written.time,
                    team=team,
                    written=letter.id,
                )
            )

    def _carry_over(self, record: CarriedOver) -> None:
        self.carried_over = record.files
        self.players.tenures = {}
        for tenure in record.tenures:
            of_team = self.players.tenures.setdefault(name_key(tenure.team), [])
            of_team.append(replace(tenure, changes=[]))
        self.outbox.told_keys |= dict.fromkeys(record.told_keys, self.turn)

    def _judge(self, record: MailJudged, written: Written) -> None:
        mail = record.mail
        self.inbox.judge(record, written)
        # What was to be said of an earlier verdict is out of date.
        self.forget_messages_about(mail.id)
        if record.tells_master:
            self.outbox.notes[f"mail {mail.id}"] = Note(key=f"mail {mail.id}", mail=mail.id)
        if record.tells_sender:
            self.outbox.owe(_answer_to(mail, written.time))

    def forget_messages_about(self, mail_id: str) -> None:
        self.outbox.notes.pop(f"mail {mail_id}", None)
        self.outbox.waiting.pop(f"refusal {mail_id}", None)

    def _move_cursor(self, cursor: mailbox.Cursor) -> None:
        """A mail that could not be fetched leaves the inbox once it is fetched, or is gone."""
        before = self.post.move(cursor)
        for mail_id in before.unfetched.values() if before else ():
            mail = self.inbox.mails.get(mail_id)
            if mail and mail.reason == UNFETCHED and mail_id not in cursor.unfetched.values():
                self.inbox.forget(mail_id)
                self.forget_messages_about(mail_id)

    def apply_commit(self, commit: CommitSummary) -> None:
        prepared = self.prepared.get(commit.seal)
        self.prepared = {}
        if commit.kind == "gazette":
            self._close_round(commit)
        if prepared:
            self._apply_prepared(commit, prepared)
        else:
            self._note_missed(commit)
        self._hand_over(commit, prepared.players if prepared else ())
        self.follow_teams_of(commit)
        notes = self.outbox.notes
        self.outbox.notes = {key: note for key, note in notes.items() if not note.is_about_hold}
        # A commit is no longer missed once it is back, or the game master has played on without it.
        has_played_on = prepared and commit.kind == "gazette"
        if has_played_on or commit.seal == self.post.lacking_seal:
            self.post.lacking_seal = ""

    def _close_round(self, commit: CommitSummary) -> None:
        self.outbox.drop(lambda letter: letter.owed_since < commit.time - outbox.GIVEN_UP_AFTER)
        waited_for = {letter.mail for letter in self.outbox.waiting.values()}
        waited_for |= {note.mail for note in self.outbox.notes.values()}
        self.inbox.drop_old(set(self.played), but={*waited_for, *self.inbox.latest_fetched})
        self.outbox.forget_before(self.turn - 1)
        self.outbox.forget_handed_out()
        self.played.append(commit.rounds[0])
        self.players.drop_repetitions(set(self.played))

    def _apply_prepared(self, commit: CommitSummary, prepared: CommitPrepared) -> None:
        for player in prepared.players:
            if player.takes_over or self.players.is_joining(player.team):
                continue
            turn = self.played.index(player.round)
            if player.is_corrected:
                change = PlayerChange(
                    time=commit.time, name=player.name, address=player.address, turn=turn
                )
                self.players.correct_founder(player.team, change)
            else:
                self.players.begin(
                    Tenure(team=player.team, turn=turn, name=player.name, address=player.address)
                )
        for mail_id in prepared.mails:
            self.take_into_amendment(mail_id)
        joining = [tenure.team for tenure in self.players.joining()]
        for letter in news_letters(commit, joining) if self.post.began else ():
            self.outbox.owe(letter)
        if self.post.began and commit.kind != "notice":
            self.outbox.owe(_copy_for_master(commit))

    def _note_missed(self, commit: CommitSummary) -> None:
        """The copy that made the commit has also mailed it."""
        if self.post.began:
            self.post.missed_commits.append(commit.number)
            if commit.kind == "gazette":
                self.post.played_elsewhere_at = commit.time

    def _hand_over(self, commit: CommitSummary, named: Collection[NamedPlayer]) -> None:
        """The log says that a team has a new player. If the journal lacks him, he is unknown."""
        is_notice = commit.kind == "notice"
        for label in commit.rounds if commit.kind == "correction" else ():
            teams = [handover.team for handover in commit.handovers if handover.round == label]
            self.players.undo_handovers(self.played.index(label), but_of=teams)
        new_players = {(name_key(p.team), p.round): p for p in named if p.takes_over}
        for team, label in commit.handovers:
            turn = self.turn if is_notice else self.played.index(label)
            tenure = None if is_notice else self.players.handover_in(team, turn)
            if not tenure:
                origin: players.Origin = "notice" if is_notice else "round"
                tenure = Tenure(team=team, origin=origin, turn=turn, began=commit.time)
                if self.players.begin(tenure):
                    self.part_with_former_player(team, label)
            if player := new_players.get((name_key(team), label)):
                tenure.name = player.name
                tenure.address = player.address

    def take_into_amendment(self, mail_id: str) -> None:
        self.inbox.settle(mail_id, "taken", "amended")
        self.forget_messages_about(mail_id)

    def part_with_former_player(self, team: str, label: str) -> None:
        """The team has passed to another player in that round."""
        self.outbox.drop(lambda letter: letter.team == team and letter.is_receipt)
        # What the game master wrote to him alone is not for the next player.
        written = self.outbox.written
        for letter_id in [key for key, letter in written.items() if letter.teams == (team,)]:
            del written[letter_id]

    def follow_teams_of(self, commit: CommitSummary) -> None:
        """Brings what waits in line with who has joined, left or come back by that commit."""

    def end_step(self) -> None:
        """Is called after all the records of one step."""
