"""The game master's sheet as this screen's pages show it, and the saving of one of its parts.

A sheet that was edited by hand can have any value at any key, and must be shown all the same.
"""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from flask import url_for

from cli.ui import current, master_sheet
from cli.ui.key_fields import Description, only
from cli.ui.outcomes import Done, Outcome, Refused
from cli.ui.sent_form import Key, SentForm
from ledger import Campaign, FileFault, PitbookError


@dataclass(frozen=True)
class Sheet:
    round: str
    text: str
    # It is empty if the text cannot be read.
    keys: dict[str, Any]
    is_readable: bool
    # What the next round gets unless the sheet says otherwise, from `Campaign.next_round`.
    usual: dict[str, Any]

    @property
    def next_round(self) -> str:
        return str(self.usual["round"])


def waiting_sheet() -> Sheet:
    campaign = current.campaign()
    try:
        report = campaign.master_sheet()
        text = report.text
        keys = report.data["keys"]
    except PitbookError as error:
        # An error with faults is about the file, which then is no text at all.
        if not error.faults:
            raise
        text = ""
        keys = None
    is_readable = keys is not None
    usual = campaign.next_round()
    return Sheet(campaign.open_round, text, keys if is_readable else {}, is_readable, usual)


def has_orders() -> bool:
    """Tells whether players' orders wait, which a fault of the sheet could give away."""
    return bool(current.campaign().status().data["sheets"])


def descriptions() -> list[Description]:
    return Campaign.keys("master", lang=current.wording().lang)


def described(name: str) -> Description:
    [key] = only(descriptions(), name)
    return key


def reworded(key: Description, path: str) -> Description:
    """Returns a key, and those in it, with a form's own hints where the wording has any."""
    say = current.wording()
    for hint in (f"gazette.hint.{key['name']}", f"gazette.hint.{path}"):
        if say.templates(hint):
            key = key | {"description": say(hint)}
    if key["keys"]:
        key = key | {"keys": [reworded(inner, f"{path}.{inner['name']}") for inner in key["keys"]]}
    return key


def as_table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def entries_of(keys: dict[str, Any], kind: str) -> list[Any]:
    """Returns the entries of a list such as `credit`. A lone table counts as one entry."""
    entries = keys.get(kind, [])
    return list(entries) if isinstance(entries, list) else [entries]


def id_of(entry: object) -> str:
    """Returns a name for an entry that, unlike its place in the list, never passes to another."""
    return hashlib.sha256(ascii(entry).encode()).hexdigest()[:10]


def index_of(entries: list[Any], entry_id: str) -> int | None:
    ids = [id_of(entry) for entry in entries]
    return ids.index(entry_id) if entry_id in ids else None


def without(keys: dict[str, Any], *names: str) -> dict[str, Any]:
    return {name: value for name, value in keys.items() if name not in names}


def require_filled(form: SentForm, keys: Sequence[Description], values: object, at: Key) -> None:
    """Notes a fault at each field that was left empty though its table needs it."""
    table = as_table(values)
    for key in keys:
        place = (*at, key["name"])
        if key["name"] not in table:
            field = form.field_of_key.get(place)
            if key["required"] and field:
                form.text(field, required=True)
        elif key["keys"] and key["repeats"]:
            for index, row in enumerate(table[key["name"]]):
                require_filled(form, key["keys"], row, (*place, index))
        elif key["keys"]:
            require_filled(form, key["keys"], table[key["name"]], place)


def save(form: SentForm, keys: dict[str, Any], part: Key, message: str) -> Outcome:
    """Stores the whole sheet, of which the form has changed `part`, and leads to the editorial."""
    form.require_sound()
    try:
        warnings = master_sheet.store(keys)
    except PitbookError as error:
        if not error.faults:
            raise
        return _refusal(form, error.faults, part)
    return Done(message, to=url_for("gazette.show"), warnings=warnings)


def _refusal(form: SentForm, faults: Sequence[FileFault], part: Key) -> Refused:
    """Puts each fault at its field, or else says which part of the sheet it is about."""
    refused = Refused([])
    for fault in faults:
        cause = cause_of(fault)
        if field := form.field_for(fault.key):
            refused.faults.setdefault(field, []).append(cause)
        elif part and fault.key[: len(part)] == part:
            refused.sentences.append(cause)
        else:
            refused.sentences.append(
                current.say("gazette.fault.elsewhere", part=title_at(fault.key), cause=cause)
            )
    if refused.sentences:
        refused.sentences.insert(0, current.say("gazette.fault.not_saved"))
    return refused


def cause_of(fault: FileFault) -> str:
    """Returns the cause of a fault as a sentence that stands by itself."""
    cause = fault.cause_in(current.wording().lang)
    return cause[:1].upper() + cause[1:]


def title_at(key: Key) -> str:
    """Returns the title of the part of the sheet that a key lies in, or "" if there is none."""
    titles = {description["name"]: description["title"] for description in descriptions()}
    return str(titles.get(key[0], "")) if key else ""
