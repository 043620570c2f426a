"""Erases a person from private/. It is the one thing that rewrites the journal's files."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from ledger.journal.inbox import MAIL_FOLDER, MailJudged
from ledger.journal.journal import Journal, Step, file_name
from ledger.journal.record import Record
from ledger.journal.state import JournalState
from ledger.store.private import Private, encoded

_PLACEHOLDER = b"(erased)"


class Erasure(NamedTuple):
    """What it takes to erase a person: the files to delete, and by name the new bytes of others."""

    deleted_mails: list[str]
    changed_mails: dict[str, bytes]
    journal_files: dict[str, bytes]

    def carry_out(self, private: Private) -> None:
        """Deletes and rewrites the files.

        The journal says which mails are his, so it comes last. Then a kill leaves an erasure that
        can be repeated.
        """
        for name in self.deleted_mails:
            private.remove(name)
        for name, data in (self.changed_mails | self.journal_files).items():
            private.store(name, data)


def erasure_of(journal: Journal[JournalState], address: str) -> Erasure:
    """Finds the mail from that address, and every other mention of it. It changes nothing yet."""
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
        if isinstance(record, MailJudged) and record.without(address) != record:
            yield record.mail.file


def _step_without(address: str, step: Step[Record]) -> Step[Record]:
    return replace(step, records=[record.without(address) for record in step.records])


def _without_mentions(json: bytes, mention: re.Pattern[bytes]) -> bytes:
    """Replaces each mention in a JSON text.

    There a line break is `\\n`, whose letter must not be taken for the start of the next word.
    """
    return rb"\n".join(mention.sub(_PLACEHOLDER, line) for line in json.split(rb"\n"))


def _all_mail_files(private: Private) -> Iterator[str]:
    for folder in private.names_in(MAIL_FOLDER):
        for name in private.names_in(folder):
            if name.endswith(".eml"):
                yield name
