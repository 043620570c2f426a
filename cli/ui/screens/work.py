"""The progress of a job that takes long, its cancelling, and the file that it has made."""

import io
from typing import Any

from flask import Blueprint, Response, abort, redirect, render_template, send_file, url_for
from werkzeug.wrappers import Response as BaseResponse

from cli.ui import current
from cli.ui.actions import next_address
from cli.ui.jobs import Job

screen = Blueprint("work", __name__, url_prefix="/work")

# After Cancel, a job that can stop at once needs no page that says that it is stopping.
_SECONDS_TO_STOP = 1.0


def _job(job_id: str) -> Job:
    job = current.page().jobs.get(job_id)
    if job is None:
        abort(404)
    return job


def _progress_of(job: Job) -> dict[str, Any]:
    progress = job.progress
    if job.was_cancelled:
        stage = current.say("work.stopping")
    elif progress.stage == "starting":
        stage = current.say("work.under_way")
    else:
        stage = progress.title(current.wording().lang)
    return {"stage": stage, "done": progress.done, "total": progress.total}


@screen.get("/<job_id>")
def show(job_id: str) -> str | BaseResponse:
    job = _job(job_id)
    if job.outcome:
        return redirect(next_address(job))
    return render_template("work.html", job=job, progress=_progress_of(job))


@screen.get("/<job_id>/progress")
def progress(job_id: str) -> dict[str, Any]:
    """Tells the page's script how far the job is and, once it has ended, where to go."""
    job = _job(job_id)
    return _progress_of(job) | {"next": next_address(job) if job.outcome else None}


@screen.post("/<job_id>/cancel")
def cancel(job_id: str) -> BaseResponse:
    job = _job(job_id)
    if job.outcome is None:
        job.cancel()
        job.wait(_SECONDS_TO_STOP)
    return redirect(url_for(".show", job_id=job_id), code=303)


@screen.get("/<job_id>/file")
def download(job_id: str) -> Response:
    outcome = _job(job_id).outcome
    if outcome is None or outcome.download is None:
        abort(404)
    name, data = outcome.download
    return send_file(io.BytesIO(data), as_attachment=True, download_name=name)
