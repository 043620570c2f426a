"""Writes a campaign's site into a folder, from the log alone. Knows no game."""

from functools import partial
from pathlib import Path

from events.errors import PitbookError
from ledger.core.game import Progress
from ledger.core.history import History
from ledger.output.own_files import OwnFile, OwnFiles
from ledger.output.packages import FetchError
from ledger.output.zipping import zipped
from ledger.store.cache import hash_of_sources
from ledger.store.commits import file_name
from ledger.store.folder import Folder
from projections.core.editions import Edition
from projections.core.fold import S
from projections.render.document import Page, SiteFile
from projections.render.html import STYLESHEET, html_of
from projections.tools.pages import AUDIT_PATH


def publish(
    history: History[S],
    campaign: Folder,
    folder: Path,
    lang: str | None,
    progress: Progress | None,
    tools: bool | None = None,
) -> list[str]:
    """Returns warnings. Unless `tools` says otherwise, a site has them if it had them."""
    campaign.require_outside(folder)
    if campaign.root.resolve().is_relative_to(folder.resolve()):
        raise PitbookError(f"{folder} holds the campaign, whose private/ must not go online.")
    say, seal = history.wording(lang), history.log.commits[-1].seal
    site = history.game.site(_editions(history, say.lang), history.open_state(), seal, say)
    own_files, engines, warnings = OwnFiles(folder, "site"), [], []
    if tools or (tools is None and own_files.has(AUDIT_PATH)):
        from ledger.output.tools import with_tools

        try:
            engines, site = _engines(own_files), with_tools(site, history, say)
        except FetchError as error:
            warnings.append(
                f"The site is WITHOUT its tools. {error}\nThen publish with them again."
            )
    files = [
        SiteFile("paper.css", STYLESHEET.read_bytes),
        SiteFile("log.zip", partial(_zipped_log, history), seal),
        *site.files,
    ]
    version = f"{hash_of_sources('projections/**/*')} {say.lang} {site.has_tools}"

    def write(file: SiteFile, path: Path) -> None:
        made = file.make()
        path.write_bytes(
            html_of(made, say, site, file.path).encode() if isinstance(made, Page) else made
        )

    own = [OwnFile(f.path, partial(write, f), f.key and f"{version} {f.key}") for f in files]
    own += [OwnFile(f.path, partial(write, f), f.key) for f in engines]
    own_files.write(own, lambda _: True, progress)
    return warnings


def _engines(own_files: OwnFiles) -> list[SiteFile]:
    """A site that has them needs neither the network nor the user's cache."""
    from ledger.output.engines import Engines

    files = list((engines := Engines()).files())
    if not all(own_files.is_current(file.path, file.key) for file in files):
        engines.fetch()
    return files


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
    numbers = range(len(history.log.commits))
    return zipped((f"log/{file_name(n)}", history.log.source.read(n)) for n in numbers)
