"""Reads a replay as its page's script does."""

import json
import re

import msgspec

from projections.replay.model import Replay

PAGE_DATA = re.compile(r'<script type="application/json" id="page-data">(.*?)</script>', re.DOTALL)


def data_on(page):
    """Returns the JSON text that a replay's page holds for its script."""
    return PAGE_DATA.search(page.read_text(encoding="utf-8"))[1]


def replay_on(page):
    """Returns the replay that a page of a site holds."""
    return msgspec.convert(json.loads(data_on(page))["replay"], Replay)


def frames_of(replay):
    """Returns the frame after each step."""
    frames = []
    frame = {}
    for step in replay.steps:
        frame = dict(frame)
        for key, fields in step.change.items():
            if fields is None:
                del frame[key]
            else:
                frame[key] = frame.get(key, {}) | fields
        frames.append(frame)
    return frames
