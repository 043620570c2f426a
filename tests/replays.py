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
    return unpacked(json.loads(data_on(page))["replay"])


def unpacked(fields):
    """Returns the replay with these fields, whether its steps are packed or not."""
    if "patterns" not in fields:
        return msgspec.convert(fields, Replay)
    steps = []
    for pattern, *values in fields["steps"]:
        step, *pieces = fields["patterns"][pattern].split("\t")
        for value, piece in zip(values, pieces, strict=True):
            step += fields["names"][value] if value < 0 else str(value)
            step += piece
        steps.append(json.loads(step))
    return msgspec.convert(fields | {"steps": steps}, Replay)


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
