"""The screen "Table"."""

from flask import Blueprint, render_template

screen = Blueprint("table", __name__, url_prefix="/table")


@screen.get("")
def show() -> str:
    return render_template("table/show.html")
