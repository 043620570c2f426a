"""For tests that need a browser, a server, or more time than `make test` has."""

import os

import pytest


def give_up(why):
    """Skips a test that lacks something, or fails it where PITBOOK_NEEDS_ALL is set."""
    if os.environ.get("PITBOOK_NEEDS_ALL"):
        pytest.fail(why)
    pytest.skip(why)


def scaled(quick, thorough):
    """Returns `thorough` under `make soak`, and otherwise `quick`."""
    return thorough if os.environ.get("PITBOOK_THOROUGH") else quick


slow = pytest.mark.skipif(
    not (os.environ.get("PITBOOK_NEEDS_ALL") or os.environ.get("PITBOOK_THOROUGH")),
    reason="slow: `.ci/run` and `make soak` run it",
)
