from flask import Blueprint

screen = Blueprint("players", __name__, url_prefix="/players")
