"""A pasted sheet that is refused comes back with a stand-in for each password.

The password stays with the job that was refused, and is put back when the form is sent again.
"""

import re
from typing import NamedTuple

from werkzeug.datastructures import MultiDict

from cli.ui import current
from cli.ui.outcomes import Done
from cli.ui.screens.inbox.common import in_campaigns_language
from cli.ui.sent_form import NamedBytes, SentForm
from ledger import Campaign

# The notice never shows a field whose name begins like this.
FIELD = "_sheet"
_EARLIER_JOB_FIELD = "_earlier"
_STAND_IN = re.compile("•••([0-9]{1,6})•••")


class Paste(NamedTuple):
    """A text as it is shown again, and the job that has it as it was sent."""

    text: str
    job_id: str
    hides_password: bool


def pasted_file(form: SentForm) -> NamedBytes:
    """Returns the pasted text as a file. It notes a fault if that is empty or lacks a password."""
    form.text(FIELD, required=True)
    text = _whole_text(form.fields)
    if _STAND_IN.search(text):
        form.fault(FIELD, current.say("inbox.paste.password_gone"))
    return in_campaigns_language("inbox.paste.file"), text.encode()


def to_show_again(endpoint: str) -> Paste | None:
    """Returns what was pasted, if this endpoint has just been sent a text and has not taken it."""
    job = current.ended_job()
    if job is None or job.origin.endpoint != endpoint or isinstance(job.outcome, Done):
        return None
    text = _whole_text(job.origin.typed)
    spans = Campaign.password_spans(text)
    pieces = []
    position = 0
    for number, (start, end) in enumerate(spans, 1):
        pieces += [text[position:start], f"•••{number}•••"]
        position = end
    return Paste("".join([*pieces, text[position:]]), job.id, bool(spans))


def _whole_text(fields: MultiDict[str, str]) -> str:
    """Returns a form's pasted text, with each password that is still known in its place."""
    text = fields.get(FIELD, "").replace("\r\n", "\n").strip()
    earlier_job = current.page().jobs.get(fields.get(_EARLIER_JOB_FIELD, ""))
    if earlier_job is None:
        return text
    earlier_text = _whole_text(earlier_job.origin.typed)
    passwords = {
        str(number): earlier_text[start:end]
        for number, (start, end) in enumerate(Campaign.password_spans(earlier_text), 1)
    }
    return _STAND_IN.sub(lambda stand_in: passwords.get(stand_in[1], stand_in[0]), text)
