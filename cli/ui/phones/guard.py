"""Keeps other web pages away from the phones' listener, as far as plain HTTP allows.

A phone's key stands after the # of its address, which a browser sends nowhere, not even in a
Referer. The script puts it into a header. There is no cookie, so no other page can borrow a seat.
"""

from urllib.parse import urlsplit

from flask import Flask, Response, abort, request

_READING_METHODS = ("GET", "HEAD")
_HEADERS = {
    # The drawings give their pieces colours and places in attributes.
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; "
        "connect-src 'self'; form-action 'none'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    # With "no-referrer", some browsers would send our own orders with the Origin "null".
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def protect(app: Flask, origin: str) -> None:
    @app.before_request
    def check_request() -> None:
        # Over plain HTTP a phone sends no Sec-Fetch-Site, so these two are all there is to go by.
        if request.headers.get("Host") != urlsplit(origin).netloc:
            abort(403)
        is_reading = request.method in _READING_METHODS
        if request.headers.get("Origin", origin if is_reading else "") != origin:
            abort(403)

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response


def given_key() -> str:
    return request.headers.get("Authorization", "").removeprefix("Bearer ")
