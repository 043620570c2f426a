"""Lets phones in, and shows the codes that they scan."""

from typing import Any, NamedTuple

import segno
from flask import render_template, url_for

from cli.ui import current
from cli.ui.actions import action
from cli.ui.mishaps import sentences_for
from cli.ui.outcomes import Done, Outcome, Refused
from cli.ui.phones.door import place_in
from cli.ui.phones.keys import Place
from cli.ui.screens.table.blueprint import screen
from cli.ui.sent_form import SentForm
from ledger import PitbookError


class Code(NamedTuple):
    player: str
    link: str
    picture: str


@screen.get("/phones")
def phones() -> str:
    room = current.page().room
    places = _places()
    asked_for = current.result_of("table.show_code", "table.replace_code")
    return render_template(
        "table/phones.html",
        listener=room.listener,
        addresses=room.addresses(),
        match=current.campaign().latest_match(),
        players=[player for player in places if player],
        connected=_connected(places),
        code=_code_for(asked_for) if asked_for in places.values() else None,
    )


@screen.get("/phones/news")
def phones_news() -> dict[str, Any]:
    """Says whose phones are connected. The empty name stands for the onlookers."""
    return {"connected": _connected(_places())}


@screen.post("/phones/on")
@action()
def let_phones_in(form: SentForm) -> Outcome:
    say = current.wording()
    try:
        current.page().room.switch_on(say, form.text("ip"))
    except PitbookError as error:
        # That screen has the help, and the addresses to choose from.
        return Refused(sentences_for(error, say), to=url_for("table.phones"))
    return Done("", to=url_for("table.phones"))


@screen.post("/phones/off")
@action()
def shut_phones_out(_: SentForm) -> Outcome:
    current.page().room.switch_off()
    return Done(current.say("phones.switch.is_off"))


@screen.post("/phones/code")
@action()
def show_code(form: SentForm) -> Outcome:
    place = _place_named_in(form)
    current.page().room.keys.issue(place)
    # The outcome has no key, so that Back cannot show one that was replaced.
    return Done("", result=place)


@screen.post("/phones/new-code")
@action()
def replace_code(form: SentForm) -> Outcome:
    place = _place_named_in(form)
    current.page().room.keys.issue(place, replace=True)
    return Done(current.say("phones.code.replaced"), result=place)


@screen.app_template_global()
def players_with_phones() -> list[str]:
    """Returns the players to whom the shared screen need not be passed."""
    room = current.page().room
    if room.listener is None:
        return []
    return [player for player, place in _places().items() if player and room.door.was_used(place)]


def _places() -> dict[str, Place]:
    """Returns the places that can have a code now, by player. The onlookers' has the empty name."""
    campaign = current.campaign()
    match = campaign.latest_match()
    players = []
    if match["has_seats"] and match["playing"]:
        players = [player["name"] for player in campaign.seats()["players"]]
    folder = current.open_campaign().folder
    return {player: place_in(folder, match, player) for player in [*players, ""]}


def _place_named_in(form: SentForm) -> Place:
    place = _places().get(form.text("player"))
    if place is None:
        raise current.wording().refusal("phones.code.no_such_seat")
    return place


def _connected(places: dict[str, Place]) -> list[str]:
    door = current.page().room.door
    return [player for player, place in places.items() if door.is_connected(place)]


def _code_for(place: Place) -> Code | None:
    room = current.page().room
    listener = room.listener
    key = room.keys.key_for(place)
    if listener is None or key is None:
        return None
    link = f"{listener.origin}/#{key}"
    # Some cameras cannot read a code that is light on dark, so it brings its own white.
    picture = segno.make_qr(link, error="m").svg_data_uri(light="white", omitsize=True)
    return Code(place.player, link, picture)
