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
from cli.ui.screens.round.deadlines import doubt_about_order, next_deadline
from cli.ui.screens.round.needs import (
    Link,
    about_debts,
    about_doubt,
    link_to,
    link_to_drafts,
    link_to_mail,
    links_to_teams,
)
from cli.ui.screens.round.open_round import OpenRound, open_round
from cli.ui.sent_form import FieldFaultsError, SentForm
from cli.ui.standing import pause_in_words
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
        yield OpenPoint(pause_in_words(this_round.post), [link_to("settings.keeping", this_round)])
    yield from _about_mail(this_round)
    yield from _about_drafts(this_round)
    yield from _about_missing_sheets(this_round)
    if status["deadline"] and not status["is_overdue"]:
        yield OpenPoint(say("round.open.early", deadline=moment(status["deadline"])), [])
    if teams := this_round.teams_with_void_entries:
        yield OpenPoint(say("round.open.void", teams=teams), links_to_teams(teams))
    if teams := this_round.teams_with_rejected_lines:
        yield OpenPoint(say("round.open.rejected", teams=teams), links_to_teams(teams))
    if status["beyond_limit"]:
        link = Link(say("round.go.credit"), url_for("gazette.entry", kind="credit"))
        yield OpenPoint(about_debts(this_round), [link])
    if not this_round.is_master_sheet_faulty:
        yield from _about_his_own_sheet(this_round)


def _about_mail(this_round: OpenRound) -> Iterator[OpenPoint]:
    status = this_round.status
    for mail in status["untaken"]:
        yield OpenPoint(say("round.open.untaken", team=mail["team"]), [link_to_mail(mail)])
    named_ids = {mail["id"] for mail in status["untaken"]}
    for mail in status["doubts"]:
        if mail["id"] not in named_ids:
            yield OpenPoint(about_doubt(mail), [link_to_mail(mail)])
    sentences = []
    for group in ("held", "refused", "for_you"):
        if other_ids := set(status["inbox"][group]) - named_ids:
            sentences.append(say(f"round.mail.{group}", count=len(other_ids)))
    if writers := list(dict.fromkeys(remark["team"] for remark in status["remarks"])):
        sentences.append(say("round.mail.remarks", teams=writers))
    if sentences:
        yield OpenPoint(" ".join(sentences), [link_to("inbox.show", this_round)])


def _about_drafts(this_round: OpenRound) -> Iterator[OpenPoint]:
    if gazettes := [draft for draft in this_round.new_drafts() if draft["kind"] == "gazette"]:
        yield OpenPoint(say("round.open.drafts", count=len(gazettes)), [link_to_drafts()])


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
    for label, teams in this_round.teams_only_in_later_rounds().items():
        sentence = say("round.open.later_round", teams=teams, count=len(teams), round=label)
        yield OpenPoint(sentence, links_to_teams(teams))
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
    deadline = next_deadline(this_round)
    link = Link(say("round.go.next_deadline"), url_for("gazette.show"))
    if not keys.get("deadline") and not has_schedule:
        yield OpenPoint(say("round.open.no_next_deadline"), [link])
    elif deadline and as_moment(deadline) < now():
        yield OpenPoint(say("round.open.past_next_deadline", deadline=moment(deadline)), [link])
    elif doubt := doubt_about_order(this_round.status["deadline"], this_round):
        yield OpenPoint(doubt, [link])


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
