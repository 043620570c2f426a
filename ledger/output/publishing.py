"""Writes a campaign's site into a folder, from the log alone. Knows no game."""

import io
import zipfile
from functools import partial
from pathlib import Path

from events.errors import PitbookError
from ledger.core.game import Progress
from ledger.core.history import History
from ledger.output.own_files import OwnFile, OwnFiles
from ledger.store.cache import hash_of_sources
from ledger.store.commits import file_name
from ledger.store.folder import Folder
from projections.core.editions import Edition
from projections.core.fold import S
from projections.render.document import Page, SiteFile
from projections.render.html import STYLESHEET, html_of


def publish(
    history: History[S], campaign: Folder, folder: Path, lang: str | None, progress: Progress | None
) -> Path:
    campaign.require_outside(folder)
    if campaign.root.resolve().is_relative_to(folder.resolve()):
        raise PitbookError(f"{folder} holds the campaign, whose private/ must not go online.")
    say, seal = history.wording(lang), history.log.commits[-1].seal
    site = history.game.site(_editions(history, say.lang), history.open_state(), seal, say)
    files = [
        SiteFile("paper.css", STYLESHEET.read_bytes),
        SiteFile("log.zip", partial(_zipped_log, history), seal),
        *site.files,
    ]
    version = f"{hash_of_sources('projections/**/*')} {say.lang}"

    def write(file: SiteFile, path: Path) -> None:
        made = file.make()
        path.write_bytes(
            html_of(made, say, site, file.path).encode() if isinstance(made, Page) else made
        )

    own = [OwnFile(f.path, partial(write, f), f.key and f"{version} {f.key}") for f in files]
    OwnFiles(folder, "site").write(own, lambda _: True, progress)
    return folder / "index.html"


def _editions(history: History[S], lang: str) -> list[Edition[S]]:
    return [
        Edition(
            label,
            ref.edition,
            latest.edition,
            ref.key,
            load=partial(history.load, ref),
            wording=partial(history.wording, lang, ref),
            gazette=partial(history.gazette, ref, lang),
            paper=partial(history.paper, ref, lang),
        )
        for label, latest in history.in_force.items()
        for ref in history.editions(label)
    ]


def _zipped_log(history: History[S]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for number in range(len(history.log.commits)):
            member = zipfile.ZipInfo(f"log/{file_name(number)}")
            member.external_attr = 0o644 << 16
            archive.writestr(member, history.log.source.read(number), zipfile.ZIP_DEFLATED)
    return packed.getvalue()
