"""The fold of the log and the journal, as far as it is the same for any game by mail."""

from collections.abc import Callable, Collection, Iterator
from datetime import datetime
from typing import NamedTuple, Self

from msgspec import Struct, field
from msgspec.structs import replace

from events.errors import IntegrityError
from events.names import name_key
from ledger.journal import inbox, mailbox, outbox, owed_letters, players
from ledger.journal.inbox import UNFETCHED, Inbox, MailJudged
from ledger.journal.mailbox import PostState
from ledger.journal.outbox import LetterKind, LetterWritten, Outbox, OutgoingMail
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
        """Returns the record without the name and address of any player at that address."""
        named_players = []
        for player in self.players:
            is_he = address in mail_addresses(player.address)
            named_players.append(replace(player, name="", address="") if is_he else player)
        return replace(self, players=tuple(named_players))


class CarriedOver(Record, tag="carried_over"):
    """What the files of an earlier release held that no other record can say."""

    # By name, the hash of each of those files.
    files: dict[str, str]
    tenures: list[Tenure]
    told_keys: tuple[str, ...] = ()

    def without(self, address: str) -> Self:
        """Returns the record without the name, address and password of a player at `address`."""
        tenures = []
        for tenure in self.tenures:
            is_his = address in mail_addresses(tenure.address)
            tenures.append(replace(tenure, name="", address="", password="") if is_his else tenure)
        return replace(self, tenures=tenures)


# The records that every game by mail has.
RECORDS = (
    *(CommitPrepared, CarriedOver, players.PlayerChanged, players.PasswordCleared),
    *(inbox.MailStored, MailJudged, inbox.MailPassedOver),
    *(outbox.LetterOwed, outbox.LetterSent, outbox.LetterFailed, outbox.LetterDropped),
    *(LetterWritten, outbox.LettersDrafted, outbox.DraftsFetched),
    *(outbox.NoteMade, outbox.NoteWithdrawn),
    *(mailbox.PostBegan, mailbox.HostClaimed, mailbox.FolderRead),
    *(mailbox.BackOffSet, mailbox.ResendAsked, mailbox.SitePublished),
)


class CommitSummary(NamedTuple):
    """What the desk needs to know of a commit."""

    number: int
    seal: str
    time: datetime
    # The kind of letter that tells the teams of it: "gazette", "correction" or "notice".
    kind: LetterKind
    # The rounds that it plays. For a notice, the one that was open.
    rounds: tuple[str, ...]
    handovers: list[Handover]
    # The teams that play after it, and all that ever have. Finding them takes time, so it is done
    # only where needed.
    teams: Callable[[], Collection[str]]
    teams_ever: Callable[[], Collection[str]]


def news_letters(commit: CommitSummary, joining: Collection[str] = ()) -> Iterator[OutgoingMail]:
    """Yields the letter that tells each team of a commit: a gazette, a correction, or a notice.

    A notice also goes to the teams that are `joining` in its round.
    """
    teams = list(commit.teams())
    if commit.kind == "notice":
        teams += joining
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


class Position(Struct):
    """How much of the journal and of the log has been folded."""

    files: int = 0
    last_written: datetime | None = None
    commits: int = 0
    seal: str = ""
    # For the steps that were written after a commit which this log lacks: by that commit's seal,
    # how many commits the log had then.
    other_logs: dict[str, int] = {}


class JournalState(Struct):
    """All that the log and the journal say together. A game's subclass adds its waiting sheets."""

    position: Position = field(default_factory=Position)
    inbox: Inbox = field(default_factory=Inbox)
    players: Players = field(default_factory=Players)
    outbox: Outbox = field(default_factory=Outbox)
    post: PostState = field(default_factory=PostState)
    # The labels of the opening and of the rounds, in order.
    played: list[str] = []
    # By seal, what is prepared for the next commit.
    prepared: dict[str, CommitPrepared] = {}
    # By name, the hash of each file of an earlier release that was taken into the journal.
    carried_over: dict[str, str] = {}

    @property
    def turn(self) -> int:
        """Returns how many rounds have been played, the opening among them."""
        return len(self.played)

    def apply(self, record: Record, written: Written) -> None:
        """Folds one record into the state."""
        match record:
            case CommitPrepared():
                self.prepared[record.seal] = record
            case CarriedOver():
                self._carry_over(record)
            case players.PlayerChanged():
                self.players.change(record.team, replace(record.change, turn=self.turn))
                self.outbox.readdress(record.team)
            case players.PasswordCleared():
                self.players.clear_password(record.team)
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
            case outbox.DraftsFetched():
                self.outbox.mark_fetched(record, self.turn)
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
        """Folds a record about `post` itself: its host, mail folders, servers or site."""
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
        """Stores a letter that the game master wrote. If `post` is set up, it queues the mails."""
        self.outbox.written[letter.id] = letter
        if not self.post.began:
            return
        # `post` mails the letter, so the command `outbox` must make no drafts of it.
        self.outbox.handed_out.append(letter.id)
        for team in letter.teams:
            self.outbox.owe(owed_letters.letter_to_team(letter, team, written.time))

    def _carry_over(self, record: CarriedOver) -> None:
        """Takes the players, and the notes that were told, from the files of an earlier release."""
        self.carried_over = record.files
        self.players.tenures = {}
        for tenure in record.tenures:
            tenures_of_team = self.players.tenures.setdefault(name_key(tenure.team), [])
            tenures_of_team.append(replace(tenure, changes=[]))
        self.outbox.told_keys |= dict.fromkeys(record.told_keys, self.turn)

    def _judge(self, record: MailJudged, written: Written) -> None:
        """Files a judged mail, and queues any note to the game master and answer to the sender."""
        mail = record.mail
        self.inbox.judge(record, written)
        # If the mail was judged before, any unsent note or refusal from then is out of date.
        self.forget_messages_about(mail.id)
        if record.tells_master:
            note = owed_letters.note_about(mail)
            self.outbox.notes[note.key] = note
        if record.tells_sender:
            self.outbox.owe(owed_letters.answer_to(mail, written.time))

    def forget_messages_about(self, mail_id: str) -> None:
        """Drops the note and the refusal that wait to be sent about a mail."""
        self.outbox.notes.pop(owed_letters.note_key(mail_id), None)
        self.outbox.waiting.pop(owed_letters.refusal_key(mail_id), None)

    def _move_cursor(self, cursor: mailbox.Cursor) -> None:
        """Records how far a mail folder was read.

        The inbox has a stand-in entry for each mail that could not be fetched. If the new cursor
        does not list that mail as unfetched any more, the entry and its note are removed.
        """
        old_cursor = self.post.move(cursor)
        if not old_cursor:
            return
        for mail_id in old_cursor.unfetched.values():
            mail = self.inbox.mails.get(mail_id)
            if mail and mail.reason == UNFETCHED and mail_id not in cursor.unfetched.values():
                self.inbox.forget(mail_id)
                self.forget_messages_about(mail_id)

    def apply_commit(self, commit: CommitSummary) -> None:
        """Folds one commit of the log into the private state.

        Before this copy of the campaign writes a commit, it records a `CommitPrepared`. So a commit
        without that record was made in another copy.
        """
        prepared = self.prepared.get(commit.seal)
        self.prepared = {}
        if commit.kind == "gazette":
            self._close_round(commit)
        if prepared:
            self._apply_prepared(commit, prepared)
        else:
            self._note_missed(commit)
        if commit.kind == "correction":
            self._undo_left_out_handovers(commit)
        self._hand_over(commit, prepared.players if prepared else ())
        self.follow_teams_of(commit)
        # After any commit, a note on why the round is held may be out of date.
        notes = self.outbox.notes
        self.outbox.notes = {key: note for key, note in notes.items() if not note.is_about_hold}
        # A commit stops counting as missing once it is back, or once a round is played without it.
        has_played_on = prepared and commit.kind == "gazette"
        if has_played_on or commit.seal == self.post.lacking_seal:
            self.post.lacking_seal = ""

    def _close_round(self, commit: CommitSummary) -> None:
        """Counts a round as played, and forgets what is old by then, so the state stays small."""
        self.outbox.drop(lambda letter: letter.owed_since < commit.time - outbox.GIVEN_UP_AFTER)
        needed_mail_ids = set(self.inbox.latest_fetched)
        needed_mail_ids.update(letter.mail for letter in self.outbox.waiting.values())
        needed_mail_ids.update(note.mail for note in self.outbox.notes.values())
        self.inbox.drop_old(set(self.played), needed_mail_ids)
        self.outbox.forget_before(self.turn - 1)
        self.outbox.forget_handed_out()
        self.played.append(commit.rounds[0])
        self.players.drop_repetitions(set(self.played))

    def _apply_prepared(self, commit: CommitSummary, prepared: CommitPrepared) -> None:
        """Folds what only the journal knows of a commit that this copy of the campaign has made.

        That is the players of new teams, and the mails that an amendment has used. If `post` is set
        up, the letters about the commit are queued too.
        """
        for player in prepared.players:
            if not player.takes_over and not self.players.is_joining(player.team):
                self._name_founder(player, commit.time)
        for mail_id in prepared.mails:
            self.take_into_amendment(mail_id)
        if self.post.began:
            self._owe_news(commit)

    def _name_founder(self, player: NamedPlayer, time: datetime) -> None:
        """Records, or corrects, the player who has brought a team into the game."""
        turn = self.played.index(player.round)
        if player.is_corrected:
            change = PlayerChange(time=time, name=player.name, address=player.address, turn=turn)
            self.players.correct_founder(player.team, change)
        else:
            tenure = Tenure(team=player.team, turn=turn, name=player.name, address=player.address)
            self.players.begin(tenure)

    def _owe_news(self, commit: CommitSummary) -> None:
        """Queues each team's letter about a commit, and the game master's copy of a gazette."""
        joining_teams = [tenure.team for tenure in self.players.joining()]
        for letter in news_letters(commit, joining_teams):
            self.outbox.owe(letter)
        if commit.kind != "notice":
            self.outbox.owe(_copy_for_master(commit))

    def _note_missed(self, commit: CommitSummary) -> None:
        """Notes a commit that another copy of the campaign has made, if `post` is set up.

        No letters are queued for it, since mailing it was that copy's job.
        """
        if self.post.began:
            self.post.missed_commits.append(commit.number)
            if commit.kind == "gazette":
                self.post.played_elsewhere_at = commit.time

    def _undo_left_out_handovers(self, correction: CommitSummary) -> None:
        """Undoes each handover of a team that an amendment has taken out of its round."""
        for label in correction.rounds:
            teams = [handover.team for handover in correction.handovers if handover.round == label]
            self.players.undo_handovers(self.played.index(label), except_of_teams=teams)

    def _hand_over(self, commit: CommitSummary, named_players: Collection[NamedPlayer]) -> None:
        """Gives a new player to each team that the commit hands over.

        The log does not say who he is. His name and address come from `named_players`, and stay
        empty if he is not among them.
        """
        new_players = {}
        for player in named_players:
            if player.takes_over:
                new_players[name_key(player.team), player.round] = player
        for handover in commit.handovers:
            tenure = self._tenure_from(handover, commit)
            if new_player := new_players.get((name_key(handover.team), handover.round)):
                tenure.name = new_player.name
                tenure.address = new_player.address

    def _tenure_from(self, handover: Handover, commit: CommitSummary) -> Tenure:
        """Begins the new player's tenure for a handover in this commit, and returns it.

        An amended round repeats its handovers. The tenure that is there already is then returned.
        """
        team = handover.team
        if commit.kind == "notice":
            tenure = Tenure(team=team, origin="notice", turn=self.turn, began=commit.time)
        else:
            turn = self.played.index(handover.round)
            if begun_tenure := self.players.handover_in(team, turn):
                return begun_tenure
            tenure = Tenure(team=team, origin="round", turn=turn, began=commit.time)
        is_latest = self.players.begin(tenure)
        if is_latest:
            self.part_with_former_player(team, handover.round)
        return tenure

    def take_into_amendment(self, mail_id: str) -> None:
        """Marks a kept mail as taken, since an amendment has played its sheets."""
        self.inbox.settle(mail_id, "taken", "amended")
        self.forget_messages_about(mail_id)

    def part_with_former_player(self, team: str, label: str) -> None:
        """Drops the receipts and personal letters that wait for a team's former player.

        `label` is the round of the handover. Only a game's subclass needs it.
        """
        self.outbox.drop(lambda letter: letter.team == team and letter.is_receipt)
        # What the game master wrote to this team alone is not meant for its next player.
        for letter in list(self.outbox.written.values()):
            if letter.teams == (team,):
                del self.outbox.written[letter.id]

    def follow_teams_of(self, commit: CommitSummary) -> None:
        """Lets a game adjust its waiting sheets to the teams that a commit has added or removed."""

    def end_step(self) -> None:
        """Lets a game finish its fold of one step, after all of that step's records."""
