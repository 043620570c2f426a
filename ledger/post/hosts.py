"""Decides which copy of a campaign is its host. In every other copy, `post` is paused.

A copy that becomes the host makes up a random token. It writes the token into its journal, and into
a "host's file", which also says in which folder the host lies and how far it has got. That file
lies outside the campaign's folder, so copying the folder does not copy it.
"""

import os
import secrets
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from msgspec.structs import replace

from events.errors import PitbookError
from ledger.core.history import History
from ledger.core.mail_game import MailGame
from ledger.core.writer import Writer
from ledger.files.text import printable
from ledger.journal.journal import Journal, written_at
from ledger.journal.mailbox import HostClaimed
from ledger.journal.state import JournalState
from ledger.post.host_files import (
    MASTER_LETTER_KEY,
    HostFile,
    all_host_files,
    read_host_file,
    remove_host_file,
    write_host_file,
)
from ledger.post.setup import Settings
from ledger.store.folder import Folder
from ledger.store.standing import standing_of
from projections.core.fold import S
from projections.hosting.messages import Message, message


class Pause(NamedTuple):
    """Why `post` does nothing in a copy. `reason` is a key of the wording's `post.paused`."""

    reason: str
    host_folder: str = ""

    def cause(self) -> Message:
        """Returns the message that says only why this copy is paused."""
        cause = message(f"post.paused.{self.reason}", folder=printable(self.host_folder))
        return cause.because_of(self.reason.replace(" ", "_"))

    def with_advice(self) -> Message:
        """Returns the message which says that this copy is paused, why, and how to resume it."""
        cause = self.cause()
        return message("post.paused.text", why=cause).because_of(cause.reason)


LOG_IS_BEHIND = Pause("behind")


class ThisCopy:
    """Compares a campaign's folder with what the computer knows of the campaign's host."""

    def __init__(self, history: History[S], folder: Folder, journal: Journal[JournalState]) -> None:
        self._commits = history.log.commits
        self._journal = journal
        self._first_seal = history.log.commits[0].seal
        self._root = folder.root
        self._token = journal.state.post.host_token

    def why_paused(self, settings: Settings) -> Pause | None:
        """Returns why `post` must do nothing in this copy of the campaign, or None if it may run.

        It may run in the host, or while there is no host yet, unless the log lacks a commit.
        """
        if pause := self._why_not_host(settings):
            return pause
        return LOG_IS_BEHIND if self._journal.state.post.lacking_seal else None

    def lacking_seal(self, settings: Settings) -> str:
        """Returns the seal of a commit that is missing from this log, or "" if none is known to be.

        Such a seal is known from the journal, or from the file of a host on this computer.
        """
        known_seals = [host.seal for host in self._known_hosts(settings)]
        known_seals.append(self._journal.state.post.lacking_seal)
        for seal in known_seals:
            if seal and not self._has_seal(seal):
                return seal
        return ""

    def claim(self, settings: Settings, now: datetime, *, dry_run: bool = False) -> None:
        """Makes this copy of the campaign the host, and pauses any former host on this computer.

        If this copy's log lacks a commit, the journal notes that, and `post` stays paused here too.
        Claiming a second time then means that the game master goes on without that commit. With
        `dry_run`, no host's file is changed.
        """
        former_hosts = self._known_hosts(settings)
        # The letters that a former host has sent must not be sent again.
        sent_keys: list[str] = []
        for former_host in former_hosts:
            sent_keys += former_host.sent_keys
        is_log_behind = bool(self._journal.state.post.lacking_seal)
        is_second_claim = is_log_behind and not self._why_not_host(settings)
        claimed = HostClaimed(
            token=secrets.token_hex(8),
            lacking_seal="" if is_second_claim else self.lacking_seal(settings),
            sent_keys=tuple(sent_keys),
        )
        if not dry_run:
            # The new file is written before the old ones go, and the journal comes last. So a crash
            # in between loses nothing that the old files said, and never leaves two hosts.
            write_host_file(self._new_host_file(claimed, settings))
            for former_host in former_hosts:
                remove_host_file(former_host)
        self._journal.append(now, [claimed])
        self._token = claimed.token

    def update_host_file(self, settings: Settings | None = None) -> None:
        """Writes into the host's file how far the log and journal have got, if this is the host.

        If an older state of the campaign is put back later, the file shows that it is older.
        """
        host = self._host_by_token()
        if host is None or self._why_not_same_as(host):
            return
        state = self._journal.state
        sent_keys = [key for key in state.outbox.sent_keys if not key.startswith(MASTER_LETTER_KEY)]
        updated = replace(
            host,
            journal_files=state.position.files,
            last_written=state.position.last_written,
            seal=state.post.lacking_seal or state.position.seal,
            sent_keys=tuple(sent_keys),
        )
        if settings:
            updated = replace(updated, mailbox=_mailbox_name(settings), address=settings.address)
        if updated != host:
            write_host_file(updated)

    def others_in_mailbox(self, settings: Settings) -> list[HostFile]:
        """Returns the hosts of the other campaigns on this computer that read the same mailbox."""
        hosts = []
        for host in all_host_files():
            is_another_campaign = host.campaign != self._first_seal and not self._has_folder_of(
                host
            )
            has_same_mailbox = host.mailbox == _mailbox_name(settings)
            if is_another_campaign and has_same_mailbox and host.folder.is_dir():
                hosts.append(host)
        return hosts

    def _new_host_file(self, claimed: HostClaimed, settings: Settings) -> HostFile:
        position = self._journal.state.position
        return HostFile(
            campaign=self._first_seal,
            token=claimed.token,
            place=os.fsencode(self._root.resolve()),
            mailbox=_mailbox_name(settings),
            address=settings.address,
            journal_files=position.files,
            last_written=position.last_written,
            seal=claimed.lacking_seal or position.seal,
            sent_keys=claimed.sent_keys,
        )

    def _host_by_token(self) -> HostFile | None:
        """Returns the file of the host that the journal names, if this computer has it."""
        return read_host_file(self._first_seal, self._token) if self._token else None

    def _known_hosts(self, settings: Settings) -> list[HostFile]:
        """Returns the files of this campaign's present or former hosts on this computer.

        A file counts if it has the token in this copy's journal, or the same mailbox and address.
        """
        hosts = []
        for host in all_host_files():
            if host.campaign != self._first_seal:
                continue
            has_our_mailbox = host.mailbox == _mailbox_name(settings)
            has_our_address = host.address == settings.address
            if host.token == self._token or (has_our_mailbox and has_our_address):
                hosts.append(host)
        return hosts

    def _why_not_host(self, settings: Settings) -> Pause | None:
        """Returns why this copy of the campaign is not the host.

        Returns None if it is the host, or if there is no host yet and this copy may become it.
        """
        if standing := standing_of(self._journal.require_private()):
            return Pause(standing.kind)
        if self._journal.state.post.missed_commits:
            return Pause("missed")
        if self._token:
            host = self._host_by_token()
            return self._why_not_same_as(host) if host else Pause("elsewhere")
        # This journal names no host, but it may have been copied before one was named.
        for known_host in self._known_hosts(settings):
            if pause := self._why_not_same_as(known_host):
                return pause
        return None

    def _why_not_same_as(self, host: HostFile) -> Pause | None:
        """Returns why this copy is not the host that the file describes, or None if it is.

        The reason is "copy" if it lies in another folder. It is "older" if its journal or its log
        has not got as far as the file says.
        """
        if not self._has_folder_of(host):
            return Pause("copy", str(host.folder))
        if not self._has_journal_of(host):
            return Pause("older")
        # If the journal has noted that this commit is missing, `why_paused` reports that.
        is_known_to_lack_seal = host.seal == self._journal.state.post.lacking_seal
        if not self._has_seal(host.seal) and not is_known_to_lack_seal:
            return Pause("older")
        return None

    def _has_journal_of(self, host: HostFile) -> bool:
        """Tells whether this copy has the last journal file that the host has noted."""
        if not host.journal_files:
            return True
        private = self._journal.require_private()
        return written_at(private, host.journal_files - 1) == host.last_written

    def _has_folder_of(self, host: HostFile) -> bool:
        """Tells whether the host's folder is this copy's."""
        with suppress(OSError):
            return self._root.samefile(host.folder)
        return False

    def _has_seal(self, seal: str) -> bool:
        return any(commit.seal == seal for commit in reversed(self._commits))


def _mailbox_name(settings: Settings) -> str:
    """Returns the mailbox as a host's file names it."""
    return f"{settings.user} {settings.imap.host} {settings.imap.folder}"


def note_manual_write(game: MailGame[S], writer: Writer[S], folder: Folder) -> None:
    """Updates the host's file after a command other than `post` has written to the campaign.

    It never raises: the command has done its work, and must not seem to have failed.
    """
    with suppress(PitbookError, OSError):
        journal = game.journal(writer.history, writer.private, writer.now)
        ThisCopy(writer.history, folder, journal).update_host_file()
