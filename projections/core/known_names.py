"""Finds the name that a user means, and refuses one that nobody has."""

import unicodedata
from collections.abc import Collection

from events.names import near_miss, registered
from projections.core.fold import CampaignState
from projections.core.wording.errors import error_for

_MOST_NAMES_LISTED = 30


def known_name(what: str, typed: str, names: Collection[str], **details: str) -> str:
    """Returns the registered spelling of a name that a user gave, and refuses an unknown one.

    `what` is a key of the errors' `name` wording, and `details` fill that sentence in.
    """
    typed = unicodedata.normalize("NFC", typed)
    if spelling := registered(typed, names) or registered(typed.replace("\u2019", "'"), names):
        return spelling
    unknown = error_for(f"name.{what}", typed=typed, **details)
    if meant := near_miss(typed, names):
        raise error_for("name.near_miss", unknown=unknown, meant=meant)
    listed = list(names)[:_MOST_NAMES_LISTED]
    if len(names) > _MOST_NAMES_LISTED:
        listed.append("...")
    raise error_for("name.listed", unknown=unknown, names=listed)


def participant_named(state: CampaignState, typed: str) -> str:
    """Returns the proper name of the participant that was typed, and refuses an unknown one."""
    return known_name(state.NOUN.replace(" ", "_"), typed, state.participants())
