"""The kind of game that is played at a table, one typed action after another."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Any, cast

from msgspec import ValidationError, convert, to_builtins
from msgspec.structs import replace

from events import tabletop
from events.base import Event
from events.codec import Codec
from events.common import Announcement, DieRolled, LastingAnnouncement, Retracted, RoundOpened
from events.errors import PitbookError
from events.tabletop import Abandon, Action, Afterthought, RulesAnnounced
from ledger.core.action_game import ActionGame
from ledger.core.game import Notice, RulesVersion
from ledger.core.game_checks import Discrepancy, GameChecks
from ledger.core.game_reports import GameReports
from ledger.core.history import History
from ledger.core.round_in_play import RoundInPlay
from ledger.core.writer import Writer
from ledger.files.given import GivenFile
from ledger.tabletop.grammar import Grammar
from ledger.tabletop.outlook import Outlook
from ledger.tabletop.read_back import action_faults, as_typed
from ledger.tabletop.rules import Rulebook
from projections.core.editions import SiteContents
from projections.core.fold import S
from projections.core.plays import Play
from projections.core.report import Report
from projections.core.story import Question
from projections.core.wording import Wording
from projections.core.wording.errors import error_for
from projections.render.document import Page, Site
from projections.tabletop import view
from projections.tabletop.archive import MatchArchive
from projections.tabletop.commentary import RoundStory
from projections.tabletop.explanation import Explainer
from projections.tabletop.gazette import Reporter
from projections.tabletop.state import T, TableState

if TYPE_CHECKING:
    from ledger.files.toml_file import TomlTable
    from ledger.tabletop.seat_views import SeatViews
    from projections.tabletop.staging import Staging

# The fields of the state that every action changes, even one that does nothing.
_BOOKKEEPING_FIELDS = ("action", "open_round", "commitment", "rules_version")
_MOST_MATCHES_LISTED = 12


def table_codec(events: Iterable[type[Event]]) -> Codec:
    """Returns the codec for a game's own events, together with those of all table games."""
    return Codec([*tabletop.EVENTS, *events])


@dataclass(frozen=True, kw_only=True)
class TableVersion(RulesVersion[T]):
    """One version of a table game's rules, with what can be typed and how the game is shown."""

    grammar: Grammar[T]
    rulebook: Rulebook[T]
    scene: Callable[[T, Wording], view.View]
    # What gazettes show instead, if they were released with a scene that has been mended since.
    released_scene: Callable[[T, Wording], view.View] | None = None
    standings: Callable[[T, Wording], view.View] = view.standings
    # The words that `help` explains besides the verbs.
    glossary: Callable[[T, Wording], view.Glossary] = lambda state, say: {}

    def decide(self, in_play: RoundInPlay[T]) -> None:
        self.rulebook.decide(in_play)

    def gazette(self, before: T, play: Play, after: T, say: Wording) -> Report:
        return self._reporter().gazette(play, after, say)

    def paper(self, before: T, play: Play, after: T, say: Wording) -> Page:
        return self._reporter().paper(play, after, say)

    def _reporter(self) -> Reporter[T]:
        return Reporter(self.released_scene or self.scene, self.standings)


@dataclass(frozen=True, kw_only=True)
class TableGame(ActionGame[T]):
    versions: Mapping[int, TableVersion[T]]
    # The events that its setup can state.
    opening_events: tuple[type[Event], ...]

    KIND = "table"
    HOW_TO_PLAY = "play_at_table"
    ROUNDS_PER_SNAPSHOT = 25

    @property
    def reports(self) -> "TableReports[T]":
        return TableReports(self)

    @property
    def checks(self) -> "TableChecks[T]":
        return TableChecks(self)

    def version(self, number: int) -> TableVersion[T]:
        return cast(TableVersion[T], super().version(number))

    @abstractmethod
    def setup_keys(self) -> "type[TomlTable]":
        """Returns the keys of its setup, without the house rules."""

    @abstractmethod
    def outlook(self, state: T, say: Wording) -> Outlook:
        """Returns whose turn it is, and which of its controls come first."""

    def staging(self) -> "type[Staging[T]] | None":
        """Returns the class that puts its matches on a stage, or None if it has no replays."""
        return None

    def seat_views(self) -> "SeatViews[T] | None":
        """Returns what shows each player his own secret orders, or None if the game has none."""
        return None

    def notice_keys(self) -> "type[TomlTable]":
        """Returns the keys of the file that `announce` takes, without the house rules."""
        from ledger.tabletop.notice import NoticeKeys

        return NoticeKeys

    def toml_files(self) -> "dict[str, type[TomlTable]]":
        """Returns the keys of the setup and of a notice, each with the game's house rules."""
        from ledger.files.house_rules import with_rules_table

        house_rules = type(self.fold.empty().rules)
        return {
            "setup": with_rules_table(self.setup_keys(), house_rules),
            "notice": with_rules_table(self.notice_keys(), house_rules),
        }

    def can_change_version(self, state: T) -> bool:
        return not state.playing

    def objection_to_house_rules(self, state: T) -> str | None:
        """Returns the wording's key for why the house rules cannot change now, if they cannot."""
        return "announce.rules_within_match" if state.playing else None

    def read_notice(self, state: T, file: GivenFile, reason: str, now: datetime) -> Notice:
        from ledger.tabletop.notice import read_notice

        return read_notice(state, file, reason, self.objection_to_house_rules(state))

    def can_announce(self, state: T, event: Announcement) -> bool:
        """Tells whether an announcement is allowed in this state.

        Changed house rules must have valid values. A lasting announcement is allowed only at a time
        when the house rules may change.
        """
        if isinstance(event, RulesAnnounced):
            try:
                convert(to_builtins(state.rules) | event.changes, type(state.rules))
            except ValidationError:
                return False
        if isinstance(event, LastingAnnouncement):
            return self.objection_to_house_rules(state) is None
        return True

    def add_afterthought(self, writer: Writer[T], late: Afterthought) -> RoundStory:
        """Adds a forgotten report to an earlier action. A game that allows this overrides it."""
        raise self.misfit(late.text)

    def could_be_idle(self, before: T, events: Sequence[Event]) -> bool:
        """Makes the quick part of `is_idle`'s test. False means that the action is not idle.

        An idle action is one that only gives the next action other dice. That gains nothing if the
        dice are rolled at the table. An action that rolls a die, or an undo, is never idle.
        """
        if before.dice == "table":
            return False
        return not any(type(event) in (DieRolled, Retracted) for event in events)

    def is_idle(self, before: T, events: Sequence[Event], after: T) -> bool:
        """Tells whether an action has changed nothing but the bookkeeping of rounds."""
        if not self.could_be_idle(before, events):
            return False
        old_bookkeeping = {name: getattr(before, name) for name in _BOOKKEEPING_FIELDS}
        return replace(after, **old_bookkeeping) == before

    def action_as_typed(self, play: Play) -> str:
        return as_typed(play.events)

    def faces_typed(self, play: Play) -> int:
        return sum(len(action.faces) for action in play.all(Action))


class TableReports(GameReports[T]):
    def __init__(self, game: TableGame[T]) -> None:
        self._game = game

    def standings(self, state: T, say: Wording) -> Report:
        return self._game.version(state.rules_version).standings(state, say).report()

    def snapshot(self, state: T) -> dict[str, Any]:
        """Returns the state of play as data, which is that of the game's scene in English."""
        version = self._game.version(state.rules_version)
        return version.scene(state, version.wording("en")).data

    def explain(self, before: T, play: Play, after: T, question: Question, say: Wording) -> Report:
        explainer = Explainer(self._game.fold, self._game.name_fields, say)
        return explainer.explain(before, play, after, question)

    def site(self, contents: SiteContents[T], say: Wording) -> Site:
        """Returns the site, whose front page shows the standings and then the scene."""
        from projections.tabletop.site import TableSite

        pages = TableSite(contents, say, self._game.fold, self._game.staging())
        version = self._game.version(pages.state.rules_version)
        views = (version.standings(pages.state, say), version.scene(pages.state, say))
        return pages.site([block for shown in views for block in shown.blocks])

    def archive(self, now: T, say: Wording) -> MatchArchive[T]:
        return MatchArchive(now, say)

    def no_such_round(self, typed: str, last: str, state: T) -> PitbookError:
        """Returns the refusal of a name that is neither an action's number nor a match."""
        matches = list(state.openings)[-_MOST_MATCHES_LISTED:]
        key = "table.no_such_action" if matches else "table.no_match_yet"
        return error_for(key, typed=typed, last=last, matches=matches)


class TableChecks(GameChecks[T]):
    discretion: tuple[type[Event], ...] = (Abandon,)

    def __init__(self, game: TableGame[T]) -> None:
        self._game = game
        self.opening_events = game.opening_events

    def input_faults(self, before: T, play: Play, replaced: Play | None) -> Iterable[Discrepancy]:
        version = self._game.version(play.all(RoundOpened)[0].rules_version)
        return action_faults(version.grammar, version.rulebook, before, play, replaced)


def as_table_game(
    history: History[S], command: str
) -> tuple[TableGame[TableState], History[TableState]]:
    """Returns the game and its history as those of a table game, or refuses the command."""
    if not isinstance(game := history.game, TableGame):
        raise game.misfit(command)
    return game, cast(History[TableState], history)
