"""Turns a function into the answer to a form. Every form that is posted goes through here.

The function runs as a job, and the browser is then led to a page that shows its outcome. So neither
a reload nor Back sends a form again. A form that is sent twice all the same is one job.
"""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import wraps
from pathlib import PureWindowsPath
from typing import Any, Concatenate
from urllib.parse import parse_qsl, urlencode, urlsplit

from flask import copy_current_request_context, redirect, request, url_for
from werkzeug.datastructures import MultiDict
from werkzeug.exceptions import RequestEntityTooLarge
from werkzeug.wrappers import Response

from cli.ui import current, rows, uploads
from cli.ui.jobs import Job
from cli.ui.mishaps import advice_for, sentences_for
from cli.ui.outcomes import Origin, Outcome, Refused, Shown
from cli.ui.sent_form import FieldFaultsError, NamedBytes, SentForm
from ledger import PitbookError, Progress

Action = Callable[Concatenate[SentForm, ...], Outcome]
View = Callable[..., Response]

# A job that takes longer than this gets a page with its progress.
_SECONDS_WITHOUT_PROGRESS = 1.0
# A field whose name ends like this is not kept with its job.
_UNSHOWN = ("password", "secret")


def action(
    *, expects: Sequence[str] = (), upload_bytes: int = uploads.UPLOAD_BYTES
) -> Callable[[Action], View]:
    """Decorates a function that takes a `SentForm` and returns an `Outcome`, to make it a view.

    `expects` has the topics of `Campaign.expecting`. If one of them has changed since the form was
    shown, the function writes nothing. An action that writes to the campaign must name some.
    """

    def decorate(function: Action) -> View:
        @wraps(function)
        def view(**arguments: Any) -> Response:
            def perform(form: SentForm) -> Outcome:
                _require_same_campaign(form)
                state = form.text("_state")
                with current.campaign().expecting(state, *expects) if expects else nullcontext():
                    if rows.is_asked_to_change(form.fields):
                        return Shown()
                    return function(form, **arguments)

            job = _start_job(perform, upload_bytes)
            job.wait(_SECONDS_WITHOUT_PROGRESS)
            return redirect(next_address(job), code=303)

        return view

    return decorate


def _require_same_campaign(form: SentForm) -> None:
    """Refuses a form that was made for another campaign than the one that is open."""
    campaign_id = form.text("_campaign")
    opened = current.open_campaign_or_none()
    if campaign_id and (opened is None or opened.id != campaign_id):
        raise current.wording().refusal("page.other_campaign")


def _start_job(perform: Callable[[SentForm], Outcome], upload_bytes: int) -> Job:
    """Reads the request's form, and starts the job for it, unless that was started before."""
    # The job must see the campaign that is open at this moment.
    current.open_campaign_or_none()
    request.max_content_length = upload_bytes + uploads.TYPED_BYTES
    try:
        fields = MultiDict(request.form)
    except RequestEntityTooLarge:
        return _job_for_too_much(upload_bytes)
    files = _uploaded_files()
    if sum(len(data) for _, (_, data) in files.items(multi=True)) > upload_bytes:
        return _job_for_too_much(upload_bytes)

    @copy_current_request_context
    def work(progress: Progress) -> Outcome:
        form = SentForm(fields, files, progress, current.wording())
        try:
            return perform(form)
        except Exception as error:
            return _refusal(error, form)

    origin = Origin(
        form_name=fields.get("_form", ""),
        address=address_on_this_page(fields.get("_address", "")),
        endpoint=request.endpoint or "",
        typed=rows.changed(_without_secrets(fields)),
    )
    return current.page().jobs.start(Job(_job_id(fields, files), origin), work)


def _job_for_too_much(upload_bytes: int) -> Job:
    """Returns a job that only says why the form was not read. The browser still has its text."""
    sentence = current.say(
        "form.too_much",
        upload=upload_bytes // uploads.MEGABYTE,
        typed=uploads.TYPED_BYTES // uploads.MEGABYTE,
        parts=uploads.MOST_PARTS,
    )
    origin = Origin("", address_on_this_page(request.referrer or ""), "", MultiDict())
    job = Job(_digest(origin.address, sentence), origin)
    return current.page().jobs.start(job, lambda _: Refused([sentence]))


def _uploaded_files() -> MultiDict[str, NamedBytes]:
    """Returns the request's files as bytes, since a job may outlive the request."""
    files: MultiDict[str, NamedBytes] = MultiDict()
    for field, upload in request.files.items(multi=True):
        # A field in which no file was chosen is sent too, without a name.
        if upload.filename:
            files.add(field, (PureWindowsPath(upload.filename).name, upload.read()))
    return files


def _without_secrets(fields: MultiDict[str, str]) -> MultiDict[str, str]:
    """Returns the fields that may be shown again: all but passwords and secret orders."""
    pairs = fields.items(multi=True)
    return MultiDict([(name, value) for name, value in pairs if not name.endswith(_UNSHOWN)])


def _job_id(fields: MultiDict[str, str], files: MultiDict[str, NamedBytes]) -> str:
    """Returns an ID that is the same only if the same form is sent again with the same content.

    Each time that a form is shown, it gets a new random text in its field `_once`.
    """
    file_hashes = [
        (name, hashlib.sha256(data).digest()) for _, (name, data) in files.items(multi=True)
    ]
    return _digest(request.full_path, list(fields.items(multi=True)), file_hashes)


def _digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]


def _refusal(error: Exception, form: SentForm) -> Refused:
    """Words an error, and puts each of its faults at the field that it is about."""
    say = current.wording()
    if isinstance(error, FieldFaultsError):
        return Refused([], error.faults)
    if not isinstance(error, PitbookError) or not error.faults or not form.field_of_key:
        return Refused(sentences_for(error, say))
    refused = Refused([])
    for fault in error.faults:
        cause = fault.cause_in(say.lang)
        if field := form.field_for(fault.key):
            causes = refused.faults.setdefault(field, [])
            # Several keys can lead to one field, if the form does not show them one by one.
            if cause not in causes:
                causes.append(cause)
        else:
            key = ".".join(part for part in fault.key if isinstance(part, str))
            refused.sentences.append(
                say("form.fault_elsewhere", file=fault.file, key=key, cause=cause)
            )
    refused.sentences += advice_for(error, say)
    return refused


def next_address(job: Job) -> str:
    """Returns the address of the job's outcome or, while it runs, that of its progress."""
    if job.outcome is None:
        return url_for("work.show", job_id=job.id)
    return _with_outcome(job.outcome.to if job.outcome.to else job.origin.address, job)


def address_of_form(job: Job) -> str:
    """Returns the address at which a job's form stands with all that was typed into it."""
    return _with_outcome(job.origin.address, job)


def _with_outcome(address: str, job: Job) -> str:
    parts = urlsplit(address)
    query = urlencode([*_without_outcome(parts.query), (current.OUTCOME_ARGUMENT, job.id)])
    return parts._replace(query=query).geturl()


def _without_outcome(query: str) -> list[tuple[str, str]]:
    pairs = parse_qsl(query, keep_blank_values=True)
    return [(name, value) for name, value in pairs if name != current.OUTCOME_ARGUMENT]


def address_on_this_page(address: str) -> str:
    """Returns the path and query of an address, or the front door's if it leads anywhere else."""
    front_door = url_for("frame.front_door")
    address = address.removeprefix(request.host_url.removesuffix("/"))
    return address if address.startswith(front_door) and address.isprintable() else front_door
