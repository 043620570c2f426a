"""Writes a campaign's site into a folder, from the log alone. Knows no game."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Generic, NamedTuple

from events.errors import PitbookError
from ledger.core.game import Game
from ledger.core.helpers import Helper, HelperFailedError, processes_for, running_helpers
from ledger.core.history import History
from ledger.core.progress import Progress
from ledger.output.output_folder import OutputFile, OutputFolder
from ledger.output.packages import FetchError
from ledger.output.site_maker import SiteMaker
from ledger.store.cache import Cache, hash_of_sources
from ledger.store.folder import Folder
from ledger.store.source import CommitSource
from projections.core.fold import S
from projections.core.wording import Wording
from projections.hosting.wording import host_wording
from projections.render.document import SiteFile
from projections.tools.pages import AUDIT_PATH, SQL_PATH

_FRONT_PAGE = "index.html"
# With fewer pages than this for each process, starting a helper takes longer than it saves.
_LEAST_PAGES_PER_PROCESS = 80
# The first process makes about so many pages while a helper starts.
_HEAD_START = 4

# Waits for a helper, and returns its pages by their paths, or None if it could not make them.
_WaitForPages = Callable[[], dict[str, bytes]]


class SiteOptions(NamedTuple):
    """What the game master can choose about a site."""

    # None stands for the campaign's language.
    lang: str | None = None
    # Whether the site has the tools that run in a browser. With None, it has them if it had them.
    tools: bool | None = None


class _SiteRecipe(NamedTuple, Generic[S]):
    """What a helper process needs to arrive at the same site as the first process."""

    source: CommitSource
    game_named: Callable[[str], Game[S]]
    cache: Cache
    seal: str
    lang: str
    has_tools: bool


def publish(
    history: History[S], campaign: Folder, folder: Path, options: SiteOptions, progress: Progress
) -> list[str]:
    """Writes or updates the site in `folder`, and returns warnings.

    If the engines of the tools cannot be fetched, the site is written without the tools.
    """
    campaign.require_outside(folder)
    if campaign.root.resolve().is_relative_to(folder.resolve()):
        raise PitbookError(f"{folder} holds the campaign, whose private/ must not go online.")
    output = OutputFolder(folder, "site")
    say = history.wording(options.lang)
    has_tools = output.is_listed(AUDIT_PATH) if options.tools is None else bool(options.tools)

    is_same_site = output.was_made_from(_FRONT_PAGE, _key_of_whole_site(history, say, has_tools))
    if is_same_site and output.is_intact():
        output.remove_abandoned_drafts()
        return []

    engine_files = []
    warnings = []
    if has_tools:
        try:
            engine_files = _fetch_engines(output, progress)
        except FetchError as error:
            warnings.append(host_wording(say.lang)("post.site.without_tools", cause=error))
            has_tools = False
    _write_site(SiteMaker(history, say, has_tools, progress), engine_files, output, progress)
    return warnings


def _fetch_engines(output: OutputFolder, progress: Progress) -> list[SiteFile]:
    """Returns the files of the tools' engines, and fetches what is needed to make them.

    A site that has them already needs neither the network nor the user's cache.
    """
    from ledger.output.engines import Engines

    progress.report("fetching_tools")
    engines = Engines()
    files = list(engines.files())
    if not all(output.is_current(file.path, file.key) for file in files):
        engines.fetch(progress)
    return files


def _write_site(
    maker: SiteMaker[S], engine_files: Sequence[SiteFile], output: OutputFolder, progress: Progress
) -> None:
    keys = _keys_by_path(maker, engine_files)
    stale_pages = [
        path for path in _pages_to_share(maker) if not output.was_made_from(path, keys[path])
    ]
    with _start_helpers(maker, stale_pages) as helper_by_path:

        def write(file: SiteFile, draft: Path) -> None:
            wait_for_pages = helper_by_path.get(file.path)
            if wait_for_pages and (pages := wait_for_pages()):
                draft.write_bytes(pages[file.path])
            else:
                draft.write_bytes(maker.content_of(file))

        files = [*maker.site.files, *engine_files]
        # This process does its own work before it waits for the helpers.
        files.sort(key=lambda file: file.path in helper_by_path)
        # The front page says that the site is whole, so it goes last.
        files.sort(key=lambda file: file.path == _FRONT_PAGE)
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
    keys[_FRONT_PAGE] = _key_of_whole_site(maker.history, maker.say, site.has_tools)
    return keys


def _key_of_whole_site(history: History[S], say: Wording, has_tools: bool) -> str:
    """Returns a key that changes whenever any file of the site could. The front page has it."""
    program = hash_of_sources("events/**/*", "ledger/**/*", "projections/**/*")
    return f"{program} {say.lang} {has_tools} {history.log.commits[-1].seal}"


def _pages_to_share(maker: SiteMaker[S]) -> list[str]:
    """Returns the paths of the pages that a helper can make.

    Those of one kind stand together, so that each process is dealt as many of that kind. The SQL
    page is left out, since it needs the database.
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

    Gives a way to wait for the helper of each page. The pages that it leaves out are the caller's.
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
    shares = [pages[_HEAD_START + helper :: processes] for helper in range(1, processes)]
    with running_helpers(_make_pages_in_helper, [(recipe, share) for share in shares]) as helpers:
        helper_by_path: dict[str, _WaitForPages] = {}
        for share, helper in zip(shares, helpers, strict=True):
            # A helper answers only once, with all its pages.
            helper_by_path |= dict.fromkeys(share, cache(partial(_pages_of, helper)))
        yield helper_by_path


def _pages_of(helper: Helper[dict[str, bytes]]) -> dict[str, bytes]:
    """Waits for a helper's pages. If it has failed there are none, and the caller makes them."""
    try:
        return helper.result()
    except HelperFailedError:
        return {}


def _make_pages_in_helper(recipe: _SiteRecipe[S], paths: Sequence[str]) -> dict[str, bytes]:
    """Returns the content of these pages by their paths. It makes none if the log has grown."""
    history = History(recipe.source, recipe.game_named, recipe.cache).refresh()
    maker = SiteMaker(history, history.wording(recipe.lang), recipe.has_tools, Progress())
    if maker.seal != recipe.seal:
        return {}
    wanted_paths = set(paths)
    files = [file for file in maker.site.files if file.path in wanted_paths]
    return {file.path: maker.content_of(file) for file in files}
