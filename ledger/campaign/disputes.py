"""The audit, and what a game master may change on the record."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from events.errors import PitbookError
from ledger.campaign.opened import OpenedCampaign, reads
from ledger.campaign.paths import PathLike, optional_file, several, submissions
from ledger.core.amendable import Correction, as_amendable
from ledger.files.given import GivenFile, read_file
from ledger.store.folder import writing
from projections.core.report import Report

if TYPE_CHECKING:
    from ledger.files.faults import RefusalError
    from ledger.mail.submission import Submission


def _kept(path: Path) -> GivenFile | str:
    """A gazette's file, or its seal in the file's place."""
    from ledger.audit.seals import typed_seal

    if seal := typed_seal(str(path)):
        return seal
    if re.fullmatch("[0-9a-f]{8,}", str(path)) and not path.exists():
        raise PitbookError(f"A seal has 64 hex digits, and {path} has {len(str(path))}.")
    return read_file(path)


def _seal(typed: str) -> str:
    from ledger.audit.seals import typed_seal

    if seal := typed_seal(typed):
        return seal
    raise PitbookError(
        f"{typed!r} is no seal. A seal has 64 hex digits, and `verify` prints the latest one."
    )


class Disputes(OpenedCampaign):
    @reads
    def verify(
        self,
        *,
        against: Iterable[PathLike] = (),
        sheets: Iterable[PathLike] = (),
        lang: str | None = None,
        progress: Callable[[int, int], None] | None = None,
        since: str | None = None,
    ) -> Report:
        """Audits the whole log. `against` has kept gazettes or their seals. Not `ok` on a fault.

        `since` is the last seal of an earlier audit: only what follows it is decided again.
        It empties cache/, so that what is read afterwards comes from the audited log too.
        """
        from ledger.audit.verdict import verify

        since = None if since is None else _seal(since)
        cache_left = not self._history.cache.discard()
        self._history = self._cached()
        gazettes, paths = map(_kept, several(against)), several(sheets)
        own_sheets = submissions(paths) if paths else None
        history = self._uncached()
        return verify(
            history, gazettes, own_sheets, lang, progress, since=since, cache_left=cache_left
        )

    @reads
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
        as_round: str | None = None,
    ) -> Report:
        """Plays a round again with corrected inputs, and all since, and reports the difference.

        A sheet may name a later round. With `refit`, later sheets follow the new history by T45.
        In place of a path can stand the ID of a mail in the inbox. `as_round` takes all sheets
        for the amended round, whichever they name.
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
            round,
            self._sheets_or_kept_mail(paths),
            teams,
            optional_file(master),
            optional_file(dice),
            refit,
            as_round,
            reason,
        )
        with self._writer(history) if mode == "commit" else nullcontext() as writer:
            amendment = amend(game, history, correction, reason, history.wording(lang), progress)
            if writer:
                amendment.commit(writer)
        return amendment.compensation() if mode == "compensate" else amendment.report()

    def _sheets_or_kept_mail(self, given: Sequence[PathLike]) -> "list[Submission | RefusalError]":
        has_inbox = self.kind == "mail" and self._folder.private.is_dir()
        mail_ids = [
            str(name)
            for name in given
            if has_inbox and re.fullmatch("[0-9a-f]{4,32}", str(name)) and not Path(name).exists()
        ]
        kept = [self._desk("amend").kept_mail(mail_id) for mail_id in mail_ids]
        return [*submissions(name for name in given if str(name) not in mail_ids), *kept]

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

    def announce(self, file: PathLike | Mapping[str, Any], *, reason: str) -> Report:
        """Logs what a TOML file announces, from the open round on. The text is for the players.

        In place of the file can stand a dict of its keys.
        """
        from ledger.core.announcing import announce
        from projections.core.sentences import setting

        if isinstance(file, Mapping):
            lines = "".join(f"{key} = {setting(value)}\n" for key, value in file.items())
            given = GivenFile("the announcement", lines.encode(errors="replace"))
        else:
            given = read_file(Path(file))
        with self._writer(self._history) as writer:
            return announce(writer, given, reason)
