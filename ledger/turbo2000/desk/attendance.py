"""Whose sheets are in for the open round, and whom it still waits for."""

from datetime import datetime

from events.errors import SheetsMissingError
from events.names import name_key
from events.turbo2000.teams import TeamJoined
from ledger.turbo2000.desk import extensions
from ledger.turbo2000.desk.desk import Desk
from ledger.turbo2000.rules.standing_orders import would_race_on
from projections.core.wording import Wording
from projections.turbo2000.reports.listing import teams_by_name


def missing_teams(desk: Desk) -> list[str]:
    """Lists the teams that play, and have no sheet for the open round."""
    waiting = desk.waiting()
    return [team.name for team in teams_by_name(desk.state) if name_key(team.name) not in waiting]


def awaited_teams(desk: Desk, now: datetime) -> dict[str, str]:
    """Returns the teams with an extension beyond `now` and no sheet in, each with its deadline."""
    if not desk.state.extensions:
        return {}
    return extensions.awaited_teams(desk.state, missing_teams(desk), now)


def extensions_in_words(desk: Desk, now: datetime, say: Wording) -> list[str]:
    """Returns a sentence for each team whose extension the round waits for (T49)."""
    label = desk.state.open_round
    return [
        say("post.round.extended", round=label, team=team, deadline=deadline)
        for team, deadline in awaited_teams(desk, now).items()
    ]


def is_anyone_racing(desk: Desk) -> bool:
    """Tells whether any sheet waits for the open round, or any team races by standing order."""
    teams = desk.state.teams.values()
    return bool(desk.waiting()) or any(would_race_on(desk.state, team) for team in teams)


def require_most_sheets(desk: Desk, say: Wording, *, with_newcomers: bool = True) -> None:
    """Raises if most of those who sent a sheet for the last round have sent none for this one.

    That usually means that the mail has not been handed in yet. A team that races by standing order
    is not missed. Without `with_newcomers`, the teams that have just joined are not counted.
    """
    senders, missing = _senders_and_missing(desk, with_newcomers=with_newcomers)
    if 2 * len(missing) > len(senders):
        raise say.refusal(
            "post.round.most_missing",
            SheetsMissingError,
            count=len(missing),
            senders=len(senders),
            teams=missing,
        )


def sheets_needed(desk: Desk) -> int:
    """Returns how many more sheets must come, at least, before the round is played unattended."""
    senders, missing = _senders_and_missing(desk, with_newcomers=False)
    least = 0 if is_anyone_racing(desk) else 1
    return max(len(missing) - len(senders) // 2, least)


def _senders_and_missing(desk: Desk, *, with_newcomers: bool) -> tuple[list[str], list[str]]:
    """Returns the teams that sent a sheet for the last round, and those of them that are missed."""
    state = desk.state
    senders = [team for team in state.senders if team in state.teams]
    if not with_newcomers:
        senders = _without_newcomers(desk, senders)
    waiting = desk.waiting()
    missing = [
        team
        for team in senders
        if name_key(team) not in waiting and not would_race_on(state, state.teams[team])
    ]
    return senders, missing


def _without_newcomers(desk: Desk, teams: list[str]) -> list[str]:
    """Leaves out the teams that joined in the last round, unless there are no others."""
    last_play = desk.history.play(desk.history.last)
    newcomers = {event.team for event in last_play.all(TeamJoined)}
    established = [team for team in teams if team not in newcomers]
    return established if established else teams
