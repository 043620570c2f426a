"""Whether sheets can count as they are: their round, their team, and their rivals.

Each `objection_to_` function returns the refusal, or None if it has nothing against the sheet.
"""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import NamedTuple

from events.names import name_key, near_miss
from events.turbo2000.terms import Round, split_round
from ledger.core.deadlines import is_late
from ledger.files.faults import RefusalError
from ledger.turbo2000.desk.extensions import deadline_of
from ledger.turbo2000.desk.incoming import Incoming, gist
from ledger.turbo2000.rules.teams import objection_to_name
from ledger.turbo2000.sheets.reading import FilledSheet
from projections.turbo2000.state import State


class ArrivedSheet(NamedTuple):
    """A sheet, and the file or mail that it came in."""

    incoming: Incoming
    sheet: FilledSheet


def _refusal(sheet: FilledSheet, reason: str, **details: int | str) -> RefusalError:
    return RefusalError(sheet.source, reason, sheet.line, team=sheet.team, **details)


def objection_to_round(sheet: FilledSheet, wanted: Round, state: State) -> RefusalError | None:
    """Returns a refusal if the `wanted` round is over or does not exist, and else None."""
    open_round = split_round(state.open_round)
    limit = state.rules.rounds_per_year
    if wanted < open_round:
        return _refusal(sheet, "past_round", round=str(wanted), open=state.open_round)
    if wanted != open_round and wanted.race > limit:
        return _refusal(
            sheet, "no_such_round", round=str(wanted), open=str(open_round), limit=limit
        )
    return None


def objection_to_team(
    sheet: FilledSheet, known_keys: Collection[str], state: State
) -> RefusalError | None:
    """Returns a refusal if the sheet's team is unknown or has left, and else None.

    `known_keys` has the name keys of all teams that play or ask to join.
    """
    if name_key(sheet.team) in known_keys:
        return None
    if _has_left(sheet.team, state):
        return _refusal(sheet, "former_team")
    return _refusal(sheet, "unknown_team", meant=near_miss(sheet.team, state.teams) or "")


def objection_to_newcomer(sheet: FilledSheet, state: State) -> RefusalError | None:
    """Returns a refusal if a new team may not have the name on its sheet (T6), and else None."""
    if _has_left(sheet.team, state):
        return _refusal(sheet, "former_team")
    if reason := objection_to_name(sheet.team, state.makers, state.rules):
        return _refusal(sheet, reason, limit=state.rules.team_name_length)
    return None


def objection_to_first_mail(sheet: FilledSheet, incoming: Incoming) -> RefusalError | None:
    """Returns a refusal if a newcomer's mail lacks an order sheet, his name or his address (T6)."""
    is_signed = incoming.personal(sheet.team, "player") and incoming.personal(sheet.team, "address")
    with_order_sheet = {name_key(filled.team) for filled in incoming.sheets if filled.order_sheet}
    if is_signed and name_key(sheet.team) in with_order_sheet:
        return None
    return _refusal(sheet, "unsigned_first_sheet")


def _has_left(team: str, state: State) -> bool:
    """Tells whether a team that does not play has played before.

    The eternal table lists every team that has ever played.
    """
    return state.makers.get(name_key(team)) in state.eternal


def objection_to_lateness(
    sheet: FilledSheet, wanted: Round, came: datetime, state: State
) -> RefusalError | None:
    """Returns a refusal if a sheet missed its deadline and the house rules refuse late sheets."""
    deadline = deadline_of(sheet.team, state)
    is_late_sheet = str(wanted) == state.open_round and is_late(deadline, came)
    if is_late_sheet and state.rules.late_sheets == "refuse":
        return _refusal(sheet, "too_late", deadline=deadline)
    return None


def rivals_among(arrived_sheets: list[ArrivedSheet]) -> list[tuple[Incoming, RefusalError]]:
    """Returns a refusal for each of a team's order sheets, if they differ and none is the latest.

    All of `arrived_sheets` are for one team and round. None is known to be the latest if they are
    files in a folder, or sheets in one mail.
    """
    unordered = [
        (incoming, sheet)
        for incoming, sheet in arrived_sheets
        if sheet.replaces_order_sheet and (incoming.in_folder or incoming.mail)
    ]
    gists_by_file: dict[str, list[object]] = {sheet.source: [] for _, sheet in unordered}
    for _, sheet in arrived_sheets:
        if sheet.source in gists_by_file:
            gists_by_file[sheet.source].append(gist(sheet))
    gists_in_mail = [gist(sheet) for incoming, sheet in unordered if incoming.mail]
    files_differ = _differ(list(gists_by_file.values()))
    if not (files_differ or _differ(gists_in_mail)):
        return []
    files = ", ".join(gists_by_file)
    return [
        (incoming, RefusalError(incoming.source, "rival_sheets", team=sheet.team, files=files))
        for incoming, sheet in unordered
    ]


def _differ(contents: Sequence[object]) -> bool:
    return any(content != contents[0] for content in contents)
