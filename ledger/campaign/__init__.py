"""The Python API. The command line is a thin skin on it."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Self

from events.errors import PitbookError as PitbookError
from events.games import DEFAULT_GAME
from ledger.campaign import clock
from ledger.campaign.at_table import AtTable
from ledger.campaign.by_mail import ByMail
from ledger.campaign.describing import Describing
from ledger.campaign.disputes import Disputes
from ledger.campaign.opened import reads, tell
from ledger.campaign.paths import PathLike, optional_file
from ledger.campaign.reading import Reading
from ledger.campaign.sharing import Sharing
from ledger.core.mail_game import MailGame, as_mail_game
from ledger.games import game_named
from ledger.store.folder import Folder
from ledger.store.private import Private
from ledger.store.standing import standing_of, takeover_of
from projections.core.report import Report, with_warnings
from projections.hosting.wording import host_wording


class Campaign(ByMail, AtTable, Reading, Disputes, Sharing, Describing):
    """A campaign on disk. Every call sees the log as it stands at that moment.

    A round is named like "2/3", and the opening is "start". Refusals raise `PitbookError`.
    """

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
            game_named(game),
            Folder(Path(folder)),
            clock.now,
            optional_file(setup),
            master_seed_from(seed),
        )
        tell(warn, warnings)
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
            Folder(Path(folder)), clock.now, teams, years, master_seed_from(seed), lang, progress
        )
        return cls(folder)

    @classmethod
    def restore(cls, file: PathLike, folder: PathLike) -> Self:
        """Unpacks a backup into a new or empty folder. `post` is paused in that copy."""
        from ledger.store.backup import restore

        restore(Path(file), Folder(Path(folder)))
        return cls(folder)

    def backup(self, file: PathLike) -> None:
        """Writes log/ and private/ to one ZIP file."""
        from ledger.store.backup import back_up

        back_up(self._folder, Path(file))

    def handover(self, file: PathLike) -> Report:
        """Writes a backup for the next game master. This copy then refuses to write or post."""
        from ledger.post.handover import hand_over

        return hand_over(self._history, self._folder, clock.now, Path(file))

    def takeover(self) -> Report:
        """The steps that are left for a game master who has restored a handover's backup."""
        if not takeover_of(Private(self._folder.private)):
            return Report("", [])
        from ledger.post.handover import takeover_report

        return takeover_report(self._history.refresh(), self._folder)

    @reads
    def status(self) -> Report:
        """The open round, its deadline, whose sheets are in, and who is beyond his credit.

        For a table game, it is the state of play.
        """
        if not isinstance(self._history.refresh().game, MailGame):
            return self._with_standing(self.act("show"))
        desk = self._desk("status")
        status = desk.status()
        if self._folder.post_settings.exists():
            from ledger.post.overview import with_post

            status = with_post(status, desk, self._history, self._folder)
        return self._with_standing(status)

    def _with_standing(self, status: Report) -> Report:
        standing = standing_of(Private(self._folder.private))
        if standing and standing.kind == "retired":
            say = host_wording(self._history.state().lang)
            return with_warnings(status, say("post.paused.read_only"))
        steps = self.takeover().text
        return replace(status, text=f"{status.text}\n{steps}") if steps else status
