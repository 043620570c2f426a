"""Decides which copy of a campaign is its host. In every other copy, `post` is paused.

The journal names a token. The computer on which it was made has a file for that token, which says
in which folder the host lies, and how far it has got. No copy of the folder has that file.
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
from projections.core.wording import Wording


class Pause(NamedTuple):
    """Why `post` does nothing in a copy. `reason` is a key of the wording's `post.paused`."""

    reason: str
    host_folder: str = ""

    def in_words(self, say: Wording) -> str:
        return say(f"post.paused.{self.reason}", folder=printable(self.host_folder))

    def with_advice(self, say: Wording) -> str:
        """Returns the text which says that this copy is paused, why, and how to resume it."""
        return say("post.paused.text", why=self.in_words(say))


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
        """Returns why this copy is paused. None means it is the host, or there is none yet."""
        if pause := self._why_not_host(settings):
            return pause
        return LOG_IS_BEHIND if self._journal.state.post.lacking_seal else None

    def lacking_seal(self, settings: Settings) -> str:
        """Returns the seal of a commit that was once made and that this log lacks, or else ""."""
        known_seals = [host.seal for host in self._known_hosts(settings)]
        known_seals.append(self._journal.state.post.lacking_seal)
        for seal in known_seals:
            if seal and not self._has_seal(seal):
                return seal
        return ""

    def claim(self, settings: Settings, now: datetime, *, dry_run: bool = False) -> None:
        """Makes this copy the host. One that was the host on this computer is paused by that.

        If its log is behind, it stays paused. Only a second claim gives the missing commits up.
        """
        former_hosts = self._known_hosts(settings)
        sent_keys: list[str] = []
        for former_host in former_hosts:
            sent_keys += former_host.sent_keys
        is_second_claim = self._journal.state.post.lacking_seal and not self._why_not_host(settings)
        claimed = HostClaimed(
            token=secrets.token_hex(8),
            lacking_seal="" if is_second_claim else self.lacking_seal(settings),
            sent_keys=tuple(sent_keys),
        )
        if not dry_run:
            # In this order, a kill leaves no two hosts, and loses nothing that the computer knew.
            write_host_file(self._new_host_file(claimed, settings))
            for former_host in former_hosts:
                remove_host_file(former_host)
        self._journal.append(now, [claimed])
        self._token = claimed.token

    def update_host_file(self, settings: Settings | None = None) -> None:
        """Notes how far this copy has got, if it is the host. An older state then shows as such."""
        host = self._host_by_token()
        if host is None or self._difference_from(host):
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
            is_another_campaign = host.campaign != self._first_seal and not self._is_here(host)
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
        """Returns this campaign's hosts on this computer that have our token, or our mailbox."""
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
        """Returns why this copy is not the host. None means that it is, or may become it."""
        if standing := standing_of(self._journal.require_private()):
            return Pause(standing.kind)
        if self._journal.state.post.missed_commits:
            return Pause("missed")
        if self._token:
            host = self._host_by_token()
            return self._difference_from(host) if host else Pause("elsewhere")
        for known_host in self._known_hosts(settings):
            if pause := self._difference_from(known_host):
                return pause
        return None

    def _difference_from(self, host: HostFile) -> Pause | None:
        """Returns whether this is a copy or an older state of that host, or None if it is it."""
        if not self._is_here(host):
            return Pause("copy", str(host.folder))
        if not self._has_journal_of(host):
            return Pause("older")
        is_known_to_lack_seal = host.seal == self._journal.state.post.lacking_seal
        if not self._has_seal(host.seal) and not is_known_to_lack_seal:
            return Pause("older")
        return None

    def _has_journal_of(self, host: HostFile) -> bool:
        """Tells whether this copy's journal has the last file that the host is known to have."""
        if not host.journal_files:
            return True
        private = self._journal.require_private()
        return written_at(private, host.journal_files - 1) == host.last_written

    def _is_here(self, host: HostFile) -> bool:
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
    """Updates the host's file after a manual command has written to the campaign.

    It never raises: the command has done its work, and must not seem to have failed.
    """
    with suppress(PitbookError, OSError):
        journal = game.journal(writer.history, writer.private, writer.now)
        ThisCopy(writer.history, folder, journal).update_host_file()
