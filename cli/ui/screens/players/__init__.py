"""The screen "Players"."""

from flask import Blueprint, render_template

screen = Blueprint("players", __name__, url_prefix="/players")


@screen.get("")
def show() -> str:
    return render_template("players/show.html")


@screen.get("/write")
def write() -> str:
    return render_template("players/show.html")


@screen.get("/letters")
def letters() -> str:
    return render_template("players/show.html")
