"""The Flask application for phones. These few routes are all that the room's network can reach."""

from pathlib import Path
from typing import Any

import msgspec
from flask import Flask, Response, abort, render_template, request
from jinja2 import StrictUndefined
from werkzeug.exceptions import HTTPException

from cli.ui.mishaps import log_crash
from cli.ui.phones import guard
from cli.ui.phones.door import Door, NotAdmittedError
from cli.ui.phones.files import FILES
from cli.ui.phones.listener import LARGEST_REQUEST_BYTES
from cli.ui.phones.orders import Orders, Sending
from cli.ui.phones.views import view_for, words_for_script
from cli.ui.wording import LeagueWording
from ledger import CampaignChangedError, PitbookError

# Browsers name Norwegian by its two written forms too.
_LANGUAGES = {"en": "en", "de": "de", "no": "no", "nb": "no", "nn": "no"}


def create_app(door: Door, origin: str) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = LARGEST_REQUEST_BYTES
    app.jinja_env.undefined = StrictUndefined
    guard.protect(app, origin)
    orders = Orders()

    @app.get("/")
    def page() -> str:
        """Returns the empty page. It is asked for without a key, so it tells nothing."""
        lang = request.accept_languages.best_match(_LANGUAGES, default="en")
        say = LeagueWording(_LANGUAGES[lang])
        stylesheets = [name for name in FILES if name.endswith(".css")]
        words = words_for_script(say)
        return render_template("phone.html", say=say, words=words, stylesheets=stylesheets)

    @app.get("/files/<name>")
    def file(name: str) -> Response:
        if name not in FILES:
            abort(404)
        is_script = Path(name).suffix == ".js"
        return Response(FILES[name](), mimetype="text/javascript" if is_script else "text/css")

    @app.get("/view")
    def view() -> dict[str, Any] | Response:
        """Returns what the phone may see, or nothing if that is still what it has `seen`."""
        admission = door.admit(guard.given_key())
        if admission.stamp == request.args.get("seen"):
            return Response(status=204)
        while True:
            shown = view_for(admission, request.args.get("watched", type=int))
            # If an action came in between, part of this could be of a match that is not the key's.
            afterwards = door.admit(guard.given_key())
            if afterwards.match == admission.match:
                return shown
            admission = afterwards

    @app.post("/orders")
    def give_orders() -> Response:
        admission = door.admit(guard.given_key())
        if not admission.player:
            raise NotAdmittedError
        try:
            orders.take(admission, _sending())
        except CampaignChangedError:
            return Response(status=409)
        except PitbookError:
            # The pad offers only what can be ordered. Any other reason may name a private file.
            return Response(status=422)
        return Response(status=204)

    app.register_error_handler(Exception, _answer_to)
    return app


def _sending() -> Sending:
    try:
        return msgspec.json.decode(request.get_data(), type=Sending)
    except (msgspec.DecodeError, UnicodeError):
        abort(400)


def _answer_to(error: Exception) -> Response:
    """Returns only a status, which the script words. A message could name a file or a secret."""
    if isinstance(error, HTTPException):
        return Response(error.name, status=error.code, mimetype="text/plain")
    if isinstance(error, NotAdmittedError):
        return Response(status=403)
    if isinstance(error, PitbookError | OSError):
        return Response(status=503)
    log_crash(error)
    return Response(status=500)
