"""The state of play as a piece of a page, drawn as the replays draw it."""

from projections.core.wording import Wording
from projections.render.document import Section
from projections.render.html import html_of_blocks
from projections.replay.still_cards import html_of_cards
from projections.tabletop.card_staging import CardStaging
from projections.tabletop.staging import Staging
from projections.tabletop.state import T
from projections.tabletop.view import View


def html_of_table(scene: View, state: T, staging: type[Staging[T]] | None, say: Wording) -> str:
    """Returns a card for each car while a match without a board runs, and otherwise the scene."""
    if not (state.playing and staging and issubclass(staging, CardStaging)):
        return html_of_blocks(scene.blocks)
    stage: CardStaging[T] = staging(state, say)
    headings = [Section(block.title, []) for block in scene.blocks if isinstance(block, Section)]
    cards = html_of_cards(stage.cards(state), stage.colours(), stage.labels(), say)
    return html_of_blocks(headings[:1]) + cards
