"""Lets newcomers join: from their mail, from what the game master types, or by an invitation."""

import io
from typing import Any, NamedTuple

from flask import Response, render_template, request, send_file

from cli.ui import current
from cli.ui.actions import action
from cli.ui.outcomes import Done, Outcome
from cli.ui.screens.players import delivery
from cli.ui.screens.players.blueprint import screen
from cli.ui.sent_form import SentForm
from cli.ui.wording import PageWording

_FIELDS = ("team", "player", "address")
# A mail that is refused for one of these reasons comes from somebody who may want a new team.
_FAILED_ATTEMPTS = (
    "unsigned_first_sheet",
    "bad_team_name",
    "name_taken",
    "name_in_use",
    "former_team",
    "unknown_team",
)


class Applicant(NamedTuple):
    """A mail from somebody who wants to join, and has not got in."""

    mail: dict[str, Any]
    # The new teams whose sheets wait in the mail. Without any, it cannot be taken as it is.
    held_teams: list[str]


def applicants(players: list[dict[str, Any]]) -> list[Applicant]:
    """Returns the latest such mail of each sender."""
    team_keys = {player["team"].casefold() for player in players}
    addresses = {player["mail_address"] for player in players}
    mails = current.campaign().inbox(lang=current.wording().lang).data
    by_sender: dict[str, Applicant] = {}
    for mail in sorted(mails, key=lambda mail: mail["arrived"]):
        new_teams = [team for team in mail["teams"] if team.casefold() not in team_keys]
        has_failed = mail["status"] == "refused" and mail["code"] in _FAILED_ATTEMPTS
        wants_a_team = has_failed or mail["code"] == "wants_to_join"
        if mail["status"] == "held" and new_teams:
            by_sender[mail["sender"]] = Applicant(mail, new_teams)
        elif wants_a_team and mail["sender"] not in addresses:
            by_sender[mail["sender"]] = Applicant(mail, [])
    return list(by_sender.values())


@screen.post("/take")
@action(expects=("log", "sheets"))
def take_newcomer(form: SentForm) -> Outcome:
    campaign = current.campaign()
    reason = _campaigns_wording()("players.admit.reason")
    report = campaign.inbox(form.text("id"), take=True, reason=reason)
    receipt = report.data["receipts"][0]
    return _admitted(receipt["team"], receipt["round"])


@screen.get("/new")
def new() -> str:
    return render_template(
        "players/new.html",
        known={field: request.args.get(field, "") for field in _FIELDS},
        open_round=current.campaign().open_round,
        invitation=_invitation(),
    )


@screen.post("/new")
@action(expects=("log", "players"))
def admit(form: SentForm) -> Outcome:
    typed = {field: form.text(field, required=True) for field in _FIELDS}
    form.require_sound()
    form.field_of_key = {(field,): field for field in _FIELDS}
    [receipt] = current.campaign().admit(**typed).data["receipts"]
    return _admitted(receipt["team"], receipt["round"])


def _admitted(team: str, label: str) -> Outcome:
    post = delivery.post_status()
    when = delivery.when_letters_go(post)
    message = current.say("players.admit.done", team=team, round=label, when=when)
    return Done(message, to=delivery.next_step(post, team))


@screen.get("/invitation.txt")
def invitation_file() -> Response:
    # With the byte order mark, every editor on Windows shows the umlauts.
    data = io.BytesIO(_invitation().encode("utf-8-sig"))
    name = _campaigns_wording()("players.invite.file")
    return send_file(data, as_attachment=True, download_name=name)


def _invitation() -> str:
    """Returns a few words for a newcomer, and the sheet with which he joins."""
    campaign = current.campaign()
    say = _campaigns_wording()
    status = campaign.status().data
    paragraphs = [
        say("players.invite.greeting", name=status["name"]),
        say("players.invite.how", contact=status["contact"], deadline=status["deadline"]),
        say("players.invite.site", site=status["site"]),
        campaign.form(),
    ]
    return "\n\n".join(paragraph for paragraph in paragraphs if paragraph)


def _campaigns_wording() -> PageWording:
    """Returns the words for what players read, which is in the campaign's language."""
    return PageWording(current.campaign().lang)
