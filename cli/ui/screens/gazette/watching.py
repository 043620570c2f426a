"""Watching a race of Turbo 2000. Its replay is a page of the site, so a preview must serve it."""

from cli.ui import current
from cli.ui.actions import action
from cli.ui.outcomes import Done, Outcome
from cli.ui.screens.gazette.blueprint import screen
from cli.ui.screens.settings.preview import preview
from cli.ui.sent_form import SentForm
from ledger import Progress


@screen.app_template_global()
def address_of_replay(round_label: str) -> str | None:
    """Returns where the preview shows a round's race, or None if a preview must be made first."""
    served = preview().if_up_to_date()
    if served is None:
        return None
    return f"{served.address}replay/{round_label.replace('/', '-')}.html"


def serve_replays(progress: Progress) -> None:
    # A preview that has been made meanwhile may have the tools, and must keep them.
    if preview().if_up_to_date() is None:
        preview().renew(progress, tools=False)


@screen.post("/read/replay")
@action()
def prepare_replay(form: SentForm) -> Outcome:
    serve_replays(form.progress)
    return Done(current.say("gazette.watch.ready"))
