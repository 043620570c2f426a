"""Writes a campaign's site into a folder, from the log alone. Knows no game."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from events.errors import PitbookError
from ledger.core.game import Game
from ledger.core.helpers import helping, processes_for
from ledger.core.history import History
from ledger.core.progress import Progress
from ledger.output.own_files import OwnFile, OwnFiles
from ledger.output.packages import FetchError
from ledger.output.zipping import zipped
from ledger.store.cache import Cache, hash_of_sources
from ledger.store.commits import file_name
from ledger.store.folder import Folder
from ledger.store.source import CommitSource
from projections.core.editions import Edition, SiteContents
from projections.core.fold import S
from projections.core.wording import Wording
from projections.hosting.wording import host_wording
from projections.render.document import Page, Site, SiteFile
from projections.render.html import STYLESHEET, html_of
from projections.tools.pages import AUDIT_PATH, SQL_PATH

_HOME = "index.html"
# A helper pays from so many pages for each process. While it starts, so many are made here.
_LEAST_PAGES, _HEAD_START = 80, 4


class SiteOptions(NamedTuple):
    """What the game master can choose about a site."""

    # None stands for the campaign's language.
    lang: str | None = None
    # Whether the site has the tools that run in a browser. With None, it has them if it had them.
    tools: bool | None = None


def publish(
    history: History[S], campaign: Folder, folder: Path, options: SiteOptions, progress: Progress
) -> list[str]:
    """Writes or updates the site in `folder`, and returns warnings."""
    lang, tools = options
    campaign.require_outside(folder)
    if campaign.root.resolve().is_relative_to(folder.resolve()):
        raise PitbookError(f"{folder} holds the campaign, whose private/ must not go online.")
    own_files, say = OwnFiles(folder, "site"), history.wording(lang)
    has_tools = bool(tools or (tools is None and own_files.has(AUDIT_PATH)))
    if own_files.has_key(_HOME, _key_of_site(history, say, has_tools)) and own_files.is_intact():
        return []
    engines, warnings = [], []
    try:
        if has_tools:
            progress.report("fetching_tools")
        engines = _engines(own_files) if has_tools else []
    except FetchError as error:
        warnings.append(host_wording(say.lang)("post.site.without_tools", cause=error))
    site, seal = _site(history, say, bool(engines)), history.log.commits[-1].seal
    version = f"{hash_of_sources('projections/**/*')} {say.lang} {site.has_tools}"
    keys = {file.path: f"{version} {file.key or seal}" for file in site.files}
    keys |= {file.path: file.key for file in engines}
    keys[_HOME] = _key_of_site(history, say, site.has_tools)

    # Those of one kind stand together, so that each process gets as many of them.
    paths = sorted(file.path for file in site.files)
    pages = [path for suffix in (".html", ".txt") for path in paths if path.endswith(suffix)]
    stale = [path for path in pages if path != SQL_PATH and not own_files.has_key(path, keys[path])]
    count = processes_for(len(stale), _LEAST_PAGES)
    shares = [stale[_HEAD_START + n :: count] for n in range(1, count)]
    log = (history.log.source, history.game_named, history.cache)
    jobs = [(*log, seal, say.lang, site.has_tools, share) for share in shares]
    with helping(_pages, jobs) as results:
        waits = map(cache, results)
        helped = {path: wait for share, wait in zip(shares, waits, strict=True) for path in share}

        def write(file: SiteFile, path: Path) -> None:
            made = helped[file.path]() if file.path in helped else None
            path.write_bytes(made[file.path] if made else _content(file, site, say))

        # The front page says that the site is whole, so it goes last.
        files = sorted((*site.files, *engines), key=lambda f: (f.path == _HOME, f.path in helped))
        own = [OwnFile(file.path, partial(write, file), keys[file.path]) for file in files]
        own_files.write(own, lambda _: True, partial(progress.report, "publishing"))
    return warnings


def _key_of_site(history: History[S], say: Wording, has_tools: bool) -> str:
    program = hash_of_sources("events/**/*", "ledger/**/*", "projections/**/*")
    return f"{program} {say.lang} {has_tools} {history.log.commits[-1].seal}"


def _site(history: History[S], say: Wording, has_tools: bool) -> Site:
    now = history.open_state()
    announced = history.announcements(now.open_round)
    seal = history.log.commits[-1].seal
    site = history.game.reports.site(
        SiteContents(_editions(history, say.lang), now, announced, seal), say
    )
    if has_tools:
        from ledger.output.tools import with_tools

        site = with_tools(site, history, say)
    common = [
        SiteFile("paper.css", STYLESHEET.read_bytes),
        SiteFile("log.zip", partial(_zipped_log, history)),
    ]
    return site._replace(files=[*common, *site.files])


def _content(file: SiteFile, site: Site, say: Wording) -> bytes:
    made = file.make()
    return html_of(made, say, site, file.path).encode() if isinstance(made, Page) else made


def _pages(
    source: CommitSource,
    game_named: Callable[[str], Game[S]],
    kept: Cache,
    seal: str,
    lang: str,
    has_tools: bool,
    paths: list[str],
) -> dict[str, bytes] | None:
    """In a helper. None if the log has grown meanwhile."""
    history = History(source, game_named, kept).refresh()
    site, wanted = _site(history, say := history.wording(lang), has_tools), set(paths)
    pages = {file.path: _content(file, site, say) for file in site.files if file.path in wanted}
    return pages if history.log.commits[-1].seal == seal else None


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
