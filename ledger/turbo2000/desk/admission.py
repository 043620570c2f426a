"""Whether sheets can count as they are: their round, their team, and their rivals. All is pure."""

from collections.abc import Collection, Sequence
from datetime import datetime

from events.names import name_key, near_miss
from events.turbo2000.terms import Round, split_round
from ledger.core.deadlines import is_late
from ledger.files.faults import RefusalError
from ledger.turbo2000.desk.extensions import deadline_of
from ledger.turbo2000.desk.incoming import Incoming, gist
from ledger.turbo2000.rules.teams import objection_to_name
from ledger.turbo2000.sheets.reading import FilledSheet
from projections.turbo2000.state import State

# A sheet, and the file or mail that it came in.
Piece = tuple[Incoming, FilledSheet]


def _refusal(sheet: FilledSheet, reason: str, **details: int | str) -> RefusalError:
    return RefusalError(sheet.source, reason, sheet.line, team=sheet.team, **details)


def objection_to_round(sheet: FilledSheet, wanted: Round, state: State) -> RefusalError | None:
    first = split_round(state.open_round)
    limit = state.rules.rounds_per_year
    if wanted < first:
        return _refusal(sheet, "past_round", round=str(wanted), open=state.open_round)
    if wanted != first and wanted.race > limit:
        return _refusal(sheet, "no_such_round", round=str(wanted), open=str(first), limit=limit)
    return None


def objection_to_team(
    sheet: FilledSheet, known: Collection[str], state: State
) -> RefusalError | None:
    """`known` has the keys of the teams that play, or that ask to join."""
    if name_key(sheet.team) in known:
        return None
    if _has_left(sheet.team, state):
        return _refusal(sheet, "former_team")
    return _refusal(sheet, "unknown_team", meant=near_miss(sheet.team, state.teams) or "")


def objection_to_newcomer(sheet: FilledSheet, state: State) -> RefusalError | None:
    """Refuses at the desk a name that T6 would turn down in the round."""
    if _has_left(sheet.team, state):
        return _refusal(sheet, "former_team")
    if reason := objection_to_name(sheet.team, state.makers, state.rules):
        return _refusal(sheet, reason, limit=state.rules.team_name_length)
    return None


def objection_to_first_mail(sheet: FilledSheet, incoming: Incoming) -> RefusalError | None:
    """T6: a team joins with an order sheet that gives its player's name and address."""
    is_signed = incoming.personal(sheet.team, "player") and incoming.personal(sheet.team, "address")
    teams_sheets = (
        other for other in incoming.sheets if name_key(other.team) == name_key(sheet.team)
    )
    if is_signed and any(other.order_sheet for other in teams_sheets):
        return None
    return _refusal(sheet, "unsigned_first_sheet")


def _has_left(team: str, state: State) -> bool:
    return state.makers.get(name_key(team)) in state.eternal


def objection_to_lateness(
    sheet: FilledSheet, wanted: Round, came: datetime, state: State
) -> RefusalError | None:
    deadline = deadline_of(sheet.team, state)
    is_late_sheet = str(wanted) == state.open_round and is_late(deadline, came)
    if is_late_sheet and state.rules.late_sheets == "refuse":
        return _refusal(sheet, "too_late", deadline=deadline)
    return None


def rivals_among(pieces: list[Piece]) -> list[tuple[Incoming, RefusalError]]:
    """Of one team and round, the order sheets of which nothing says which is the later."""
    unordered = [
        (incoming, sheet)
        for incoming, sheet in pieces
        if sheet.replaces_order_sheet and (incoming.in_folder or incoming.mail)
    ]
    sources = list(dict.fromkeys(sheet.source for _, sheet in unordered))
    by_file = [[gist(sheet) for _, sheet in pieces if sheet.source == file] for file in sources]
    in_one_mail = [gist(sheet) for incoming, sheet in unordered if incoming.mail]
    if not (_differ(by_file) or _differ(in_one_mail)):
        return []
    files = ", ".join(sources)
    return [
        (incoming, RefusalError(incoming.source, "rival_sheets", team=sheet.team, files=files))
        for incoming, sheet in unordered
    ]


def _differ(contents: Sequence[object]) -> bool:
    return any(content != contents[0] for content in contents)
