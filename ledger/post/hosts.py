"""Which copy of a campaign is its host. That is kept outside its folder, where no copy has it.

The journal names a token. The computer on which it was made has a file for that token, which says
in which folder the host lies, and how far it has got.
"""

import os
import secrets
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

import msgspec
import platformdirs
from msgspec import Struct
from msgspec.structs import replace

from events.errors import PitbookError
from ledger.core.history import History
from ledger.core.mail_game import MailGame
from ledger.core.writer import Writer
from ledger.files.text import printable
from ledger.journal.journal import Journal, written_at
from ledger.journal.mailbox import HostClaimed
from ledger.journal.state import JournalState
from ledger.post.setup import Settings
from ledger.store import disk
from ledger.store.folder import Folder
from ledger.store.standing import standing_of
from projections.core.fold import S
from projections.core.wording import Wording

VARIABLE = "PITBOOK_HOSTS"


class _Cause(NamedTuple):
    """Why a copy is not the host: a key of the wording's `post.paused`, and the host's folder."""

    key: str
    folder: str = ""


class HostFile(Struct, frozen=True, kw_only=True):
    # The campaign's first seal.
    campaign: str
    token: str
    # As the file system has it, which need not be UTF-8.
    place: bytes
    mailbox: str
    address: str
    journal_files: int
    last_written: datetime | None
    # The last seal of the longest log that it has known.
    seal: str
    sent_keys: tuple[str, ...] = ()

    @property
    def folder(self) -> Path:
        return Path(os.fsdecode(self.place))


def _folder_of_host_files() -> Path:
    given = os.environ.get(VARIABLE)
    return (
        Path(given) if given else platformdirs.user_state_path("pitbook", appauthor=False) / "hosts"
    )


def _path_of(campaign: str, token: str) -> Path:
    return _folder_of_host_files() / f"{campaign[:16]}-{token}.json"


def _read(path: Path) -> HostFile | None:
    with suppress(FileNotFoundError, msgspec.DecodeError):
        return msgspec.json.decode(path.read_bytes(), type=HostFile)
    return None


def _write(host: HostFile) -> None:
    path = _path_of(host.campaign, host.token)
    try:
        disk.make_folder(path.parent, 0o700)
        disk.replace_file(path, msgspec.json.encode(host), disk.OWNER_ONLY)
    except OSError as error:
        raise PitbookError(
            f"Cannot note in {path.parent} that this computer hosts the campaign: "
            f"{error.strerror}. Name another folder in the environment variable {VARIABLE}."
        ) from error


def all_hosts() -> Iterator[HostFile]:
    """Those of every campaign that this user hosts on this computer."""
    yield from filter(None, map(_read, sorted(_folder_of_host_files().glob("*.json"))))


def mailbox_of(settings: Settings) -> str:
    return f"{settings.user} {settings.imap.host} {settings.imap.folder}"


class ThisCopy:
    """A campaign's folder, held against what the computer knows of the campaign's host."""

    def __init__(self, history: History[S], folder: Folder, journal: Journal[JournalState]) -> None:
        self._commits = history.log.commits
        self._journal = journal
        self._campaign = history.log.commits[0].seal
        self._root = folder.root
        self._token = journal.state.post.host_token

    def _named_host(self) -> HostFile | None:
        return _read(_path_of(self._campaign, self._token)) if self._token else None

    def _known_hosts(self, settings: Settings) -> list[HostFile]:
        """This campaign's hosts on this computer: by the journal's token, or by its mailbox."""
        return [
            host
            for host in all_hosts()
            if host.campaign == self._campaign
            and (
                host.token == self._token
                or (host.mailbox, host.address) == (mailbox_of(settings), settings.address)
            )
        ]

    def why_paused(self, settings: Settings, say: Wording) -> str | None:
        """None for the host, and for a campaign that has none yet."""
        cause = self._why_not_host(settings)
        if cause:
            return say(f"post.paused.{cause.key}", folder=printable(cause.folder))
        return say("post.paused.behind") if self._journal.state.post.lacking_seal else None

    def _why_not_host(self, settings: Settings) -> _Cause | None:
        standing = standing_of(self._journal.require_private())
        if standing:
            return _Cause(standing.kind)
        if self._journal.state.post.missed_commits:
            return _Cause("missed")
        if not self._token:
            return next(filter(None, map(self._difference_from, self._known_hosts(settings))), None)
        host = self._named_host()
        return self._difference_from(host) if host else _Cause("elsewhere")

    def _difference_from(self, host: HostFile) -> _Cause | None:
        if not self._is_here(host):
            return _Cause("copy", str(host.folder))
        private = self._journal.require_private()
        has_journal = (
            not host.journal_files
            or written_at(private, host.journal_files - 1) == host.last_written
        )
        is_known_to_lack = host.seal == self._journal.state.post.lacking_seal
        if not has_journal or not (self._has_seal(host.seal) or is_known_to_lack):
            return _Cause("older")
        return None

    def _is_here(self, host: HostFile) -> bool:
        with suppress(OSError):
            return self._root.samefile(host.folder)
        return False

    def _has_seal(self, seal: str) -> bool:
        return any(commit.seal == seal for commit in reversed(self._commits))

    def lacking_seal(self, settings: Settings) -> str:
        """That of a commit which the campaign is known to have, and this copy's log has not."""
        seals = [host.seal for host in self._known_hosts(settings)]
        seals.append(self._journal.state.post.lacking_seal)
        return next((seal for seal in seals if seal and not self._has_seal(seal)), "")

    def claim(self, settings: Settings, now: datetime, *, dry_run: bool = False) -> None:
        """Makes this copy the host. One that was the host on this computer is paused by that.

        If its log is behind, it stays paused. Only a second claim gives the missing commits up.
        """
        former_hosts = self._known_hosts(settings)
        is_second_claim = self._journal.state.post.lacking_seal and not self._why_not_host(settings)
        claimed = HostClaimed(
            token=secrets.token_hex(8),
            lacking_seal="" if is_second_claim else self.lacking_seal(settings),
            sent_keys=tuple(key for host in former_hosts for key in host.sent_keys),
        )
        if not dry_run:
            position = self._journal.state.position
            host = HostFile(
                campaign=self._campaign,
                token=claimed.token,
                place=os.fsencode(self._root.resolve()),
                mailbox=mailbox_of(settings),
                address=settings.address,
                journal_files=position.files,
                last_written=position.last_written,
                seal=claimed.lacking_seal or position.seal,
                sent_keys=claimed.sent_keys,
            )
            # In this order, a kill leaves no two hosts, and loses nothing that the computer knew.
            _write(host)
            for former in former_hosts:
                _path_of(former.campaign, former.token).unlink(missing_ok=True)
        self._journal.append(now, [claimed])
        self._token = claimed.token

    def note_progress(self, settings: Settings | None = None) -> None:
        """Notes how far the host has got, so that an older state of it can be told from it."""
        host = self._named_host()
        if not host or self._difference_from(host):
            return
        state = self._journal.state
        progress = replace(
            host,
            journal_files=state.position.files,
            last_written=state.position.last_written,
            seal=state.post.lacking_seal or state.position.seal,
            sent_keys=tuple(key for key in state.outbox.sent_keys if not key.startswith("master ")),
        )
        if settings:
            progress = replace(progress, mailbox=mailbox_of(settings), address=settings.address)
        if progress != host:
            _write(progress)

    def others_in_mailbox(self, settings: Settings) -> list[HostFile]:
        """The other campaigns on this computer that read the same mailbox."""
        return [
            host
            for host in all_hosts()
            if host.mailbox == mailbox_of(settings)
            and not self._is_here(host)
            and host.campaign != self._campaign
            and host.folder.is_dir()
        ]


def note_manual_write(game: MailGame[S], writer: Writer[S], folder: Folder) -> None:
    """The command has done its work by now, so a failure here must not look like its own."""
    with suppress(PitbookError, OSError):
        journal = game.journal(writer.history, writer.private, writer.now)
        ThisCopy(writer.history, folder, journal).note_progress()
