"""The lines with which a gazette's letter offers the race's replay, before it tells the result."""

from events.turbo2000.race import EntryAccepted
from ledger.core.play_ref import PlayRef
from ledger.turbo2000.desk.desk import Desk
from ledger.turbo2000.desk.links import link_lines
from projections.render import layout
from projections.turbo2000.pages.names import round_path

# With the lines above it, the gap fills the window of a mail program.
_GAP_LINES = 30


def replay_offer(desk: Desk, ref: PlayRef) -> list[str]:
    """Returns the lines that offer a play's race, or none if there is no site or no race."""
    site = desk.state.site
    if not site or not desk.history.play(ref).all(EntryAccepted):
        return []
    title_key = "replay_link" if ref.edition == 1 else "corrected_replay_link"
    lines = link_lines(site, {title_key: round_path("replay", ref.round)}, desk.say)
    # A letter does not wait for an upload that has failed, or that the game master makes by hand.
    is_known_to_be_online = ref.commit.number < desk.journal.state.post.published_commits
    if not is_known_to_be_online:
        lines += layout.wrap(desk.say("desk.mail.replay_may_be_late"))
    return [*lines, *layout.wrap(desk.say("desk.mail.result_below"))]


def gap_before_result(desk: Desk, offer: list[str]) -> list[str]:
    """Returns the lines that push the gazette out of sight, or none if no race is on `offer`."""
    if not offer:
        return []
    return [*layout.wrap(desk.say("desk.mail.gap")), *[""] * _GAP_LINES]
