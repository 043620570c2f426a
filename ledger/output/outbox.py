"""Mail drafts, as .eml files for the game master's own mail program. Pitbook sends nothing."""

import re
from collections.abc import Callable, Collection
from datetime import datetime
from functools import partial
from pathlib import Path

from events.errors import PitbookError
from ledger.mail.addresses import mail_addresses
from ledger.mail.drafts import KINDS, Draft, kind_of_file, message_of
from ledger.mail.headers import DRAFT_HEADER
from ledger.output.own_files import OwnFile, OwnFiles
from projections.core.report import Report
from projections.render import layout


def _is_draft(path: Path) -> bool:
    with path.open("rb") as file:
        return bool(re.search(rf"(?m)^{DRAFT_HEADER}: ".encode(), file.read(200)))


def _own_drafts(folder: Path) -> OwnFiles:
    """The first release kept no list, so a folder without one may hold its drafts."""
    own = OwnFiles(folder, "drafts")
    for path in folder.glob("*.eml") if own.is_new else ():
        if path.is_file() and _is_draft(path):
            own.adopt(path.name)
    return own


def write_drafts(
    folder: Path,
    drafts_of: Callable[[str], list[Draft]],
    kinds: Collection[str],
    sender: str | None,
    now: datetime,
) -> Report:
    """Earlier drafts of these kinds go, so that none that is out of date gets sent."""
    if unknown := [kind for kind in kinds if kind not in KINDS]:
        raise PitbookError(f"A draft is one of {', '.join(KINDS)}, not {unknown[0]!r}.")
    kinds = dict.fromkeys(kinds or KINDS)
    drafts = [draft for kind in kinds for draft in drafts_of(kind)]
    if sender and not (sender := next(iter(mail_addresses(sender)), None)):
        raise PitbookError("The sender must be a mail address, like gm@example.org.")

    def write(draft: Draft, path: Path) -> None:
        path.write_bytes(message_of(draft, sender, now))

    files = [OwnFile(draft.file_name, partial(write, draft)) for draft in drafts]
    _own_drafts(folder).write(files, lambda name: kind_of_file(name) in kinds)
    rows = [
        {"file": d.file_name, "kind": d.kind, "to": next(iter(mail_addresses(d.address)), None)}
        for d in drafts
    ]
    lines = layout.table(
        [(str(row["file"]), row["to"] or "(no mail address)") for row in rows], "<<"
    )
    return Report(layout.page([f"Drafts in {folder}: {len(rows)}. Nothing was sent."], lines), rows)
