"""For tests that need a browser or a server."""

import os

import pytest


def give_up(why):
    (pytest.fail if os.environ.get("PITBOOK_NEEDS_ALL") else pytest.skip)(why)
