"""What a replay is made of. A game makes it from its events, and `player.js` plays it.

A site has thousands of steps, so they are stored as arrays, and hold only what changes.
"""

from typing import Any, Literal

from msgspec import Struct

# What there is to see after a step: each thing, like a car, by its key, and with its fields.
Frame = dict[str, dict[str, Any]]
# What a step does to the frame: each thing's new fields, or None if the thing is gone.
Change = dict[str, dict[str, Any] | None]


class Roll(Struct, array_like=True):
    """Dice that were rolled for one purpose. `needed` says in words what they had to beat.

    Words that many rolls share can be given by their index in the replay's `phrases`.
    """

    faces: list[int]
    needed: str | int
    # The dice that fell short, by their indexes in `faces`.
    failed: list[int] = []


class Step(Struct, array_like=True):
    """One thing that happened, in a sentence.

    `actors` are those whom it concerns, by their indexes in the replay's list. A step without any
    concerns everybody. `reasons` is the address, from the site's root, at which it is explained.
    """

    words: str
    change: Change = {}
    rule: str = ""
    actors: list[int] = []
    reasons: str = ""
    rolls: list[Roll] = []
    # How long the step stays when the replay plays by itself.
    pace: Literal["", "quick", "slow"] = ""


class Section(Struct):
    """A stretch of steps that can be skipped as one, like a race's qualifying."""

    title: str
    first_step: int


class Actor(Struct):
    """Somebody whom a viewer can follow. `team` is empty if he has none."""

    name: str
    colour: str
    team: str = ""


class Replay(Struct):
    """A race or a match, as steps.

    Step 0 shows how it begins, and is the first step of the first section. `scenery` is for the
    stage, and has what no step changes. Nothing but the steps may give the result away, not even
    the order of the actors.
    """

    sections: list[Section]
    actors: list[Actor]
    steps: list[Step]
    scenery: dict[str, Any] = {}
    phrases: list[str] = []


def change_between(before: Frame, after: Frame) -> Change:
    """Returns the change that turns one frame into the other.

    A thing must have the same fields in both frames.
    """
    change: Change = {key: None for key in before if key not in after}
    for key, fields in after.items():
        old_fields = before.get(key)
        if old_fields is None:
            change[key] = fields
        elif old_fields != fields:
            change[key] = {
                name: value for name, value in fields.items() if value != old_fields[name]
            }
    return change
