"""The screen "Disputes"."""

from flask import Blueprint, render_template

screen = Blueprint("disputes", __name__, url_prefix="/disputes")


@screen.get("")
def show() -> str:
    return render_template("disputes/show.html")


@screen.get("/amend")
def amend() -> str:
    return render_template("disputes/show.html")
