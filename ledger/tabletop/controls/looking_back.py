"""Says what has just happened, and what an undo would take back, without any typed word."""

from typing import Any

from events.tabletop import Action
from ledger.core.history import History
from ledger.tabletop.controls.inputs import defaults_of, inputs_of, label_of_verb
from ledger.tabletop.outlook import Outlook
from ledger.tabletop.session import Session
from projections.core.plays import Play
from projections.tabletop.commentary import tell
from projections.tabletop.state import T


def last_story(history: History[T], session: Session[T], outlook: Outlook) -> dict[str, Any] | None:
    """Returns the story of the latest action, or None if none has been played."""
    if not history.last.after:
        return None
    play = history.play(history.last)
    story = tell(history.last.round, play.events, session.say)
    return story.data() | {"title": _title_of(play, session, outlook)}


def what_undo_takes_back(history: History[T], session: Session[T], outlook: Outlook) -> str | None:
    """Returns a few words for what an undo would take back, or None if there is nothing."""
    secrets = session.version.rulebook.secrets
    if secrets and session.waiting_orders:
        return session.say("control.secret_order", name=secrets.key(session.waiting_orders[-1]))
    ref = history.undoable(history.last)
    if ref is None:
        return None
    title = _title_of(history.play(ref), session, outlook)
    return title if title else session.say("control.action", number=ref.round)


def _title_of(play: Play, session: Session[T], outlook: Outlook) -> str:
    """Returns the label of a play's action, with its values. It is "" if no verb stands for it."""
    actions = play.all(Action)
    say = session.say
    for verb in session.grammar.verbs.values():
        if not actions or type(actions[-1]) is not verb.action:
            continue
        defaults = defaults_of(verb)
        details = []
        for asked in inputs_of(verb, {}, outlook):
            value = getattr(actions[-1], asked.field)
            if value in (defaults[asked.field], ()):
                continue
            if asked.kind == "flag":
                details.append(asked.label(verb, say))
            else:
                parts = value if isinstance(value, tuple) else [value]
                separator = "\N{EN DASH}" if asked.kind == "span" else ", "
                details.append(separator.join(asked.label_of(part, say) for part in parts))
        return say("control.title", verb=label_of_verb(verb, say), details=details)
    return ""
