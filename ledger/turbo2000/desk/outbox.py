"""Mail drafts, as .eml files for the game master's own mail program. Pitbook sends nothing."""

import re
from collections.abc import Collection
from email import policy
from email.headerregistry import Address
from email.message import EmailMessage
from email.utils import formatdate
from pathlib import Path
from typing import NamedTuple

from events.errors import PitbookError
from ledger.intake.mail import DRAFT_HEADER
from ledger.intake.text import one_line
from ledger.store import disk
from ledger.turbo2000.desk.identity import mail_addresses
from projections.reports import layout
from projections.reports.report import Report


class Draft(NamedTuple):
    kind: str
    round: str
    about: str
    name: str
    address: str
    subject: str
    body: str
    form: str = ""

    @property
    def file_name(self) -> str:
        return re.sub(r"[^\w.-]", "-", f"{self.round}-{self.kind}-{self.about}") + ".eml"


def _message(draft: Draft, sender: str | None) -> bytes:
    message = EmailMessage(policy=policy.SMTP)
    # Outlook and Apple Mail open a message with this header for editing, not for reading.
    message["X-Unsent"] = "1"
    message[DRAFT_HEADER] = draft.kind
    if sender:
        message["From"] = sender
    if addresses := mail_addresses(draft.address):
        user, _, domain = addresses[0].partition("@")
        message["To"] = Address(_header_text(draft.name)[:60], user, domain)
    message["Subject"] = _header_text(draft.subject)
    message["Date"] = formatdate(localtime=True)
    message.set_content(draft.body, cte="quoted-printable")
    if draft.form:
        message.add_attachment(draft.form, filename=f"{draft.about}.txt", cte="base64")
    return message.as_bytes()


def _header_text(text: str) -> str:
    """`=?` would start an encoded word, in which a line break can hide."""
    return one_line(text).replace("=?", "= ?")


def _kind_of(path: Path) -> str | None:
    """Of a draft that Pitbook wrote."""
    with path.open("rb") as file:
        found = re.search(rf"(?m)^{DRAFT_HEADER}: (\w+)".encode(), file.read(200))
    return found[1].decode() if found else None


def write_drafts(
    folder: Path, drafts: list[Draft], kinds: Collection[str], sender: str | None
) -> Report:
    """Earlier drafts of these kinds go, so that none that is out of date gets sent."""
    if sender and not (sender := next(iter(mail_addresses(sender)), None)):
        raise PitbookError("The sender must be a mail address, like gm@example.org.")
    present = {path.name: _kind_of(path) for path in folder.glob("*.eml") if path.is_file()}
    if foreign := [d.file_name for d in drafts if present.get(d.file_name, d.kind) is None]:
        raise PitbookError(f"{folder / foreign[0]} is not one of Pitbook's drafts. Move it away.")
    disk.make_folder(folder)
    for draft in drafts:
        disk.replace_file(folder / draft.file_name, _message(draft, sender), durable=False)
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
