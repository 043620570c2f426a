"""What a phone is shown, as data for its script."""

from typing import Any

from cli.ui.phones.door import Admission
from cli.ui.wording import LeagueWording
from projections.core.wording import catalogue


def words_for_script(say: LeagueWording) -> dict[str, str]:
    """Returns the templates that a phone's script fills in, each by the last part of its key."""
    keys = [key for key in catalogue(say.folders, "phones") if key.startswith("phones.live.")]
    words = {key.rpartition(".")[2]: say.template(key) for key in keys}
    return words | {"plain_title": say("phones.plain.title"), "plain": say("phones.plain.means")}


def view_for(admission: Admission, watched: int | None) -> dict[str, Any]:
    """Returns all that a phone may see. Only a seat's `pad` has anything that the log has not.

    `watched` is the number of the latest action whose reveal the phone has shown.
    """
    campaign = admission.campaign
    match = admission.match
    state = campaign.follow()
    picture = campaign.table_picture()
    if not match["playing"]:
        picture += campaign.standings().html()
    return {
        "stamp": admission.stamp,
        "lang": campaign.lang,
        "words": words_for_script(LeagueWording(campaign.lang)),
        "campaign": campaign.name,
        "player": admission.player,
        "is_playing": match["playing"],
        "turn": state.data["turn"],
        "result": state.data["ending"],
        "round": match["open_round"],
        "state": picture,
        "last_action": [outcome["words"] for outcome in state.data["last_action"]["outcomes"]],
        "reveals": campaign.reveals(watched),
        "pad": campaign.order_pad(admission.player) if admission.can_order else None,
    }
