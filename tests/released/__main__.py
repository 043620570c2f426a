"""Adds to the lists of promises whatever is true today and not yet in them."""

import tempfile
from pathlib import Path

from tests.released import SURVEYS, path_of, promised

for topic, survey in SURVEYS.items():
    with tempfile.TemporaryDirectory() as scratch:
        lines = sorted(promised(topic) | set(survey(Path(scratch))))
    path_of(topic).write_text("\n".join([*lines, ""]), encoding="utf-8", newline="\n")
