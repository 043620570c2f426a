"""Trying the open round with throwaway dice, playing it, and saying how it has ended."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from flask import abort, redirect, render_template, request, url_for
from werkzeug.wrappers import Response

from cli.ui import current, master_sheet
from cli.ui.actions import action
from cli.ui.current import say
from cli.ui.filters import as_moment, moment, now
from cli.ui.outcomes import Done, Outcome, Refused, Shown
from cli.ui.screens.round.blueprint import screen
from cli.ui.screens.round.needs import Link, about_debts, link_to, links_to_teams
from cli.ui.screens.round.open_round import OpenRound, open_round
from cli.ui.sent_form import FieldFaultsError, SentForm
from cli.ui.typed_values import day_and_time
from ledger import CampaignChangedError, PitbookError

_PLACES_ON_PODIUM = 3


class OpenPoint(NamedTuple):
    """Something that he should know before he plays, with the links that deal with it."""

    sentence: str
    links: list[Link]


@screen.get("/play")
def play() -> str | Response:
    """Asks whether to play the round that the address names. If that is played, it says so."""
    campaign = current.campaign()
    label = request.args.get("round")
    if label is None:
        return redirect(url_for(".play", round=campaign.open_round))
    # This is read first. If a pass plays the round in between, no button is offered for the next.
    this_round = open_round()
    if label == this_round.label:
        obstacles = list(_obstacles(this_round))
        return render_template(
            "round/play.html",
            this_round=this_round,
            obstacles=obstacles,
            open_points=[] if this_round.read_only else list(_open_points(this_round)),
        )
    if label not in campaign.rounds:
        abort(404)
    gazette = campaign.gazette(label, lang=current.wording().lang).data
    return render_template(
        "round/played.html", this_round=this_round, gazette=gazette, podium=_podium(gazette)
    )


def _podium(gazette: dict[str, Any]) -> list[dict[str, Any]]:
    finishers = [car for car in gazette["race"]["cars"] if car["place"]]
    return sorted(finishers, key=lambda car: car["place"])[:_PLACES_ON_PODIUM]


def _obstacles(this_round: OpenRound) -> Iterator[OpenPoint]:
    """Yields each thing for which Pitbook would refuse to play the round."""
    status = this_round.status
    if this_round.read_only:
        yield OpenPoint(this_round.read_only, [link_to("settings.keeping", this_round)])
    if this_round.is_master_sheet_faulty:
        yield OpenPoint(say("round.held.master_sheet"), [link_to("gazette.show", this_round)])
    if status["beacon_kind"] == "drand" and status["deadline"] and not status["is_overdue"]:
        yield OpenPoint(say("round.open.drand_early", deadline=moment(status["deadline"])), [])


def _open_points(this_round: OpenRound) -> Iterator[OpenPoint]:
    status = this_round.status
    if this_round.post and this_round.post["paused"]:
        yield OpenPoint(this_round.post["paused"], [link_to("settings.keeping", this_round)])
    for mail in status["doubts"]:
        link = Link(say("round.go.mail"), url_for("inbox.mail", id=mail["id"]))
        yield OpenPoint(say("round.open.doubt", sender=mail["sender"]), [link])
    if held := status["inbox"]["held"]:
        sentence = say("round.mail.held", count=len(held))
        yield OpenPoint(sentence, [link_to("inbox.show", this_round)])
    yield from _about_missing_sheets(this_round)
    if status["deadline"] and not status["is_overdue"]:
        yield OpenPoint(say("round.open.early", deadline=moment(status["deadline"])), [])
    if teams := this_round.teams_with_rejected_lines:
        yield OpenPoint(say("round.open.rejected", teams=teams), links_to_teams(teams))
    if status["beyond_limit"]:
        link = Link(say("round.go.credit"), url_for("gazette.entry", kind="credit"))
        yield OpenPoint(about_debts(this_round), [link])
    if not this_round.is_master_sheet_faulty:
        yield from _about_his_own_sheet(this_round)


def _about_missing_sheets(this_round: OpenRound) -> Iterator[OpenPoint]:
    status = this_round.status
    if this_round.is_new:
        yield OpenPoint(say("round.open.nobody"), [])
    idle_teams = [team for team in status["missing"] if team not in status["standing_orders"]]
    if idle_teams:
        links = [
            Link(say("round.go.remind"), f"{url_for('.show')}#remind"),
            link_to("round.deadline", this_round),
        ]
        yield OpenPoint(say("round.open.missing", count=len(idle_teams), teams=idle_teams), links)
    if teams := status["standing_orders"]:
        yield OpenPoint(say("round.open.standing_orders", count=len(teams), teams=teams), [])
    for team, deadline in status["awaited"].items():
        yield OpenPoint(say("round.open.extension", team=team, deadline=moment(deadline)), [])


def _about_his_own_sheet(this_round: OpenRound) -> Iterator[OpenPoint]:
    keys = master_sheet.stored_keys()
    if not keys.get("editorial"):
        link = Link(say("round.go.editorial"), url_for("gazette.show"))
        yield OpenPoint(say("round.open.no_editorial"), [link])
    # Only a mailbox's settings give a deadline by default. Broken settings give none.
    has_schedule = this_round.post and "settings" not in this_round.post["fault_reasons"]
    deadline = keys.get("deadline")
    link = Link(say("round.go.next_deadline"), url_for("gazette.show"))
    if not deadline and not has_schedule:
        yield OpenPoint(say("round.open.no_next_deadline"), [link])
    elif deadline and _is_past(deadline):
        yield OpenPoint(say("round.open.past_next_deadline", deadline=moment(deadline)), [link])


def _is_past(deadline: str) -> bool:
    """Tells whether a deadline is over. One that was written by hand may not be in ISO form."""
    day, _ = day_and_time(deadline)
    return bool(day) and as_moment(deadline) < now()


@screen.post("/preview")
@action()
def preview(form: SentForm) -> Outcome:
    campaign = current.campaign()
    if campaign.master_sheet_faults():
        raise current.wording().refusal("round.held.master_sheet")
    label = form.text("round")
    gazette = campaign.resolve(
        label, dry_run=True, lang=current.wording().lang, progress=form.progress
    )
    return Shown(
        say("round.preview.done"),
        result=gazette.text,
        warnings=gazette.warnings,
        to=url_for(".play", round=label),
    )


@screen.post("/play")
@action(expects=("log", "sheets", "master_sheet", "post_settings"))
def play_round(form: SentForm) -> Outcome:
    campaign = current.campaign()
    lang = current.wording().lang
    label = form.text("round")
    status = campaign.status(lang=lang).data
    beacon = form.text("beacon", required=status["beacon_kind"] == "typed")
    form.require_sound()
    # The page has listed these. Had any come since, the campaign would count as changed.
    listed_reasons = [mail["message"] for mail in status["doubts"]]
    new_reasons: list[str] = []

    def confirm(reasons: list[str]) -> bool:
        if not form.is_ticked("regardless"):
            new_reasons.extend(reason for reason in reasons if reason not in listed_reasons)
        return not new_reasons

    try:
        gazette = campaign.resolve(
            label, beacon=beacon, confirm=confirm, lang=lang, progress=form.progress
        )
    except PitbookError as error:
        if new_reasons:
            sentences = [say("round.play.not_played"), *new_reasons, say("round.play.then")]
            return Refused(sentences, result="may_go_on")
        if _is_about_beacon(error, beacon):
            raise FieldFaultsError({"beacon": [error.message_in(lang)]}) from error
        raise
    return Done(
        say("round.play.done", round=label),
        warnings=gazette.warnings,
        to=url_for(".play", round=label),
    )


def _is_about_beacon(error: PitbookError, beacon: str) -> bool:
    """Tells whether a beacon is wanted, or one was typed and the refusal points nowhere else."""
    if error.remedy or error.faults or isinstance(error, CampaignChangedError):
        return error.remedy == "beacon"
    return bool(beacon)
