from flask import Blueprint

screen = Blueprint("table", __name__, url_prefix="/table")

# What an action at the table depends on. Secret orders wait outside the log, and count as sheets.
TOPICS = ("log", "sheets")
