"""Takes a file of actions, or a league's results from a spreadsheet."""

from collections.abc import Iterator
from contextlib import contextmanager

from cli.ui import current
from cli.ui.actions import action
from cli.ui.mishaps import sentences_for
from cli.ui.outcomes import Done, Outcome
from cli.ui.screens.table.blueprint import TOPICS, screen
from cli.ui.screens.table.results import Result, with_quotes
from cli.ui.sent_form import FieldFaultsError, SentForm
from ledger import CampaignChangedError, FileFault, PitbookError

# A refusal lists no more faults than this.
_MOST_FAULTS_ADVISED = 20


@screen.post("/file")
@action(expects=TOPICS)
def play_file(form: SentForm) -> Outcome:
    files = form.files("actions", required=True)
    form.require_sound()
    with _blaming("actions"):
        report = current.campaign().act_script(files[0])
    # A story without a round is about a secret order that still waits.
    played = [story for story in report.data["actions"] if story["round"]]
    message = current.say("table.file.played", count=len(played))
    return Done(message, result=Result(actions=played[-1:]))


@screen.post("/import")
@action(expects=("log",))
def import_results(form: SentForm) -> Outcome:
    files = form.files("results", required=True)
    is_correction = form.is_ticked("replace")
    reason = form.text("reason", required=is_correction)
    if reason and not is_correction:
        form.fault("replace", current.say("table.import.tick_it"))
    form.require_sound()
    with _blaming("results"):
        report = current.campaign().import_results(
            files[0], replace=is_correction, reason=reason, takeover=form.is_ticked("takeover")
        )
    has_changed = report.data["imported"] or report.data["replaced"]
    return Done(
        current.say("table.import.done" if has_changed else "table.import.nothing_new"),
        result=Result(html=report.html()),
        warnings=tuple(map(with_quotes, report.warnings)),
    )


@contextmanager
def _blaming(field: str) -> Iterator[None]:
    """Puts a file's refusal at its field, with what to type at the table about each fault."""
    say = current.wording()
    try:
        yield
    except CampaignChangedError:
        raise
    except PitbookError as error:
        sentences = sentences_for(error, say)
        causes: list[PitbookError | FileFault] = [error, *error.faults[:_MOST_FAULTS_ADVISED]]
        for cause in causes:
            key = f"table.remedy.{cause.remedy}"
            if say.templates(key):
                sentences.append(say(key, **cause.remedy_details))
        distinct_sentences = dict.fromkeys(map(with_quotes, sentences))
        raise FieldFaultsError({field: list(distinct_sentences)}) from error
