"""Reports quote an action's text, and the rules play its fields. So the two must agree."""

from collections.abc import Iterator, Sequence

from events.base import Event
from events.common import Retracted
from events.tabletop import Action, MatchClosed
from ledger.core.game import Discrepancy
from ledger.files.faults import UnreadableError
from ledger.tabletop.grammar import Grammar
from ledger.tabletop.rules import Rulebook
from projections.core.plays import Play
from projections.tabletop.state import T


def as_typed(events: Sequence[Event]) -> str:
    """What an undo quotes of the round that it takes back."""
    typed = "; ".join(e.text for e in events if isinstance(e, Action) and e.text)
    # What came from a spreadsheet was never typed.
    return typed or "".join(f"import {e.match}" for e in events if type(e) is MatchClosed)


def _reading(grammar: Grammar[T], line: str, state: T) -> Action | None:
    try:
        return grammar.read(line, state)
    except UnreadableError:
        return None


def _is_as_first_read(grammar: Grammar[T], action: Action, state: T) -> bool:
    if state.rules_version > 1 or not grammar.first_verbs:
        return False
    return _reading(grammar._replace(own_verbs=grammar.first_verbs), action.text, state) == action


def action_faults(
    grammar: Grammar[T], rulebook: Rulebook[T], before: T, play: Play, replaced: Play | None
) -> Iterator[Discrepancy]:
    actions, secrets = play.all(Action), rulebook.secrets
    # A correction may have changed the names by which an earlier edition's lines were read.
    read_before = replaced.all(Action) if replaced else []
    has_verb = {verb.action for verb in grammar.verbs.values()}
    for action in actions:
        untyped = type(action) not in has_verb or (secrets and action == secrets.reveal)
        if action in read_before or (untyped and not action.text and not action.faces):
            continue
        meant = _reading(grammar, action.text, before)
        if meant != action and not _is_as_first_read(grammar, action, before):
            yield Discrepancy(play.events.index(action), "text", meant, action)
    open_actions = [own for own in actions if not (secrets and type(own) is secrets.sort)]
    due = 0 if play.all(Retracted) else 1
    if not replaced and (len(open_actions) != due or (actions and not due)):
        yield Discrepancy(1, "actions", due, len(actions))
