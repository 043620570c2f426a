"""Running a game by mail: sheets, rounds and the mailbox."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any

from events.errors import PitbookError
from ledger.campaign import clock
from ledger.campaign.opened import OpenedCampaign, reads
from ledger.campaign.paths import PathLike, optional_file, several, submissions
from ledger.core.mail_game import Desk
from ledger.core.writer import Writer
from ledger.files.given import read_file
from ledger.files.text import stated_reason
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

    def submit(
        self,
        *paths: PathLike,
        as_round: str | None = None,
        reason: str = "",
        entered: bool = False,
    ) -> Report:
        """Takes files, mails or folders, and returns receipts. Not `ok` if one was not taken.

        `as_round` overrules the round that the sheets name. `entered` says that the game master
        has written them himself (T50). Both go on the record, and need a `reason`.
        """
        with self._locked_desk("submit") as desk:
            return desk.submit(submissions(paths), as_round, reason, entered=entered)

    def interpret(self, team: str, line: int, text: str, *, reason: str) -> Report:
        """Reads a line of a waiting sheet as `text`, on the record. Returns a new receipt."""
        with self._locked_desk("interpret") as desk:
            return desk.interpret(team, line, text, reason)

    def outbox(
        self, folder: PathLike, *, only: Iterable[str] = (), sender: str | None = None
    ) -> Report:
        """Writes mail drafts. `only` picks among "receipt", "reminder", "gazette" and "letter".

        Straight after a round, there are reminders only if it names them.
        """
        from ledger.journal.outbox import LettersDrafted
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

        report = write_drafts(Path(folder), drafts, kinds, sender, clock.now())
        outbox = desk.journal.state.outbox
        drafted = tuple(key for key in outbox.written if key not in outbox.handed_out)
        if drafted and (not kinds or "letter" in kinds):
            # A copy that cannot be written to only makes these drafts again.
            with suppress(PitbookError), self._locked_desk("outbox") as locked:
                locked.write(LettersDrafted(drafted))
        return report

    def write(self, file: PathLike, *, subject: str, team: str | None = None) -> Report:
        """Writes the text in `file` to all players, or to one team.

        The next pass of `post` mails it. Without `post`, `outbox` makes the drafts.
        """
        with self._locked_desk("write") as desk:
            return desk.write_letter(read_file(Path(file)), subject, team)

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
        confirm: Callable[[list[str]], bool] | None = None,
    ) -> Report:
        """Plays the open round, and returns its gazette. A dry run uses throwaway dice.

        With `require_sheets`, it refuses if most of the last round's senders have sent nothing,
        or while a team without a sheet has an extension.
        Where `post` is set up, its waiting sheet, next deadline and relay are the defaults, and the
        mailbox is read first. If a move may then be missing, `confirm` is asked with the reasons.
        """
        from ledger.core.resolving import resolve_round

        game = self._mail_game("resolve")
        sheet = optional_file(master)
        upcoming = None
        doubts = [] if dry_run else self._read_mailbox_before(round)
        if doubts and confirm and not confirm(doubts):
            raise PitbookError("The round was not played.")
        with self._writer(self._history) as writer:
            if self._folder.post_settings.exists():
                from ledger.post import rounds, setup

                settings = setup.read_settings(self._folder)
                desk = game.desk(writer.history, writer.private, writer.now)
                sheet = sheet or rounds.waiting_sheet(self._folder, desk.state.open_round)
                upcoming = rounds.upcoming(desk, settings)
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
        return with_warnings(gazette, *(() if confirm else doubts), *warnings)

    def _read_mailbox_before(self, label: str) -> list[str]:
        if not self._folder.post_settings.exists() or label != self.open_round:
            return []
        from ledger.post.by_hand import reasons_to_wait

        return reasons_to_wait(self._history, self._folder, clock.now)

    def inbox(
        self,
        id: str | None = None,
        *,
        take: bool = False,
        dismiss: bool = False,
        as_round: str | None = None,
        reason: str = "",
        sheet: PathLike | None = None,
    ) -> Report:
        """Lists the open round's mail, or shows the one with that `id`, or settles it.

        To `take` it needs a `reason`. With `as_round`, that is printed in the gazette. `sheet` is
        a file with what Pitbook cannot read in the mail, and is taken in its place.
        """
        if (take or dismiss) and id is None:
            raise PitbookError("Name the mail to settle by its ID.").remedied_by("inbox")
        if take and dismiss:
            raise PitbookError("A mail is either taken or dismissed, not both.")
        if (as_round is not None or sheet is not None) and not take:
            raise PitbookError("A round or a sheet can be given only for a mail that is taken.")
        if id is None or not (take or dismiss):
            desk = self._desk("inbox")
            self._folder.require_private()
            return desk.inbox(id)
        with self._locked_desk("inbox") as desk:
            if dismiss:
                return desk.dismiss(id)
            copied = None if sheet is None else submissions([sheet])
            return desk.take(id, as_round, stated_reason(reason), copied)

    def erase(self, address: str, *, dry_run: bool = False) -> Report:
        """Takes a former player's or a stranger's mail, name and address out of private/."""
        from ledger.post.forgetting import erase
        from ledger.post.passes import no_other_pass

        game = self._mail_game("erase")
        # A retired copy may erase too, so this takes the lock without `_writer`.
        with no_other_pass(self._folder), self._folder.locked():
            writer = Writer(self._history.refresh(), self._folder, clock.now())
            return erase(game, writer, address, dry_run=dry_run)

    def post(self, *, dry_run: bool = False, resend: bool = False, resume: bool = False) -> Report:
        """One pass over the mailbox. Not `ok` if a server, a letter or the upload failed.

        `resend` first ends any back-off, and puts failed letters back. `resume` makes no pass: it
        makes a paused copy the host, and says what the next pass will do.
        """
        from ledger.post import passes, resuming

        if resume and resend:
            raise PitbookError("Resume this copy first, and then resend its letters.")
        if resume:
            return resuming.resume(self._history, self._folder, clock.now, dry_run=dry_run)
        self._mail_game("post")
        make_pass = passes.dry_pass if dry_run else passes.run_pass
        return make_pass(self._history, self._folder, clock.now, resend=resend)

    def post_settings(self, *, with_defaults: bool = False) -> dict[str, Any]:
        """What private/post.toml says, or also what it leaves out. Empty without that file."""
        from ledger.post.setup import in_effect, read_settings

        self._mail_game("post")
        if not self._folder.post_settings.exists():
            return {}
        settings = read_settings(self._folder)
        return in_effect(settings) if with_defaults else settings.model_dump(exclude_unset=True)

    @staticmethod
    def mail_provider(address: str) -> dict[str, Any]:
        """The servers for a mail address, and `advice` on what to do at its provider first."""
        from ledger.mail.providers import provider_of

        return provider_of(address)._asdict()

    def post_setup(self, settings: dict[str, Any], *, password: str | None = None) -> Report:
        """Writes private/post.toml, and tries both logins and the sender's address.

        `password` goes into the keyring.
        """
        from ledger.post.setting_up import set_up

        self._mail_game("post")
        return set_up(self._history, self._folder, clock.now, settings, password)

    def players(self, team: str | None = None, *, address: str | None = None) -> Report:
        """Who plays which team, or one team. With `address`, that team's is changed first."""
        if address is not None:
            if team is None:
                raise PitbookError("Name the team whose address is to change.")
            with self._locked_desk("players") as desk:
                desk.change_address(team, address)
        desk = self._desk("players")
        self._folder.require_private()
        if address and "@" not in address and self._folder.post_settings.exists():
            return with_warnings(
                desk.players(team), "That is no mail address, so no letter will go there."
            )
        return desk.players(team)

    @reads
    def form(self, team: str | None = None) -> str:
        """The sheets for a team to fill in or, without one, for a newcomer."""
        return self._desk("form").form(team)

    @reads
    def master_form(self) -> str:
        """The game master's sheet, with every key explained."""
        return self._desk("form").master_form()

    @contextmanager
    def _locked_desk(self, command: str) -> Iterator[Desk]:
        from ledger.core.journaling import writing_desk

        game = self._mail_game(command)
        with self._writer(self._history) as writer:
            yield writing_desk(game, writer)
