"""The screen "Settings"."""

from flask import Blueprint, render_template

screen = Blueprint("settings", __name__, url_prefix="/settings")


@screen.get("")
def show() -> str:
    return render_template("settings/show.html")


@screen.get("/mailbox")
def mailbox() -> str:
    return render_template("settings/show.html")


@screen.get("/site")
def site() -> str:
    return render_template("settings/show.html")


@screen.get("/keeping")
def keeping() -> str:
    return render_template("settings/show.html")
