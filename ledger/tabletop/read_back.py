"""Checks that a logged action is what its text says.

Reports quote an action's text, and the rules play its fields. So the two must agree.
"""

from collections.abc import Iterator, Sequence

from events.base import Event
from events.common import Retracted
from events.tabletop import Action, MatchClosed
from ledger.core.game_checks import Discrepancy
from ledger.files.faults import UnreadableError
from ledger.tabletop.grammar import Grammar
from ledger.tabletop.rules import Rulebook
from projections.core.plays import Play
from projections.tabletop.state import T


def as_typed(events: Sequence[Event]) -> str:
    """Returns the lines that were typed for a round, as an undo quotes them."""
    lines = [event.text for event in events if isinstance(event, Action) and event.text]
    if lines:
        return "; ".join(lines)
    # What came from a spreadsheet was never typed.
    return "".join(f"import {event.match}" for event in events if type(event) is MatchClosed)


def action_faults(
    grammar: Grammar[T], rulebook: Rulebook[T], before: T, play: Play, replaced: Play | None
) -> Iterator[Discrepancy]:
    """Yields a discrepancy for each logged action whose fields are not what its text says.

    It also checks how many actions the play has. `replaced` is the earlier edition of the play, if
    this one amends it.
    """
    actions = play.all(Action)
    # Actions that an earlier edition had are not read again. They were checked there, and a
    # correction may since have changed the names by which they were read.
    checked_before = replaced.all(Action) if replaced else []
    for action in actions:
        if action in checked_before or _needs_no_text(action, grammar, rulebook):
            continue
        meant = _read_or_none(grammar, action.text, before)
        if meant != action and not _first_release_read_it_so(grammar, action, before):
            yield Discrepancy(play.events.index(action), "text", meant, action)
    if replaced:
        # An amendment may add actions to a round, so any number is right.
        return
    # An undo has no action. Any other round has just one, besides its secret orders.
    if play.all(Retracted):
        if actions:
            yield Discrepancy(at=1, what="actions", expected=0, found=len(actions))
    elif len([action for action in actions if not rulebook.is_secret(type(action))]) != 1:
        yield Discrepancy(at=1, what="actions", expected=1, found=len(actions))


def _needs_no_text(action: Action, grammar: Grammar[T], rulebook: Rulebook[T]) -> bool:
    """Tells whether an action rightly has no text, because nobody typed it.

    That is so if no verb exists for it, as for an imported race. It is also so for the action that
    reveals the secret orders by itself, once the last one is in.
    """
    if action.text or action.faces:
        return False
    has_a_verb = any(verb.action is type(action) for verb in grammar.verbs.values())
    plays_by_itself = rulebook.secrets is not None and action == rulebook.secrets.reveal
    return plays_by_itself or not has_a_verb


def _read_or_none(grammar: Grammar[T], line: str, state: T) -> Action | None:
    try:
        return grammar.read(line, state)
    except UnreadableError:
        return None


def _first_release_read_it_so(grammar: Grammar[T], action: Action, state: T) -> bool:
    """Tells whether the verbs of Pitbook's first release read the action's text as this action.

    That release knew only rules version 1, so under a later version the answer is no.
    """
    if state.rules_version > 1 or not grammar.first_verbs:
        return False
    first_grammar = grammar._replace(game_verbs=grammar.first_verbs)
    return _read_or_none(first_grammar, action.text, state) == action
