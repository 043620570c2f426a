"""The list of all teams, and each team's page with what can be done about its player."""

from typing import Any

from flask import render_template, request, url_for

from cli.ui import current, master_sheet
from cli.ui.actions import action
from cli.ui.outcomes import Done, Outcome
from cli.ui.screens.players import delivery, drafts, newcomers
from cli.ui.screens.players.blueprint import screen
from cli.ui.sent_form import SentForm

# The tables of the game master's sheet that take a team from its player.
_PARTINGS = ("withdrawal", "handover")


def _is_about(table: object, team: str) -> bool:
    """Tells whether a table of the sheet names the team. It may have been written by hand."""
    return isinstance(table, dict) and str(table.get("team", "")).casefold() == team.casefold()


def _tables(keys: dict[str, Any], key: str) -> list[Any]:
    tables = keys.get(key, [])
    return tables if isinstance(tables, list) else [tables]


def _players() -> list[dict[str, Any]]:
    """Returns all players, each with what is `pending` for his team on the game master's sheet."""
    campaign = current.campaign()
    players: list[dict[str, Any]] = campaign.players().data
    keys = campaign.master_sheet().data["keys"]
    for player in players:
        player["pending"] = _pending(keys, player["team"]) if keys else {}
    return players


def _pending(keys: dict[str, Any], team: str) -> dict[str, Any]:
    pending = {}
    for key in _PARTINGS:
        for table in _tables(keys, key):
            if _is_about(table, team):
                pending[key] = table
    return pending


@screen.get("")
def show() -> str:
    players = _players()
    has_mailbox = delivery.post_status() is not None
    return render_template(
        "players/show.html",
        players=players,
        applicants=newcomers.applicants(players),
        new_drafts=[] if has_mailbox else drafts.new_among(current.campaign().drafts().data),
        unreachable=[row for row in players if row["bounced"] or not row["mail_address"]],
        open_round=current.campaign().open_round,
    )


@screen.get("/team")
def team() -> str | tuple[str, int]:
    name = request.args.get("team", "")
    for player in _players():
        if player["team"].casefold() == name.casefold():
            open_round = current.campaign().open_round
            return render_template("players/team.html", player=player, open_round=open_round)
    return render_template("players/gone.html", sentence=current.say("players.team.gone")), 404


def _chosen_team() -> str:
    """Returns the team that a form is for. Its address names it, so each team has its own form."""
    return request.args.get("team", "")


@screen.post("/address")
@action(expects=("players",))
def change_address(form: SentForm) -> Outcome:
    address = form.text("address", required=True)
    with form.blaming("address"):
        [player] = current.campaign().players(_chosen_team(), address=address).data
    message = current.say("players.address.done", team=player["team"], address=player["address"])
    return Done(message, warnings=_warnings_on_address(player))


def _warnings_on_address(player: dict[str, Any]) -> tuple[str, ...]:
    if player["mail_address"]:
        return ()
    return (current.say("players.address.postal", team=player["team"]),)


@screen.post("/password")
@action(expects=("players",))
def clear_password(_: SentForm) -> Outcome:
    [player] = current.campaign().players(_chosen_team(), clear_password=True).data
    return Done(current.say("players.password.done", team=player["team"]))


@screen.post("/hand-over")
@action(expects=("log", "players"))
def hand_over(form: SentForm) -> Outcome:
    campaign = current.campaign()
    handover = {"team": _chosen_team()}
    for field in ("player", "address"):
        handover[field] = form.text(field, required=True)
        form.field_of_key["handover", 0, field] = field
    reason = form.text("reason", required=True)
    form.require_sound()
    notice = campaign.announce({"handover": [handover]}, reason=reason)
    [player] = campaign.players(handover["team"]).data
    post = delivery.post_status()
    message = current.say(
        "players.handover.done",
        team=player["team"],
        player=player["player"],
        when=delivery.when_letters_go(post),
    )
    warnings = (*notice.warnings, *_warnings_on_address(player))
    return Done(message, to=delivery.next_step(post, player["team"]), warnings=warnings)


@screen.post("/withdraw")
@action(expects=master_sheet.TOPICS)
def withdraw(form: SentForm) -> Outcome:
    name = _chosen_team()
    reason = form.text("reason", required=True)
    form.require_sound()
    keys = master_sheet.stored_keys()
    others = [table for table in _tables(keys, "withdrawal") if not _is_about(table, name)]
    form.field_of_key["withdrawal", len(others), "reason"] = "reason"
    warnings = master_sheet.store(
        keys | {"withdrawal": [*others, {"team": name, "reason": reason}]}
    )
    message = current.say("players.withdrawal.done", team=name, round=current.campaign().open_round)
    return Done(message, warnings=warnings)


@screen.post("/keep/<any(withdrawal, handover):key>")
@action(expects=master_sheet.TOPICS)
def take_back(_: SentForm, key: str) -> Outcome:
    name = _chosen_team()
    keys = master_sheet.stored_keys()
    others = [table for table in _tables(keys, key) if not _is_about(table, name)]
    warnings = master_sheet.store(keys | {key: others if others else None})
    return Done(current.say(f"players.{key}.taken_back", team=name), warnings=warnings)


@screen.post("/turn-away")
@action(expects=("log", "sheets"))
def turn_away(_: SentForm) -> Outcome:
    name = _chosen_team()
    campaign = current.campaign()
    # One retraction cancels the sheets of one round, and he may have sent some for a later one.
    while any(row["team"] == name and row["joining"] for row in campaign.players().data):
        campaign.retract(name)
    return Done(current.say("players.turn_away.done", team=name), to=url_for("players.show"))
