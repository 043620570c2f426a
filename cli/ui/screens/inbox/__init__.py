"""The screen "Inbox"."""

from flask import Blueprint, render_template

screen = Blueprint("inbox", __name__, url_prefix="/inbox")


@screen.get("")
def show() -> str:
    return render_template("inbox/show.html")


@screen.get("/hand-in")
def hand_in() -> str:
    return render_template("inbox/show.html")


@screen.get("/mail")
def mail() -> str:
    return render_template("inbox/show.html")


@screen.get("/team")
def team() -> str:
    return render_template("inbox/show.html")


@screen.get("/orders")
def orders() -> str:
    return render_template("inbox/show.html")
