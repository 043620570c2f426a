"""Finds what has changed in a campaign between two revisions."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from events.common import Reseeded
from ledger.campaign.revision import Revision, has_only_grown_since
from ledger.core.history import History
from ledger.core.mail_game import MailGame
from ledger.games import game_named
from ledger.journal.inbox import DISMISSED, UNFETCHED, KeptMail, MailJudged
from ledger.journal.journal import read_steps
from ledger.journal.outbox import DraftsFetched, LetterOwed, LetterWritten
from ledger.journal.players import PasswordCleared, PlayerChanged
from ledger.journal.record import Record
from ledger.journal.state import CarriedOver, CommitPrepared
from ledger.store.cache import Cache
from ledger.store.folder import Folder
from ledger.store.private import Private
from ledger.store.source import LogFolder
from projections.core.fold import CampaignState

TOPICS = ("log", "sheets", "players", "letters", "master_sheet", "post_settings")


class Change(NamedTuple):
    """One change. `kind` is a key of the wording's `changed.what`, and `name` fills that in."""

    topic: str
    kind: str
    name: str = ""


UNKNOWN_CHANGE = Change("log", "unknown")


def changes_between(
    then: Revision, now: Revision, folder: Folder, topics: Collection[str]
) -> list[Change]:
    """Returns what has changed in these topics. Changes that read alike are listed once."""
    if then == now:
        return []
    if not has_only_grown_since(then, folder):
        return [UNKNOWN_CHANGE]
    changes: list[Change] = []
    new_seals = set()
    if now.commits > then.commits:
        # This history is not the campaign's own, which another thread may be using.
        history = History(LogFolder(folder), game_named, Cache(folder.cache)).refresh()
        for commit in history.log.commits[then.commits :]:
            changes.append(_change_by_commit(history, commit.number))
            new_seals.add(commit.seal)
    if now.master_sheet != then.master_sheet:
        changes += _changes_of_master_sheet(changes)
    for number in range(then.journal_files, now.journal_files):
        changes += _changes_in_journal_file(Private(folder.private), number, new_seals)
    if now.secret_orders != then.secret_orders:
        changes.append(Change("sheets", "secret_orders"))
    if now.latest_erasure != then.latest_erasure:
        changes.append(Change("players", "erased"))
    if now.post_settings != then.post_settings:
        changes.append(Change("post_settings", "post_settings"))
    if now.is_handed_over != then.is_handed_over:
        changes.append(Change("log", "handed_over" if now.is_handed_over else "taken_back"))
    distinct = {(change.kind, change.name): change for change in changes if change.topic in topics}
    return list(distinct.values())


def _change_by_commit(history: History[CampaignState], number: int) -> Change:
    first_play, *later_plays = history.refs_in(number)
    if not first_play.round:
        has_new_seed = bool(history.play(first_play).all(Reseeded))
        return Change("log", "reseeded" if has_new_seed else "announced")
    if isinstance(history.game, MailGame):
        return Change("log", "played" if first_play.edition == 1 else "amended", first_play.round)
    if later_plays:
        return Change("log", "actions", f"{first_play.round}\N{EN DASH}{later_plays[-1].round}")
    if undone := history.retracted_by(first_play.round):
        return Change("log", "undone", undone)
    return Change("log", "action", first_play.round)


def _changes_of_master_sheet(changes_of_log: list[Change]) -> list[Change]:
    """Says why another sheet waits than before: its round was played, or else it was edited."""
    played = [change for change in changes_of_log if change.kind == "played"]
    if played:
        return [change._replace(topic="master_sheet") for change in played]
    return [Change("master_sheet", "master_sheet")]


def _changes_in_journal_file(private: Private, number: int, new_seals: set[str]) -> list[Change]:
    from ledger.turbo2000.desk.desk_journal import RECORDS

    changes: list[Change] = []
    for step in read_steps(private, number, RECORDS):
        for record in step.records:
            if isinstance(record, CarriedOver):
                # This file only repeats what the files of an earlier release held.
                return []
            changes += _changes_by_record(record, new_seals)
            changes += _changes_by_sheet_record(record)
    # A sheet that came in says all that there is to say about its mail.
    if any(change.kind == "sheet" for change in changes):
        return [change for change in changes if change.kind != "mail_taken"]
    return changes


def _changes_by_record(record: Record, new_seals: set[str]) -> Iterator[Change]:
    match record:
        case MailJudged(mail=mail):
            yield from _changes_by_mail(mail)
        case PlayerChanged():
            yield Change("players", "player", record.team)
        case PasswordCleared():
            yield Change("players", "password", record.team)
        case CommitPrepared() if record.seal in new_seals:
            for player in record.players:
                yield Change("players", "player", player.team)
        case LetterWritten():
            yield Change("letters", "letter", record.subject)
        case DraftsFetched():
            yield Change("letters", "drafts")
        case LetterOwed(letter=letter) if letter.is_asked_for:
            yield Change("letters", "reminder", letter.team)


def _changes_by_mail(mail: KeptMail) -> Iterator[Change]:
    sender = mail.from_team if mail.from_team else mail.sender
    if mail.reason == DISMISSED:
        yield Change("sheets", "mail_dismissed", sender)
    elif mail.reason == UNFETCHED:
        yield Change("sheets", "mail_unfetched")
    elif mail.status == "taken":
        yield Change("sheets", "mail_taken", sender)
    elif mail.status != "ignored":
        yield Change("sheets", "mail", sender)


def _changes_by_sheet_record(record: Record) -> Iterator[Change]:
    from ledger.turbo2000.desk import records

    match record:
        case records.TakenSheets():
            yield Change("sheets", "sheet", record.team)
            if record.joins:
                yield Change("players", "newcomer", record.team)
            elif record.replaced_address:
                yield Change("players", "player", record.team)
            elif record.password:
                yield Change("players", "password", record.team)
        case records.Interpretation():
            yield Change("sheets", "interpreted", record.team)
        case records.EntryRetracted() | records.TakenBack():
            yield Change("sheets", "retracted", record.team)
