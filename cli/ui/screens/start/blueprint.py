from flask import Blueprint

screen = Blueprint("start", __name__, url_prefix="/start")
