"""The screen "Gazette"."""

from flask import Blueprint, render_template

screen = Blueprint("gazette", __name__, url_prefix="/gazette")


@screen.get("")
def show() -> str:
    return render_template("gazette/show.html")


@screen.get("/read")
def read() -> str:
    return render_template("gazette/show.html")
