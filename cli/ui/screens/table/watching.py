"""Watching a match. Its replay is a page of the site, so a preview must serve it."""

from cli.ui import current
from cli.ui.actions import action
from cli.ui.outcomes import Done, Outcome
from cli.ui.screens.gazette.watching import serve_replays
from cli.ui.screens.table.blueprint import screen
from cli.ui.sent_form import SentForm


@screen.post("/replay")
@action()
def prepare_replay(form: SentForm) -> Outcome:
    serve_replays(form.progress)
    return Done(current.say("table.watch.ready"))
