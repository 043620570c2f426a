"""A letter in the game master's own words, to one team or to all."""

from flask import render_template, request, url_for

from cli.ui import current
from cli.ui.actions import action
from cli.ui.outcomes import Done, Outcome
from cli.ui.screens.players import delivery
from cli.ui.screens.players.blueprint import screen
from cli.ui.sent_form import SentForm

# No team can have this name. An empty choice must not mean all, or a slip would write to them.
_ALL = "*"


@screen.get("/write")
def write() -> str:
    players = current.campaign().players().data
    recipients = {_ALL: current.say("players.write.all", count=len(players))}
    for player in players:
        recipients[player["team"]] = current.say("players.write.one", **player)
    asked_for = request.args.get("team", "")
    chosen = _ALL
    if asked_for:
        teams_by_key = {player["team"].casefold(): player["team"] for player in players}
        chosen = teams_by_key.get(asked_for.casefold(), "")
    if not chosen:
        recipients = {"": ""} | recipients
    return render_template(
        "players/write.html",
        has_players=bool(players),
        recipients=recipients,
        chosen=chosen,
        subject=request.args.get("subject", ""),
        when=delivery.when_letters_go(delivery.post_status()),
    )


@screen.post("/write")
@action(expects=("letters", "players"))
def send_letter(form: SentForm) -> Outcome:
    team = form.text("team", required=True)
    subject = form.text("subject", required=True)
    text = form.text("text", required=True)
    form.require_sound()
    file = (current.say("players.write.file"), text.encode())
    letter = current.campaign().write(file, subject=subject, team=None if team == _ALL else team)
    facts = letter.data
    if facts["is_repeated"]:
        message = current.say("players.write.again")
    else:
        when = delivery.when_letters_go(delivery.post_status())
        key = "players.write.done_for_all" if team == _ALL else "players.write.done"
        message = current.say(key, teams=facts["teams"], when=when)
    warnings = []
    if facts["without_address"]:
        warnings.append(current.say("players.write.no_address", teams=facts["without_address"]))
    return Done(message, to=url_for("players.letters"), warnings=tuple(warnings))
