"""Adds a campaign to tests/frozen/, with its gazettes: `python -m tests.freeze GAME-N[-TOPIC] DIR`.

N is its rules version. What is frozen is never made again: later releases are held to it.
"""

import shutil
import sys
from pathlib import Path
from unittest.mock import patch

from ledger import Campaign
from projections.core.wording import Wording
from tests.paths import FROZEN

_ALL_PRINTED_UP_TO = 12


def thaw(name, folder):
    for part in ("log", "private"):
        if (FROZEN / name / part).is_dir():
            shutil.copytree(FROZEN / name / part, folder / part)
    return folder


def gazette(campaign, file_name):
    """`2-3.json` is the edition in force, and `2-3.1.de.txt` the first, in German."""
    label, *which, _ = file_name.replace("-", "/").split(".")
    if not which:
        return campaign.gazette(label).json()
    return campaign.gazette(label, edition=int(which[0]), lang=which[1]).text


def wording_used(campaign, file_names):
    with patch.object(Wording, "template", autospec=True, side_effect=Wording.template) as spy:
        for file_name in file_names:
            gazette(campaign, file_name)
    return {call.args[1] for call in spy.call_args_list}


def _file_names(campaign):
    """Of a long campaign, only as many rounds as use all the sentences that its gazettes use."""
    files = {}
    for label, editions in [("start", 1), *campaign.sql("SELECT round, edition FROM rounds").rows]:
        name = label.replace("/", "-")
        texts = (f"{name}.{n + 1}.{lang}.txt" for n in range(editions) for lang in ("en", "de"))
        files[label] = [f"{name}.json", *texts]
    if len(files) <= _ALL_PRINTED_UP_TO:
        return [name for own in files.values() for name in own]
    unseen = {label: wording_used(campaign, own[1::2]) for label, own in files.items()}
    chosen = []
    while any(unseen.values()):
        best = max(unseen, key=lambda label: len(unseen[label]))
        chosen += files[best]
        unseen = {label: keys - unseen[best] for label, keys in unseen.items()}
    return chosen


def freeze(name, folder):
    campaign = Campaign(folder)
    shutil.copytree(folder / "log", FROZEN / name / "log")
    (FROZEN / name / "gazettes").mkdir()
    for file_name in _file_names(campaign):
        (FROZEN / name / "gazettes" / file_name).write_bytes(gazette(campaign, file_name).encode())


if __name__ == "__main__":
    freeze(sys.argv[1], Path(sys.argv[2]))
