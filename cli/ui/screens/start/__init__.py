"""The screen "Start"."""

from flask import Blueprint, render_template

screen = Blueprint("start", __name__, url_prefix="/start")


@screen.get("")
def show() -> str:
    return render_template("start/show.html")
