"""Wide turns, put together from its layers."""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, cast

from events.wide_turns import EVENTS, NAME_FIELDS, OPENING_EVENTS
from events.wide_turns.outcomes import PieceAdded
from ledger.core.game import RoundInputs
from ledger.core.game_checks import Discrepancy
from ledger.files.given import GivenFile
from ledger.tabletop.game import TableChecks, TableGame, TableVersion, table_codec
from ledger.tabletop.outlook import Outlook
from ledger.wide_turns.rules.pieces import LONGEST_SIDE
from ledger.wide_turns.rules.rulebook import RULEBOOK
from ledger.wide_turns.verbs import GRAMMAR
from projections.core.plays import Play
from projections.core.report import Report
from projections.core.wording import Wording
from projections.render.document import Page
from projections.tabletop.gazette import Reporter
from projections.wide_turns import SQL
from projections.wide_turns.scene import scene, scene_before_version_3
from projections.wide_turns.state import FOLD, State
from projections.wide_turns.wording import WideTurnsWording, WideTurnsWording2, WideTurnsWording3

if TYPE_CHECKING:
    from ledger.files.toml_file import TomlTable
    from projections.tabletop.staging import Staging


class WideTurnsChecks(TableChecks[State]):
    def opening_faults(self, play: Play) -> Iterator[Discrepancy]:
        """Finds each piece of the setup whose width or length the rules do not allow."""
        for piece in play.all(PieceAdded):
            sides = (piece.profile.width, piece.profile.length)
            if not all(1 <= side <= LONGEST_SIDE for side in sides):
                yield Discrepancy(play.events.index(piece), "impossible", None, piece)


class WideTurns(TableGame[State]):
    @property
    def checks(self) -> WideTurnsChecks:
        return WideTurnsChecks(self)

    def outlook(self, state: State, say: Wording) -> Outlook:
        from ledger.wide_turns.outlook import outlook

        return outlook(state, say)

    def staging(self) -> "type[Staging[State]]":
        from projections.wide_turns.replay import WideTurnsStaging

        return WideTurnsStaging

    def read_setup(self, file: GivenFile | None) -> RoundInputs:
        from ledger.wide_turns.setup import read_setup

        return read_setup(file)

    def setup_keys(self) -> "type[TomlTable]":
        from ledger.wide_turns.setup import Setup

        return Setup


@dataclass(frozen=True, kw_only=True)
class EarlyVersion(TableVersion[State]):
    """Rules version 1 or 2. Its reports stay as they were released, and all else is as in 3."""

    def gazette(self, before: State, play: Play, after: State, say: Wording) -> Report:
        reporter = Reporter(scene_before_version_3, self.standings)
        return reporter.gazette(play, after, _without_previews(say))

    def paper(self, before: State, play: Play, after: State, say: Wording) -> Page:
        reporter = Reporter(scene_before_version_3, self.standings)
        return reporter.paper(play, after, _without_previews(say))


def _without_previews(say: Wording) -> Wording:
    """Returns a copy of a wording that tells a preview in the words of a turn."""
    former = copy(cast(WideTurnsWording, say))
    former.tells_previews = False
    return former


VERSION_1 = EarlyVersion(wording=WideTurnsWording, grammar=GRAMMAR, rulebook=RULEBOOK, scene=scene)
VERSION_2 = replace(VERSION_1, wording=WideTurnsWording2)
VERSION_3 = TableVersion(wording=WideTurnsWording3, grammar=GRAMMAR, rulebook=RULEBOOK, scene=scene)
GAME = WideTurns(
    name="wide-turns",
    codec=table_codec(EVENTS),
    fold=FOLD,
    versions={1: VERSION_1, 2: VERSION_2, 3: VERSION_3},
    sql=SQL,
    opening_events=OPENING_EVENTS,
    name_fields=NAME_FIELDS,
)
