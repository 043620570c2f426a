"""The screen "Round"."""

from flask import render_template

from cli.ui.screens.round import mailbox
from cli.ui.screens.round.blueprint import screen

__all__ = ["mailbox", "screen"]


@screen.get("")
def show() -> str:
    return render_template("round/show.html")


@screen.get("/play")
def play() -> str:
    return render_template("round/show.html")


@screen.get("/announce")
def announce() -> str:
    return render_template("round/show.html")
