"""Writes a campaign's site into a folder, from the log alone. Knows no game."""

import hashlib
import io
import zipfile
from functools import partial
from pathlib import Path

from events.errors import PitbookError
from ledger.core.game import Progress
from ledger.core.history import History
from ledger.output import own_files
from ledger.output.own_files import Written, hash_of
from ledger.store import disk
from ledger.store.cache import hash_of_sources
from ledger.store.commits import file_name
from ledger.store.folder import Folder
from projections.core.editions import Edition
from projections.core.fold import S
from projections.render.document import Page, SiteFile
from projections.render.html import STYLESHEET, html_of

MANIFEST = ".pitbook-site.json"


def publish(
    history: History[S], campaign: Folder, folder: Path, lang: str | None, progress: Progress | None
) -> Path:
    campaign.require_outside(folder)
    if campaign.root.resolve().is_relative_to(folder.resolve()):
        raise PitbookError(f"{folder} holds the campaign, whose private/ must not go online.")
    say, seal = history.wording(lang), history.log.commits[-1].seal
    site = history.game.site(_editions(history, say.lang), seal, say)
    files = [
        SiteFile("paper.css", STYLESHEET.read_bytes),
        SiteFile("log.zip", partial(_zipped_log, history), seal),
        *site.files,
    ]
    earlier = own_files.claim(folder / MANIFEST, [file.path for file in files])
    version, written = f"{hash_of_sources('projections/**/*')} {say.lang}", {}
    for done, file in enumerate(files, 1):
        path, key = folder / file.path, f"{version} {file.key}" if file.key else ""
        record = Written(key, hash_of(path))
        if not key or earlier.get(file.path) != record:
            made = file.make()
            data = html_of(made, say, site, file.path).encode() if isinstance(made, Page) else made
            if (digest := hashlib.sha256(data).hexdigest()) != record.sha256:
                disk.make_folder(path.parent)
                disk.replace_file(path, data, durable=False)
                record.sha256 = digest
        written[file.path] = record
        if progress:
            progress(done, len(files))
    for name in earlier.keys() - written.keys():
        if hash_of(folder / name) == earlier[name].sha256:
            (folder / name).unlink(missing_ok=True)
    own_files.save(folder / MANIFEST, written)
    return folder / "index.html"


def _editions(history: History[S], lang: str) -> list[Edition[S]]:
    return [
        Edition(
            label,
            entry.edition,
            latest.edition,
            entry.key,
            load=partial(history.load, entry),
            wording=partial(history.wording, lang, entry),
            gazette=partial(history.gazette, entry, lang),
            paper=partial(history.paper, entry, lang),
        )
        for label, latest in history.in_force.items()
        for entry in history.editions(label)
    ]


def _zipped_log(history: History[S]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for number in range(len(history.log.commits)):
            member = zipfile.ZipInfo(f"log/{file_name(number)}")
            member.external_attr = 0o644 << 16
            archive.writestr(member, history.log.source.read(number), zipfile.ZIP_DEFLATED)
    return packed.getvalue()
