"""The screen "Inbox"."""

from flask import render_template

from cli.ui.screens.inbox import entering
from cli.ui.screens.inbox.blueprint import screen

__all__ = ["entering", "screen"]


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
