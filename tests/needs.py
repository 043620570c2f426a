"""For tests that need a browser, a server, or more time than `make test` has."""

import os

import pytest


def give_up(why):
    (pytest.fail if os.environ.get("PITBOOK_NEEDS_ALL") else pytest.skip)(why)


def scaled(quick, thorough):
    """`make soak` is thorough."""
    return thorough if os.environ.get("PITBOOK_THOROUGH") else quick


slow = pytest.mark.skipif(
    not (os.environ.get("PITBOOK_NEEDS_ALL") or os.environ.get("PITBOOK_THOROUGH")),
    reason="slow: `.ci/run` and `make soak` run it",
)
