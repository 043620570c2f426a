"""The Python API. The command line is a thin skin on it."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

from events.common import START
from events.errors import PitbookError
from events.games import DEFAULT_GAME
from ledger.core.amendable import Correction, as_amendable
from ledger.core.history import History
from ledger.core.mail_game import Desk, MailGame, as_mail_game
from ledger.games import game_named
from ledger.store.folder import Folder, writing
from projections.core.fold import CampaignState, participant_named
from projections.core.report import Report, Table
from projections.core.wording import Wording

if TYPE_CHECKING:
    from ledger.tabletop.game import TableGame
    from ledger.tabletop.league import League
    from projections.render.document import Page
    from projections.tabletop.state import TableState

PathLike = str | os.PathLike[str]


def _path(path: PathLike | None) -> Path | None:
    return None if path is None else Path(path)


def _several(paths: Iterable[PathLike]) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | os.PathLike) else [Path(p) for p in paths]


class Campaign:
    """A campaign on disk. Every call sees the log as it stands at that moment.

    A round is named like "2/3", and the opening is "start". Refusals raise `PitbookError`.
    """

    def __init__(self, folder: PathLike) -> None:
        """Opens the campaign in `folder`. For reading, its log/ is enough."""
        self._history = History(Folder(Path(folder)), game_named)
        self._history.require_campaign()

    @classmethod
    def create(
        cls,
        folder: PathLike,
        *,
        game: str = DEFAULT_GAME,
        setup: PathLike | None = None,
        seed: str | None = None,
    ) -> Self:
        """Starts a campaign. `seed` fixes the master seed, which suits tests only."""
        from ledger.core.seeding import master_seed_from
        from ledger.core.starting import start_campaign

        start_campaign(Folder(Path(folder)), game_named(game), _path(setup), master_seed_from(seed))
        return cls(folder)

    @classmethod
    def simulate(
        cls,
        folder: PathLike,
        *,
        teams: int = 10,
        years: int = 3,
        seed: str | None = None,
        lang: str = "en",
        progress: Callable[[int, int], None] | None = None,
    ) -> Self:
        """Has computer teams play a new campaign. The same seed plays the same game.

        `progress` is told after each round how many are played, and how many there are.
        """
        from ledger.core.seeding import master_seed_from

        game = as_mail_game(game_named(DEFAULT_GAME), "simulate")
        game.simulate(Folder(Path(folder)), teams, years, master_seed_from(seed), lang, progress)
        return cls(folder)

    @property
    def kind(self) -> str:
        """How its game is played: by "mail", at a "table", or at a table and as a "league"."""
        return self._history.refresh().game.KIND

    @property
    def open_round(self) -> str:
        """The round that is to be played next."""
        return self._history.refresh().state().open_round

    @property
    def rounds(self) -> list[str]:
        """The rounds played so far, in order."""
        return [label for label in self._history.refresh().in_force if label != START]

    def check(self, *paths: PathLike) -> Report:
        """Says what sheets would do, and stores nothing. Not `ok` if a line would be rejected."""
        return self._desk("check").check([Path(path) for path in paths])

    def odds(self, path: PathLike, *, lang: str | None = None) -> Report:
        """The exact chances of each entry in a file, for every boost and daring too."""
        return self._desk("odds").odds(Path(path), self._history.wording(lang))

    def submit(self, *paths: PathLike, as_round: str | None = None, reason: str = "") -> Report:
        """Takes files, mails or folders, and returns receipts. Not `ok` if one was not taken.

        `as_round` overrules the round that the sheets name, and needs a `reason`.
        """
        from ledger.files.text import stated_reason

        reason = "" if as_round is None else stated_reason(reason)
        with self._locked_desk("submit") as desk:
            return desk.submit([Path(path) for path in paths], as_round, reason)

    def interpret(self, team: str, line: int, text: str, *, reason: str) -> Report:
        """Reads a line of a waiting sheet as `text`, on the record. Returns a new receipt."""
        from ledger.files.text import stated_reason

        with self._locked_desk("interpret") as desk:
            return desk.interpret(team, line, text, stated_reason(reason))

    def outbox(
        self, folder: PathLike, *, only: Iterable[str] = (), sender: str | None = None
    ) -> Report:
        """Writes mail drafts. `only` picks among "receipt", "reminder" and "gazette"."""
        from ledger.output.outbox import write_drafts

        desk = self._desk("outbox")
        self._history.folder.require_private()
        self._history.folder.require_outside(Path(folder))
        kinds = [only] if isinstance(only, str) else list(only)
        return write_drafts(Path(folder), desk.drafts, kinds, sender)

    def retract(self, team: str, *, driver: str | None = None) -> Report:
        """Takes back a team's waiting sheets, or only one driver's entry."""
        with self._locked_desk("retract") as desk:
            return desk.retract(team, driver)

    def resolve(
        self,
        round: str,
        *,
        master: PathLike | None = None,
        beacon: str | None = None,
        dice: PathLike | None = None,
        dry_run: bool = False,
    ) -> Report:
        """Plays the open round, and returns its gazette. A dry run uses throwaway dice."""
        from ledger.core.resolving import resolve_round

        return resolve_round(
            self._mail_game("resolve"),
            self._history,
            round,
            master=_path(master),
            beacon=beacon,
            dice=_path(dice),
            dry_run=dry_run,
        )

    def act(self, line: str) -> Report:
        """Plays one action of a table game, and says what came of it. Also: help, show, undo."""
        from ledger.tabletop.session import act

        return act(*self._table_game("act"), line)

    def act_script(self, path: PathLike) -> Report:
        """Plays a file of actions, one on each line. If one is refused, none is stored."""
        from ledger.files.text import read_text
        from ledger.tabletop.session import act_script

        return act_script(*self._table_game("act"), read_text(Path(path)), str(path))

    def import_results(self, path: PathLike, *, replace: bool = False, reason: str = "") -> Report:
        """Takes a league's finished races from CSV or XLSX. To `replace` any needs a `reason`."""
        from ledger.files.text import stated_reason

        league, history = self._league("import")
        return league.import_results(
            history, Path(path), stated_reason(reason) if replace else None
        )

    def grid(self, *drivers: str, lang: str | None = None) -> Report:
        """The starting order of a league's next race: of these drivers, or else of all."""
        league, history = self._league("grid")
        return league.grid(history.state(), drivers, history.wording(lang))

    def status(self) -> Report:
        """The open round, its deadline, whose sheets are in, and who is beyond his credit.

        For a table game, it is the state of play.
        """
        by_mail = isinstance(self._history.refresh().game, MailGame)
        return self._desk("status").status() if by_mail else self.act("show")

    def players(self) -> Report:
        """Who plays which team."""
        desk = self._desk("players")
        self._history.folder.require_private()
        return desk.players()

    def form(self, team: str | None = None) -> str:
        """The sheets for a team to fill in or, without one, for a newcomer."""
        return self._desk("form").form(team)

    def master_form(self) -> str:
        """The game master's sheet, with every key explained."""
        return self._desk("form").master_form()

    def gazette(
        self, round: str | None = None, *, lang: str | None = None, edition: int | None = None
    ) -> Report:
        """A round's gazette, by default the latest."""
        history = self._history.refresh()
        return history.gazette(history.entry(round, edition), lang)

    def gazette_html(
        self, round: str | None = None, *, lang: str | None = None, edition: int | None = None
    ) -> str:
        """The gazette as one web page that needs no other file."""
        from projections.render.html import html_of

        return html_of(*self._paper(round, lang, edition))

    def gazette_pdf(
        self, round: str | None = None, *, lang: str | None = None, edition: int | None = None
    ) -> bytes:
        """The gazette as a printable issue. This needs the extra `pdf`."""
        from projections.render.pdf import pdf_of

        return pdf_of(*self._paper(round, lang, edition))

    def publish(
        self,
        folder: PathLike,
        *,
        lang: str | None = None,
        progress: Callable[[int, int], None] | None = None,
    ) -> Path:
        """Writes or updates the campaign's static site, and returns its front page."""
        from ledger.output.publishing import publish

        return publish(self._history.refresh(), Path(folder), lang, progress)

    def state(self, at: str | None = None) -> dict[str, Any]:
        """How things stood after a round, as plain data."""
        history = self._history.refresh()
        return history.game.snapshot(history.state(at))

    def standings(self, at: str | None = None, *, lang: str | None = None) -> Report:
        """The standings after a round."""
        history = self._history.refresh()
        return history.game.standings(history.state(at), history.wording(lang, history.entry(at)))

    def rules(self, at: str | None = None, *, lang: str | None = None) -> Report:
        """The house rules that a round is played by; by default, the open round."""
        from projections.core.house_rules import house_rules

        history = self._history.refresh()
        state = history.state()
        if at not in (None, state.open_round):
            entry = history.entry(at)
            state = history.state_after(entry.after or entry)
        return house_rules(state.rules, state.open_round, history.wording(lang))

    def finances(self, team: str, at: str | None = None, *, lang: str | None = None) -> Report:
        """A team's bank statement, up to a round."""
        game, history = self._mail_game("finances"), self._history
        name = participant_named(history.state(at), team)
        return game.statement(name, history.plays(at), history.wording(lang))

    def events(
        self,
        round: str | None = None,
        *,
        team: str | None = None,
        type: str | None = None,
        lang: str | None = None,
    ) -> Iterator[dict[str, Any]]:
        """The events in force: their logged fields, with `seq`, `round` and `words` added."""
        from projections.core import journal

        history = self._history.refresh()
        chosen = [entry for entry in history.entries if not history.is_superseded(entry)]
        if round is not None:
            chosen = history.entries_named(round)
        lang = history.wording(lang).lang
        return journal.entries(
            ((history.play(entry), history.wording(lang, entry)) for entry in chosen),
            None if team is None else participant_named(history.state(), team),
            history.game.name_fields,
            journal.types_named(type, history.game.codec.types),
        )

    def explain(
        self,
        round: str | None = None,
        *,
        driver: str | None = None,
        team: str | None = None,
        event: int | None = None,
        lang: str | None = None,
    ) -> Report:
        """Why a round went as it did for one driver or one team, or why an event happened."""
        from projections.core.story import Question

        if [driver, team, event].count(None) < 2:
            raise PitbookError("Ask about one of a driver, a team and an event.")
        history = self._history.refresh()
        entry = history.entry(round) if event is None else history.entry_with(round, event)
        whole_match = round not in (None, entry.round)
        name, role = (team, "team") if driver is None else (driver, "driver")
        question = Question(name, role, event, history.is_superseded(entry), whole_match)
        return history.game.explain(*history.load(entry), question, history.wording(lang, entry))

    def verify(
        self,
        *,
        against: Iterable[PathLike] = (),
        sheets: Iterable[PathLike] = (),
        lang: str | None = None,
        progress: Callable[[int, int], None] | None = None,
    ) -> Report:
        """Audits the whole log. `against` has kept gazettes or their seals. Not `ok` on a fault."""
        from ledger.audit.verify import verify

        return verify(self._uncached(), _several(against), _several(sheets), lang, progress)

    def amend(
        self,
        round: str,
        *paths: PathLike,
        reason: str = "",
        without: Iterable[str] = (),
        master: PathLike | None = None,
        dice: PathLike | None = None,
        mode: Literal["show", "commit", "compensate"] = "show",
        lang: str | None = None,
        progress: Callable[[int, int], None] | None = None,
    ) -> Report:
        """Plays a round again with corrected inputs, and all since, and reports the difference.

        Only "commit" writes anything. With "compensate", the text is a game master's sheet.
        """
        from ledger.audit.amend import amend

        teams = [without] if isinstance(without, str) else list(without)
        correction = Correction([Path(path) for path in paths], teams, _path(master), _path(dice))
        history = self._uncached().refresh()
        return amend(
            as_amendable(history.game, "amend"),
            history,
            round,
            correction,
            reason,
            mode,
            lang,
            progress,
        )

    def reseed(self, reason: str, *, seed: str | None = None) -> Report:
        """Replaces the master seed, on the record. The text is a notice for the players."""
        from ledger.core.announcing import reseed
        from ledger.core.seeding import master_seed_from

        return reseed(self._history, reason, master_seed_from(seed))

    def announce(self, file: PathLike, *, reason: str) -> Report:
        """Logs what a TOML file announces, from the open round on. The text is for the players."""
        from ledger.core.announcing import announce

        return announce(self._history.refresh(), Path(file), reason)

    def backup(self, file: PathLike) -> None:
        """Writes log/ and private/ to one ZIP file."""
        from ledger.store.backup import back_up

        back_up(self._history.folder, Path(file))

    @classmethod
    def restore(cls, file: PathLike, folder: PathLike) -> Self:
        """Unpacks a backup into a new or empty folder."""
        from ledger.store.backup import restore

        restore(Path(file), Folder(Path(folder)))
        return cls(folder)

    def sql(self, query: str, *, progress: Callable[[int, int], None] | None = None) -> Table:
        """Answers a read-only query. `progress` is told of rounds that must be loaded first."""
        from ledger.output.database import Warehouse

        with closing(Warehouse(self._history.refresh(), progress)) as warehouse:
            return warehouse.use(lambda database: database.query(query))

    def sql_reports(self) -> dict[str, str]:
        """The ready-made queries for `sql`, by name."""
        from projections.warehouse.schema import Schema

        return Schema(self._history.refresh().game.sql).questions()

    def export(
        self,
        folder: PathLike,
        *,
        format: Literal["parquet", "csv", "beancount"] = "parquet",
        progress: Callable[[int, int], None] | None = None,
    ) -> list[Path]:
        """Writes the data for other tools, and returns the files."""
        from ledger.output.exporting import export_journal, export_tables

        if format == "beancount":
            game = self._mail_game("export --format beancount")
            return export_journal(game, self._history, Path(folder), progress)
        return export_tables(self._history.refresh(), Path(folder), format, progress)

    def _paper(
        self, round: str | None, lang: str | None, edition: int | None
    ) -> tuple["Page", Wording]:
        history = self._history.refresh()
        entry = history.entry(round, edition)
        return history.paper(entry, lang), history.wording(lang, entry)

    def _uncached(self) -> History[CampaignState]:
        return History(self._history.folder, game_named, cached=False)

    def _mail_game(self, command: str) -> MailGame[CampaignState]:
        return as_mail_game(self._history.refresh().game, command)

    def _table_game(self, command: str) -> "tuple[TableGame[TableState], History[TableState]]":
        from ledger.tabletop.game import as_table_game

        return as_table_game(self._history.refresh(), command)

    def _league(self, command: str) -> "tuple[League[TableState], History[TableState]]":
        from ledger.tabletop.league import as_league

        return as_league(self._history.refresh(), command)

    def _desk(self, command: str) -> Desk:
        from ledger.store.private import Private

        return self._mail_game(command).desk(self._history, Private(self._history.folder.private))

    @contextmanager
    def _locked_desk(self, command: str) -> Iterator[Desk]:
        self._mail_game(command)
        with writing(self._history.folder), self._history.folder.locked():
            yield self._desk(command)
