"""Makes the files of a site that are out of date. Helper processes make some of the pages."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Generic, NamedTuple

from ledger.core.game import Game
from ledger.core.helpers import Helper, HelperFailedError, processes_for, running_helpers
from ledger.core.history import History
from ledger.core.progress import Progress
from ledger.output.output_folder import OutputFile, OutputFolder
from ledger.output.site_maker import SiteMaker
from ledger.store.cache import Cache, hash_of_sources
from ledger.store.source import CommitSource
from projections.core.fold import S
from projections.render.document import FRONT_PATH, SiteFile
from projections.tools.pages import SQL_PATH

# With fewer pages than this for each process, starting another takes longer than it saves.
_LEAST_PAGES_PER_PROCESS = 80
# The first process makes about so many pages while a helper process starts.
_HEAD_START = 4

# Waits for a helper process, and returns its pages by their paths. If it failed, there are none.
_WaitForPages = Callable[[], dict[str, bytes]]


class _SiteRecipe(NamedTuple, Generic[S]):
    """What a helper process needs to arrive at the same site as the first process."""

    source: CommitSource
    game_named: Callable[[str], Game[S]]
    cache: Cache
    seal: str
    lang: str
    has_tools: bool


def write_site(
    maker: SiteMaker[S],
    engine_files: Sequence[SiteFile],
    site_key: str,
    output: OutputFolder,
    progress: Progress,
) -> None:
    """Brings the site in `output` up to date. `site_key` is stored as the front page's key."""
    keys = _keys_by_path(maker, engine_files) | {FRONT_PATH: site_key}
    stale_pages = [
        path for path in _pages_to_share(maker) if not output.was_made_from(path, keys[path])
    ]
    with _start_helpers(maker, stale_pages) as waiters_by_path:

        def write(file: SiteFile, draft: Path) -> None:
            """Writes what a helper process has made of the file, or else makes the file here."""
            wait_for_pages = waiters_by_path.get(file.path)
            if wait_for_pages and (pages := wait_for_pages()):
                draft.write_bytes(pages[file.path])
            else:
                draft.write_bytes(maker.content_of(file))

        files = [*maker.site.files, *engine_files]
        # The helpers' pages go to the end, so that this process does its own work before it waits.
        files.sort(key=lambda file: file.path in waiters_by_path)
        # The front page goes last of all, since the next run takes it as proof of a whole site.
        files.sort(key=lambda file: file.path == FRONT_PATH)
        output.update(
            [OutputFile(file.path, partial(write, file), keys[file.path]) for file in files],
            is_obsolete=lambda _: True,
            report=partial(progress.report, "publishing"),
        )


def _keys_by_path(maker: SiteMaker[S], engine_files: Sequence[SiteFile]) -> dict[str, str]:
    """Returns a key for each file of the site, which changes whenever its content could."""
    site = maker.site
    version = f"{hash_of_sources('projections/**/*')} {maker.say.lang} {site.has_tools}"
    keys = {}
    for file in site.files:
        # A file that does not say what it is made from may change with every commit.
        made_from = file.key if file.key else maker.seal
        keys[file.path] = f"{version} {made_from}"
    for file in engine_files:
        keys[file.path] = file.key
    return keys


def _pages_to_share(maker: SiteMaker[S]) -> list[str]:
    """Returns the paths of the pages that a helper process can make.

    They are sorted by kind, so that dealing them out in turn gives each process a like share of
    each kind. The SQL page is left out, since it needs the database.
    """
    paths = sorted(file.path for file in maker.site.files if file.path != SQL_PATH)
    html_pages = [path for path in paths if path.endswith(".html")]
    text_pages = [path for path in paths if path.endswith(".txt")]
    return html_pages + text_pages


@contextmanager
def _start_helpers(
    maker: SiteMaker[S], pages: Sequence[str]
) -> Iterator[Mapping[str, _WaitForPages]]:
    """Deals pages out to helper processes, which are ended when the `with` block ends.

    Yields, for the path of each page that was dealt out, a function that waits for its helper
    process. The caller must make the other pages itself.
    """
    history = maker.history
    recipe = _SiteRecipe(
        source=history.log.source,
        game_named=history.game_named,
        cache=history.cache,
        seal=maker.seal,
        lang=maker.say.lang,
        has_tools=maker.site.has_tools,
    )
    processes = processes_for(len(pages), _LEAST_PAGES_PER_PROCESS)
    # The pages are dealt out in turn. Process 0 is this one, which also keeps the first few.
    shares = [pages[_HEAD_START + number :: processes] for number in range(1, processes)]
    with running_helpers(_make_pages_in_helper, [(recipe, share) for share in shares]) as helpers:
        waiters_by_path: dict[str, _WaitForPages] = {}
        for share, helper in zip(shares, helpers, strict=True):
            # A helper process answers only once, with all its pages, so the answer is cached.
            wait_for_pages = cache(partial(_pages_of, helper))
            waiters_by_path |= dict.fromkeys(share, wait_for_pages)
        yield waiters_by_path


def _pages_of(helper: Helper[dict[str, bytes]]) -> dict[str, bytes]:
    """Waits for a helper process, and returns its pages by path, or none if it has failed."""
    try:
        return helper.result()
    except HelperFailedError:
        return {}


def _make_pages_in_helper(recipe: _SiteRecipe[S], paths: Sequence[str]) -> dict[str, bytes]:
    """Runs in a helper process, and returns the content of these pages by their paths.

    It returns none if the log has changed since the first process read it, since the pages would
    then not fit the rest of the site.
    """
    history = History(recipe.source, recipe.game_named, recipe.cache).refresh()
    maker = SiteMaker(history, history.wording(recipe.lang), recipe.has_tools, Progress())
    if maker.seal != recipe.seal:
        return {}
    wanted_paths = set(paths)
    files = [file for file in maker.site.files if file.path in wanted_paths]
    return {file.path: maker.content_of(file) for file in files}
