"""Says what has just happened, and what an undo would take back, without any typed word."""

from typing import Any

from msgspec.structs import replace

from events.common import Retracted
from events.tabletop import Action
from ledger.core.history import History
from ledger.tabletop.controls.inputs import defaults_of, inputs_of, label_of_verb
from ledger.tabletop.grammar import Grammar
from ledger.tabletop.outlook import Outlook
from ledger.tabletop.session import Session
from projections.core.plays import Play
from projections.core.wording import Wording
from projections.tabletop.commentary import tell
from projections.tabletop.state import T

# More values than this are a row of figures that nobody can tell apart.
_MOST_DETAILS = 3


def last_story(
    history: History[T], grammar: Grammar[T], say: Wording, outlook: Outlook
) -> dict[str, Any] | None:
    """Returns the story of the latest action, or None if none has been played."""
    if not history.last.after:
        return None
    play = history.play(history.last)
    events = list(play.events)
    if undo := play.first(Retracted):
        # The log has the undone action as a typed line.
        undone = history.play(history.ref(undo.undone))
        events[events.index(undo)] = replace(undo, text=_title_of(undone, grammar, say, outlook))
    story = tell(history.last.round, events, say)
    return story.data() | {"title": _title_of(play, grammar, say, outlook)}


def what_undo_takes_back(history: History[T], session: Session[T], outlook: Outlook) -> str | None:
    """Returns a few words for what an undo would take back, or None if there is nothing."""
    secrets = session.version.rulebook.secrets
    if secrets and session.waiting_orders:
        return session.say("control.secret_order", name=secrets.key(session.waiting_orders[-1]))
    ref = history.undoable(history.last)
    if ref is None:
        return None
    title = _title_of(history.play(ref), session.grammar, session.say, outlook)
    return title if title else session.say("control.action", number=ref.round)


def _title_of(play: Play, grammar: Grammar[T], say: Wording, outlook: Outlook) -> str:
    """Returns the label of a play's action, with its values. It is "" if no verb stands for it."""
    actions = play.all(Action)
    for verb in grammar.verbs.values():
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
        if len(details) > _MOST_DETAILS:
            details = details[:1]
        return say("control.title", verb=label_of_verb(verb, say), details=details)
    return ""
