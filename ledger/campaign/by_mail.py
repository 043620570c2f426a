"""Running a game by mail: sheets, rounds and the mailbox."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any

from events.errors import PitbookError
from ledger.campaign import clock
from ledger.campaign.opened import OpenedCampaign, reads
from ledger.campaign.paths import PathLike, optional_file, several, submissions
from ledger.core.mail_game import Desk
from ledger.store.private import Private
from projections.core.report import Report, with_warnings

if TYPE_CHECKING:
    from ledger.mail.drafts import Draft


class ByMail(OpenedCampaign):
    @reads
    def check(self, *paths: PathLike) -> Report:
        """Says what sheets would do, and stores nothing. Not `ok` if a line would be rejected."""
        return self._desk("check").check(submissions(paths))

    @reads
    def odds(self, path: PathLike, *, lang: str | None = None) -> Report:
        """The exact chances of each entry in a file, for every boost and daring too."""
        return self._desk("odds").odds(submissions([path]), self._history.wording(lang))

    @reads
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
        plans = [submissions([own]) for own in (path, other) if own is not None]
        made_up = submissions(paths) if (paths := several(rivals)) else None
        desk = self._mail_game("practice").desk(self._history, None, clock.now(), lang)
        return desk.practice(plans, made_up, runs, progress)

    def submit(self, *paths: PathLike, as_round: str | None = None, reason: str = "") -> Report:
        """Takes files, mails or folders, and returns receipts. Not `ok` if one was not taken.

        `as_round` overrules the round that the sheets name, and needs a `reason`.
        """
        with self._locked_desk("submit") as desk:
            return desk.submit(submissions(paths), as_round, reason)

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
        is_new = (
            clock.now() - self._history.opened_at() < timedelta(days=1) and not desk.has_sheets()
        )
        is_too_soon = is_new and bool(self.rounds) and not kinds

        def drafts(kind: str) -> "list[Draft]":
            return [] if kind == "reminder" and is_too_soon else desk.drafts(kind)

        return write_drafts(Path(folder), drafts, kinds, sender, clock.now())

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

        game, sheet, upcoming = self._mail_game("resolve"), optional_file(master), None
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
                dice=optional_file(dice),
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
        return tend(self._history, self._folder, clock.now, dry_run=dry_run)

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

    @reads
    def form(self, team: str | None = None) -> str:
        """The sheets for a team to fill in or, without one, for a newcomer."""
        return self._desk("form").form(team)

    @reads
    def master_form(self) -> str:
        """The game master's sheet, with every key explained."""
        return self._desk("form").master_form()

    def _desk(self, command: str) -> Desk:
        private = Private(self._folder.private) if self._folder.private.is_dir() else None
        return self._mail_game(command).desk(self._history, private, clock.now())

    @contextmanager
    def _locked_desk(self, command: str) -> Iterator[Desk]:
        game = self._mail_game(command)
        with self._writer(self._history) as writer:
            yield game.desk(writer.history, writer.private, writer.now)
