"""Shows the inputs in which two plays of a round differ, as they were typed."""

from collections import defaultdict

from events.base import Event
from events.common import TableDiceGiven
from events.names import name_key
from events.turbo2000.orders import DESK_ACTS, Order, Reading, SheetReceived
from projections.core.changes.marks import Sides, marked_lines
from projections.core.corrections import InputChange, in_distinct_words, input_changes
from projections.core.plays import Play
from projections.core.wording import Wording
from projections.render.document import Block, Prose, Span, present, section, text
from projections.turbo2000.pages.names import Names
from projections.turbo2000.reports.explanation import typed_lines
from projections.turbo2000.reports.sheet_text import order_lines

_SHEET_FLAGS = ("order_sheet", "signed", "with_addendum", "late")
# The inputs that belong to a team's sheets. A game master's order may name a team too.
_TEAM_INPUTS = (Order, SheetReceived, Reading, *DESK_ACTS)


def changed_input(old: Play, new: Play, sides: Sides, names: Names) -> list[Block]:
    """Returns the old and the new lines of each team, of the game master, and of his dice."""
    say = names.say
    by_team: defaultdict[str, list[InputChange]] = defaultdict(list)
    of_master = []
    of_dice = []
    moves = []
    for change in input_changes(old.events, new.events, say):
        if change.change == "moved":
            moves.append(Prose(text(change.sentence), "note"))
        elif isinstance(change.event, _TEAM_INPUTS):
            by_team[change.event.team].append(change)
        elif isinstance(change.event, TableDiceGiven):
            of_dice.append(change)
        else:
            of_master.append(change)
    team_sections = [
        section(names.team(team), _both_versions(by_team[team], sides, say))
        for team in sorted(by_team, key=name_key)
    ]
    return present(
        *team_sections,
        section(Span(say("gazette.sheets.master")), _both_versions(of_master, sides, say)),
        section(Span(say("amend.dice")), _both_versions(of_dice, sides, say)),
        *moves,
    )


def _both_versions(changes: list[InputChange], sides: Sides, say: Wording) -> Block | None:
    removed = [change.event for change in changes if change.change == "removed"]
    added = [change.event for change in changes if change.change == "added"]
    return marked_lines(_lines_of(removed, added, say), _lines_of(added, removed, say), sides, say)


def _lines_of(inputs: list[Event], counterparts: list[Event], say: Wording) -> list[str]:
    """Returns the lines that show these inputs. `counterparts` are those of the other play."""
    lines = []
    for event in inputs:
        if isinstance(event, Order):
            lines += _order_as_typed(event, counterparts)
        elif isinstance(event, SheetReceived):
            flags = [flag for flag in _SHEET_FLAGS if getattr(event, flag)]
            lines.append(say("changes.sheet.received", flags=flags))
        else:
            lines.append(in_distinct_words(event, counterparts, say))
    return lines


def _order_as_typed(order: Order, counterparts: list[Event]) -> list[str]:
    """Returns an order's typed lines or, if they would not show what changed, how it was read."""
    typed = typed_lines(order)
    other_orders = [other for other in counterparts if isinstance(other, Order)]
    if any(typed_lines(other) == typed for other in other_orders):
        return order_lines(order) or typed
    return typed or order_lines(order)
