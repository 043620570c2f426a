"""The drafts as data, and which of them the game master has fetched to send them himself."""

import hashlib
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ledger.journal.outbox import DraftsFetched, DraftVersion, LettersDrafted
from ledger.journal.record import Record
from ledger.mail.addresses import first_address
from ledger.mail.drafts import Draft, message_of
from ledger.turbo2000.desk import written_letters
from ledger.turbo2000.desk.desk import Desk
from ledger.turbo2000.desk.mailing import WRITERS, gazette_headings, notices, receipts
from projections.core.report import Report
from projections.core.wording.errors import error_for
from projections.render import layout


class _Offered(NamedTuple):
    draft: Draft
    version: DraftVersion


def list_drafts(desk: Desk) -> Report:
    """Lists all drafts, and says of each whether it has been fetched. It stores nothing."""
    rows = [_row(desk, offered) for offered in _offered_drafts(desk)]
    cells = [(row["file"], row["to"]) for row in rows]
    return Report(layout.page(layout.table(cells, "<<", "")), rows)


def list_new_drafts(desk: Desk) -> Report:
    """Lists the drafts that wait to be fetched, except reminders. It words as few as it can."""
    fetched_files = desk.journal.state.outbox.fetched_drafts
    # Only its text tells whether a receipt has changed since it was fetched.
    drafts = [
        *receipts(desk, needs_text=lambda heading: heading.file_name in fetched_files),
        *gazette_headings(desk),
        *notices(desk, with_text=False),
    ]
    offers = [*(_offered(desk, draft) for draft in drafts), *_offered_letters(desk)]
    rows = [_heading_row(offered.draft) for offered in offers if not _is_fetched(desk, offered)]
    cells = [(row["file"], row["to"]) for row in rows]
    return Report(layout.page(layout.table(cells, "<<", "")), rows)


def fetch_drafts(desk: Desk, files: Sequence[str]) -> dict[str, bytes]:
    """Returns the drafts with these file names as mails, and records that they were fetched."""
    offered_by_file = {offered.version.file: offered for offered in _offered_drafts(desk)}
    mails = {}
    for file in files:
        if file not in offered_by_file:
            raise error_for("desk.no_such_draft", file=file)
        mails[file] = message_of(offered_by_file[file].draft, None, desk.now)
    if not mails:
        return mails
    records: list[Record] = [DraftsFetched(tuple(offered_by_file[file].version for file in mails))]
    left_over = [offered for file, offered in offered_by_file.items() if file not in mails]
    unfinished_ids = {
        offered.version.letter for offered in left_over if not _is_fetched(desk, offered)
    }
    outbox = desk.journal.state.outbox
    finished_ids = set(outbox.written) - unfinished_ids - set(outbox.handed_out)
    if finished_ids:
        records.append(LettersDrafted(tuple(sorted(finished_ids))))
    desk.write(*records)
    return mails


def _offered_drafts(desk: Desk) -> Iterator[_Offered]:
    for kind, drafts_of in WRITERS.items():
        if kind != "letter":
            yield from (_offered(desk, draft) for draft in drafts_of(desk))
    yield from _offered_letters(desk)


def _offered_letters(desk: Desk) -> Iterator[_Offered]:
    for letter in desk.journal.state.outbox.written.values():
        for draft in written_letters.drafts_of(desk, letter):
            yield _offered(desk, draft, letter.id)


def _offered(desk: Desk, draft: Draft, letter_id: str = "") -> _Offered:
    """Returns a draft with its version, which changes with its recipient and with what it tells.

    The advice and the form beside a gazette or an announcement follow the team's sheets, and are no
    reason to send it again.
    """
    if draft.kind == "gazette":
        gist = desk.history.last.commit.seal
    elif draft.kind == "notice":
        gist = draft.file_name
    else:
        gist = draft.body
    parts = [first_address(draft.address), gist]
    digest = hashlib.sha256("\n".join(parts).encode(errors="replace")).hexdigest()[:16]
    return _Offered(draft, DraftVersion(draft.file_name, digest, letter_id))


def _is_fetched(desk: Desk, offered: _Offered) -> bool:
    version = offered.version
    outbox = desk.journal.state.outbox
    if fetched := outbox.fetched_drafts.get(version.file):
        return fetched.draft == version
    if version.letter not in outbox.handed_out:
        return False
    # The command `outbox` or `post` was given this letter, but `post` may never have sent it.
    waiting = [(letter.written, letter.team) for letter in outbox.waiting.values()]
    return (version.letter, offered.draft.team) not in waiting


def _row(desk: Desk, offered: _Offered) -> dict[str, Any]:
    draft = offered.draft
    attachments = [{"name": name, "text": text} for name, text in draft.attachments]
    if draft.form:
        attachments.insert(0, {"name": f"{draft.about}.txt", "text": draft.form})
    return _heading_row(draft) | {
        "text": draft.body,
        "attachments": attachments,
        "is_fetched": _is_fetched(desk, offered),
    }


def _heading_row(draft: Draft) -> dict[str, Any]:
    return {
        "file": draft.file_name,
        "kind": draft.kind,
        "round": draft.round,
        "team": draft.team,
        "player": draft.name,
        "to": first_address(draft.address),
        "subject": draft.subject,
    }
