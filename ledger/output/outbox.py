"""Mail drafts, as .eml files for the game master's own mail program. Pitbook sends nothing."""

import re
from collections.abc import Callable, Collection
from datetime import datetime
from pathlib import Path

from events.errors import PitbookError
from ledger.mail.addresses import mail_addresses
from ledger.mail.drafts import Draft, message_of
from ledger.mail.reading import DRAFT_HEADER
from ledger.store import disk
from projections.core.report import Report
from projections.render import layout

KINDS = ("receipt", "reminder", "gazette")


def _kind_of(path: Path) -> str | None:
    """Of a draft that Pitbook wrote."""
    with path.open("rb") as file:
        found = re.search(rf"(?m)^{DRAFT_HEADER}: (\w+)".encode(), file.read(200))
    return found[1].decode() if found else None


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
    present = {path.name: _kind_of(path) for path in folder.glob("*.eml") if path.is_file()}
    if foreign := [d.file_name for d in drafts if present.get(d.file_name, d.kind) is None]:
        raise PitbookError(f"{folder / foreign[0]} is not one of Pitbook's drafts. Move it away.")
    disk.make_folder(folder)
    for draft in drafts:
        disk.replace_file(folder / draft.file_name, message_of(draft, sender, now), durable=False)
    for name in present.keys() - {draft.file_name for draft in drafts}:
        if present[name] in kinds:
            (folder / name).unlink()
    rows = [
        {"file": d.file_name, "kind": d.kind, "to": next(iter(mail_addresses(d.address)), None)}
        for d in drafts
    ]
    lines = layout.table(
        [(str(row["file"]), row["to"] or "(no mail address)") for row in rows], "<<"
    )
    return Report(layout.page([f"Drafts in {folder}: {len(rows)}. Nothing was sent."], lines), rows)
