"""Mail drafts, as .eml files for the game master's own mail program. Pitbook sends nothing."""

import re
from collections.abc import Callable, Collection, Sequence
from datetime import datetime
from functools import partial
from pathlib import Path

from ledger.mail.addresses import mail_addresses
from ledger.mail.drafts import KINDS, Draft, kind_of_file, message_of
from ledger.mail.headers import DRAFT_HEADER
from ledger.output.output_folder import OutputFile, OutputFolder
from projections.core.report import Report
from projections.core.wording.errors import error_for
from projections.render import layout

# Pitbook's own header stands within so many bytes of a draft's start.
_HEADER_BYTES = 200


def write_drafts(
    folder: Path,
    drafts_of: Callable[[str], list[Draft]],
    kinds: Collection[str],
    sender: str | None,
    now: datetime,
) -> Report:
    """Writes mail drafts into the folder as .eml files, and returns a report that lists them.

    `drafts_of(kind)` gives the drafts of one kind. If `kinds` is empty, all kinds are written.
    Earlier drafts of these kinds are deleted, so that none that is out of date gets sent.
    """
    chosen_kinds = _chosen_kinds(kinds)
    drafts = []
    for kind in chosen_kinds:
        drafts += drafts_of(kind)
    if sender:
        sender = _first_address(sender)
        if not sender:
            raise error_for("output.bad_sender")

    def write(draft: Draft, path: Path) -> None:
        path.write_bytes(message_of(draft, sender, now))

    _open_folder(folder).update(
        [OutputFile(draft.file_name, partial(write, draft)) for draft in drafts],
        is_obsolete=lambda name: kind_of_file(name) in chosen_kinds,
    )
    return _list_of_drafts(folder, drafts)


def _chosen_kinds(kinds: Collection[str]) -> list[str]:
    """Returns each of these kinds once, or all kinds if none is named."""
    for kind in kinds:
        if kind not in KINDS:
            raise error_for("output.no_such_draft", kinds=", ".join(KINDS), kind=repr(kind))
    return list(dict.fromkeys(kinds)) if kinds else list(KINDS)


def _first_address(text: str) -> str | None:
    """Returns the first mail address in the text, or None if it has none."""
    return next(iter(mail_addresses(text)), None)


def _open_folder(folder: Path) -> OutputFolder:
    """Opens the folder for drafts, which keeps a list of the files that Pitbook wrote there.

    The first release kept no such list. So if there is none, each mail in the folder that has
    Pitbook's header is put on it.
    """
    output = OutputFolder(folder, "drafts")
    if not output.has_list():
        for path in folder.glob("*.eml"):
            if path.is_file() and _has_draft_header(path):
                output.adopt(path.name)
    return output


def _has_draft_header(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(_HEADER_BYTES)
    return bool(re.search(f"^{DRAFT_HEADER}: ".encode(), start, re.MULTILINE))


def _list_of_drafts(folder: Path, drafts: Sequence[Draft]) -> Report:
    data = []
    rows = []
    for draft in drafts:
        address = _first_address(draft.address)
        data.append({"file": draft.file_name, "kind": draft.kind, "to": address})
        rows.append((draft.file_name, address if address else "(no mail address)"))
    heading = f"Drafts in {folder}: {len(drafts)}. Nothing was sent."
    return Report(layout.page([heading], layout.table(rows, "<<")), data)
