"""The screen "Round"."""

from flask import Blueprint, render_template

screen = Blueprint("round", __name__, url_prefix="/round")


@screen.get("")
def show() -> str:
    return render_template("round/show.html")


@screen.get("/play")
def play() -> str:
    return render_template("round/show.html")


@screen.get("/announce")
def announce() -> str:
    return render_template("round/show.html")
