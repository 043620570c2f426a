"""The desk's short answers: who plays which team, and what was taken back."""

from ledger.journal.players import Player
from projections.core.report import Report
from projections.core.wording import Wording
from projections.render import layout


def players(known: list[Player], joining: list[str]) -> Report:
    rows = [
        {
            "team": player.team,
            "player": player.name,
            "address": player.address,
            "joining": player.team in joining,
            "has_password": bool(player.password),
        }
        for player in known
    ]
    cells = [
        (
            player.team + " (joining)" * (player.team in joining),
            player.name or "?",
            player.address or "?",
            "has a password" * bool(player.password),
        )
        for player in known
    ]
    lines = layout.table([("Team", "Player", "Address", ""), *cells], "<<<<", "")
    return Report(layout.page(lines if rows else ["No team has joined yet."]), rows)


def retracted(
    team: str, round_label: str, driver: str | None, last: bool, left: str | None, say: Wording
) -> Report:
    """`left` is the hash of what still stands, which the player will want."""
    what = "last" if last else "entry" if driver else "sheets"
    lines = layout.wrap(say(f"desk.retracted.{what}", team=team, round=round_label, driver=driver))
    if left:
        lines += [say("desk.retracted.rest"), f"  {left}"]
    data = {"team": team, "round": round_label, "driver": driver, "hash": left}
    return Report(layout.page(lines), data)
