"""Erasing a person from private/. It is the one thing that rewrites the journal's files."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from ledger.journal.inbox import MAIL_FOLDER, MailJudged
from ledger.journal.journal import Journal, file_name
from ledger.journal.state import JournalState
from ledger.store.private import Private, encoded

_PLACEHOLDER = b"(erased)"


class Erasure(NamedTuple):
    """What is to be done: files to delete, and by name the new bytes of others."""

    deleted_mails: list[str]
    changed_mails: dict[str, bytes]
    journal_files: dict[str, bytes]

    def carry_out(self, private: Private) -> None:
        """The journal names the mails, so it comes last. Then this can be repeated after a kill."""
        for name in self.deleted_mails:
            private.remove(name)
        for name, data in (self.changed_mails | self.journal_files).items():
            private.store(name, data)


def erasure_of(journal: Journal[JournalState], address: str) -> Erasure:
    """Finds the mail from that address, and every other mention of it."""
    private = journal.require_private()
    mention = re.compile(
        rb"(?<![\w.+'-])" + re.escape(address.encode()) + rb"(?![\w-]|\.\w)", re.IGNORECASE
    )
    his_mails: set[str] = set()
    journal_files = {}
    for number in range(journal.state.position.files):
        steps = journal.steps(number)
        for record in (record for step in steps for record in step.records):
            if isinstance(record, MailJudged) and record.without(address) != record:
                his_mails.add(record.mail.file)
        bare = [
            replace(s, records=[record.without(address) for record in s.records]) for s in steps
        ]
        data = _without_mentions(encoded(bare), mention)
        if data != encoded(steps):
            journal_files[file_name(number)] = data
    deleted_mails = []
    changed_mails = {}
    for name in _mail_files(private):
        if name in his_mails:
            deleted_mails.append(name)
        elif mention.search(raw := private.load(name)):
            changed_mails[name] = mention.sub(_PLACEHOLDER, raw)
    return Erasure(deleted_mails, changed_mails, journal_files)


def _without_mentions(json: bytes, mention: re.Pattern[bytes]) -> bytes:
    """In JSON a line break is `\\n`, whose letter is no part of the word that follows it."""
    return rb"\n".join(mention.sub(_PLACEHOLDER, line) for line in json.split(rb"\n"))


def _mail_files(private: Private) -> Iterator[str]:
    for folder in private.names_in(MAIL_FOLDER):
        yield from (name for name in private.names_in(folder) if name.endswith(".eml"))
