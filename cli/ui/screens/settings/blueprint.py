"""The blueprint to which the modules of this screen add their routes."""

from flask import Blueprint

screen = Blueprint("settings", __name__, url_prefix="/settings")
