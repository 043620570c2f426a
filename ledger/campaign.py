"""The Python API. The command line is a thin skin on it."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from datetime import UTC, datetime, timedelta
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, Concatenate, Literal, ParamSpec, Self, TypeVar

from events.common import START
from events.errors import UNFORESEEN, PitbookError
from events.games import DEFAULT_GAME
from ledger.core.amendable import Correction, as_amendable
from ledger.core.history import History
from ledger.core.mail_game import Desk, MailGame, as_mail_game
from ledger.core.writer import Writer, open_writer
from ledger.files.given import GivenFile, read_file, read_stream
from ledger.games import game_named
from ledger.store.cache import Cache
from ledger.store.folder import Folder, writing
from ledger.store.private import Private
from ledger.store.source import LogFolder
from projections.core.fold import CampaignState, S, participant_named
from projections.core.report import Report, Table, with_warnings
from projections.core.wording import Wording

if TYPE_CHECKING:
    from ledger.mail.drafts import Draft
    from ledger.mail.submission import Submissions
    from ledger.tabletop.game import TableGame
    from ledger.tabletop.league import League
    from ledger.tabletop.session import Prompt
    from projections.render.document import Page
    from projections.tabletop.state import TableState

PathLike = str | os.PathLike[str]
P = ParamSpec("P")
R = TypeVar("R")


def _now() -> datetime:
    return datetime.now(UTC)


def _file(path: PathLike | None) -> GivenFile | None:
    return None if path is None else read_file(Path(path))


def _submissions(paths: Iterable[PathLike]) -> "Submissions":
    from ledger.mail.mailboxes import submissions_in

    return submissions_in([Path(path) for path in paths])


def _kept(path: Path) -> GivenFile | str:
    """A gazette's file, or its seal in the file's place."""
    from ledger.audit.kept_gazettes import typed_seal

    if seal := typed_seal(str(path)):
        return seal
    if re.fullmatch("[0-9a-f]{8,}", str(path)) and not path.exists():
        raise PitbookError(f"A seal has 64 hex digits, and {path} has {len(str(path))}.")
    return read_file(path)


def _several(paths: Iterable[PathLike]) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | os.PathLike) else [Path(p) for p in paths]


def _tell(warn: Callable[[str], None] | None, warnings: Iterable[str]) -> None:
    for warning in warnings:
        if warn:
            warn(warning)


def _reads(
    method: Callable[Concatenate["Campaign", P], R],
) -> Callable[Concatenate["Campaign", P], R]:
    """Reports take the log for sound. When one stumbles, an audit tells a forgery from a bug."""

    @wraps(method)
    def guarded(campaign: "Campaign", /, *args: P.args, **kwargs: P.kwargs) -> R:
        with campaign._blaming_a_forged_log():
            return method(campaign, *args, **kwargs)

    return guarded


class Campaign:
    """A campaign on disk. Every call sees the log as it stands at that moment.

    A round is named like "2/3", and the opening is "start". Refusals raise `PitbookError`.
    """

    def __init__(self, folder: PathLike) -> None:
        """Opens the campaign in `folder`. For reading, its log/ is enough."""
        self._folder = Folder(Path(folder))
        self._history = self._cached()
        self._history.require_campaign()

    @classmethod
    def create(
        cls,
        folder: PathLike,
        *,
        game: str = DEFAULT_GAME,
        setup: PathLike | None = None,
        seed: str | None = None,
        warn: Callable[[str], None] | None = None,
    ) -> Self:
        """Starts a campaign. `seed` fixes the master seed, which suits tests only.

        `warn` is told what the setup may say, and has probably not meant.
        """
        from ledger.core.seeding import master_seed_from
        from ledger.core.starting import start_campaign

        _, warnings = start_campaign(
            game_named(game), Folder(Path(folder)), _now, _file(setup), master_seed_from(seed)
        )
        _tell(warn, warnings)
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
        game.simulate(
            Folder(Path(folder)), _now, teams, years, master_seed_from(seed), lang, progress
        )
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

    @_reads
    def check(self, *paths: PathLike) -> Report:
        """Says what sheets would do, and stores nothing. Not `ok` if a line would be rejected."""
        return self._desk("check").check(_submissions(paths))

    @_reads
    def odds(self, path: PathLike, *, lang: str | None = None) -> Report:
        """The exact chances of each entry in a file, for every boost and daring too."""
        return self._desk("odds").odds(_submissions([path]), self._history.wording(lang))

    @_reads
    def practice(
        self,
        path: PathLike,
        other: PathLike | None = None,
        *,
        runs: int = 1000,
        rivals: Iterable[PathLike] = (),
        lang: str | None = None,
        progress: Callable[[int, int], None] | None = None,
    ) -> Report:
        """Races a file's entries many times with throwaway dice, and `other`'s with the same.

        Teams without a sheet among `rivals` run their latest entries.
        """
        plans = [_submissions([own]) for own in (path, other) if own is not None]
        made_up = _submissions(paths) if (paths := _several(rivals)) else None
        desk = self._mail_game("practice").desk(self._history, None, _now(), lang)
        return desk.practice(plans, made_up, runs, progress)

    def submit(self, *paths: PathLike, as_round: str | None = None, reason: str = "") -> Report:
        """Takes files, mails or folders, and returns receipts. Not `ok` if one was not taken.

        `as_round` overrules the round that the sheets name, and needs a `reason`.
        """
        with self._locked_desk("submit") as desk:
            return desk.submit(_submissions(paths), as_round, reason)

    def interpret(self, team: str, line: int, text: str, *, reason: str) -> Report:
        """Reads a line of a waiting sheet as `text`, on the record. Returns a new receipt."""
        with self._locked_desk("interpret") as desk:
            return desk.interpret(team, line, text, reason)

    def outbox(
        self, folder: PathLike, *, only: Iterable[str] = (), sender: str | None = None
    ) -> Report:
        """Writes mail drafts. `only` picks among "receipt", "reminder" and "gazette".

        Straight after a round, there are reminders only if it names them.
        """
        from ledger.output.outbox import write_drafts

        desk = self._desk("outbox")
        self._folder.require_private()
        self._folder.require_outside(Path(folder))
        kinds = [only] if isinstance(only, str) else list(only)
        is_new = _now() - self._history.opened_at() < timedelta(days=1) and not desk.has_sheets()
        is_too_soon = is_new and bool(self.rounds) and not kinds

        def drafts(kind: str) -> "list[Draft]":
            return [] if kind == "reminder" and is_too_soon else desk.drafts(kind)

        return write_drafts(Path(folder), drafts, kinds, sender, _now())

    def retract(self, team: str, *, driver: str | None = None, last: bool = False) -> Report:
        """Takes back a team's waiting sheets, only one driver's entry, or its last submission."""
        with self._locked_desk("retract") as desk:
            return desk.retract(team, driver, last=last)

    def resolve(
        self,
        round: str,
        *,
        master: PathLike | None = None,
        beacon: str | None = None,
        dice: PathLike | None = None,
        dry_run: bool = False,
        require_sheets: bool = False,
        relay: str | None = None,
    ) -> Report:
        """Plays the open round, and returns its gazette. A dry run uses throwaway dice.

        With `require_sheets`, it refuses if most of the last round's senders have sent nothing.
        Where `post` is set up, its waiting sheet, next deadline and relay are the defaults.
        """
        from ledger.core.resolving import resolve_round

        game, sheet, upcoming = self._mail_game("resolve"), _file(master), None
        with self._writer(self._history) as writer:
            if self._folder.post_settings.exists():
                from ledger.post import rounds, setup

                settings, state = setup.read_settings(self._folder), writer.history.open_state()
                sheet = sheet or rounds.waiting_sheet(self._folder, state.open_round)
                upcoming = rounds.upcoming(state, settings, writer.now)
                relay = relay or settings.beacon.relay
            say = writer.history.wording()
            before, play, after, warnings = resolve_round(
                game,
                writer,
                round,
                master=sheet,
                beacon=beacon or "",
                dice=_file(dice),
                dry_run=dry_run,
                require_sheets=require_sheets,
                upcoming=upcoming,
                relay=relay,
            )
        gazette = game.version(after.rules_version).gazette(before, play, after, say)
        return with_warnings(gazette, *warnings)

    def post(self, *, dry_run: bool = False) -> Report:
        """One pass over the mailbox. Not `ok` if a server, a letter or the upload failed."""
        from ledger.post.tending import tend

        self._mail_game("post")
        return tend(self._history, self._folder, _now, dry_run=dry_run)

    def post_settings(self) -> dict[str, Any]:
        """What private/post.toml says. It is empty without that file."""
        from ledger.post.setup import read_settings

        self._mail_game("post")
        if not self._folder.post_settings.exists():
            return {}
        return read_settings(self._folder).model_dump(exclude_unset=True)

    def post_setup(self, settings: dict[str, Any], *, password: str | None = None) -> Report:
        """Writes private/post.toml, and tries both logins. `password` goes into the keyring."""
        from ledger.post.logins import set_up

        self._mail_game("post")
        return set_up(self._folder, settings, password)

    @_reads
    def act(self, line: str) -> Report:
        """Plays one action of a table game, and says what came of it. Also: help, show, undo."""
        from ledger.tabletop.game import as_table_game
        from ledger.tabletop.session import Session, act, ask, only_asks

        if only_asks(line):
            return ask(Session(*self._table_game("act"), Private(self._folder.private)), line)
        # Race night must not slow down as a league's log grows.
        with open_writer(self._history, self._folder, _now, only_recent=True) as writer:
            game, history = as_table_game(writer.history, "act")
            return act(game, Writer(history, self._folder, writer.now), line)

    def act_script(self, path: PathLike | BinaryIO) -> Report:
        """Plays a file of actions, one on each line. If one is refused, none is stored."""
        from ledger.tabletop.session import act_script

        game, history = self._table_game("act")
        file = (
            read_file(Path(path))
            if isinstance(path, str | os.PathLike)
            else read_stream(path, "standard input")
        )
        with self._writer(history) as writer:
            return act_script(game, writer, file)

    def prompt(self) -> "Prompt":
        """What a program needs to ask for a table game's next action, as `pitbook act` does."""
        from ledger.tabletop.game import as_table_game
        from ledger.tabletop.session import Session

        game, history = as_table_game(self._history.refresh(only_recent=True), "act")
        return Session(game, history, Private(self._folder.private)).prompt()

    def import_results(
        self, path: PathLike, *, replace: bool = False, reason: str = "", takeover: bool = False
    ) -> Report:
        """Takes a league's finished races from CSV or XLSX. To `replace` any needs a `reason`.

        In a `takeover`, the drivers' XP and deals already include these races.
        """
        league, history = self._league("import")
        with self._writer(history) as writer:
            file = read_file(Path(path))
            return league.import_results(writer, file, reason if replace else None, takeover)

    @_reads
    def grid(self, *drivers: str, lang: str | None = None) -> Report:
        """The starting order of a league's next race: of these drivers, or else of all."""
        league, history = self._league("grid")
        return league.grid(history, drivers, history.wording(lang))

    @_reads
    def status(self) -> Report:
        """The open round, its deadline, whose sheets are in, and who is beyond his credit.

        For a table game, it is the state of play.
        """
        if not isinstance(self._history.refresh().game, MailGame):
            return self.act("show")
        from ledger.post.journal import read_entries
        from ledger.post.overview import with_journal

        status, entries = self._desk("status").status(), read_entries(Private(self._folder.private))
        return with_journal(status, entries) if entries else status

    def players(self, team: str | None = None, *, address: str | None = None) -> Report:
        """Who plays which team, or one team. With `address`, that team's is changed first."""
        if address is not None:
            if team is None:
                raise PitbookError("Name the team whose address is to change.")
            with self._locked_desk("players") as desk:
                desk.change_address(team, address)
        desk = self._desk("players")
        self._folder.require_private()
        return desk.players(team)

    @_reads
    def form(self, team: str | None = None) -> str:
        """The sheets for a team to fill in or, without one, for a newcomer."""
        return self._desk("form").form(team)

    @_reads
    def master_form(self) -> str:
        """The game master's sheet, with every key explained."""
        return self._desk("form").master_form()

    @_reads
    def gazette(
        self, round: str | None = None, *, lang: str | None = None, edition: int | None = None
    ) -> Report:
        """A round's gazette, by default the latest."""
        history = self._history.refresh()
        return history.gazette(history.ref(round, edition), lang)

    @_reads
    def gazette_html(
        self, round: str | None = None, *, lang: str | None = None, edition: int | None = None
    ) -> str:
        """The gazette as one web page that needs no other file."""
        from projections.render.html import html_of

        return html_of(*self._paper(round, lang, edition))

    @_reads
    def gazette_pdf(
        self, round: str | None = None, *, lang: str | None = None, edition: int | None = None
    ) -> bytes:
        """The gazette as a printable issue. This needs the extra `pdf`."""
        from projections.render.pdf import pdf_of

        return pdf_of(*self._paper(round, lang, edition))

    @_reads
    def publish(
        self,
        folder: PathLike,
        *,
        lang: str | None = None,
        progress: Callable[[int, int], None] | None = None,
        tools: bool | None = None,
        warn: Callable[[str], None] | None = None,
    ) -> Path:
        """Writes or updates the campaign's static site, and returns its front page.

        `tools` adds or removes what runs in a browser. `warn` is told if that cannot be fetched.
        """
        from ledger.output.publishing import publish

        history = self._history.refresh()
        _tell(warn, publish(history, self._folder, Path(folder), lang, progress, tools))
        return Path(folder) / "index.html"

    @contextmanager
    def preview(
        self,
        *,
        port: int = 0,
        lang: str | None = None,
        progress: Callable[[int, int], None] | None = None,
        tools: bool = True,
        warn: Callable[[str], None] | None = None,
    ) -> Iterator[str]:
        """Serves the site to this computer while the `with` block lasts, and gives its address."""
        from tempfile import TemporaryDirectory

        from ledger.output.serving import served

        with TemporaryDirectory(prefix="pitbook-") as site, served(Path(site), port) as address:
            self.publish(site, lang=lang, progress=progress, tools=tools, warn=warn)
            yield address

    @_reads
    def state(self, at: str | None = None) -> dict[str, Any]:
        """How things stood after a round, as plain data."""
        history = self._history.refresh()
        return history.game.snapshot(history.state(at))

    @_reads
    def standings(self, at: str | None = None, *, lang: str | None = None) -> Report:
        """The standings after a round."""
        history = self._history.refresh()
        return history.game.standings(history.state(at), history.wording(lang, history.ref(at)))

    @_reads
    def rules(self, at: str | None = None, *, lang: str | None = None) -> Report:
        """The house rules that a round is played by; by default, the open round."""
        from projections.core.house_rules import house_rules

        history = self._history.refresh()
        state = history.open_state()
        if at not in (None, state.open_round):
            ref = history.ref(at)
            state = history.state_before(ref) if ref.after else history.state_after(ref)
        return house_rules(state.rules, state.open_round, history.wording(lang))

    @_reads
    def finances(self, team: str, at: str | None = None, *, lang: str | None = None) -> Report:
        """A team's bank statement, up to a round."""
        game, history = self._mail_game("finances"), self._history
        name = participant_named(history.state(at), team)
        return game.statement(name, history.plays(at), history.wording(lang))

    @_reads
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
        chosen = [ref for ref in history.refs if not history.is_superseded(ref)]
        if round is not None:
            chosen = history.refs_named(round)
        lang = history.wording(lang).lang
        listing = journal.listing(
            ((history.play(ref), history.wording(lang, ref)) for ref in chosen),
            None if team is None else participant_named(history.state(), team),
            history.game.name_fields,
            journal.types_named(type, history.game.codec.types),
        )

        def guarded() -> Iterator[dict[str, Any]]:
            with self._blaming_a_forged_log():
                yield from listing

        return guarded()

    @_reads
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
        ref = history.ref(round) if event is None else history.ref_with(round, event)
        whole_match = round not in (None, ref.round)
        name, role = (team, "team") if driver is None else (driver, "driver")
        question = Question(name, role, event, history.is_superseded(ref), whole_match)
        return history.game.explain(*history.load(ref), question, history.wording(lang, ref))

    @_reads
    def verify(
        self,
        *,
        against: Iterable[PathLike] = (),
        sheets: Iterable[PathLike] = (),
        lang: str | None = None,
        progress: Callable[[int, int], None] | None = None,
    ) -> Report:
        """Audits the whole log. `against` has kept gazettes or their seals. Not `ok` on a fault.

        It empties cache/, so that what is read afterwards comes from the audited log too.
        """
        from ledger.audit.verdict import verify

        cache_left = not self._history.cache.discard()
        self._history = self._cached()
        gazettes, paths = map(_kept, _several(against)), _several(sheets)
        own_sheets = _submissions(paths) if paths else None
        return verify(self._uncached(), gazettes, own_sheets, lang, progress, cache_left=cache_left)

    @_reads
    def amend(
        self,
        round: str,
        *paths: PathLike,
        reason: str = "",
        without: Iterable[str] = (),
        master: PathLike | None = None,
        dice: PathLike | None = None,
        refit: bool = False,
        mode: Literal["show", "commit", "compensate"] = "show",
        lang: str | None = None,
        progress: Callable[[int, int], None] | None = None,
    ) -> Report:
        """Plays a round again with corrected inputs, and all since, and reports the difference.

        A sheet may name a later round. With `refit`, later sheets follow the new history by T45.
        Only "commit" writes anything. With "compensate", the text is a game master's sheet.
        """
        from ledger.audit.amend import amend
        from ledger.files.text import stated_reason

        if mode not in (modes := ("show", "commit", "compensate")):
            raise PitbookError(
                f"The mode of an amendment is one of {', '.join(modes)}, not {mode!r}."
            )
        reason = reason if mode == "show" else stated_reason(reason)
        history = self._uncached().refresh()
        game = as_amendable(history.game, "amend")
        teams = [without] if isinstance(without, str) else list(without)
        correction = Correction(
            round, [*_submissions(paths)], teams, _file(master), _file(dice), refit
        )
        with self._writer(history) if mode == "commit" else nullcontext() as writer:
            amendment = amend(game, history, correction, reason, history.wording(lang), progress)
            if writer:
                amendment.commit(writer)
        return amendment.compensation() if mode == "compensate" else amendment.report()

    def reseed(self, reason: str, *, seed: str | None = None) -> Report:
        """Replaces the master seed, on the record. The text is a notice for the players."""
        from ledger.core.announcing import reseed
        from ledger.core.seeding import master_seed_from

        master_seed, history = master_seed_from(seed), self._history.refresh()
        # It is how a copy that has only log/ becomes a campaign to play on.
        with writing(self._folder):
            self._folder.lay_out()
        with self._writer(history) as writer:
            return reseed(writer, reason, master_seed)

    def announce(self, file: PathLike, *, reason: str) -> Report:
        """Logs what a TOML file announces, from the open round on. The text is for the players."""
        from ledger.core.announcing import announce

        with self._writer(self._history) as writer:
            return announce(writer, read_file(Path(file)), reason)

    def backup(self, file: PathLike) -> None:
        """Writes log/ and private/ to one ZIP file."""
        from ledger.store.backup import back_up

        back_up(self._folder, Path(file))

    @classmethod
    def restore(cls, file: PathLike, folder: PathLike) -> Self:
        """Unpacks a backup into a new or empty folder."""
        from ledger.store.backup import restore

        restore(Path(file), Folder(Path(folder)))
        return cls(folder)

    @_reads
    def sql(self, query: str, *, progress: Callable[[int, int], None] | None = None) -> Table:
        """Answers a read-only query. `progress` is told of rounds that must be loaded first."""
        from ledger.output.database import Warehouse

        with closing(Warehouse(self._history.refresh(), progress)) as warehouse:
            return warehouse.use(lambda database: database.query(query))

    def sql_parts(
        self, query: str, *, progress: Callable[[int, int], None] | None = None
    ) -> Iterator[Table]:
        """As `sql`, for an answer too long for memory: in parts, of which there is at least one."""
        from ledger.output.database import Warehouse

        history = self._history.refresh()
        with self._blaming_a_forged_log(), closing(Warehouse(history, progress)) as warehouse:
            yield from warehouse.answer(query)

    def sql_schema(self, *, progress: Callable[[int, int], None] | None = None) -> Table:
        """The views and their columns, with what they mean."""
        from projections.warehouse.schema import Schema

        schema = Schema(self._history.refresh().game.sql)
        return self.sql(schema.describing_query, progress=progress)

    def sql_reports(self) -> dict[str, str]:
        """The ready-made queries for `sql`, by name."""
        from projections.warehouse.schema import Schema

        return Schema(self._history.refresh().game.sql).questions()

    @_reads
    def export(
        self,
        folder: PathLike,
        *,
        format: Literal["parquet", "csv", "beancount"] = "parquet",
        progress: Callable[[int, int], None] | None = None,
    ) -> list[Path]:
        """Writes the data for other tools, and returns the files."""
        from ledger.output.exporting import export_journal, export_tables

        self._folder.require_outside(Path(folder))
        if format == "beancount":
            game = self._mail_game("export --format beancount")
            return export_journal(game, self._history, Path(folder), progress)
        return export_tables(self._history.refresh(), Path(folder), format, progress)

    def _paper(
        self, round: str | None, lang: str | None, edition: int | None
    ) -> tuple["Page", Wording]:
        history = self._history.refresh()
        ref = history.ref(round, edition)
        return history.paper(ref, lang), history.wording(lang, ref)

    def _cached(self) -> History[CampaignState]:
        return History(LogFolder(self._folder), game_named, Cache(self._folder.cache))

    def _uncached(self) -> History[CampaignState]:
        return History(LogFolder(self._folder), game_named)

    @contextmanager
    def _blaming_a_forged_log(self) -> Iterator[None]:
        try:
            yield
        except UNFORESEEN:
            from ledger.audit.verify import require_sound

            require_sound(self._uncached())
            raise

    def _writer(self, history: History[S]) -> AbstractContextManager[Writer[S]]:
        return open_writer(history, self._folder, _now)

    def _mail_game(self, command: str) -> MailGame[CampaignState]:
        return as_mail_game(self._history.refresh().game, command)

    def _table_game(self, command: str) -> "tuple[TableGame[TableState], History[TableState]]":
        from ledger.tabletop.game import as_table_game

        return as_table_game(self._history.refresh(), command)

    def _league(self, command: str) -> "tuple[League[TableState], History[TableState]]":
        from ledger.tabletop.league import as_league

        return as_league(self._history.refresh(), command)

    def _desk(self, command: str) -> Desk:
        private = Private(self._folder.private) if self._folder.private.is_dir() else None
        return self._mail_game(command).desk(self._history, private, _now())

    @contextmanager
    def _locked_desk(self, command: str) -> Iterator[Desk]:
        game = self._mail_game(command)
        with self._writer(self._history) as writer:
            yield game.desk(writer.history, writer.private, writer.now)
