"""The screen "History"."""

from flask import Blueprint, render_template

screen = Blueprint("history", __name__, url_prefix="/history")


@screen.get("")
def show() -> str:
    return render_template("history/show.html")
