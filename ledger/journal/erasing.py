"""Erases a person from private/. It is the one thing that rewrites the journal's files."""

import re
import secrets
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from ledger.journal.inbox import MAIL_FOLDER, MailJudged
from ledger.journal.journal import Journal, Step, file_name
from ledger.journal.record import Record
from ledger.journal.state import JournalState
from ledger.store.private import Private, encoded

# An erasure adds no step to the journal, so this file shows that there was one: each erasure puts
# a new random mark into it.
LATEST_ERASURE = "latest-erasure.json"
_PLACEHOLDER = b"(erased)"


class Erasure(NamedTuple):
    """The changes that erase a person: the mails to delete, and the files to rewrite.

    Each dict has the new bytes by the name of the file.
    """

    deleted_mails: list[str]
    changed_mails: dict[str, bytes]
    journal_files: dict[str, bytes]

    def carry_out(self, private: Private) -> None:
        """Deletes the erased person's mails, and rewrites the other files that mention him.

        The journal is rewritten last, since only it says which mails are his. So an erasure that is
        cut short can be repeated.
        """
        private.write(LATEST_ERASURE, [secrets.token_hex(8)])
        for name in self.deleted_mails:
            private.remove(name)
        for name, data in (self.changed_mails | self.journal_files).items():
            private.store(name, data)


def erasure_of(journal: Journal[JournalState], address: str) -> Erasure:
    """Works out what must change in private/ to erase the person at that address.

    His own mails are to be deleted. Other mails and the journal are to lose every mention of him.
    Nothing is changed yet.
    """
    private = journal.require_private()
    mention = _mention_of(address)
    his_mails: set[str] = set()
    journal_files = {}
    for number in range(journal.state.position.files):
        steps = journal.steps(number)
        for step in steps:
            his_mails.update(_mail_files_of(address, step))
        erased_steps = [_step_without(address, step) for step in steps]
        data = _without_mentions(encoded(erased_steps), mention)
        if data != encoded(steps):
            journal_files[file_name(number)] = data
    deleted_mails = []
    changed_mails = {}
    for name in _all_mail_files(private):
        if name in his_mails:
            deleted_mails.append(name)
            continue
        raw = private.load(name)
        if mention.search(raw):
            changed_mails[name] = mention.sub(_PLACEHOLDER, raw)
    return Erasure(deleted_mails, changed_mails, journal_files)


def _mention_of(address: str) -> re.Pattern[bytes]:
    """Returns a pattern for the address where it is not part of a longer one."""
    nothing_before = rb"(?<![\w.+'-])"
    nothing_after = rb"(?![\w-]|\.\w)"
    return re.compile(nothing_before + re.escape(address.encode()) + nothing_after, re.IGNORECASE)


def _mail_files_of(address: str, step: Step[Record]) -> Iterator[str]:
    """Yields the file of each mail in this step that came from the address, or bounced off it."""
    for record in step.records:
        # `without` changes a verdict in just those two cases.
        if isinstance(record, MailJudged) and record.without(address) != record:
            yield record.mail.file


def _step_without(address: str, step: Step[Record]) -> Step[Record]:
    return replace(step, records=[record.without(address) for record in step.records])


def _without_mentions(json: bytes, mention: re.Pattern[bytes]) -> bytes:
    """Replaces each match of `mention` in a JSON text with a placeholder.

    JSON writes a line break as a backslash and an "n". That "n" would seem to be part of an address
    that follows it, so each line is searched by itself.
    """
    return rb"\n".join(mention.sub(_PLACEHOLDER, line) for line in json.split(rb"\n"))


def _all_mail_files(private: Private) -> Iterator[str]:
    for folder in private.names_in(MAIL_FOLDER):
        for name in private.names_in(folder):
            if name.endswith(".eml"):
                yield name
