"""What releases have promised, a line for each thing. Lines are added, and never changed.

Before a release, `python -m tests.released` adds what is new.
"""

from pathlib import Path

from tests.released import hosting, outputs, pages, signatures, typed, wording

# Each takes a scratch folder, and yields the lines that are true today.
SURVEYS = {
    "commands": signatures.commands,
    "api": signatures.api,
    "events": signatures.events,
    "json": outputs.json_keys,
    "hosting": hosting.json_keys,
    "sql": outputs.columns,
    "files": outputs.files,
    "pages": pages.words,
    "wording": wording.sentences,
    "typed": typed.terms,
}


def path_of(topic):
    return Path(__file__).with_name(f"{topic}.txt")


def promised(topic):
    """Returns the lines that releases have promised on a topic."""
    return set(path_of(topic).read_text(encoding="utf-8").splitlines())
